"""How well does SmolLM3-3B do on Chinese questions? It replays chinese.jsonl.

python dev/benchmarks/chinese.py [--show] [--tuning] [--record]

The Chinese example was tuned on TUNING. docs/benchmarks.md gives its score on HELD_OUT.
"""

import argparse
from pathlib import Path

from react_lite import Agent, Run, ToolError, connect, tool
from react_lite.dialects.built_in_example import language_of
from react_lite.evaluation import Report, evaluate
from react_lite.models import Model
from react_lite.worlds.arithmetic import calculator

RECORDINGS = Path(__file__).with_name("chinese.jsonl")


def look_up(name: str, description: str, parameter: str, table: dict[str, object]) -> object:
    """A tool that knows only Chinese names, as a Chinese firm's database would."""

    def read(**arguments: str) -> object:
        if (key := arguments[parameter].strip()) not in table:
            raise ToolError(f"没有找到：{key}")  # not found
        return table[key]

    parameters = {"properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return tool(read, name=name, description=description, parameters=parameters)


SHOP = [
    look_up(
        "get_price", "The price of one item.", "item", {"笔记本": 8.75, "钢笔": 14.5, "尺子": 4}
    ),
    calculator,
]
CANTEEN = [  # described in English
    look_up(
        "dish_price",
        "The price of one portion of a dish, in yuan.",
        "dish",
        {"饺子": 18, "炒饭": 13.5, "牛肉面": 22, "豆浆": 3.5, "包子": 2.5},
    ),
    look_up("dish_cook", "Who cooks a dish.", "dish", {"饺子": "王芳", "牛肉面": "马建国"}),
    calculator,
]
OFFICE = [  # described in Chinese: a person's department, its floor, and its head count
    look_up("查部门", "查一名员工在哪个部门。", "姓名", {"李娜": "财务部", "赵磊": "研发部"}),
    look_up("查楼层", "查一个部门在几楼。", "部门", {"财务部": 7, "研发部": 12, "市场部": 9}),
    look_up("查人数", "查一个部门有多少人。", "部门", {"财务部": 16, "研发部": 143, "市场部": 58}),
    tool(calculator, name="计算器", description="计算一个算式。"),
]
FLORIST = [  # described in English
    look_up(
        "flower_price",
        "The price of one flower, in yuan.",
        "flower",
        {"玫瑰": 6.5, "百合": 12, "菊花": 3, "向日葵": 8.5, "郁金香": 9},
    ),
    look_up(
        "flower_origin", "Where a flower is grown.", "flower", {"玫瑰": "昆明", "百合": "兰州"}
    ),
    calculator,
]
SCHOOL = [  # described in Chinese: a pupil's club, its room, and its number of members
    look_up("查社团", "查一名学生参加了哪个社团。", "学生", {"陈晨": "合唱团", "刘洋": "围棋社"}),
    look_up(
        "查教室", "查一个社团在几号教室。", "社团", {"合唱团": 204, "围棋社": 315, "话剧社": 108}
    ),
    look_up(
        "查成员数", "查一个社团有多少成员。", "社团", {"合唱团": 62, "围棋社": 17, "话剧社": 39}
    ),
    tool(calculator, name="计算器", description="计算一个算式。"),
]

TUNING = {
    "3本笔记本多少钱？": (SHOP, 26.25),
    "买2支钢笔和5把尺子，一共多少钱？": (SHOP, 49),
    "一把尺子多少钱？": (SHOP, 4),
    "一碗牛肉面多少钱？": (CANTEEN, 22),
    "饺子是谁做的？": (CANTEEN, "王芳"),
    "7份炒饭要多少钱？": (CANTEEN, 94.5),
    "我要6个包子和3杯豆浆，一共多少钱？": (CANTEEN, 25.5),
    "我用50元买2份饺子，应该找回多少钱？": (CANTEEN, 14),
    "市场部在几楼？": (OFFICE, 9),
    "赵磊在哪个部门？": (OFFICE, "研发部"),
    "李娜在几楼上班？": (OFFICE, 7),
    "研发部比市场部多多少人？": (OFFICE, 85),
    "赵磊所在的部门有多少人？": (OFFICE, 143),
}
HELD_OUT = {
    "一枝向日葵多少钱？": (FLORIST, 8.5),
    "百合是哪里种的？": (FLORIST, "兰州"),
    "11枝玫瑰要多少钱？": (FLORIST, 71.5),
    "我要5枝郁金香和8枝菊花，一共多少钱？": (FLORIST, 69),
    "我用100元买3枝百合，应该找回多少钱？": (FLORIST, 64),
    "话剧社在几号教室？": (SCHOOL, 108),
    "刘洋参加了哪个社团？": (SCHOOL, "围棋社"),
    "陈晨的社团在几号教室？": (SCHOOL, 204),
    "合唱团比话剧社多多少成员？": (SCHOOL, 23),
    "刘洋所在的社团有多少成员？": (SCHOOL, 17),
}


def sit(model: Model, questions: dict = HELD_OUT) -> Report:
    def ask(question: str) -> Run:
        return Agent(model, questions[question][0], max_steps=6).run(question)

    expected = {question: right for question, (_, right) in questions.items()}
    return evaluate(ask, expected, progress=False)


def row(report: Report) -> str:
    """An answer is Chinese if it has Chinese characters and no Latin letters."""
    answers = [result.answer or "" for result in report.results]
    chinese = sum(language_of(a) == "zh" and a.lower() == a.upper() for a in answers)
    runs = [run for result in report.results for run in result.runs]
    tools = {each.name for each in [*SHOP, *CANTEEN, *OFFICE, *FLORIST, *SCHOOL]}
    strays = sum(
        any(getattr(e, "tool", None) not in {*tools, None} for e in r.events) for r in runs
    )
    return f"| {report.right} of {report.total} | {chinese} | {strays} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--show", action="store_true", help="print every run")
    parser.add_argument("--tuning", action="store_true", help="ask the tuning questions")
    parser.add_argument("--record", action="store_true", help="ask the local model what is missing")
    options = parser.parse_args()
    if options.record:
        model = connect("local", model="SmolLM3-3B", record=RECORDINGS, max_tokens=300)
    else:
        model = connect(replay=RECORDINGS, max_tokens=300)
    report = sit(model, TUNING if options.tuning else HELD_OUT)
    print("| Solved | Answers in Chinese | Runs that call a tool that is not there |")
    print("|---|---|---|", row(report), sep="\n")
    for result in report.results if options.show else ():
        print(result.outcome, result.error or "", *(result.run or Run(())).events, sep="\n  ")


if __name__ == "__main__":
    main()
