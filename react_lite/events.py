"""What can happen in a run. Each event is a small value that never changes."""

import json
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from .printing import inert

if TYPE_CHECKING:
    from .run import Run


@dataclass(frozen=True)
class Usage:
    """Tokens, as the server counted them."""

    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        prompt = self.prompt_tokens + other.prompt_tokens
        return Usage(prompt, self.completion_tokens + other.completion_tokens)


@dataclass(frozen=True)
class ToolCall:
    """One entry of the API's `tool_calls`. `arguments` is text, and may not be valid JSON."""

    name: str
    arguments: str = "{}"
    id: str = ""
    extra: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)  # as in Reply


@dataclass(frozen=True)
class Reply:
    """What a model sent back, before any dialect has read it."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    _: KW_ONLY
    finish_reason: str = "stop"
    reasoning: dict[str, str] = field(default_factory=dict)  # by the server's own field name
    usage: Usage = Usage()
    model: str = ""
    source: Literal["live", "local", "recorded", "scripted", "learner", "transcript"] = "scripted"
    extra: dict[str, Any] = field(default_factory=dict, repr=False)  # what the server wants back


@dataclass(frozen=True, kw_only=True)
class Event:
    """`reply` is set on what the model wrote, and `edited` on what a person changed."""

    reply: Reply | None = field(default=None, repr=False, compare=False)
    edited: bool = field(default=False, repr=False, compare=False)


@dataclass(frozen=True)
class TextEvent(Event):
    text: str

    def __str__(self) -> str:
        return inert(f"{type(self).__name__}: {self.text}")


@dataclass(frozen=True)
class Note(TextEvent):
    """Something that memory recalled in words: a summary, or a stored fact."""


@dataclass(frozen=True)
class Question(TextEvent):
    """What the user asked."""


@dataclass(frozen=True)
class Thought(TextEvent):
    """What the model wrote before it acted or answered."""


@dataclass(frozen=True)
class Action(Event):
    """A tool call that the model asked for. The tool has not run yet."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    parallel: bool = field(default=False, repr=False)  # from the same reply as the call before
    id: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        return inert(f"Action: {self.tool} {json.dumps(self.arguments, ensure_ascii=False)}")


@dataclass(frozen=True)
class Observation(TextEvent):
    """What came of an action. `remark` is what the loop adds, such as a warning."""

    _: KW_ONLY
    error: bool = False
    remark: str = field(default="", repr=False)
    run: "Run | None" = field(default=None, repr=False, compare=False)  # if the tool was a helper
    crash: str = field(default="", repr=False, compare=False)  # with its line. Never sent or saved

    def __str__(self) -> str:
        return inert(f"Observation: {self.text} {self.remark}".rstrip())


@dataclass(frozen=True)
class Correction(TextEvent):
    """The model's reply, or one `call` in it, could not be used. `text` tells the model why."""

    _: KW_ONLY
    call: ToolCall | None = field(default=None, repr=False)
    parallel: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Answer(TextEvent):
    """The model's final answer."""


@dataclass(frozen=True)
class Stopped(TextEvent):
    """The loop gave up without an answer. `text` tells the user why."""

    status: Literal["step_limit", "token_limit", "stuck"]
