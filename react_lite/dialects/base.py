"""What every dialect is made of."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ..events import Correction, Event, Observation, Question, Reply
from ..run import Run
from ..tools import Toolbox
from .built_in_example import ENGLISH, LANGUAGES, Language, language_of

to_json = json.JSONEncoder(ensure_ascii=False).encode
AGAIN = "That is two replies in a row that cannot be used, so write a different one."
Json = dict[str, Any]
Author = Literal["template", "user", "model", "tool", "learner"]


class Part(NamedTuple):
    """A stretch of a message, and who wrote it."""

    author: Author
    text: str


@dataclass
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    parts: list[Part]
    extra: Json = field(default_factory=dict)  # such as `tool_calls`

    @property
    def text(self) -> str:
        return "".join([part.text for part in self.parts])

    def to_json(self) -> Json:
        return {"role": self.role, "content": self.text, **self.extra}


@dataclass(frozen=True)
class Prompt:
    """What an agent tells the model in every request. No `examples` means the built-in one."""

    tools: Toolbox
    instructions: str = ""
    examples: Sequence[Sequence[Event]] | None = None
    language: Language | None = ENGLISH

    def __post_init__(self) -> None:
        for example in self.examples or ():
            is_events = isinstance(example, Sequence) and all(isinstance(e, Event) for e in example)
            if not is_events or not any(isinstance(event, Question) for event in example):
                raise TypeError(
                    "Each example is a list of events with a Question in it: "
                    "examples=[[Question(...), Thought(...), ..., Answer(...)]]."
                )

    def for_run(self, run: Run) -> "Prompt":
        """This prompt with its language's rule. With no language, it follows the question."""
        language = self.language or LANGUAGES[language_of(getattr(run.events[0], "text", ""))]
        instructions = "\n\n".join(filter(None, [self.instructions, language.rule]))
        return replace(self, instructions=instructions, language=language)


class Dialect(ABC):
    """How a step is asked for, and how it is read back."""

    name: str

    def request(self, prompt: Prompt, run: Run) -> Json:
        """The messages as JSON. A dialect adds whatever else it sends: `stop`, or `tools`."""
        return {"messages": [message.to_json() for message in self.messages(prompt, run)]}

    @abstractmethod
    def messages(self, prompt: Prompt, run: Run) -> list[Message]:
        """The conversation so far, with the author of each part."""

    @abstractmethod
    def read(self, reply: Reply, tools: Toolbox) -> list[Event]:
        """The events in a reply: at least one, and a Correction for what cannot be used."""

    def insist(self, correction: Correction, tools: Toolbox) -> str:
        """A second correction must say something new, or it gets the same reply again."""
        return f"{correction.text}\n{AGAIN}"


def written_by(author: Author, event: Event) -> Author:
    """The usual author of this kind of event, unless a learner stepped in."""
    played = event.reply is not None and event.reply.source == "learner"
    return "learner" if event.edited or played else author


def as_template(messages: list[Message]) -> list[Message]:
    """Worked examples look like a conversation, but the prompt's author wrote all of it."""
    return [Message(m.role, [Part("template", m.text)], m.extra) for m in messages]


def result(observation: Observation) -> list[Part]:
    text = Part(written_by("tool", observation), observation.text)
    return [text, Part("template", f"\n{observation.remark}")] if observation.remark else [text]
