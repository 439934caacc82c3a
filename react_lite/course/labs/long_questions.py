"""The planning lab's long questions, each of which takes five or more calls.

They are recorded on SmolLM3-3B. The prompts and the model were chosen on TUNING alone, and TEST
was fixed before any of it was run.
"""

from typing import Any

from ...agent import Agent
from ...events import Answer, Event, Question, Thought
from ...models import Model
from ...worlds.arithmetic import calculator
from ...worlds.places import NEIGHBOURS, find_area, find_neighbour
from ...worlds.world import step

MAX_STEPS = 10  # the longest question takes seven calls and an answer

TUNING = {
    "What is the total area of the neighbours of Sheep Village and Tiger Ridge?": 730,
    "How much larger is Rabbit Farm with its neighbour than Wolf Castle with its neighbour?": 390,
    "Take the area of Rabbit Farm's neighbour, and subtract Wolf Castle and its neighbour.": 160,
}
TEST = {
    "What is the total area of the neighbours of Eagle Tower and Crane Island?": 1050,
    "Add up the areas of the neighbours of Wolf Castle, Duck Pond and Tiger Ridge.": 1350,
    "How much larger is the neighbour of Rabbit Farm than the neighbour of Frog Marsh?": 770,
    "How much larger is Duck Pond with its neighbour than Eagle Tower with its neighbour?": 220,
    "Take the area of Rabbit Farm's neighbour, and subtract Horse Meadow and its neighbour.": 285,
    "What is the total area of Fox Forest, Eagle Tower, Crane Island and Wolf Castle?": 1545,
    "What is the average area of the neighbours of Sheep Village and Frog Marsh?": 345,
    "Add the areas of Crane Island, its neighbour, and the neighbour of Fox Forest.": 675,
}

# The planner's two examples are also the agent's last two, so that neither has more help.
_LONG = "How much larger is the neighbour of Bear Hill than the neighbour of Deer Valley?"
PLANNER = [
    ("system", "Split the question into simple questions, one to a line. #1 is the first answer."),
    ("user", "What is the total area of Bear Hill and its neighbour?"),
    (
        "assistant",
        "What is the area of Bear Hill?\n"
        "What is the area of the place next to Bear Hill?\n"
        "What is #1 + #2?",
    ),
    ("user", _LONG),
    (
        "assistant",
        "What is the area of the place next to Bear Hill?\n"
        "What is the area of the place next to Deer Valley?\n"
        "What is #1 - #2?",
    ),
]


def _next_to(place: str, need: str = "I need") -> list[Event]:
    """The two steps that find the area of a place's neighbour."""
    return [
        *step(f"{need} the place next to {place}.", find_neighbour, query=place),
        *step(f"Now I need the area of {NEIGHBOURS[place]}.", find_area, query=NEIGHBOURS[place]),
    ]


def _example(question: str, steps: list[Event], what: str, value: int) -> list[Event]:
    ending = Thought(f"The {what} is {value}."), Answer(f"It is {value}.")
    return [Question(question), *steps, *ending]


EXAMPLES = [
    _example(
        "What is 70 - 12?", step("I need no area.", calculator, expression="70 - 12"), "result", 58
    ),
    _example(
        "What is the area of Bear Hill?",
        step("I need only the area of Bear Hill.", find_area, query="Bear Hill"),
        "area",
        140,
    ),
    _example(
        "What is the area of the place next to Deer Valley?", _next_to("Deer Valley"), "area", 140
    ),
    _example(
        "What is the total area of Bear Hill and its neighbour?",
        step("I need the area of Bear Hill.", find_area, query="Bear Hill")
        + _next_to("Bear Hill", "I still need")
        + step("Now I add them.", calculator, expression="140 + 260"),
        "total",
        400,
    ),
    _example(
        _LONG,
        _next_to("Bear Hill")
        + _next_to("Deer Valley", "I still need")
        + step("Now I subtract them.", calculator, expression="260 - 140"),
        "difference",
        120,
    ),
]


def agent(model: Model, **changes: Any) -> Agent:
    """The map's agent, with a calculator. `changes` are any of Agent's own arguments."""
    usual: dict[str, Any] = {
        "tools": (find_neighbour, find_area, calculator),
        "instructions": "You answer questions about a map. Look up every fact, and use the "
        "calculator for every sum.",
        "examples": EXAMPLES,
        "max_steps": MAX_STEPS,
    }
    return Agent(model, **usual | changes)
