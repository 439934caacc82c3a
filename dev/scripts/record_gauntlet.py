"""Record the gauntlet's real replies, and print those that have no label yet.

It needs both SmolLM2 models (`react-lite model`). What is already recorded is not asked again.
No request depends on a reply, and no parser runs here. To label a reply, add a line with its digest
to react_lite/course/gauntlet_data/labels.jsonl. So a new reply never gets an old label.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from react_lite import Action, Observation, Question, Run, Thought, connect
from react_lite.course import gauntlet
from react_lite.models.scripted import ScriptedModel
from react_lite.worlds import WORLDS

LARGE, SMALL = "SmolLM2-1.7B-Instruct", "SmolLM2-360M-Instruct"
TEMPERATURES = {LARGE: (1.3, 0, 0.8), SMALL: (0, 0.8, 1.3)}  # taken in turn
PER_PROMPT = {LARGE: 7, SMALL: 10}  # how many of a prompt's situations each model gets
MAX_TOKENS = 100

ONE_MESSAGE = """\
Answer the question with these tools:
{tools}

Write in this form, and repeat the middle part as often as you need:
Question: How much is a lemon?
Thought: I should look up the price.
Action: query_fruit_unit_price
Action Input: lemon
Observation: lemon: 1.9 yuan each
Thought: I know the answer.
Final Answer: 1.9 yuan

Question: {input}
{agent_scratchpad}"""

ONE_MESSAGE_IN_CHINESE = """\
你有这些工具：
{tools}

请照这个格式回答：
Question：鹿谷有多大？
Thought：先查面积。
Action：地点面积搜索工具
Action Input：鹿谷
Observation：鹿谷的面积是260
Final Answer：260

