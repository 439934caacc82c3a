"""A map of villages: find a neighbour, look up areas, add them. Its tools have Chinese names."""

from dataclasses import replace
from fractions import Fraction

from ..events import Answer, Event, Question, Thought
from ..tools import Tool, ToolError, tool
from .arithmetic import show_number
from .world import Task, World, step

MAP = (  # pairs of neighbours, each with its English name, its Chinese name and its area
    (("Sheep Village", "羊村", 300), ("Wolf Castle", "狼堡", 500)),
    (("Deer Valley", "鹿谷", 260), ("Bear Hill", "熊山", 140)),
    (("Duck Pond", "鸭池", 75), ("Fox Forest", "狐林", 820)),
    (("Horse Meadow", "马场", 640), ("Eagle Tower", "鹰塔", 35)),
    (("Frog Marsh", "蛙泽", 410), ("Crane Island", "鹤岛", 190)),
    (("Rabbit Farm", "兔园", 230), ("Tiger Ridge", "虎岭", 960)),
)
AREAS = {name: area for pair in MAP for *names, area in pair for name in names}
NEIGHBOURS = {
    str(here[language]): str(there[language])
    for pair in MAP
    for here, there in (pair, pair[::-1])
    for language in (0, 1)
}


def _place(query: str) -> str:
    """The one place that the query names."""
    named = [name for name in AREAS if name.lower() in query.lower()]
    if len(named) > 1:
        raise ToolError(f"Ask about one place at a time: {' or '.join(named)}.")
    if not named:
        known = ", ".join(name for name in AREAS if name.isascii() == query.isascii())
        raise ToolError(f"{query} is not on the map. The places are: {known}.")
    return named[0]


@tool
def find_neighbour(query: str) -> str:
    """Find the place that is next to a place."""
    place = _place(query)
    neighbour = NEIGHBOURS[place]
    return f"{place} is next to {neighbour}" if place.isascii() else f"{place}旁边是{neighbour}"


@tool
def find_area(query: str) -> str:
    """Look up the area of one place."""
    place = _place(query)
    area = AREAS[place]
    return f"The area of {place} is {area}" if place.isascii() else f"{place}的面积是{area}"


@tool
def add_numbers(a: float, b: float) -> str:
    """Add two numbers."""
    return show_number(Fraction(str(a)) + Fraction(str(b)))


ENGLISH_TOOLS = (find_neighbour, find_area, add_numbers)
CHINESE_TOOLS = (
    tool(find_neighbour, name="地点搜索工具", description="查找一个地点旁边的地方。"),
    tool(find_area, name="地点面积搜索工具", description="查找一个地点的面积。"),
    tool(add_numbers, name="数字相加计算工具", description="把两个数字相加。"),
)


def _example(tools: tuple[Tool, ...], question: str, start: str, answer: str) -> list[Event]:
    neighbour, area, add = tools
    found = NEIGHBOURS[start]
    return [
        Question(question),
        *step(f"I need the place next to {start}.", neighbour, query=start),
        *step(f"The place is {found}. Now I need the area of {found}.", area, query=found),
        *step("The area is 140. The question asks for 140 plus 140.", add, a=140, b=140),
        Thought(f"The place is {found}, and the sum is 280."),
        Answer(answer),
    ]


ENGLISH = World(
    name="places",
    dialect="structured",
    instructions="You answer questions about a map. Look up every fact, and add with the tool.",
    tools=ENGLISH_TOOLS,
    examples=(
        _example(
            ENGLISH_TOOLS,
            "Which place is next to Deer Valley, and what is its area added to itself?",
            "Deer Valley",
            "The place is Bear Hill, and its area added to itself is 280.",
        ),
    ),
    tasks=(
        Task(
            "What is the place next to Sheep Village? What is its area plus its area?",
            ("Wolf Castle", "1000"),
        ),
    ),
)
CHINESE = replace(
    ENGLISH,
    tools=CHINESE_TOOLS,
    examples=(
        _example(
            CHINESE_TOOLS,
            "鹿谷旁边的地方是什么？它的面积加上它自己的面积是多少？",
            "鹿谷",
            "旁边的地方是熊山，面积相加是280。",
        ),
    ),
    tasks=(Task("羊村旁边的地方是什么？它的面积加上它的面积是多少？", ("狼堡", "1000")),),
)
