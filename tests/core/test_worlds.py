import re

import pytest

from react_lite import Action, Correction, Observation, ToolError, connect
from react_lite.tools import call_tool, toolbox
from react_lite.worlds import WORLDS, find_world
from react_lite.worlds.arithmetic import calculator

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
def test_examples_show_what_the_tools_really_say(world):
    for example in world.examples:
        actions = [event for event in example if isinstance(event, Action)]
        shown = [event for event in example if isinstance(event, Observation)]
        assert [call_tool(toolbox(world.tools), action) for action in actions] == shown


@pytest.mark.parametrize("world", EDITIONS, ids=repr)
def test_a_look_up_says_what_is_missing_and_what_exists(world):
    with pytest.raises(ToolError, match=r"Atlantis.*: [\w ]+, [\w ]+"):
        world.tools[0]("Atlantis")


def test_the_question_picks_the_language():
    assert find_world("places", "羊村？").tools[0].name == "地点搜索工具"
    assert find_world("places", "Where?").tools[0].name == "find_neighbour"
    with pytest.raises(ValueError, match=r"Unknown world 'moon'\. Choose from: fruit"):
        find_world("moon")


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("2 * 2.8 + 3 * 1.6", "10.4"),
        ("（１＋２）×４", "12"),
        (" 2^10 ", "1024"),
        ("-7 // 2 + 7 % 4", "-1"),
        ("1000 / 2", "500"),
    ],
)
def test_calculator(expression, result):
    assert calculator(expression) == result


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "too large"),
        ("10**99 * 10**99", "too large"),
        ("1 / 0", "by zero"),
        ("1+" * 999 + "1", "longer than"),
        *[(code, "only numbers") for code in ("abs(1)", "'a' * 9", "True", "2²", "(-8)**.5", "")],
    ],
)
def test_the_calculator_refuses(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calculator(expression)
