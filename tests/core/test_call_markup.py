"""Calls that a server left in the text, and answers that only look like them.

The replies are scripted. Each family's form follows its chat template, as llama.cpp keeps it in
models/templates, or the tool parser that vLLM has for it.
"""

import pytest

from react_lite import Action, Agent, Answer, Correction, ParseError, parse
from react_lite.events import Reply, ToolCall
from react_lite.models import ScriptedModel


def tide(port: str, days: int = 1): ...
def get_time(zone: str = "UTC"): ...
def run_code(source_code: str): ...


TOOLS = [tide, get_time, run_code]
CADIZ = Action("tide", {"port": "Cadiz"})
ARGS = '{"port": "Cadiz"}'
NAMED = f'{{"name": "tide", "arguments": {ARGS}}}'
LLAMA = f'{{"name": "tide", "parameters": {ARGS}}}'
DEEPSEEK = "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
HARMONY = f"<|channel|>commentary to=functions.tide <|constrain|>json<|message|>{ARGS}<|call|>"
ANALYSIS = "<|channel|>analysis<|message|>Action: get_time<|end|><|start|>assistant"


def qwen(name, parameter, value):
    inside = f"<parameter={parameter}>\n{value}\n</parameter>"
    return f"<tool_call>\n<function={name}>\n{inside}\n</function>\n</tool_call>"


def dsml(name, parameter, value):
    inside = f'<｜DSML｜parameter name="{parameter}" string="true">{value}</｜DSML｜parameter>'
    call = f'<｜DSML｜invoke name="{name}">\n{inside}\n</｜DSML｜invoke>'
    return f"<｜DSML｜function_calls>\n{call}\n</｜DSML｜function_calls>"


FAMILIES = {
    "Hermes": f"<tool_call>\n{NAMED}\n</tool_call>",
    "Qwen Coder": qwen("tide", "port", "Cadiz"),
    "Qwen Coder CRLF": qwen("tide", "port", "Cadiz").replace("\n", "\r\n"),
    "Llama JSON": LLAMA,
    "Llama tag": f"<|python_tag|>{LLAMA}<|eom_id|>",
    "Llama function": f"<function=tide>{ARGS}</function>",
    "Mistral list": f"[TOOL_CALLS] [{NAMED}]",
    "Mistral name": f"[TOOL_CALLS]tide{ARGS}",
    "Mistral 3": f"[TOOL_CALLS]tide[ARGS]{ARGS}",
    "DeepSeek R1": DEEPSEEK.format(f"function<｜tool▁sep｜>tide\n```json\n{ARGS}\n```"),
    "DeepSeek V3.1": DEEPSEEK.format(f"tide<｜tool▁sep｜>{ARGS}"),
    "DeepSeek V3.2": dsml("tide", "port", "Cadiz"),
    "DeepSeek V4.1": dsml("tide", "port", "Cadiz").replace("function_", "").replace("L｜", "L｜ "),
    "Granite 3": f"<|tool_call|>[{NAMED}]<|end_of_text|>",
    "Granite 20B": f"<function_call> {NAMED}",
}
RARE = {  # these are corrected
    "Qwen 2": f"✿FUNCTION✿: tide\n✿ARGS✿: {ARGS}",
    "Llama built-in": '<|python_tag|>tide.call(port="Cadiz")<|eom_id|>',
    "Llama list": '[tide(port="Cadiz"), get_time()]',
    "Llama 4": '<|python_start|>[tide(port="Cadiz")]<|python_end|><|eot|>',
    "Llama unnamed": '[tide("Cadiz")]',
    "Mistral id": f"[TOOL_CALLS]tide[CALL_ID]a1b2c3d4e[ARGS]{ARGS}</s>",
    "DeepSeek escaped": DEEPSEEK.format(f"tide<｜tool▁sep｜>{ARGS}").replace("▁", r"\_"),
    "Harmony": HARMONY,
    "Harmony role": f" to=functions.tide<|channel|>commentary json<|message|>{ARGS}",
}


def read(reply, dialect="native", tools=TOOLS):
    try:
        return parse(reply, tools, dialect)
    except ParseError:
        return None


@pytest.mark.parametrize("dialect", ["native", "react"])
@pytest.mark.parametrize("before", ["", "Let me look.\n", "<think>Hm.</think>"])
@pytest.mark.parametrize("family", FAMILIES)
def test_markup_is_a_call(family, before, dialect):
    assert read(before + FAMILIES[family], dialect) == CADIZ


@pytest.mark.parametrize("family", FAMILIES | RARE)
def test_markup_is_never_the_answer(family):
    call = (FAMILIES | RARE)[family]
    for reply in (
        call,
        f"One moment. {call}",
        f"I will use {call}",
        f'He said "wait {call}',
        f"{call}\nIt is at 06:40.",
        f"{call}\nFinal Answer: 06:40",
        f"```\n{call}\n```" if "```" not in call else call,
    ):
        assert {str(read(reply)), str(read(reply, "react"))} <= {str(CADIZ), "None"}, reply
    assert read(call.replace("tide", "moon_phase")) is None
    for end in range(call.index("Cadiz"), len(call)):
        assert read(call[:end]) in (CADIZ, None), call[:end]
    if family != "Llama JSON":  # which is plain JSON, and a label says that it is the answer
        assert read(f"Final Answer: {call}", "react") is None


