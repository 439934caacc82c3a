import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite import Correction, Observation, ToolError, connect
from react_lite.worlds import WORLDS
from react_lite.worlds.arithmetic import calculator
from react_lite.worlds.places import add_numbers

EDITIONS = [world for editions in WORLDS.values() for world in editions.values()]
TASKS = [(world, task) for world in EDITIONS for task in world.tasks]


@pytest.mark.parametrize(
    ("world", "task", "dialect"),
    [
        pytest.param(world, task, dialect, id=f"{world.name}-{task.expected[0]}-{dialect}")
        for world, task in TASKS
        for dialect in (world.dialect, *task.also_in)
    ],
)
def test_the_recorded_model_solves_each_task_through_tools(world, task, dialect):
    run = world.agent(connect(), dialect=dialect).run(task.question)
    seen = " ".join(event.text for event in run.events if isinstance(event, Observation))
    assert all(fact in run.answer and fact in seen for fact in task.expected), str(run)
    assert not any(isinstance(event, Correction) for event in run.events)


@pytest.mark.parametrize(("world", "task"), TASKS)
def test_no_example_gives_an_answer_away(world, task):
    examples = " ".join(str(event) for example in world.examples for event in example)
    assert not any(re.search(rf"(?<!\d){re.escape(fact)}", examples) for fact in task.expected)


@pytest.mark.parametrize("world", EDITIONS, ids=repr)
def test_a_look_up_says_what_is_missing_and_what_exists(world):
    with pytest.raises(ToolError, match=r"Atlantis.*: [\w ]+, [\w ]+"):
        world.tools[0]("Atlantis")


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("2 * 2.8 + 3 * 1.6", "10.4"),
        ("（１＋２）×４", "12"),
        (" 2^10 ", "1024"),
        ("-7 // 2 + 7 % 4", "-1"),
        ("1000 / 2", "500"),
        ("3 * 1.1 - 3.3", "0"),
        ("0.3 // 0.1", "3"),
        ("1 % 0.1", "0"),
        ("7%4 + 7 % (-3)", "1"),
        ("1 / 3 * 3 // 1", "1"),
        ("1e20 + 1 - 1e20", "1"),
        ("10**20 / 4 + 1", "25000000000000000001"),
        ("1.00000000000000000001 - 1", "1e-20"),
        ("1234567890123.45 + 0.01", "1234567890123.46"),
        ("(2**0.5)**2 - 2", "0"),
        ("1000**(1/3) // 1", "10"),
        ("3**200 - 9**100", "0"),
        ("(-2)**3 + 0**0 + 0**2", "-7"),
        ("1.0001**100000", "22015.456048552"),
        ("20 / 2.1", "9.5238095238095"),
        ("-0.0", "0"),
        ("6.02e23 * 2", "1.204e+24"),
        ("10**16", "10000000000000000"),
    ],
)
def test_calculator(expression, result):
    assert calculator(expression) == result


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "too large"),
        ("10**99 * 10**99", "too large"),
        *[(tiny, "close to zero") for tiny in ("1e-999999999", "0.1**1e9", "1e-99 * 1e-99")],
        ("200 * 15% + 5", "15% as 0.15"),
        ("15％(200)", "15% as 0.15"),
        ("1 / 0", "by zero"),
        ("1+" * 999 + "1", "longer than"),
        *[(code, "only numbers") for code in ("abs(1)", "'a' * 9", "True", "2²", "(-8)**.5", "")],
    ],
)
def test_the_calculator_refuses(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calculator(expression)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(*[st.decimals(-9999, 9999, places=2)] * 3)
def test_sums_of_money_are_exact(a, b, c):
    assert Decimal(calculator(f"{a} * {b} - {c}")) == a * b - c
    assert Decimal(add_numbers(float(a), float(b))) == a + b
