"""Look-up-and-calculate questions in worlds that the built-in example knows nothing of.

The tools differ on purpose: in their names, their order, and how much a result says.
"""

from dataclasses import dataclass

from react_lite import Tool, ToolError, tool
from react_lite.worlds.arithmetic import calculator, show_number


@dataclass(frozen=True)
class Quiz:
    tools: list[Tool]
    answers: dict[str, float]


def look_up(name: str, parameter: str, about: str, table: dict[str, float], says: str) -> Tool:
    def function(**arguments: str) -> str:
        key = arguments[parameter].lower()
        key = key if key in table else key.removesuffix("s")
        if key not in table:
            raise ToolError(f"Not found. Known: {', '.join(table)}.")
        return says.format(key=key, value=table[key])

    schema = {"properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return tool(function, name=name, description=about, parameters=schema)


def add(a: float, b: float) -> str:
    """Add two numbers."""
    return show_number(a + b)


def multiply(a: float, b: float) -> str:
    """Multiply two numbers."""
    return show_number(a * b)


SHOP = {"pen": 1.5, "notebook": 4.25, "stapler": 8, "eraser": 0.6, "ruler": 2.2}
PEAKS = {"arden": 2140, "belka": 1875, "corvo": 3020, "dunn": 960}
FOODS = {"egg": 78, "bagel": 245, "yogurt": 120, "muffin": 340}
WAGES = {"mara": 22, "tom": 18.5, "lee": 31, "ana": 27}
FARES = {"zoo": 14, "museum": 9.5, "aquarium": 21, "cinema": 11}
HERDS = {"north farm": 132, "hill farm": 87, "lake farm": 245}

TUNING = [
    Quiz(
        [
            look_up("get_price", "item", "Get the price of an item.", SHOP, "{key}: ${value} each"),
            calculator,
        ],
        {
            "How much do 6 pens cost?": 9,
            "What is the total for 3 notebooks and 2 staplers?": 28.75,
            "How much more does a stapler cost than a ruler?": 5.8,
            "I buy 5 erasers and pay with 10 dollars. How much change do I get?": 7,
        },
    ),
    Quiz(
        [
            tool(calculator, name="compute", description="Evaluate a math expression."),
            look_up("mountain_height", "name", "Height of a mountain in metres.", PEAKS, "{value}"),
        ],
        {
            "How much higher is Corvo than Belka?": 1145,
            "What is the combined height of Arden and Dunn?": 3100,
            "What is half the height of Arden?": 1070,
        },
    ),
    Quiz(
        [
            look_up(
                "calories", "food", "Calories in one serving.", FOODS, "{key} has {value} kcal"
            ),
            calculator,
        ],
        {
            "How many calories are in 3 eggs?": 234,
            "I ate 2 bagels and 1 yogurt. How many calories is that?": 610,
            "How many calories are in a muffin and an egg together?": 418,
        },
    ),
    Quiz(
        [
            look_up("hourly_wage", "person", "A worker's pay per hour.", WAGES, "{key}: {value}/h"),
            tool(add),
            tool(multiply),
        ],
        {
            "How much does Mara earn in 8 hours?": 176,
            "What do Tom and Lee earn together in one hour?": 49.5,
        },
    ),
]
HELD_OUT = [
    Quiz(
        [
            look_up("ticket_price", "place", "Look up a ticket.", FARES, "{key}: {value} euros"),
            calculator,
        ],
        {
            "What do 4 tickets for the zoo cost?": 56,
            "How much are 2 museum tickets and 3 cinema tickets?": 52,
            "How much dearer is the aquarium than the zoo?": 7,
            "We are 7 people. What does the aquarium cost for all of us?": 147,
            "What is the total for one zoo ticket and one cinema ticket?": 25,
        },
    ),
    Quiz(
        [
            look_up("count_sheep", "farm", "Count the sheep on a farm.", HERDS, "{value} sheep"),
            tool(calculator, name="do_math", description="Do arithmetic."),
        ],
        {
            "How many sheep do North Farm and Hill Farm have in total?": 219,
            "How many more sheep does Lake Farm have than Hill Farm?": 158,
            "Each sheep eats 3 kg a day. How many kg do the sheep of Hill Farm eat a day?": 261,
            "If North Farm sells 40 sheep, how many are left?": 92,
            "Lake Farm splits its sheep into 5 equal flocks. How many are in each?": 49,
        },
    ),
]
