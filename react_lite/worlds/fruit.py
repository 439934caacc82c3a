"""A fruit stall: look up prices, then do the sum."""

from dataclasses import replace

from ..events import Action, Answer, Event, Observation, Question, Thought
from ..tools import ToolError, tool
from .arithmetic import calculator
from .world import Task, World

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


def _one_fruit(question: str, lemon: str, answer: str) -> list[Event]:
    return [
        Question(question),
        Thought(f"I need the price of {lemon}."),
        Action("query_fruit_unit_price", {"fruit_name": lemon}),
        Observation(f"{lemon}: 1.9 yuan each"),
        Thought(f"One {lemon} is 1.9. The question asks for 9 {lemon}."),
        Action("calculator", {"expression": "9 * 1.9"}),
        Observation("17.1"),
        Thought("The total is 17.1."),
        Answer(answer),
    ]


def _two_fruits(question: str, pear: str, mango: str, answer: str) -> list[Event]:
    return [
        Question(question),
        Thought(f"I need the price of {pear} and the price of {mango}."),
        Action("query_fruit_unit_price", {"fruit_name": pear}),
        Observation(f"{pear}: 2.4 yuan each"),
        Thought(f"One {pear} is 2.4. I still need the price of {mango}."),
        Action("query_fruit_unit_price", {"fruit_name": mango}, parallel=True),
        Observation(f"{mango}: 6.0 yuan each"),
        Thought(f"One {mango} is 6.0. The question asks for 4 {pear} and 7 {mango}."),
        Action("calculator", {"expression": "4 * 2.4 + 7 * 6.0"}),
        Observation("51.6"),
        Thought("The total is 51.6."),
        Answer(answer),
    ]


ENGLISH = World(
    name="fruit",
    dialect="react",
    instructions="You help at a fruit stall. Look up every price, and calculate every total.",
    tools=(query_fruit_unit_price, calculator),
    examples=(
        _one_fruit("How much are 9 lemons?", "lemon", "9 lemons cost 17.1 yuan."),
        _two_fruits(
            "What do 4 pears and 7 mangoes cost?",
            "pear",
            "mango",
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
        _one_fruit("9个柠檬多少钱？", "柠檬", "一共需要17.1元。"),
        _two_fruits("买4个梨和7个芒果要多少钱？", "梨", "芒果", "一共需要51.6元。"),
    ),
    tasks=(Task("我想买2个苹果和3根香蕉，一共需要多少钱？", ("10.4",), also_in=("native",)),),
)
