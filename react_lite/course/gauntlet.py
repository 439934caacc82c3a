"""Replies with the right reading of each, to score a parser on.

A parser is a plain function, `parser(reply)` or `parser(reply, tools)`. It returns
`{"tool": name, "arguments": {...}}` or `{"answer": text}`, and raises ValueError to refuse.
Any other exception, or a failed unpacking, is a crash. `react_lite.parse` fits too.
"""

import hashlib
import inspect
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..events import Action, Answer
from ..i18n import tr
from ..printing import with_its_line
from ..tools import Tool, tool
from ..worlds import WORLDS

DATA = Path(__file__).parent / "gauntlet_data"
RIGHT, REFUSED, WRONG, CRASHED = "right", "refused", "silently wrong", "crashed"
REFUSAL = {"error": True}  # the label of a reply that holds no usable step


def query_fruit_unit_price(fruit_name: str) -> None: ...
def get_weather(location: str) -> None: ...
def get_time() -> None: ...
def search(query: str) -> None: ...
def add(a: float, b: float) -> None: ...
def send_note(title: str, body: str, tags: list[str] = [], meta: dict[str, Any] = {}) -> None: ...  # noqa: B006


TOOLS = (  # what the written cases assume. Only their names and parameters matter.
    tool(query_fruit_unit_price),
    tool(get_weather),
    tool(get_time),
    tool(search, name="地点搜索工具"),
    tool(search, name="地点面积搜索工具"),
    tool(add, name="数字相加计算工具"),
    tool(send_note, name="send-note"),
)


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    dialect: str  # the one that was asked for
    reply: str
    expect: dict[str, Any]  # the right reading
    source: str | None = None  # the report that a written case follows, or the recorded model
    tools: tuple[Tool, ...] = field(default=TOOLS, repr=False)


@dataclass(frozen=True)
class Result:
    case: Case
    got: object  # what the parser returned, or the exception that it raised
    verdict: str

    def __str__(self) -> str:
        expected = "a refusal" if self.case.expect == REFUSAL else self.case.expect
        got, crashed = repr(self.got), self.verdict == CRASHED
        if isinstance(error := self.got, Exception):
            got = f"raised {with_its_line(error) if crashed else type(error).__name__}"
        head = f"--- {self.case.id}: {self.verdict}\n{self.case.reply}"
        return f"{head}\n--- expected: {expected}\n--- got:      {got}"


@dataclass(frozen=True, repr=False)
class Score:
    right: tuple[Result, ...]
    refused: tuple[Result, ...]
    wrong: tuple[Result, ...]
    crashed: tuple[Result, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        counts = {RIGHT: len(self.right), REFUSED: len(self.refused), WRONG: len(self.wrong)}
        return counts | {CRASHED: len(self.crashed)} if self.crashed else counts

    def __repr__(self) -> str:
        if self.crashed and isinstance(error := (first := self.crashed[0]).got, Exception):
            why = tr("no score, because the parser crashed on {count}. On {case} it raised")
            why = why.format(count=len(self.crashed), case=first.case.id)
            return f"{why}\n  {with_its_line(error)}"
        words = tr("{0} right, {1} refused, {2} silently wrong")
        return words.format(len(self.right), len(self.refused), len(self.wrong))


def written(dialect: str | None = None) -> list[Case]:
    """The cases that a model wrote on purpose to be awkward: all, or those of one dialect."""
    return _only(dialect, [Case(**line) for line in _lines("written.jsonl")])


def recorded(dialect: str | None = None) -> list[Case]:
    """What the real models replied: all, or one dialect's. A repeated reply counts once."""
    labels = {label.pop("digest"): label for label in _lines("labels.jsonl")}
    cases = []
    for line in _lines("SmolLM2-*.jsonl"):
        about, reply = line["request"]["metadata"], line["response"]["choices"][0]["message"]
        if label := labels.pop(digest(text := reply["content"]), None):
            tools = tuple(WORLDS[about["world"]][about["language"]].tools)
            known = (about["id"], label["kind"], about["dialect"], text, label["expect"])
            cases.append(Case(*known, line["model"], tools))
    return _only(dialect, cases)


def digest(reply: str) -> str:
    """What ties a label to its reply, so that a reply recorded anew never gets an old label."""
    return hashlib.sha256(reply.encode()).hexdigest()[:12]


def parameters(tools: Iterable[Tool]) -> dict[str, list[str]]:
    """The names of each tool's parameters, in order: {"get_weather": ["location"], ...}."""
    return {each.name: list(each.parameters["properties"]) for each in tools}


def score(parser: Callable[..., object], cases: Iterable[Case]) -> Score:
    """Run a parser on each case, and compare what it made of the reply with the label."""
    wants_tools = len(inspect.signature(parser).parameters) > 1
    results: dict[str, list[Result]] = {RIGHT: [], REFUSED: [], WRONG: [], CRASHED: []}
    for case in cases:
        try:
            got = parser(case.reply, case.tools) if wants_tools else parser(case.reply)
        except Exception as error:
            got = error
        if isinstance(got, Action):
            got = {"tool": got.tool, "arguments": got.arguments}
        got = {"answer": got.text} if isinstance(got, Answer) else got
        verdict = _verdict(got, case.expect)
        results[verdict].append(Result(case, got, verdict))
    return Score(*map(tuple, results.values()))


def _verdict(got: object, expect: dict[str, Any]) -> str:
    # Python also raises ValueError for `a, b = three_things`, which nobody means as a refusal.
    if got in (None, REFUSAL) or (isinstance(got, ValueError) and "to unpack" not in str(got)):
        return RIGHT if expect == REFUSAL else REFUSED
    return CRASHED if isinstance(got, Exception) else RIGHT if got == expect else WRONG


def _only(dialect: str | None, cases: list[Case]) -> list[Case]:
    dialects = list(dict.fromkeys(case.dialect for case in cases))
    if dialect is not None and dialect not in dialects:
        raise ValueError(f"No case is in {dialect!r}. Choose from: {', '.join(dialects)}.")
    return [case for case in cases if dialect in (None, case.dialect)]


def _lines(pattern: str) -> list[dict[str, Any]]:
    paths = sorted(DATA.glob(pattern))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
