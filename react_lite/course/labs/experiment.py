"""The evaluation lab's experiment: its questions, its worked examples and its methods.

The examples are tuned on TUNING alone. TEST was fixed before any of it was run, and a question
is never dropped or reworded because it fails.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...agent import Agent
from ...dialects.formats import REACT
from ...evaluation import AnyOf, Report, evaluate
from ...evaluation.scoring import Expected, Judge, is_strictly_right
from ...events import Answer, Event, Question, Thought
from ...models import Model
from ...sandbox import code_agent
from ...worlds import find_world
from ...worlds.fruit import shopping
from ...worlds.library import search
from ...worlds.places import AREAS, NEIGHBOURS, add_numbers, find_area, find_neighbour
from ...worlds.weather import get_hotel_price, get_weather
from ...worlds.world import step

MAX_STEPS = 6
MAX_TOKENS = 120  # of one reply. Recordings are keyed by it: connect(max_tokens=MAX_TOKENS)

FAMILIAR, NEW_SHAPE, NO_TOOL = KINDS = ("familiar", "new shape", "needs no tool")


@dataclass(frozen=True)
class Item:
    """A familiar question has the shape of a worked example or of a tuning question."""

    world: str
    question: str
    expected: Expected
    kind: str = FAMILIAR

    @property
    def english(self) -> str:
        return TRANSLATIONS.get(self.question, "")


TUNING = (
    Item("fruit", "What do 11 apples cost?", 30.8),
    Item("fruit", "I need 6 kiwis and 3 peaches. How much is that?", 31.2),
    Item("fruit", "12个橙子多少钱？", 42),
    Item("places", "What is the area of Tiger Ridge?", 960),
    Item("places", "What is the area of the place next to Sheep Village?", 500),
    Item("places", "What do the areas of Wolf Castle and Rabbit Farm add up to?", 730),
    Item("places", "兔园旁边的地方有多大？", 960),
    Item("weather", "How warm is it in Shanghai?", 24),
    Item("weather", "上海的酒店多少钱？", 520),
    Item("library", "Who designed Tarn Bridge?", "Valcrest"),
    Item("library", "Where did the designer of Tarn Bridge study?", "Harrowgate"),
)

TEST = (
    Item("fruit", "How much are 8 kiwis?", 24.8),
    Item("fruit", "What do 5 peaches cost?", 21),
    Item("fruit", "I'd like 3 oranges and 2 mangoes. What do I owe?", 22.5),
    Item("fruit", "What is the total for 2 pineapples and 6 bananas?", 34.6),
    Item("fruit", "买3个西瓜要多少钱？", 54),
    Item("fruit", "我要5个苹果和2个椰子，一共多少钱？", 33),
    Item("fruit", "I buy 3 coconuts and pay with 50 yuan. What is my change?", 21.5, NEW_SHAPE),
    Item("fruit", "What do 2 apples, 5 oranges and 3 kiwis cost?", 32.4, NEW_SHAPE),
    Item("fruit", "Figs cost 5 yuan each. How much are 6 figs?", 30, NO_TOOL),
    Item("places", "What is the area of Fox Forest?", 820),
    Item("places", "Which place is next to Eagle Tower?", "Horse Meadow"),
    Item("places", "How large is the place next to Frog Marsh?", 190),
    Item("places", "What is the total area of Duck Pond and Horse Meadow?", 715),
    Item("places", "马场旁边的地方面积是多少？", 35),
    Item("places", "蛙泽和狐林的面积加起来是多少？", 1230),
    Item("places", "What is the area of Crane Island and its neighbour together?", 600, NEW_SHAPE),
    Item("places", "Two fields have areas of 120 and 45. What is their total area?", 165, NO_TOOL),
    Item("weather", "What is the weather like in Tokyo?", AnyOf("windy", "wind", "大风")),
    Item("weather", "What time is it in Nairobi?", "09:05"),
    Item("weather", "What does a night in a Beijing hotel cost?", 480),
    Item("weather", "How many degrees is it in Harbin?", -8),
    Item("weather", "北京今天天气怎么样？", AnyOf("多云", "cloudy")),
    Item("weather", "在东京住一晚酒店要多少钱？", 890),
    Item("library", "Who built Zephyr Nine?", "Norrick"),
    Item("library", "How often does the Pellam Comet return?", 63),
    Item("library", "In which city is the factory that built Zephyr Nine?", "Dunmarrow"),
    Item("library", "What was the first instrument of the composer of Copper Waltz?", "oboe"),
    Item("library", "Where does the discoverer of the Pellam Comet work?", "Skarn"),
    Item(
        "library",
        "On which mountain does the discoverer of the Pellam Comet work?",
        "Edrel",
        NEW_SHAPE,
    ),
    Item("library", "What is the capital of France?", "Paris", NO_TOOL),
)

TRANSLATIONS = {
    "12个橙子多少钱？": "How much are 12 oranges?",
    "兔园旁边的地方有多大？": "How big is Rabbit Farm's neighbour?",
    "上海的酒店多少钱？": "How much is a hotel in Shanghai?",
    "买3个西瓜要多少钱？": "How much are 3 watermelons?",
    "我要5个苹果和2个椰子，一共多少钱？": "I want 5 apples and 2 coconuts. How much is that?",
    "马场旁边的地方面积是多少？": "What is the area of the place next to Horse Meadow?",
    "蛙泽和狐林的面积加起来是多少？": "What do the areas of Frog Marsh and Fox Forest add up to?",
    "北京今天天气怎么样？": "What is the weather like in Beijing today?",
    "在东京住一晚酒店要多少钱？": "How much is a night in a Tokyo hotel?",
}


def _area_next_to(question: str, place: str, answer: str) -> list[Event]:
    found = NEIGHBOURS[place]
    return [
        Question(question),
        *step(f"I need the place next to {place}, and then its area.", find_neighbour, query=place),
        *step(f"The place is {found}. Now I need the area of {found}.", find_area, query=found),
        Thought(f"The area is {AREAS[found]}. That answers the question."),
        Answer(answer),
    ]


# One prompt for each world serves both languages.
EXAMPLES: dict[str, list[list[Event]]] = {
    "fruit": [
        shopping("9个柠檬多少钱？", {"柠檬": 9}, "一共17.1元。"),
        shopping(
            "What do 4 pears and 7 plums cost?", {"pear": 4, "plum": 7}, "They cost 18.7 yuan."
        ),
        shopping("How much are 14 lemons?", {"lemon": 14}, "They cost 26.6 yuan."),
    ],
    "places": [
        _area_next_to("鹿谷旁边的地方面积多大？", "鹿谷", "面积是140。"),
        [
            Question("What is the sum of the areas of Bear Hill and Deer Valley?"),
            *step(
                "I need the area of Bear Hill and the area of Deer Valley.",
                find_area,
                query="Bear Hill",
            ),
            *step(
                "Bear Hill is 140. I still need the area of Deer Valley.",
                find_area,
                parallel=True,
                query="Deer Valley",
            ),
            *step(
                "Deer Valley is 260. The question asks for 140 plus 260.", add_numbers, a=140, b=260
            ),
            Thought("The sum is 400. That answers the question."),
            Answer("The sum is 400."),
        ],
        [
            Question("What is next to Bear Hill?"),
            *step("I need the place next to Bear Hill.", find_neighbour, query="Bear Hill"),
            Thought("The place is Deer Valley. That answers the question."),
            Answer("Deer Valley is next to it."),
        ],
        _area_next_to(
            "What area has the place next to Deer Valley?", "Deer Valley", "Its area is 140."
        ),
        [
            Question("What is the area of Deer Valley?"),
            *step("I need the area of Deer Valley.", find_area, query="Deer Valley"),
            Thought("The area is 260. That answers the question."),
            Answer("Its area is 260."),
        ],
    ],
    "weather": [
        [
            Question("成都的天气如何？"),
            *step("I need the weather in 成都.", get_weather, location="成都"),
            Thought("The weather is 小雨, at 19 °C."),
            Answer("小雨，19 °C。"),
        ],
        [
            Question("How much is a room in London?"),
            *step("I need the hotel price in London.", get_hotel_price, location="London"),
            Thought("The price is 1150 yuan."),
            Answer("It is 1150 yuan a night."),
        ],
        [
            Question("Is it hot in Chengdu?"),
            *step(
                "I need the temperature in Chengdu, which is part of the weather.",
                get_weather,
                location="Chengdu",
            ),
            Thought("The weather is light rain, at 19 °C."),
            Answer("No, it is 19 °C, with light rain."),
        ],
    ],
    "library": [
        [
            Question("On which river does Quillmere stand?"),
            *step("I need to read about Quillmere.", search, title="Quillmere"),
            Thought("Quillmere stands on the Senn. That answers the question."),
            Answer("The Senn"),
        ],
        [
            Question("Who wrote Glass Orchard?"),
            *step("I need to read about Glass Orchard.", search, title="Glass Orchard"),
            Thought("The author is Mirel Ostrava. The question asks who wrote it, so I know."),
            Answer("Mirel Ostrava"),
        ],
        [
            Question("In which town was the author of Glass Orchard born?"),
            *step(
                "I need to read about Glass Orchard, to find its author.",
                search,
                title="Glass Orchard",
            ),
            *step(
                "The author is Mirel Ostrava. The question asks where the author was born, "
                "so I need to read about Mirel Ostrava.",
                search,
                title="Mirel Ostrava",
            ),
            Thought(
                "Mirel Ostrava was born in Quillmere. "
                "The question asks where the author was born, so I know."
            ),
            Answer("Quillmere"),
        ],
    ],
}

METHODS = ("direct", "chain-of-thought", "act-only", "ReAct", "native")
CODE = "code"  # a sixth method, which needs the sandbox extra, and is recorded on SmolLM3-3B alone

DIRECT = replace(REACT, name="direct", rules="Reply:\nFinal Answer: the answer")
CHAIN_OF_THOUGHT = replace(
    REACT,
    name="chain-of-thought",
    rules="Think step by step. Reply:\nThought: your reasoning\nFinal Answer: the answer",
)
ACT_ONLY = replace(
    REACT,
    name="act-only",
    rules="""\
