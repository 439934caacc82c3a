"""The example that an agent shows when it is given none. Its wording is part of every key."""

from ..events import Action, Answer, Observation, Question, Thought
from ..tools import toolbox


def get_box_weight(box: str) -> None:
    """Look up the weight of one box."""


def calculate(expression: str) -> None:
    """Work out an arithmetic expression."""


TOOLS = toolbox([get_box_weight, calculate])
EVENTS = (
    Question("What do 4 red boxes and 7 blue boxes weigh?"),
    Thought("I need to look up red and blue. First red."),
    Action("get_box_weight", {"box": "red"}),
    Observation("red: 13 kg"),
    Thought("Red is 13. I still need blue."),
    Action("get_box_weight", {"box": "blue"}),
    Observation("blue: 26 kg"),
    Thought("Blue is 26. The question asks for 4 red and 7 blue, so I will calculate that."),
    Action("calculate", {"expression": "4 * 13 + 7 * 26"}),
    Observation("234"),
    Thought("The result is 234. That answers the question."),
    Answer("They weigh 234 kg."),
)
