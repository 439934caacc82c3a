"""A tool gets what the model meant, and the model gets what the tool returned."""

import asyncio
import enum
import io
import sqlite3
import sys
from collections import namedtuple
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial, wraps
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import numpy
import pytest
from PIL import Image
from pydantic import AfterValidator, BaseModel, Field, model_validator

from react_lite import Action, Observation, ParseError, ToolError, parse, tool
from react_lite.tools import call_tool, toolbox


def use(function, /, **arguments):
    tools = toolbox([function])
    return call_tool(tools, Action(next(iter(tools)), arguments))


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


class Parcel(BaseModel):
    city: str
    sent: date | None = None
    inside: list["Parcel"] = []

    @model_validator(mode="before")
    @classmethod
    def on_earth(cls, fields):
        if fields.get("city") == "Moon":
            raise ValueError("we deliver on Earth only")
        return fields


class Scan(BaseModel, extra="allow"):
    data: bytes


@dataclass
class Order:
    item: str
    quantity: int = 1


class Berth(TypedDict):
    number: int
    since: NotRequired[date]


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    city: Where to\n        look.",
        "Parameters\n----------\ncity : str\n    Where to\n    look.",
        ":param city: Where to\n    look.",
    ],
)
def test_a_schema_comes_from_the_signature_and_the_docstring(section):
    def weather(city: str, days: Annotated[int, "How many."] = 1): ...

    weather.__doc__ = f"Look up the weather.\n\n{section}"
    assert tool(weather).description == "Look up the weather."
    assert tool(weather).parameters == {
        "type": "object",
        "properties": {
            "city": {"type": "string", "description": "Where to look."},
            "days": {"type": "integer", "description": "How many.", "default": 1},
        },
        "required": ["city"],
    }


@pytest.mark.parametrize(
    "docstring",
    [
        "Refund.\n\nArgs:\n    order (int): Its number.\n\nNever a gift card.",
        "Refund.\n\nArgs:\n    order: Its number.\n\nReturns:\n    Never a gift card.",
        "Refund.\n\nArgs:\n    order: Its number.\n    card: Never a gift card.",
        "Refund.\n\nParameters\n----------\norder : int\n    Its number.\n\nNever a gift card.",
        "Refund.\n\n:param int order: Its number.\n:raises KeyError: Never a gift card.",
        "Args:\n    order: Its number.\nWarning:\n    Never a gift card.",
    ],
)
def test_every_sentence_of_a_docstring_is_sent_once(docstring):
    def refund(order: int): ...

    refund.__doc__ = f"\n{docstring}"
    assert tool(refund).parameters["properties"]["order"]["description"] == "Its number."
    assert tool(refund).description.endswith("Never a gift card.")
    assert "Its number" not in tool(refund).description
    assert "Its number" in tool(refund, parameters={}).description


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_a_result_type_need_not_exist_when_the_program_runs():
    def stock(count: int) -> OnlyForMypy: ...  # noqa: F821
    def order(count: OnlyForMypy): ...  # noqa: F821

    assert use(stock, count=1) == Observation("null")
    with pytest.raises(TypeError, match="parameter 'count'"):
        tool(order)


def echo(hint):
    def f(x):
        return repr(x)

    f.__annotations__ = {"x": hint}
    return f


def received(hint, written):
    """The repr of what a tool gets when a model writes this value, or else the correction."""
    try:
        action = parse(f'Action: f\nAction Input: {{"x": {written}}}', [echo(hint)])
    except ParseError as correction:
        return str(correction)
    return use(echo(hint), **action.arguments).text


@pytest.mark.parametrize(
    ("hint", "written", "meant"),
    [
        (int, '"7"', 7),
        (int, "7.0", 7),
        (int, "9007199254740993", 9007199254740993),
        (float, '"2.5"', 2.5),
        (float, "3.14159265358979323846", 3.141592653589793),
        (str, "1.10", "1.10"),
        (bool, '"false"', False),
        (int | str, '"7"', "7"),
        (float | str, "2.50", 2.5),
        (int | None, "null", None),
        ("list[int]", '["1", 2]', [1, 2]),
        (tuple[int, str], '["1", 2]', (1, "2")),
        (Literal[1, 2], '"2"', 2),
        (Size, '"large"', Size.LARGE),
        (datetime, '"2026-12-26T06:40"', datetime(2026, 12, 26, 6, 40)),
        (list[Decimal] | None, "[1.10]", [Decimal("1.10")]),
        (Decimal, "0.123456789012345678", Decimal("0.123456789012345678")),
        (Fraction, "0.1", Fraction(1, 10)),
        (dict[int, str], '{"1": 2}', {1: "2"}),
        (Berth, '{"number": "4", "since": "2026-03-01"}', {"number": 4, "since": date(2026, 3, 1)}),
        (Order, '{"item": "pen", "quantity": null}', Order("pen")),
        (Parcel, '{"city": "上海", "sent": "2026-03-01"}', Parcel(city="上海", sent="2026-03-01")),
        (Scan | None, '{"data": "a", "dpi": 2}', Scan(data=b"a", dpi=2)),
        (Parcel | dict, '{"city": "a", "age": 2}', {"city": "a", "age": 2}),
    ],
)
def test_the_value_that_was_meant_arrives(hint, written, meant):
    assert received(hint, written) == repr(meant)