@pytest.mark.parametrize(
    "reply",
    [
        "<|python_tag|>import math\nprint(math.pi)",
        "<|channel|>analysis to=python code<|message|>print(1)<|call|>",
        "<tool_call>get_time\n<arg_key>zone</arg_key><arg_value>CET</arg_value></tool_call>",
        "<function=get_time>CET</function>",
        "<function=tide><parameter=port>Cadiz<parameter=days>2</parameter></function>",
        "<function=tide><parameter=port>a</parameter><parameter=port>b</parameter></function>",
        '<tool_response>{"name": "get_time"}</tool_response>',
        "Let me look.\n[TOOL_RESULTS]06:40[/TOOL_RESULTS]",
        'tide(port="Cadiz")',
        f"tide{ARGS}",
        f"<function>tide</function>{ARGS}",
        "<tool_call> tide please </tool_call>",
        f"I will send {NAMED} and tell you.",
        f"Calling:\n```xml\n<tool_call>{NAMED}</tool_call>\n```",
        "At 06:40.\n\nUser: Thanks",
        LLAMA.replace("tide", "tides"),
        LLAMA.replace("tide", "wiki"),
        "<｜DSML｜ calls>",
        f"`<tool_call>{NAMED}</tool_call>`",
        '```tool_code\ntide(port="Cadiz")\n```',
        "```\nAction: tide\nAction Input: Cadiz\n```",
        "At 06:40.\n\nQuestion: And Vigo?\nThought: Look.",
        "Let me look.\nObservation: 06:40\nFinal Answer: At 06:40.",
        f"I would send:\n```json\n{NAMED}\n```",
        f"You write <tool_call>{NAMED}</tool_call> to call it.",
        "At 06:40\nUser: And tomorrow?",
        "At 06:40.\nuser\nAnd tomorrow?\nassistant\nAt 07:30.",
        "At 06:40.<|start_header_id|>user<|end_header_id|>And tomorrow?",
        "At 06:40.\n<start_of_turn>user\nAnd tomorrow?",
        "At 06:40. [INST] And tomorrow? [/INST] At 07:30.",
        "At 06:40.\nNext question: Vigo?\nThought: Look.\nAction: tide\nAction Input: Vigo",
        r'Action: get\_time(zone="CET")',
        "",
        "At 06:40.\n\nHuman: Thanks\n\nAssistant: You are welcome.",
    ],
)
def test_what_is_neither_a_clear_call_nor_an_answer_is_corrected(reply):
    assert read(reply) is None


@pytest.mark.parametrize(
    "reply",
    [
        '{"name": "Widget", "parameters": {"size": 3}}',
        '```json\n[{"name": "ResNet", "parameters": {"layers": 50}}]\n```',
        '{"action": "Move left", "arguments": [2]}',
        '{"name": "tide", "height": 3}',
        'Here it is:\n{"name": "my_app", "parameters": {}}',
        f"Like this:\n```\n<tool_call>{NAMED}</tool_call>\n```\nThat is all.",
        'Like so:\n```python\nfiles = [open("a")]\n```',
        "Write `<tool_call>` first.",
        "tide(port) gives the next high tide.",
        'Call it like this:\n```python\ntide(port="Cadiz")\n```',
        "Diary\nObservation: two herons\nThought: spring is near",
        "The roles are\nsystem\nuser\nassistant\ntool",
        "It printed <function tide at 0x7f>.",
        "Incident 4\nAction: None\nObservation: all quiet",
        "Minutes\nAction: tide tables go to Ann\nInput: none",
        "A short dialogue:\nUser: Hello?\nAssistant: Hi.",
    ],
)
def test_an_answer_is_not_a_call(reply):
    assert read(reply) == Answer(reply)


def test_with_no_tools_json_is_always_an_answer():
    reply = '{"name": "get_tide", "arguments": {}}'
    assert read(reply, tools=[]) == Answer(reply)


@pytest.mark.parametrize(
    "reply",
    [
        f"{ANALYSIS}<|channel|>final<|message|>At 06:40.<|return|>",
        "I know it.<|end|><|start|>assistant<|channel|>final<|message|>At 06:40.",
        "<|channel|>final<|message|>At 06:40.<|end|><|start|>assistant\nAnything else?",
        "I know it.</think>At 06:40.",
        "analysisI know it.assistantfinalAt 06:40.",
        "At 06:40.</s>",
    ],
)
def test_an_answer_holds_no_thinking_and_no_further_turn(reply):
    assert read(reply) == Answer("At 06:40.")


@pytest.mark.parametrize("markup", [qwen, dsml])
@pytest.mark.parametrize(
    "code",
    [
        "\n  if a < b:\n    x = 1\n",
        'print("<function=f>")',
        "007",
        "cat <<END\n</think>\n<|im_end|>\nObservation: 3\nEND",
    ],
)
def test_a_value_between_tags_arrives_whole(markup, code):
    assert read(markup("run_code", "source_code", code)).arguments == {"source_code": code}


def test_null_between_tags_is_null_unless_it_is_marked_as_text():
    as_text = dsml("get_time", "zone", "null")
    assert read(as_text) == Action("get_time", {"zone": "null"})
    for reply in (as_text.replace('"true"', '"false"'), qwen("get_time", "zone", "None")):
        assert read(reply) == Action("get_time", {})


def received(reply):
    agent = Agent(ScriptedModel([]), TOOLS, dialect="native")
    return agent.dialect.read(reply, agent.tools)[-1]


@pytest.mark.parametrize(
    "arguments",
    [
        r'"{\"port\": \"Cadiz\"}"',
        r'"\"{\\\"port\\\": \\\"Cadiz\\\"}\""',
    ],
)
def test_wrapped_arguments_of_an_api_call(arguments):
    assert received(Reply(calls=(ToolCall("tide", arguments),))) == CADIZ


def test_a_wrong_name_that_is_encoded_twice_is_no_value():
    call = ToolCall("tide", r'"{\"city\": \"Cadiz\"}"')
    assert isinstance(received(Reply(calls=(call,))), Correction)
