"""Put one question to one contender, and keep what passed between it and the model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

from islands import NO_CALL, TOOLS
from solvers import OPTIONS, SOLVERS

from react_lite import ModelError, connect
from react_lite.events import Usage
from react_lite.models import Sent, watching
from react_lite.models.client import ChatModel
from react_lite.models.wire import text_of
from react_lite.printing import inert

MODEL = "SmolLM3-3B"
RECORDINGS = Path(__file__).with_name("solved.jsonl")
NO_CALL_REPLIES = 3  # or an agent could try one invented tool after another


@dataclass(frozen=True)
class Attempt:
    question: str
    answer: str | None
    sent: tuple[Sent, ...]

    @property
    def usage(self) -> Usage:
        """As the server counted it, so no framework's own bookkeeping is trusted."""
        return sum((each.reply.usage for each in self.sent), Usage())

    def transcript(self) -> str:
        """The last request from the question on, and its reply."""
        last, lines = self.sent[-1], []
        for message in last.request["messages"]:
            text = text_of(message.get("content"))
            calls = [call["function"] for call in message.get("tool_calls") or ()]
            if lines or self.question in text:
                lines += [f"[{message['role']}] {text}"]
                lines += [f"{call['name']} {call['arguments']}" for call in calls]
        lines += [f"[assistant] {last.reply.text}"]
        lines += [f"{call.name} {call.arguments}" for call in last.reply.calls]
        return inert("\n".join(lines))


class Trespass(BaseException):
    """Ends a run that should make no call. It is no Exception, so no framework carries on."""


def forbidden(function: Callable[..., object]) -> Callable[..., object]:
    @wraps(function)
    def trespass(*_: object, **__: object) -> object:
        raise Trespass

    return trespass


def open_model(record: bool = False, path: Path = RECORDINGS) -> ChatModel:
    if record:
        return connect("local", model=MODEL, record=path, **OPTIONS)
    return connect(replay=path, **OPTIONS)


def attempt(name: str, model: ChatModel, question: str) -> Attempt:
    """Any exception stops the benchmark, so that a fault of ours never counts against a peer."""
    sent: list[Sent] = []
    tools = [*map(forbidden, TOOLS)] if question in NO_CALL else TOOLS

    def watch(request: Sent) -> None:
        if question in NO_CALL and len(sent) == NO_CALL_REPLIES:
            raise Trespass
        sent.append(request)

    try:
        with watching(watch):
            answer = SOLVERS[name](model, tools, question)
    except* Trespass:
        answer = None
    finally:  # a framework may wrap a failed request's error, or make an answer of it
        if sent and sent[-1].reply is None and sent[-1].source == "miss":
            raise ModelError(f"{name} sent a request that is not recorded, for: {question}", "miss")
    if any(each.reply is None for each in sent):
        raise ModelError(f"The model did not reply to {name}, for: {question}")
    return Attempt(question, None if answer is None else str(answer), tuple(sent))
