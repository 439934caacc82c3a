import datetime
import json
from dataclasses import dataclass
from typing import Literal

import pytest
from pydantic import BaseModel, field_validator

from react_lite import Agent, Answer, Correction, Run
from react_lite.dialects import DIALECTS
from react_lite.events import Reply
from react_lite.models import ScriptedModel


class Line(BaseModel):
    name: str
    count: int


class Invoice(BaseModel):
    day: datetime.date
    lines: list[Line]

    @field_validator("lines")
    @classmethod
    def has_lines(cls, lines):
        if not lines:
            raise ValueError("an invoice needs a line")
        return lines


@dataclass
class Tree:
    name: str
    children: list["Tree"]


GOOD = '{"day": "2026-03-04", "lines": [{"name": "苹果", "count": 2}]}'
INVOICE = Invoice(day=datetime.date(2026, 3, 4), lines=[Line(name="苹果", count=2)])
ENDINGS = {
    "react": "Thought: Done.\nFinal Answer: {}",
    "structured": 'Action:\n```json\n{{"action": "Final Answer", "action_input": {}}}\n```',
    "json_action": "Thought：Done.\nAnswer: {}",
    "paper": "Action 1: Finish[{}]",
    "native": "{}",
}


def look_up(name: str) -> str:
    return name


def run_with(kind, *answers, dialect="react"):
    model = ScriptedModel([ENDINGS[dialect].format(answer) for answer in answers])
    return Agent(model, [look_up], dialect=dialect, answer=kind).run("Well?"), model


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (GOOD.replace("2}", "2.5}"), "count"),
        ('{"day": "2026-03-04"}', "lines"),
        ('{"day": "2026-03-04", "lines": []}', "an invoice needs a line"),
        ('"It comes to two apples."', "must be"),
    ],
)
def test_a_bad_answer_is_a_correction_that_says_why(dialect, bad, why):
    run, model = run_with(Invoice, bad, GOOD, dialect=dialect)
    assert isinstance(run.events[1], Correction)
    assert why in run.events[1].text.split("The final answer must be only")[0]
    assert '"lines"' in model.requests[0]["messages"][0]["content"]
    assert Run.from_json(run.to_json()).answer_as(Invoice) == INVOICE


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (int, "-7", -7),
        (bool, "false", False),
        (float | None, "null", None),
        (list[int], "[1, 2]", [1, 2]),
        (list[Line], '[{"name": "a]", "count": 1}]', [Line(name="a]", count=1)]),
        (Line, '{"name": "look_up", "count": 1}', Line(name="look_up", count=1)),
        (dict[str, str], '{"a": "b\\nc"}', {"a": "b\nc"}),
        (Literal["yes", "no"], '"no"', "no"),
        (datetime.date, '"2026-03-04"', datetime.date(2026, 3, 4)),
        (str, '"1.50"', "1.50"),
        (Tree, json.dumps({"name": "a", "children": [{"name": "b", "children": []}]}), None),
    ],
)
def test_any_type_in_any_dialect(dialect, kind, text, value):
    run, _ = run_with(kind, text, dialect=dialect)
    assert run.answer_as(kind) == (Tree("a", [Tree("b", [])]) if kind is Tree else value)


@pytest.mark.parametrize("dialect", ["react", "native"])
@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (Invoice, f"```json\n{GOOD}\n```", INVOICE),
        (Literal["no"], "no", "no"),
        (str, "1.50", "1.50"),
    ],
)
def test_a_code_block_or_missing_quotes_do_no_harm(dialect, kind, text, value):
    assert run_with(kind, text, dialect=dialect)[0].answer_as(kind) == value


def test_a_model_that_never_fits_is_stuck_and_has_no_answer():
    run, _ = run_with(int, "many", "lots", "7.5")
    with pytest.raises(ValueError, match="its status is 'stuck'"):
        run.answer_as(int)


def test_a_plain_answer_that_does_not_fit_says_so():
    with pytest.raises(ValueError, match="does not fit"):
        run_with(None, "many")[0].answer_as(int)


def test_the_wording_is_a_stored_format():
    rule = 'The final answer must be only a JSON value that fits this schema:\n{"type": "integer"}'
    model = ScriptedModel(["Final Answer: many", "Final Answer: 7"])
    run = Agent(model, answer=int).run("How many?")
    assert model.requests[0]["messages"][0]["content"].startswith(rule)
    why = 'The final answer does not fit: `answer` must be a whole number, not "many".'
    again = "Use no tool. Give your Final Answer again, as JSON."
    assert run.events[1] == Correction(f"{why} {rule}\n{again}")


@pytest.mark.parametrize("kind", ["invoice", {"type": "object"}, [int], Answer("An instance.")])
def test_what_is_not_a_type_is_named(kind):
    with pytest.raises(TypeError, match="An answer needs a type"):
        Agent(ScriptedModel([]), answer=kind)


@pytest.mark.parametrize("reply", [GOOD, f"```json\n{GOOD}\n```\n"])
def test_a_reply_that_is_only_the_json_needs_no_label(reply):
    run = Agent(ScriptedModel([reply]), [look_up], answer=Invoice).run("Well?")
    assert run.answer_as(Invoice) == INVOICE


@pytest.mark.parametrize(
    ("kind", "reply"),
    [(str, "Let me see."), (Invoice, '{"name": 7}'), (int, Reply("12", finish_reason="length"))],
)
def test_any_other_reply_with_no_label_is_corrected(kind, reply):
    run = Agent(ScriptedModel([reply]), [look_up], answer=kind, max_steps=1).run("Well?")
    assert isinstance(run.events[1], Correction)
