"""Code as an action, on scripted replies and the real sandbox."""

import asyncio
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Literal, NamedTuple

import pytest
from pydantic import BaseModel

from react_lite import (
    Action,
    Agent,
    Answer,
    Correction,
    ModelError,
    Observation,
    Question,
    Run,
    ToolError,
    tool,
)
from react_lite.events import Reply, Usage
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel
from react_lite.moves import Call
from react_lite.sandbox import code_action, code_agent, run_code, stubs

TOTAL = 'print(price("pen") + price("ink"))'
NO_ACCESS = "The code has no files, network, environment or clock. Use the tools."
NO_IMPORT = "Error on line 1: The code cannot import {}. Use plain Python and the tools."
TOO_LOUD = "The code printed too much, and was stopped. Print only what you need."
TOO_SLOW = "The code ran for too long, and was stopped. Look for a loop that never ends."


def block(code):
    return f"Thought: I will try.\n```python\n{code}\n```"


def writes(*codes):
    """A model that writes these blocks, and then answers with the last observation."""

    def reply(request):
        texts = [message["content"] for message in request["messages"]]
        asked = max(i for i, text in enumerate(texts) if "Question: " in text)
        step = (len(texts) - asked) // 2
        if step < len(codes):
            return block(codes[step])
        return "Final Answer: " + texts[-1].removeprefix("Observation: ")

    return ScriptedModel(reply)


@pytest.fixture
def calls():
    return []


@pytest.fixture
def price(calls):
    def price(item: str) -> float:
        """Look up a price."""
        calls.append(item)
        if item not in ("pen", "ink"):
            raise ToolError(f"We have no {item}.")
        return {"pen": 1.5, "ink": 4.0}[item]

    return price


# Calls


@pytest.mark.parametrize(
    ("code", "shown", "called"),
    [
        ('max(["pen", "ink"], key=price)', "ink", ["pen", "ink"]),
        ('sum(map(price, ["pen", "ink"]))', "5.5", ["pen", "ink"]),
        ('[price(item="pen") for _ in range(2)]', "[1.5, 1.5]", ["pen", "pen"]),
        ('while True:\n  try: x = price("pen"); break\n  except: pass\nx', "1.5", ["pen"]),
        ('try: x = min(["ink"], key=price)\nexcept: x = price("pen")\nx', "ink", ["ink"]),
        ('try: price("hat")\nexcept Exception as e: print(e)', "We have no hat.", ["hat"]),
        ('print("a")\nprice("pen")\nprint("b", end="")\n7', "a\nb\n7", ["pen"]),
        ('json = results = list = 1\nprice("pen")', "1.5", ["pen"]),
    ],
)
def test_tools_are_ordinary_functions_to_the_code(code, shown, called, price, calls):
    assert run_code(code, [price]) == Observation(shown)
    assert calls == called


@pytest.mark.parametrize(
    "code",
    [
        "print(any(book(room) for room in 'ABC'))",
        "print(next(room for room in 'ABC' if book(room)))",
        "print(next(filter(book, 'ABC')))",
        "print(all(not book(a + b) for a in '12' for b in 'ABC' if b != 'A'))",
        "later = (book(room) for room in 'ABC')\nprint(next(later), list(later), list(later))",
        "for i, pair in enumerate(zip('AB', map(book, 'AB'), strict=True), 1): break\nprint(i)",
        "print(f'房 {any(book(r) for r in str(12))}' if any(book(r) for r in '甲乙') else 0)",
        "map = zip = 3\nprint([sum(a * b for a in range(3)) for b in range(3)], *enumerate('A'))",
    ],
)
def test_a_block_makes_the_calls_that_python_makes(code, calls, capsys):
    def book(room: str) -> bool:
        calls.append(room)
        return True

    exec(code, {"book": book})
    expected, calls[:] = (capsys.readouterr().out.strip(), list(calls)), []
    assert (run_code(code, [book]).text, calls) == expected


def test_errors_in_and_after_a_generator_keep_their_lines(price, calls):
    assert run_code("sum(n\n  for n in [1])\n1 / 0").text.startswith("Error on line 3")
    assert "line 2: NameError" in run_code("x = 1\nsum(cost(n) for n in [1])").text
    assert run_code("any((p := price(x)) for x in ['pen', 'ink'])", [price]).error and not calls


def test_random_choices_stay_the_same_while_a_block_is_carried_on(price, calls):
    code = "import random\nitems = [random.choice(['pen', 'ink']) for _ in range(20)]\n"
    result = run_code(code + "for item in items: price(item)\n' '.join(items)", [price])
    assert result.text.split() == calls and set(calls) == {"pen", "ink"}


