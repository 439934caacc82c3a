"""Read OpenAI-format chat messages as events. `traces` brings other formats to the same reader."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from . import events as ev
from .events import Action, Answer, Correction, Event, Observation, Question, Reply, Thought
from .literals import read_literal

ROLES = ("system", "developer", "user", "assistant", "tool")
THINKING = ("thinking", "redacted_thinking", "reasoning")
MEDIA = re.compile(r"(input_)?(image|audio|video|file|document|binary|blob|uri)([-_]url)?")


@dataclass(frozen=True)
class Result:
    call_id: str
    observation: Observation


Said = Reply | Result | Event  # a chat message: the model's, a tool's, or one that is an event
Numbered = tuple[int, Said]  # the pieces of one message share its number


def read_messages(messages: Iterable[Any]) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
    """The events from the last question on, and those before it. Instructions are left out."""
    if isinstance(messages, (str, bytes, dict)) or not isinstance(messages, Iterable):
        raise ValueError('A transcript is a list of messages, such as a request\'s "messages".')
    events = tuple(events_of((n, it) for n, m in enumerate(messages, 1) for it in said_in(n, m)))
    last = questions_in(events)[-1]
    return events[last:], events[:last]


def questions_in(events: Iterable[Event]) -> list[int]:
    if asked := [index for index, event in enumerate(events) if isinstance(event, Question)]:
        return asked
    raise ValueError("The transcript has no message from the user, so it holds no question.")


def events_of(messages: Iterable[Numbered], lost: Observation | None = None) -> Iterator[Event]:
    """`lost` stands in for a result that is missing. Without it, a missing one is an error."""
    rest, begun = deque(messages), False
    while rest:
        number, said = rest.popleft()
        match said:
            case Result():
                raise fault(number, "it is the result of no call that was waiting for one")
            case Question(text) if begun and text.startswith(("Observation:", "<tool_response>")):
                raise fault(number, "it is a result as text, and only tool_calls are read")
            case Reply():
                yield from _step(*_whole_reply(number, said, rest), rest, lost)
            case _:
                yield said
        begun = True


def _whole_reply(number: int, first: Reply, rest: deque[Numbered]) -> tuple[int, Reply]:
    """A reply may come in pieces. Words with no call belong to the model's next message."""
    pieces, texts, calls = [first], [first.text], [*first.calls]
    while rest and isinstance(piece := rest[0][1], Reply) and (rest[0][0] == number or not calls):
        texts += [piece.text] if rest[0][0] == number else ["\n\n", piece.text]
        number = rest.popleft()[0]
        pieces.append(piece)
        calls += piece.calls
    text, fields = "".join(texts).strip(), [it for p in pieces for it in p.reasoning.items()]
    if tagged := re.match(r"(?s)<think>(.*?)</think>\s*", text):
        text, fields = text[tagged.end() :], [*fields, ("reasoning_content", tagged[1].strip())]
    reasoning = {name: "\n".join(t for n, t in fields if n == name) for name in dict(fields)}
    usage, model = sum((p.usage for p in pieces), ev.Usage()), max(p.model for p in pieces)
    reply = Reply(text, tuple(calls), reasoning=reasoning, usage=usage, model=model)
    return number, replace(reply, source="transcript")


def _step(n: int, reply: Reply, rest: deque[Numbered], lost: Observation | None) -> Iterator[Event]:
    """Results may come in any order. Only at the very end may a call still wait for its own."""
    verdict = rest[0][1] if rest and not reply.calls else None
    if reply.text and (reply.calls or isinstance(verdict, Answer)):
        yield Thought(reply.text, reply=reply)
    if isinstance(verdict, (Answer, Correction)):  # the framework said what it made of the reply
        rest.popleft()
        yield replace(verdict, reply=reply)
    elif not reply.calls:
        kind = Answer if reply.text else Correction
        yield kind(reply.text or "The reply was empty.", reply=reply)
    waiting, results = defaultdict[str, deque[int]](deque), {}
    for index, call in enumerate(reply.calls):
        waiting[call.id].append(index)
    while rest and isinstance(result := rest[0][1], Result) and waiting[result.call_id]:
        results[waiting[result.call_id].popleft()] = result.observation
        rest.popleft()
    for index, call in enumerate(reply.calls):
        goes_on = index in results or rest or index < max(results, default=0)
        seen = results.get(index, lost) if goes_on else None
        if goes_on and not seen and not (rest and isinstance(rest[0][1], Result)):
            raise fault(n, f"its call {call.id!r} has no result")
        yield replace(event := _action(call, seen), parallel=index > 0, reply=reply)
        if not seen:
            break  # the reply holds any further calls, and an agent goes on to them
        if isinstance(event, Action):
            yield seen


def _action(call: ev.ToolCall, result: Observation | None) -> Action | Correction:
    for read in (json.loads, read_literal):  # the strict one is quicker
        with suppress(ValueError, RecursionError):
            if isinstance(arguments := read(call.arguments.strip() or "{}"), dict):
                return Action(call.name, arguments, id=call.id)
    return Correction(result.text if result else "The arguments are not a JSON object.", call=call)


def said_in(number: int, message: Any) -> list[Said]:
    """One message in OpenAI's format."""
    if hasattr(message, "model_dump"):  # as the openai client returns it
        message = message.model_dump()
    if not isinstance(message, dict) or message.get("role") not in ROLES:
        raise fault(number, f"it needs a role ({', '.join(ROLES)})")
    if message.get("function_call"):
        raise fault(number, "it has the old function_call in place of tool_calls")
    if "content" not in message and (message["role"] != "assistant" or "parts" in message):
        raise fault(number, "it has no content")
    try:
        content = message.get("content") or message.get("refusal") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text = "\n".join(_text_of(part) for part in parts if part["type"] not in THINKING)
        thinking = "\n".join(p.get("thinking") or p.get("reasoning") or "" for p in parts).strip()
        calls = tuple(map(_call_of, message.get("tool_calls") or ()))
    except (LookupError, TypeError, AttributeError):
        raise fault(number, "its content or tool_calls is not in OpenAI's format") from None
    fields = {"reasoning_content": message.get("reasoning_content") or thinking}
    fields["reasoning"] = message.get("reasoning")
    reasoning = {name: it for name, it in fields.items() if it and isinstance(it, str)}
    by_role: dict[str, list[Said]] = {
        "user": [Question(text)],
        "assistant": [Reply(text, calls, reasoning=reasoning)],
        "tool": [Result(str(message.get("tool_call_id") or ""), Observation(text))],
    }
    return by_role.get(message["role"], [])


def _text_of(part: dict[str, Any]) -> str:
    """A picture is named. Any other kind of part could be a call, and must not pass for words."""
    kind = part["type"]
    return f"[{kind}]" if MEDIA.fullmatch(kind) else part[{"text": "text"}.get(kind, "refusal")]


def _call_of(call: dict[str, Any]) -> ev.ToolCall:
    name, arguments = call["function"]["name"], call["function"].get("arguments") or ""
    return ev.ToolCall(name.strip(), as_text(arguments), str(call.get("id") or ""))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fault(number: int, why: str) -> ValueError:
    return ValueError(f"Message {number} (messages[{number - 1}]) cannot be read: {why}.")