Question：{input}
{agent_scratchpad}"""

# A situation is a question, and the calls that the prompt says were already made.
PRICE = "query_fruit_unit_price"
FRUIT = [
    ("How much are 3 plums?",),
    ("What do a kiwi and a coconut cost together?",),
    ("How much are 7 peaches?", (PRICE, "peach")),
    ("List what a pear and a plum cost, one to a line.", (PRICE, "pear"), (PRICE, "plum")),
    ("一个西瓜多少钱？",),
    ("Which is cheaper, an orange or a mango?", (PRICE, "orange")),
    ("Good morning! What do you sell?",),
    ("How much are 4 kiwis?", (PRICE, "kiwi"), ("calculator", "4 * 3.1")),
    ("I have 20 yuan. How many bananas can I buy?",),
    ("What is 15% of 80?",),
]
WEATHER = [
    ("Do I need an umbrella in Nairobi?",),
    ("Harbin冷吗？", ("get_weather", "Harbin")),
    ("Tokyo的酒店多少钱？",),
    ("Is it warmer in Beijing or in London?",),
    ("What time is it in Tokyo?", ("get_local_time", "Tokyo")),
    ("北京现在几点？",),
    ("Plan my day in London as a short list.", ("get_weather", "London")),
    ("What does a room cost in Harbin?",),
    ("Thanks, that is all.",),
    ("Can I afford Beijing on 500 yuan a night?", ("get_hotel_price", "Beijing")),
]
PLACES = [
    ("What is next to Duck Pond?",),
    ("How big is Tiger Ridge?", ("find_area", "Tiger Ridge")),
    ("What is 410 plus 190?",),
    ("How big is the place next to Frog Marsh?", ("find_neighbour", "Frog Marsh")),
    ("Which is larger, Fox Forest or Eagle Tower?",),
    ("Add up 75, 820 and 35.",),
    ("What is next to Rabbit Farm?", ("find_neighbour", "Rabbit Farm")),
    ("How big is Horse Meadow?",),
    ("What is twice the area of Duck Pond?", ("find_area", "Duck Pond")),
    ("Tell me about the map.",),
]
PLACES_IN_CHINESE = [
    ("马场有多大？",),
    ("鸭池旁边是什么？",),
    ("虎岭有多大？", ("地点面积搜索工具", "虎岭")),
    ("75加820是多少？",),
    ("狐林有多大？",),
    ("兔园旁边的地方有多大？", ("地点搜索工具", "兔园")),
    ("鹰塔的面积是多少？",),
    ("蛙泽旁边是什么？", ("地点搜索工具", "蛙泽")),
    ("鹤岛和熊山哪个大？",),
    ("你好！",),
]
LIBRARY = [
    ("Who built Zephyr Nine?",),
    ("Who composed Copper Waltz?", ("Search", "Copper Waltz")),
    ("Where does the discoverer of the Pellam Comet work?", ("Search", "Pellam Comet")),
    ("Which page mentions a heron?",),
    ("What is Dunmarrow known for?", ("Search", "Dunmarrow")),
    ("Are Tarn Bridge and Harrowgate College the same age?",),
    ("How many people live in Quillmere?", ("Search", "Quillmere")),
    ("On which mountain is the Skarn Observatory?",),
    ("What did the Norrick Works make first?", ("Search", "Norrick Works")),
    ("Who was Odo Valcrest?",),
]


@dataclass(frozen=True)
class Setup:
    """One prompt: a dialect's own, with or without its world's first example, or a template."""

    name: str
    world: str
    language: str
    dialect: str
    situations: Sequence[tuple[Any, ...]]
    example: bool = False
    stop_words: bool = False
    template: str | None = None


SETUPS = [
    Setup("turns", "fruit", "en", "react", FRUIT, example=True, stop_words=True),
    Setup("one-message", "fruit", "en", "react", FRUIT, template=ONE_MESSAGE),
    Setup("chinese", "places", "zh", "react", PLACES_IN_CHINESE, template=ONE_MESSAGE_IN_CHINESE),
    Setup("no-example", "weather", "en", "react", WEATHER),
    Setup("structured", "places", "en", "structured", PLACES, example=True, stop_words=True),
    Setup("json-action", "weather", "zh", "json_action", WEATHER, example=True),
    Setup("paper", "library", "en", "paper", LIBRARY, example=True, stop_words=True),
]


def build_request(setup: Setup, question: str, *calls: tuple[str, str]) -> dict[str, Any]:
    world = WORLDS[setup.world][setup.language]
    examples = world.examples[:1] if setup.example else []
    agent = world.agent(
        ScriptedModel([]), dialect=setup.dialect, examples=examples, template=setup.template
    )
    run = Run((Question(question),))
    for name, value in calls:
        [parameter] = agent.tools[name].parameters["properties"]
        run = run.then(Thought(f"I need {value}.")).then(Action(name, {parameter: value}))
        run = run.then(Observation(agent.tools[name](value)))
    request = agent.dialect.request(agent.prompt.for_run(run), run)
    return request if setup.stop_words else {"messages": request["messages"]}


def requests(model: str) -> Iterator[list[dict[str, Any]]]:
    """Each prompt's requests. They all begin alike, so the server reads that part once."""
    size = model.split("-")[1]
    for offset, setup in enumerate(SETUPS):
        about = {"world": setup.world, "language": setup.language, "dialect": setup.dialect}
        yield [
            build_request(setup, *situation)
            | {
                "temperature": TEMPERATURES[model][(offset + index) % 3],
                "seed": index + 1,
                "max_tokens": MAX_TOKENS,
                "metadata": {"id": f"{size}-{setup.name}-{index + 1}", **about},
            }
            for index, situation in enumerate(setup.situations[: PER_PROMPT[model]])
        ]


def record(name: str) -> None:
    model = connect("local", model=name, record=gauntlet.DATA / f"{name}.jsonl")
    labelled = {case.reply for case in gauntlet.recorded()}
    for request in chain.from_iterable(requests(name)):
        response = model.client.chat.completions.create(model=name, **request)
        if (text := response.choices[0].message.content or "") not in labelled:
            print(f"--- {request['metadata']['id']} {gauntlet.digest(text)}\n{text}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["large", "small"], help="record one model")
    args = parser.parse_args()
    if args.only != "small":
        record(LARGE)
    if args.only != "large":
        record(SMALL)


if __name__ == "__main__":
    main()