def test_a_block_that_does_not_repeat_its_saved_calls_is_stopped(price, calls):
    agent = code_agent(writes(TOTAL), [price])
    other = Run((Question(TOTAL), Action("price", {"item": "hat"}), Observation("99")))
    run = agent.run(Run((Question("How much?"), code_action(TOTAL)), helper=other))
    assert "did not repeat" in run.answer and calls == []


@dataclass
class Parcel:
    kg: float
    sent: date


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("value", "met"),
    [
        *((text, repr(text)) for text in ("12", "007", "", "null", '"a"', "[1]", "钢笔", "NaN")),
        *((text, repr(text)) for text in ("{1: 2}", "{1}")),
        ({1: {"2": Decimal("1.10")}}, "{1: {'2': '1.10'}}"),
        (12, "12"),
        (None, "None"),
        ({"a": (1, True)}, "{'a': [1, True]}"),
        (Parcel(2.0, date(2020, 1, 2)), "{'kg': 2.0, 'sent': '2020-01-02'}"),
    ],
)
def test_a_result_keeps_its_type(value, met, is_async):
    async def later():
        return value

    get = tool(later if is_async else lambda: value, name="get")
    assert run_code("print(repr(get()))", [get]).text == met


class Seats(NamedTuple):
    free: int


class Stock(BaseModel):
    shelves: dict[int, int]


@pytest.mark.parametrize(
    ("hint", "value", "stub", "met"),
    [
        (Decimal, Decimal("1.10"), "str", "'1.10'"),
        (dict[int, int], {1: 10}, "dict[int, int]", "{1: 10}"),
        (Stock, Stock(shelves={1: 2}), '{"shelves": dict[int, int]}', "{'shelves': {1: 2}}"),
        (Seats, Seats(3), '{"free": int}', "{'free': 3}"),
        (str, 12, "str", "'12'"),
        (float, "unknown", "float", "get has run, but `result` must be a number"),
    ],
)
def test_the_code_gets_the_type_that_the_stub_says_or_an_error(hint, value, stub, met):
    def get() -> hint:
        return value

    assert f"-> {stub}:" in stubs([get]) and met in run_code("print(repr(get()))", [get]).text


def test_a_helper_with_a_typed_answer_gives_that_type():
    clerk = Agent(ScriptedModel(["Final Answer: ['1', 2]"]), answer=list[int]).as_tool("clerk", "")
    assert "-> list[int]:" in stubs([clerk]) and run_code("sum(clerk('?'))", [clerk]).text == "3"


def test_the_code_gets_the_whole_of_a_long_result():
    assert run_code("len(get())", [tool(lambda: "a" * 50_000, name="get")]).text == "50000"


def test_arguments_are_checked_and_converted(calls):
    def book(day: date, seats: list[int], fee: int = 0) -> str:
        calls.append((day, seats, fee))
        return "booked"

    run_code('import datetime\nbook(datetime.date(2020, 1, 2), seats={"3"})', [book])
    assert calls == [(date(2020, 1, 2), [3], 0)]
    for wrong in ('book("soon", [1])', "book()", 'book("2020-01-02", [1], fee=0)'):
        result = run_code(wrong, [partial(book, fee=5)])
        assert result.error and "Wrong arguments" in result.text
    assert len(calls) == 1


def test_an_error_names_its_line_and_the_calls_that_ran(price):
    assert run_code('print("so far")\nprice("pen")\nprice("hat")', [price]) == Observation(
        "so far\nError on line 3: RuntimeError: We have no hat.\n"
        "These calls have run:\nprice(item='pen') gave 1.5",
        error=True,
    )


def test_chinese_names_work_and_names_that_python_cannot_call_are_refused(price):
    chinese = tool(price, name="查询价格")
    assert code_agent(writes('查询价格("pen")'), [chinese]).run("多少钱？").answer == "1.5"
    for name in ("get-price", "get price", "class", "python", "print", "ｐrice", "__calls__"):
        with pytest.raises(ValueError, match=f"cannot call a tool named '{name}'"):
            code_agent(writes(), [tool(price, name=name)])


