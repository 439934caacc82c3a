"""An input or an answer arrives whole, with nothing added. The replies are scripted."""

import json

import pytest

from react_lite import Action, Answer, ParseError, parse


def python(code: str): ...
def get_tide(port_name: str): ...
def get_time(): ...
def search(query: str): ...
def sms(phone: str, text: str): ...
def add(a: float, b: float): ...


TOOLS = [python, get_tide, get_time, search, sms, add]
CADIZ = Action("get_tide", {"port_name": "Cadiz"})
TIDE = "Action: get_tide\nAction Input: "
RUN = "Action: python\nAction Input: "


def read(reply):
    try:
        return parse(reply, TOOLS)
    except ParseError:
        return None


@pytest.mark.parametrize("fence", ["```python", "\n```py", "````c++", "~~~sh"])
@pytest.mark.parametrize(
    "code",
    [
        "code = 404",
        'x = "abc"',
        "code: int = 4",
        "x = 1  # one",
        "None",
        "'a', 'b'",
        '"""Doc."""\nprint(1)',
        "[n for n in range(3)]",
        "    a = 1\n    b = 2",
        'print("```")',
        "Observation: str = 'a'\nprint('<|im_end|>')\n</think>",
        r're.sub(r"\*\_", "\n", s)',
    ],
)
def test_fenced_code(fence, code):
    closing = fence.strip().rstrip("abcdefghijklmnopqrstuvwxyz+")
    assert read(f"{RUN}{fence}\n{code}\n{closing}") == Action("python", {"code": code})


def test_a_block_with_no_language_may_be_code_too():
    assert read(f"{RUN}```\ncode = 404\n```") == Action("python", {"code": "code = 404"})


@pytest.mark.parametrize(
    "reply",
    [
        'Sure, here it is: {"action": "get_tide", "action_input": "Cadiz"}',
        TIDE + r'"\"{\\\"port_name\\\": \\\"Cadiz\\\"}\""',
        TIDE + '```python\n{"port_name": "Cadiz"}\n```',
        TIDE + "```\nCadiz\n```",
    ],
)
def test_what_is_unambiguous_is_read(reply):
    assert read(reply) == CADIZ


@pytest.mark.parametrize("phone", ["+8613800138000", "+1", "-0", "1.10", "1e3", "9" * 30])
def test_a_number_that_is_text_keeps_its_spelling(phone):
    for written in (f'{phone}, "hi"', f'{{"phone": {phone}, "text": "hi"}}'):
        assert read(f"Action: sms\nAction Input: {written}").arguments["phone"] == phone


@pytest.mark.parametrize(
    "reply",
    [
        "Action: get_tide (not needed)\nFinal Answer: Hello.",
        "Action: get_tide (I know this already)\nThought: Done.\nFinal Answer: Hello.",
        "Action: get_tide（不用）\nFinal Answer: 你好。",
        "Action: get_tide: none needed\nFinal Answer: Hello.",
        TIDE + r'\{"port_name": "Cadiz"\}',
        "Action: get_tide [skipped]",
        "Action: get_tide: not required\nFinal Answer: Hello.",
        "Action: get_time（不需要）\nFinal Answer: 你好。",
        "Action: get_time (not needed)\nAction Input: {}\nFinal Answer: Hello.",
        TIDE + "not needed\nFinal Answer: Hello.",
        TIDE + '```python\nget_tide("Cadiz")\n```',
        TIDE + '参数如下：{"port_name": "Cadiz"}',
        'Action: get\\_tide\nAction Input: {"port\\_name": "Cadiz"}',
        RUN + "code=7//2",
        RUN + "ls src/**",
        TIDE + r"{\"port_name\": \"Cadiz\"}",
        TIDE + 'use {"port_name": "Cadiz"}',
        TIDE + 'Here it is: {"city": "Cadiz"}',
        TIDE + 'Cadiz. Observation: {"port_name": "Vigo"}',
        TIDE + '```python\nport_name="Cadiz"\n```',
        "Action: search\nAction Input: Affirmative Action: a history",
        RUN + "code = 404",
        RUN + "class Quiz:\n    question: str",
        RUN + "f()\n(a, b) = g()",
        RUN + "```md\nRun:\n```\nls\n```\nDone.\n```",
        RUN + '["a"], ["b"]',
        "Action: add\nAction Input: 10, 7//2",
        "Action: add\nAction Input: 1e-999, 2",
    ],
)
def test_an_input_in_doubt_is_corrected(reply):
    assert read(reply) is None