Work one step at a time. To use a tool, reply:
Action: the tool's name
Action Input: its arguments as a JSON object
Then wait for the Observation. When you can answer, reply:
Final Answer: the answer""",
)


def example_for(method: str, example: Sequence[Event]) -> list[Event]:
    """As in the paper, each method sees the same worked examples, with parts taken out."""
    question, *steps, answer = example
    match method:
        case "direct":
            steps = []
        case "chain-of-thought":
            steps = [Thought(" ".join(step.text for step in steps if isinstance(step, Thought)))]
        case "act-only":
            steps = [step for step in steps if not isinstance(step, Thought)]
    return [question, *steps, answer]


def agent(method: str, world: str, model: Model, **changes: Any) -> Agent:
    """One method's agent for one world. `changes` are any of Agent's own arguments."""
    if method not in (known := (*METHODS, CODE)):
        raise ValueError(f"Unknown method {method!r}. Choose from: {', '.join(known)}.")
    place = find_world(world)
    if method == CODE:
        options: dict[str, Any] = {"instructions": place.instructions, "max_steps": MAX_STEPS}
        return code_agent(model, **{"tools": place.tools} | options | changes)
    no_tools = {"tools": (), "instructions": place.instructions.partition(". ")[0] + "."}
    own: dict[str, dict[str, Any]] = {
        "direct": {"dialect": DIRECT, **no_tools},
        "chain-of-thought": {"dialect": CHAIN_OF_THOUGHT, **no_tools},
        "act-only": {"dialect": ACT_ONLY},
        "ReAct": {"dialect": "react"},
        "native": {"dialect": "native"},
    }
    examples = [example_for(method, example) for example in EXAMPLES[world]]
    usual = {"examples": examples, "max_steps": MAX_STEPS}
    return place.agent(model, **usual | own[method] | changes)


def sit(
    method: str,
    model: Model,
    items: Iterable[Item] = TEST,
    progress: bool = True,
    judge: Judge = is_strictly_right,
) -> Report:
    """Put each question to this method's agent for the question's world."""
    items = list(items)
    agents = {item.world: agent(method, item.world, model) for item in items}
    by_question = {item.question: agents[item.world] for item in items}
    return evaluate(
        lambda question: by_question[question].run(question), items, judge=judge, progress=progress
    )