# Limits


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("print(1)\nwhile True: pass", TOO_SLOW),
        ("while True:\n  try:\n    while True: pass\n  except BaseException: pass", TOO_SLOW),
        ("[0] * 10**10", "The code used too much memory, and was stopped."),
        ('x = 1\nopen("secret.txt").read()', f"Error on line 2: {NO_ACCESS}"),
        ('try: open("new.txt", "w")\nexcept: print(1)', f"Error on line 1: {NO_ACCESS}"),
        ('import pathlib\npathlib.Path("secret.txt").read_text()', f"Error on line 2: {NO_ACCESS}"),
        ("x = 1; import os; os.environ", f"Error on line 1: {NO_ACCESS}"),
        ("import time\ntime.time()", f"Error on line 2: {NO_ACCESS}"),
        ("import os", NO_IMPORT.format("os")),
        ("import math, os", NO_IMPORT.format("os")),
        ("from os import getenv", NO_IMPORT.format("os")),
        ("import socket", NO_IMPORT.format("socket")),
        ("import subprocess", NO_IMPORT.format("subprocess")),
        ('print("a" * 10**6)', f"{'a' * 200}...\n{TOO_LOUD}"),
        ('while True: print("a" * 999)', f"{'a' * 200}...\n{TOO_LOUD}"),
        ('"a" * 10**6', f"{'a' * 200}...\n{TOO_LOUD}"),
    ],
)
def test_what_is_not_allowed_becomes_a_short_observation(code, told, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text("4471")
    run = code_agent(writes(code, "6 * 7"), max_seconds=0.3).run("Try it.")
    assert run.events[3] == Observation(told, error=True)
    assert run.answer == "42"
    assert [path.name for path in tmp_path.iterdir()] == ["secret.txt"]


def test_limits_can_be_set(price, calls):
    assert run_code('print("abc")', max_output=3) == Observation("abc")
    assert run_code('print("abcd")\nprice("pen")', [price], max_output=3).text.endswith(TOO_LOUD)
    assert calls == []
    assert run_code("len([0] * 10**6)").text == "1000000"
    assert "too much memory" in run_code("len([0] * 10**6)", max_memory=5_000_000).text
    assert run_code(TOTAL, [price], max_calls=2).text == "5.5"
    calls.clear()
    result = run_code('while True: price("pen")', [price], max_calls=7)
    assert result.text.startswith("The code made too many calls, and was stopped. One block may")
    assert result.text.endswith("gave 1.5\nand 2 more") and calls == ["pen"] * 7


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a = [1]\nfor _ in range(60): a = [a, a]\na", TOO_LOUD),
        ("10**5000", "[a value that cannot be shown: use print]"),
        ('{"k": {"b", "c", "a"}}', '{"k": ["a", "b", "c"]}'),
        ("def f(): f()\nf()", "RecursionError"),
        ("x =", "Error on line 1: SyntaxError"),
        ("x", "'x' is not defined. Each block starts with no variables. The tools are: (none)."),
        ("input()", "'input' is not defined"),
        ("x = 1", "The code printed nothing. Use print to see a result."),
        ("raise ValueError('a' * 10**6)", "aaa..."),
        ("import time\ntime.sleep(10**6)\n'awake'", "awake"),
        ("__pause__(3)", "The sandbox could not run this code. Write it in a simpler way."),
        ("__tool__('other')()", "There is no tool named `other`"),
        ("'\ud83d'", "?"),
        (" ", "The block is empty."),
    ],
)
def test_awkward_code_gets_a_short_result(code, words):
    text = run_code(code).text
    assert words in text and len(text) < 1100