@pytest.mark.parametrize(
    "answer",
    [
        "Incident 4\nAction: None",
        "Plan\nAction: search the attic",
        "Step 1\nAction: Resize\nInput: a photo",
        "Fix\nAction:\n```sh\nreboot\n```",
        "The riddle has no keys.\nAnswer: a piano",
        "故障记录\n操作：无",
        "A quiz:\n\nQuestion: 2 + 2?\nAnswer: 4\n\nQuestion: 3 + 3?\nAnswer: 6",
        "Like so\n```xml\n<reasoning>a</reasoning>\n```",
    ],
)
def test_an_everyday_word_stays_in_the_answer(answer):
    assert read(f"Final Answer: {answer}") == Answer(answer)


@pytest.mark.parametrize(
    "rest",
    [
        "\nQuestion: And Vigo?\nThought: Look.",
        "\nObservation: right\nThought: Done.\nFinal Answer: Rain!",
        "\nUser: And Vigo?\nAssistant: Final Answer: Sun.",
        "\nAction: get_moon\nAction Input: {}",
        "\n\nNext question: And Vigo?\nThought: Look.",
    ],
)
def test_an_invented_turn_is_cut_off(rest):
    assert read(f"Final Answer: Rain.{rest}") == Answer("Rain.")


@pytest.mark.parametrize(
    "reply",
    [
        "Final Answer: Lab notes\nObservation: the water boiled",
        "Final Answer: Today's card\nThought: be kind",
        "Final Answer: Diary\nObservation: two herons\nThought: spring is near",
        "最终答案：实验记录\n观察：水沸腾了",
        "Answer: A quiz\nQuestion: 2 + 2?\nAnswer: 4",
        "Final Answer: Rain.\nAssistant: Anything else?",
        "Final Answer: Rain.\n\nNext question: And Vigo?",  # a stop word cut off the rest
        "最终答案：下雨。\n下一个问题：明天呢？",
        f"Final Answer: Rain.\nNow for Vigo.\nThought: Look.\n{TIDE}Vigo",
        f"Final Answer: Rain. Next question: And Vigo?\nThought: Look.\n{TIDE}Vigo",
        f"Final Answer: Rain.\n\nNew task. The tools are now:\n\nQuestion: Vigo?\n{TIDE}Vigo",
        "Final Answer: The log\nTime: 10:00\nAction: search\nResult: 3 hits",
        "Final Answer: Rain. Question: And Vigo? Action: get_tide Action Input: Vigo",
        f"Final Answer: Notes:\nObservation: wet\n\nQuestion: And Vigo?\n{TIDE}Vigo",
    ],
)
def test_a_label_that_could_be_a_word_or_a_turn_is_corrected(reply):
    assert read(reply) is None


@pytest.mark.parametrize(
    "text",
    [
        r"E:\backup\recent",
        r"open C:\temp\notes now",
        r"d:\table",
        r"src\tests\notes.md",
        r"..\tools",
        r"My Files\taxes.csv",
        r"\\nas\team\new.txt",
        r"\frac{1}{2}",
        r"3 \times 4",
        r"\bword\b",
    ],
)
def test_a_single_backslash_never_becomes_a_control_character(text):
    assert read(f'{RUN}{{"code": "{text}"}}') is None
    assert read(RUN + json.dumps({"code": text})) == Action("python", {"code": text})


@pytest.mark.parametrize(
    "text", ["a\r\nb", "if x:\n\treturn", "name\tprice\nfig\t2", "a.txt\nnotes.txt", "Q:\nWhy?"]
)
def test_line_breaks_and_tabs_arrive(text):
    assert read(RUN + json.dumps({"code": text})) == Action("python", {"code": text})
