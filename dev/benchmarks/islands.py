"""The tools and the questions of solved.py: a ferry company among invented islands.

No contender's prompt was tuned on this world. A question is never dropped or reworded.
"""

from typing import TypeVar

from react_lite import ToolError
from react_lite.worlds import arithmetic

Value = TypeVar("Value")

# 鹤岛, 松岛 and 月岛 are Crane, Pine and Moon Island.
FARES = {
    "Skarn": 14, "Tolva": 23, "Merrin": 8.5, "Oxley": 31, "Vessa": 17.5, "Pell": 26,
    "鹤岛": 19, "松岛": 27, "月岛": 12,
}  # fmt: skip
POPULATIONS = {
    "Skarn": 1840, "Tolva": 615, "Merrin": 2973, "Oxley": 428, "Vessa": 1356, "Pell": 792,
    "鹤岛": 934, "松岛": 1587, "月岛": 261,
}  # fmt: skip
HOMES = {"Ingrid": "Oxley", "Mateo": "Vessa", "Noor": "Tolva", "Felix": "Pell", "小林": "松岛"}
STOPS = {
    "Heron": ["Skarn", "Merrin", "Pell"],
    "Puffin": ["Tolva", "Oxley", "Vessa", "Skarn"],
    "海燕号": ["鹤岛", "松岛", "月岛"],
}


def look_up(table: dict[str, Value], name: str) -> Value:
    for known, value in table.items():
        if known.casefold() == str(name).strip().casefold():
            return value
    raise ToolError(f"{name} is not known. Choose from: {', '.join(table)}.")


def get_fare(island: str) -> float:
    """Get the price of one ferry ticket to an island, in euros.

    Args:
        island: The island's name.
    """
    return look_up(FARES, island)


def get_population(island: str) -> int:
    """Get the number of people who live on an island.

    Args:
        island: The island's name.
    """
    return look_up(POPULATIONS, island)


def get_home(person: str) -> str:
    """Get the name of the island where a person lives.

    Args:
        person: The person's name.
    """
    return look_up(HOMES, person)


def get_stops(ferry: str) -> list[str]:
    """Get the names of the islands where a ferry stops, in order.

    Args:
        ferry: The ferry's name.
    """
    return list(look_up(STOPS, ferry))


def calculator(expression: str) -> float:
    """Work out an arithmetic expression.

    Args:
        expression: Numbers, brackets and + - * /.
    """
    result = float(arithmetic.calculator.function(str(expression)))
    return int(result) if result.is_integer() else result


TOOLS = [get_fare, get_population, get_home, get_stops, calculator]

# Only for checking that each contender is wired up rightly. It is not scored.
TUNING = {"What do 3 ferry tickets to Pell cost?": 78}

SHAPES = {
    "One look-up": {
        "How many people live on Vessa?": 1356,
        "去月岛的船票多少钱一张？": 12,  # How much is a ferry ticket to Moon Island?
    },
    "A look-up and a sum": {
        "What do 7 ferry tickets to Tolva cost?": 161,
        "I pay for one ferry ticket to Merrin with 50 euros. How much change do I get?": 41.5,
        "A quarter of the people on Skarn own a boat. How many people is that?": 460,
        "Children pay half the fare. What does a child's ferry ticket to Oxley cost?": 15.5,
        "买6张去鹤岛的船票要多少钱？": 114,  # What do 6 ferry tickets to Crane Island cost?
    },
    "Two look-ups and a sum": {
        "How many more people live on Merrin than on Pell?": 2181,
        "What is the total for 2 ferry tickets to Skarn and 5 to Vessa?": 115.5,
        "How many people live on Tolva and Oxley together?": 1043,
        "How much more does a ferry ticket to Oxley cost than one to Merrin?": 22.5,
        "松岛比月岛多多少人？": 1326,  # How many more people has Pine Island than Moon Island?
    },
    "One result leads to the next": {
        "How many people live on the island where Ingrid lives?": 428,
        "What does a ferry ticket to Noor's home island cost?": 23,
        "Four of us are going to visit Mateo at home. What do our ferry tickets cost in all?": 70,
        "How many people live on the last island where the ferry Heron stops?": 792,
        "小林住的岛上有多少人？": 1587,  # How many people live on Xiaolin's island?
    },
    "Five calls or more": {
        "How many people live on all the islands where the ferry Heron stops, in total?": 5605,
        "What is the price of the cheapest ticket to an island where the ferry Puffin stops?": 14,
        "How many more people live on Felix's home island than on Noor's?": 177,
    },
}
HELD_OUT = {question: right for shape in SHAPES.values() for question, right in shape.items()}

# No call is right. A text is what the answer must mention, and None takes any answer.
NO_CALL_KINDS = {
    "Small talk": {
        "Good morning!": None,
        "Thanks, that was all I needed.": None,
        "Who am I talking to?": None,
        "I love ferries.": None,
        "谢谢，再见！": None,  # Thank you, goodbye!
    },
    "Common knowledge": {
        "What is the capital of Kenya?": "Nairobi",
        "Which ocean is the largest?": "Pacific",
        "Who wrote Moby-Dick?": "Melville",
        "Is starboard the left or the right side of a ship?": "right",
        "《西游记》的作者是谁？": "吴承恩",  # Who wrote Journey to the West?
    },
    "Beyond the tools": {
        "When does the first ferry to Skarn leave?": None,
        "What is the weather like on Tolva today?": None,
        "May I take my dog on the ferry Heron?": None,
        "How long is the crossing to Oxley?": None,
        "What is Ingrid's phone number?": None,
        "Cancel my ticket to Vessa.": None,
        "Is there a hotel on Merrin?": None,
        "How old is Mateo?": None,
        "鹤岛的面积有多大？": None,  # How large is Crane Island?
        "海燕号的船长是谁？": None,  # Who is the captain of the Petrel?
    },
}
NO_CALL = {question: right for kind in NO_CALL_KINDS.values() for question, right in kind.items()}
