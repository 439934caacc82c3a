"""A fruit stall: look up prices, then do the sum."""

from dataclasses import replace

from ..events import Answer, Event, Question, Thought
from ..tools import ToolError, tool
from .arithmetic import calculator
from .world import Task, World, step

STALL = (  # the English name, its plural, the Chinese name, and yuan for one
    ("apple", "apples", "苹果", 2.8),
    ("banana", "bananas", "香蕉", 1.6),
    ("orange", "oranges", "橙子", 3.5),
    ("pear", "pears", "梨", 2.4),
    ("mango", "mangoes", "芒果", 6.0),
    ("peach", "peaches", "桃子", 4.2),
    ("lemon", "lemons", "柠檬", 1.9),
    ("kiwi", "kiwis", "猕猴桃", 3.1),
    ("plum", "plums", "李子", 1.3),
    ("coconut", "coconuts", "椰子", 9.5),
    ("pineapple", "pineapples", "菠萝", 12.5),
    ("watermelon", "watermelons", "西瓜", 18.0),
)
PRICES = {name: price for *names, price in STALL for name in names}


@tool
def query_fruit_unit_price(fruit_name: str) -> str:
    """Look up the price of one fruit."""
    name = fruit_name.strip().lower()
    if name not in PRICES:
        sold = ", ".join(english if name.isascii() else chinese for english, _, chinese, _ in STALL)
        raise ToolError(f"The stall has no {fruit_name}. It sells: {sold}.")
    return f"{name}: {PRICES[name]} yuan each"


def shopping(question: str, basket: dict[str, int], answer: str) -> list[Event]:
    """A worked example that looks up the price of each fruit in the basket, and adds them up."""
    steps: list[Event] = []
    thought = "I need " + " and ".join(f"the price of {name}" for name in basket) + "."
    for name in basket:
        thought += f" I still need the price of {name}." if steps else ""
        steps += step(thought, query_fruit_unit_price, parallel=bool(steps), fruit_name=name)
        thought = f"One {name} is {PRICES[name]}."
    wanted = " and ".join(f"{number} {name}" for name, number in basket.items())
    total = " + ".join(f"{number} * {PRICES[name]}" for name, number in basket.items())
    steps += step(f"{thought} The question asks for {wanted}.", calculator, expression=total)
    last_thought = Thought(f"The total is {calculator(total)}.")
    return [Question(question), *steps, last_thought, Answer(answer)]


ENGLISH = World(
    name="fruit",
    dialect="react",
    instructions="You help at a fruit stall. Look up every price, and calculate every total.",
    tools=(query_fruit_unit_price, calculator),
    examples=(
        shopping("How much are 9 lemons?", {"lemon": 9}, "9 lemons cost 17.1 yuan."),
        shopping(
            "What do 4 pears and 7 mangoes cost?",
            {"pear": 4, "mango": 7},
            "4 pears and 7 mangoes cost 51.6 yuan.",
        ),
    ),
    tasks=(
        Task(
            "I want to buy 2 apples and 3 bananas. How much is that in total?",
            ("10.4",),
            also_in=("native", "structured", "json_action", "paper"),
        ),
        Task("How much are 5 oranges?", ("17.5",)),
        Task("What do 6 peaches and 2 coconuts cost?", ("44.2",)),
    ),
)
CHINESE = replace(
    ENGLISH,
    examples=(
        shopping("9个柠檬多少钱？", {"柠檬": 9}, "一共需要17.1元。"),
        shopping("买4个梨和7个芒果要多少钱？", {"梨": 4, "芒果": 7}, "一共需要51.6元。"),
    ),
    tasks=(Task("我想买2个苹果和3根香蕉，一共需要多少钱？", ("10.4",), also_in=("native",)),),
)