@pytest.mark.parametrize(
    "options", [{"max_seconds": 0}, {"max_calls": 1.5}, {"max_memory": None}, {"dialect": "native"}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        code_agent(writes(), **options)


# The rest of the loop


@pytest.mark.parametrize("is_async", [False, True])
def test_approve_sees_the_block_and_then_each_call(is_async, price, calls):
    asked = []

    def approve(action):
        asked.append(action.tool)
        return "No ink." if action.arguments.get("item") == "ink" else True

    agent = code_agent(writes(TOTAL), [price], approve=approve)
    run = asyncio.run(agent.arun("How much?")) if is_async else agent.run("How much?")
    assert asked == ["python", "price", "price"] and calls == ["pen"]
    assert "This call was refused, and did not run. No ink." in run.events[3].text


def test_a_refused_block_makes_no_call(price, calls):
    run = code_agent(writes(TOTAL), [price], approve=lambda action: False).run("How much?")
    assert "refused" in run.answer and calls == []
    assert run_code(TOTAL, [price], approve=lambda action: False).error and calls == []


def test_a_run_can_be_saved_after_every_move_and_carried_on_by_a_new_agent(price, calls):
    run, waiting = Run((Question("How much?"),)), []
    while run.status == "running":
        agent = code_agent(writes(TOTAL), [price])
        if isinstance(move := agent.next_move(run), Call):
            waiting.append(move.action.tool)
        run = Run.from_json(agent.advance(run).to_json())
    assert run.answer == "5.5" and calls == ["pen", "ink"]
    assert waiting == ["python", "price", "price"] and len(run.events[3].run.events) == 6


def test_you_can_refuse_a_waiting_call_or_play_its_tool(price, calls):
    agent = code_agent(writes(TOTAL), [price])
    run = agent.start("How much?")
    while not (run.helper and isinstance(agent.next_move(run), Call)):
        run = agent.advance(run)
    assert "Not today." in agent.run(agent.refuse(run, "Not today.")).answer and calls == []
    assert agent.run(agent.observe(run, Observation("10"))).answer == "14.0"


def test_a_helper_inside_the_code_is_approved_counted_and_carried_on(price, calls):
    look_up = Reply("Action: price\nAction Input: ink", usage=Usage(90, 10))
    replies = [look_up, ModelError("Down.", "server"), "Final Answer: 4"]
    clerk = Agent(ScriptedModel(replies), [price]).as_tool("clerk", "Knows prices.")
    asked = []
    agent = code_agent(
        writes('[price("pen"), clerk("Ink?")]'),
        [price, clerk],
        approve=lambda action: asked.append(action.tool) or True,
    )
    with pytest.raises(ModelError):
        agent.run("How much?")
    run = agent.run(agent.last_run)
    assert run.answer == '[1.5, "4"]' and run.usage.total_tokens == 100
    assert calls == ["pen", "ink"] and asked == ["python", "price", "clerk", "price"]


def test_a_code_agent_can_be_a_helper(price):
    coder = code_agent(writes(TOTAL), [price]).as_tool("coder", "Adds up.")
    boss = Agent(ScriptedModel(["Action: coder\nAction Input: Sum?", "Final Answer: ok"]), [coder])
    assert boss.run("How much?").events[2] == Observation("5.5")


def test_typed_answers_memory_and_your_own_examples(price):
    example = [Question("Ink?"), Action("price", {"item": "ink"}), Observation("4.0"), Answer("4")]
    model = writes(TOTAL)
    agent = code_agent(model, [price], answer=float, memory=Buffer(), examples=[example])
    assert agent.run("First?").answer_as(float) == agent.run("Second?").answer_as(float) == 5.5
    sent = [message["content"] for message in model.requests[-1]["messages"]]
    assert "def price(item: str) -> float:" in sent[0] and "box_weight" not in str(sent)
    assert sent[2] == "```python\nprint(price(item='ink'))\n```"
    assert sent.count(block(TOTAL)) == 2


# What the model writes and reads


def read(reply):
    agent = code_agent(writes())
    return agent.dialect.read(reply if isinstance(reply, Reply) else Reply(reply), agent.tools)


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        ("```python\nx\n```", code_action("x")),
        ("Here: ```Py \r\n  if x:\r\n    y\r\n  ```\r\n", code_action("if x:\n  y")),
        ("```\nx```", code_action("x")),
        ("```python\nx\n```\nObservation: 3\nFinal Answer: 3", code_action("x")),
        ("```python\nx\n```\n```python\ny\n```", code_action("x")),
        ("<think>\n```python\ny\n```\n</think>\n```python\nx\n```", code_action("x")),
        ('```python\nprint("Final Answer: 3")\n```', code_action('print("Final Answer: 3")')),
        ("````python\n'''\n```\n'''\n````", code_action("'''\n```\n'''")),
        ("```python\n'''\n```sh\n```\n'''\n```", code_action("'''\n```sh\n```\n'''")),
        ("```python\nx  # no ''' here\n```\n'''", code_action("x  # no ''' here")),
        ("Final Answer: Use this:\n```python\nx\n```", Answer("Use this:\n```python\nx\n```")),
        ("思考：好了。\n最终答案：五元", Answer("五元")),
    ],
)
def test_a_reply_is_read_as_its_first_block_or_answer(reply, step):
    assert read(reply)[-1] == step


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("It is 5.", "The reply has no Python block and no final answer."),
        ("Action: price\nAction Input: pen", "The reply has no Python block and no final answer."),
        ("```python\nx = 1", "The Python block has no end. Close it with ```."),
        (Reply("```python\nx = 1", finish_reason="length"), "The reply was cut off"),
        (Reply("<think>So", finish_reason="length"), "The reply was cut off"),
        (Reply("Final Answer: 1", finish_reason="length"), "The reply was cut off"),
        ("Observation: 3\n```python\nx\n```", "The reply has an observation of its own."),
    ],
)
def test_an_unusable_reply_is_corrected(reply, fault):
    (event,) = read(reply)
    assert isinstance(event, Correction) and event.text.startswith(fault)


def test_stubs_show_types_as_the_code_meets_them():
    def post(to: list[str], speed: Literal["slow", "fast"] = "slow") -> Parcel | None:
        """Send a parcel.

        Args:
            to: The towns.
        """

    def count(words) -> "dict[str, int]": ...

    assert stubs([post, count, tool(lambda: 1, name="one")]) == (
        "def post(to: list[str], speed: Literal['slow', 'fast'] = 'slow')"
        ' -> {"kg": float, "sent": str} | None:\n'
        '    """Send a parcel.\n    to: The towns."""\n'
        "def count(words: Any) -> dict[str, int]:\n    ...\n"
        "def one() -> Any:\n    ..."
    )