@pytest.mark.parametrize(
    ("hint", "written", "cause"),
    [
        (int, "7.5", "`x` must be a whole number, not 7.5. Call it as f(x: integer)."),
        (int, "true", "whole number"),
        (int, "7.0000000000000000001", "whole number"),
        (str, "null", "text"),
        (Size, '"huge"', '["small", "large"]'),
        (Annotated[int, Field(le=5)], "6", "5"),
        (list[int], '[1, "x"]', "`x[1]`"),
        (float, "9007199254740993", "digits"),
        (Any, "12345678901234567890.5", "digits"),
        (date, '"soon"', "`x` is not valid"),
        (date, "86400", "ISO 8601"),
        (list[datetime] | None, '["20261226"]', "ISO 8601"),
        (dict[datetime, int], '{"20261226": 1}', "ISO 8601"),
        (time, '"06:40:00.1234567"', "ISO 8601"),
        (timedelta, '"P1M"', "ISO 8601"),
        (Parcel, "{}", "`x.city` is missing"),
        (Parcel, '{"city": "Moon"}', "we deliver on Earth only"),
        (Parcel, '{"city": "a", "inside": [{"city": "b", "town": "c"}]}', "`x.inside[0].town`"),
        (Berth | Order, '{"number": 4, "item": "pen"}', "`x."),
    ],
)
def test_a_value_that_is_wrong_or_would_change_is_refused(hint, written, cause):
    said = received(hint, written)
    assert said.startswith("Wrong arguments: ") and cause in said


class Shop:
    def __init__(self):
        self.price, self._key = 3, "secret"

    def __call__(self, count: int):
        return self.price * count

    @tool
    def decorated(self, count: int):
        return self.price * count


def times(price, count, **rest: int):
    return price * count


async def awaited(count: int):
    await asyncio.sleep(0)
    return 3 * count


def positional_only(count: int, price: int = 3, /):
    return price * count


def with_field(count: int = Field(description="How many"), price: int = Field(3)):
    return price * count


@pytest.mark.parametrize(
    "function",
    [
        Shop(),
        Shop().__call__,
        Shop().decorated,
        partial(times, 3),
        partial(times, price=3),
        wraps(awaited)(lambda **named: awaited(**named)),
        positional_only,
        with_field,
        tool(lambda count: 3 * count, name="三倍"),
    ],
)
def test_any_callable_is_a_tool(function):
    assert use(function, count=2) == Observation("6")


def test_other_keywords_have_their_type_and_cannot_change_what_partial_fixed():
    assert "no parameter `price`" in use(partial(times, price=3), count=2, price=0).text
    assert "whole number" in use(times, price=3, count=2, more="many").text


Seats = namedtuple("Seats", "booked free")


class Train(BaseModel):
    cars: list[Seats]
    code: str = Field(exclude=True)


def a_row():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    row = database.execute("select 4 as berth").fetchone()
    database.close()
    return row


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ("", '""'),
        (None, "null"),
        ("half \ud800", "half ?"),
        ({"名": [{"b", "a"}, Size.SMALL]}, '{"名": [["a", "b"], "small"]}'),
        (Order("pen"), '{"item": "pen", "quantity": 1}'),
        ({"rows": map(str, range(2))}, '{"rows": ["0", "1"]}'),
        ({"a": 1}.items(), '[["a", 1]]'),
        ([Seats(12, 30)], '[{"booked": 12, "free": 30}]'),
        (Train(cars=[Seats(1, 2)], code="x"), '{"cars": [{"booked": 1, "free": 2}]}'),
        (io.BytesIO("潮\n汐".encode()), "潮\n汐"),
        (a_row(), '{"berth": 4}'),
        ("潮汐".encode(), "潮汐"),
        (Scan(data=b"\xff\xfe"), '{"data": "[binary data left out: 2 bytes]"}'),
        (numpy.arange(2000), str(list(range(2000)))),
        (numpy.array(["2026-12-26"], dtype="datetime64[ns]"), '["2026-12-26T00:00:00.000000000"]'),
        (Shop(), '{"price": 3}'),
        (Image.new("RGB", (2, 2)), "[Image left out: it has no text]"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_result_is_text_or_is_named(result, text):
    assert use(tool(lambda: result, name="f")) == Observation(text)


def test_a_result_without_an_end_is_cut_and_says_so():
    assert use(tool(lambda: iter(str, "never"), name="f")).text.endswith('100000 items]"]')


@pytest.mark.parametrize("failure", [ToolError("Sold out."), SystemExit(2), KeyError("x")])
def test_a_failure_becomes_an_observation_even_inside_a_generator(failure):
    def rows():
        yield 1
        raise failure

    assert use(rows).error and str(failure) in use(rows).text


def test_a_crash_is_logged_with_its_traceback_and_a_tool_error_is_not(caplog, monkeypatch):
    def look_up(item: str):
        raise ToolError("Sold out.") if item == "pen" else OSError(item)

    use(look_up, item="pen")
    assert not caplog.records
    use(look_up, item="\x1b[2J")
    assert "Traceback" in caplog.text and __file__ in caplog.text and "\x1b" not in caplog.text
    caplog.clear()
    monkeypatch.setattr("react_lite.tools.calling.in_notebook", lambda: True)
    use(look_up, item="ink")
    assert "in look_up" in caplog.text and "test_tools.py" not in caplog.text


def test_a_bug_in_a_validator_is_a_crash_and_not_the_models_fault(caplog):
    said = received(Annotated[int, AfterValidator(lambda n: {}[n])], "7")
    assert said.startswith("f failed (KeyError") and len(caplog.records) == 1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tool(lambda: 1), "A lambda has no name"),
        (lambda: tool("search"), "must be a function"),
        (lambda: tool(times, name="a\nb"), "one line"),
        (lambda: tool(echo(asyncio.Lock)), "parameter 'x'"),
        (lambda: tool(times, parameters={"type": "string"}), 'of type "object"'),
    ],
)
def test_an_impossible_tool_fails_at_once(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()
