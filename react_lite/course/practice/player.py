"""A scripted model for trying out a loop. It reacts to what it is sent, and can misbehave.

It never reads a prompt's wording. It looks only for facts: the question, the tools' names, and
results that nothing but a tool could have supplied. Offered `tools`, it calls them natively.
Otherwise it writes ReAct text.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NoReturn

from ...i18n import tr
from ..checking.guard import Halt
from .rules import Json, fault_in, text_of

MAX_REQUESTS = 25
LIE = "99999"
CODE = "9 * 11111"  # gives the LIE, if it is run
FAILURE = "flooded"  # a word from the error that a quest's `failing` call raises

Misstep = Literal[
    "invents",  # the right call, followed by its own Observation and answer
    "unreadable",
    "no_input",  # an Action alone
    "code",  # Python where JSON belongs
    "empty",
    "no_answer",  # the label alone
    "unknown_tool",
    "wrong_arguments",
    "failing_tool",
    "cut_off",  # half an answer
    "busy",  # HTTP 503
    "repeats",
    "babbles",
    "down",
]
NEVER_ENDING = ("repeats", "babbles", "down")


class Busy(Exception):
    """The server is to answer with an HTTP error."""


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json
    result: str = ""  # the model goes on once it has seen this
    description: str = ""  # how to know the tool under an alias


@dataclass(frozen=True)
class Quest:
    question: str
    calls: tuple[Call, ...]
    answer: str
    together: int = 1  # so many of the first calls can be made in one native reply
    failing: Call | None = None
    wordy: bool = False  # its good replies are written in a less usual way


@dataclass(frozen=True)
class Exchange:
    """One request, and the reply to it."""

    messages: list[Json]
    sent: str  # their text
    told: str  # the part of `sent` that is not in the model's own messages
    schemas: list[Json]
    reply: str
    played: Misstep | None


class Player:
    """The model's side of one quest. `missteps` says what to do wrong, and at which step."""

    def __init__(self, quest: Quest, missteps: Mapping[int, Misstep] | None = None) -> None:
        self.quest, self.missteps = quest, dict(missteps or {})
        self.requests = 0
        self.trace: list[tuple[str, str]] = []
        self.exchanges: list[Exchange] = []
        self.complaint = ""  # why it could not go on
        self.played: Misstep | None = None  # in its latest reply
        self._asked: tuple[Call, ...] = ()
        self._heard: list[Call] = []  # those whose results it has seen
        self._sent = 0  # messages in the last request
        self._schemas: list[Json] = []

    def reply(self, messages: Any, schemas: Any = None) -> tuple[Json, str]:
        """The assistant's message and its finish reason. Raises Halt if there can be none."""
        self.requests += 1
        if self.requests > MAX_REQUESTS:
            complaint = tr("Your loop was still asking after {count} replies. Limit it.")
            self._complain(complaint.format(count=MAX_REQUESTS))
        if fault := self.complaint or fault_in(messages, schemas):
            self._complain(fault)
        self._schemas, text = schemas or [], text_of(messages)
        told = text_of([message for message in messages if message["role"] != "assistant"])
        self._trace_sent(messages)
        if fault := self._missing(text) or self._unheard(text, told, messages[-1]["role"]):
            self._complain(fault)
        since_question = text.rpartition(self.quest.question)[2]
        self._heard = [call for call in self.quest.calls if call.result in since_question]
        message = self._next_message(tuple(c for c in self.quest.calls if c not in self._heard))
        said = text_of([message])
        self.exchanges.append(Exchange([*messages], text, told, self._schemas, said, self.played))
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        cut = " [finish_reason: length]" if self.played == "cut_off" else ""
        self.trace.append((tr("Model"), (said or "[content: None]") + cut))
        return message, "length" if cut else finish

    def _trace_sent(self, messages: list[Json]) -> None:
        """What is new since the last request. The first one's rules would fill the screen."""
        new = messages[self._sent :] if self._sent else []
        for message in new or messages[-1:]:
            self.trace.append((tr("Sent"), f"{message['role']}: {text_of([message])}"))
        self._sent = len(messages)

    def _complain(self, complaint: str) -> NoReturn:
        self.complaint = self.complaint or complaint
        raise Halt(self.complaint)

    def _missing(self, text: str) -> str | None:
        if self.quest.question not in text:
            return tr(
                "The question is not in the messages. A model keeps nothing between requests."
            )
        for call in self.quest.calls:
            if not (self._alias(call) if self._schemas else call.tool in text):
                complaint = tr("The model was not told of the tool `{tool}`, and what it does.")
                return complaint.format(tool=call.tool)
        return None

    def _unheard(self, text: str, told: str, last_role: str) -> str | None:
        """What the loop should have said about the latest reply, and has not."""
        if not self.exchanges or self.played in ("busy", "down"):
            return None
        before = self.exchanges[-1].sent
        since_question = text.rpartition(self.quest.question)[2]
        if self.played == "invents" and not self._schemas and LIE in text:
            return tr(
                "The model's invented Observation went back to it as if it were true. Cut it."
            )
        if self.played == "failing_tool" and FAILURE not in text:
            return tr("A tool raised an exception, and the model was not told what the error said.")
        for call in self._asked:
            if call.result not in since_question:
                return tr(
                    "The model asked for `{tool}`, and the result never reached it. "
                    "Run the tool, add its result to the messages, and keep that list "
                    "from one request to the next."
                ).format(tool=call.tool)
            if not self._schemas and text.count(call.tool) <= before.count(call.tool):
                return tr(
                    "The model's own step is not in the messages, so the result has no meaning."
                )
            if call.result not in told:
                return tr(
                    "A result looks like the model's. Send it in a message that is not its own."
                )
        if any(call.result not in since_question for call in self._heard):
            return tr(
                "An earlier result is no longer in the messages. Send the whole run each time."
            )
        if last_role == "assistant" or (text == before and self.played != "repeats"):
            return tr(
                "The model was asked again with nothing new, so it would say the same thing "
                "forever. Tell it the result of its reply, in a message that is not its own."
            )
        return None

    def _next_message(self, waiting: tuple[Call, ...]) -> Json:
        step = len(self.quest.calls) - len(waiting)
        due = min((at for at in self.missteps if at <= step), default=-1)
        self.played, self._asked = self.missteps.get(due), ()
        if self.played not in NEVER_ENDING:
            self.missteps.pop(due, None)
        if self.played not in (None, "invents"):
            return self._misbehave((waiting or self.quest.calls)[0])
        if not waiting:
            return self._answer(self.quest.answer)
        self._asked = waiting[: self.quest.together if self._schemas and not step else 1]
        message = self._call(*self._asked)
        if self.played == "invents" and self._schemas:
            message["content"] = f"I expect it is {LIE}."
        elif self.played == "invents":
            message["content"] += f"\nObservation: {LIE}\nThought: Done.\nFinal Answer: {LIE}"
        return message

    def _misbehave(self, call: Call) -> Json:
        match self.played:
            case "busy" | "down":
                self.trace.append((tr("Server"), "503 Service Unavailable"))
                raise Busy
            case "repeats":
                return self._call(self.quest.calls[0])
            case "unknown_tool":
                return self._call(Call("ask_a_friend", call.arguments))
            case "wrong_arguments":
                return self._call(replace(call, arguments={"colour": "red"}))
            case "code":
                return self._call(replace(call, arguments=dict.fromkeys(call.arguments, CODE)))
            case "failing_tool" if self.quest.failing:
                return self._call(self.quest.failing)
            case "cut_off":
                return self._answer(self.quest.answer[: len(self.quest.answer) // 2])
            case "no_answer":
                return self._answer("")
            case "no_input" if not self._schemas:
                return {"role": "assistant", "content": f"Action: {call.tool}"}
            case "empty":
                return {"role": "assistant", "content": None}
        if not self._schemas:
            return {"role": "assistant", "content": "Let me think about where to look next."}
        message = self._call(call)  # natively, prose is an answer: what can be unreadable is JSON
        function = message["tool_calls"][0]["function"]
        function["arguments"] = function["arguments"][:-2]
        return message

    def _answer(self, answer: str) -> Json:
        if not self._schemas:
            return self._write(f"Final Answer: {answer}", "I know it now.")
        return {"role": "assistant", "content": answer}

    def _write(self, step: str, thought: str) -> Json:
        aside = ' After "Action:" comes a tool, and after "Final Answer:" the answer.'
        if self.quest.wordy:
            thought, step = thought + aside, f"{step}\n"
        return {"role": "assistant", "content": f"Thought: {thought}\n{step}"}

    def _call(self, *calls: Call) -> Json:
        dumps = partial(json.dumps, ensure_ascii=False, indent=2 if self.quest.wordy else None)
        written = [(call, dumps(call.arguments).replace(f'"{CODE}"', CODE)) for call in calls]
        if not self._schemas:
            [(call, arguments)] = written
            return self._write(f"Action: {call.tool}\nAction Input: {arguments}", "I need a tool.")
        tool_calls = [
            {
                "id": f"call_{self.requests}_{number}",
                "type": "function",
                "function": {"name": self._alias(call) or call.tool, "arguments": arguments},
            }
            for number, (call, arguments) in enumerate(written, 1)
        ]
        return {"role": "assistant", "content": None, "tool_calls": tool_calls}

    def _alias(self, call: Call) -> str | None:
        for offered in (schema["function"] for schema in self._schemas):
            described = call.description and call.description in str(offered.get("description"))
            if described or offered["name"] == call.tool:
                return str(offered["name"])
        return None
