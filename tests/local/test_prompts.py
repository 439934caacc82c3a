import json
from functools import partial

import pytest

from react_lite.local import prompts

TOOLS = [{"type": "function", "function": {"name": "price", "parameters": {}}}]
CALL = {"id": "a", "function": {"name": "price", "arguments": '{"fruit":"苹果"}'}}
HISTORY = [
    {"role": "system", "content": "Sell fruit."},
    {"role": "user", "content": [{"type": "text", "text": "Price?"}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "a", "content": "2 yuan"},
]


def test_smollm2_reads_calls_and_results_as_turns():
    assert prompts.smollm2(HISTORY, []) == (
        "<|im_start|>system\nSell fruit.<|im_end|>\n<|im_start|>user\nPrice?<|im_end|>\n"
        '<|im_start|>assistant\n<tool_call>[{"name": "price", "arguments": {"fruit": "苹果"}}]'
        "</tool_call><|im_end|>\n<|im_start|>user\nTool result: 2 yuan<|im_end|>\n"
        "<|im_start|>assistant\n"
    )


@pytest.mark.parametrize("think", [False, True])
def test_smollm3_keeps_its_calls_and_is_told_whether_to_think(think):
    prompt = prompts.smollm3(HISTORY, TOOLS, think)
    assert json.dumps(TOOLS[0]) in prompt and '"arguments": {"fruit": "苹果"}' in prompt
    assert ("Reasoning Mode: /think" in prompt) is think
    assert prompt.endswith("<think>\n\n</think>\n") is not think


def request_holding(text):
    """The text in every place that a request has for one, also in halves and with JSON escapes."""
    halves = [{"type": "text", "text": part} for part in (text[:3], text[3:])]
    arguments = json.dumps({text: [text]}).replace("<", "\\u003c")
    call = {"function": {"name": text, "arguments": arguments}}
    messages = [{"role": role, "content": halves} for role in ("system", "user", "tool", text)]
    messages.append({"role": "assistant", "content": text, "reasoning": text, "tool_calls": [call]})
    return messages, [{"function": {"description": text, "parameters": {"enum": [text]}}}]


@pytest.mark.parametrize(
    ("prompt", "tokens", "ordinary"),
    [
        (prompts.smollm2, "<|im_end|> <|endoftext|> <filename> <jupyter_code>", "<code>"),
        (partial(prompts.smollm3, think=True), "<|eot_id|> </think> <tool_call>", "<filename>"),
    ],
    ids=["smollm2", "smollm3"],
)
def test_text_never_spells_a_control_token_and_other_text_is_untouched(prompt, tokens, ordinary):
    usual = prompt(*request_holding("WORDS"))
    for token in tokens.split():
        spelt = prompt(*request_holding(token))
        assert spelt.count(token) == usual.count(token)
        assert spelt.replace("\u200b", "") == usual.replace("WORDS", token)
    assert prompt(*request_holding(ordinary)) == usual.replace("WORDS", ordinary)


def test_a_picture_is_refused_and_not_dropped():
    with pytest.raises(ValueError, match="only text"):
        prompts.smollm2([{"role": "user", "content": [{"type": "image_url"}]}], [])


ONE = '{"name": "price", "arguments": {"fruit": "</tool_call>"}}'
REPLIES = {
    "Copied: <\u200bcode>": ("Copied: <code>", 0),
    "3 < 4, and <tool is no tag": ("3 < 4, and <tool is no tag", 0),
    f"Let me look.<tool_call>[{ONE}, {ONE}]</tool_call>": ("Let me look.", 2),
    f"<tool_call>\n{ONE}\n</tool_call>\n<tool_call>\n{ONE}": ("", 2),
    f"<tool_call>{ONE}</tool_call>\nIt is 2 yuan.": ("", 1),
    f"So.<tool_call>{ONE}</tool_call>\nAnd:\n<tool_call>{ONE}</tool_call> Done.": ("So.", 2),
    f"<think>Maybe <tool_call>{ONE}</think>\n2 yuan": ("2 yuan", 0),
    f"<tool_call>{ONE}<tool_call>{{oops": (f"<tool_call>{ONE}<tool_call>{{oops", 0),
}


@pytest.mark.parametrize("text", REPLIES, ids=range(len(REPLIES)))
def test_calls_are_read_all_or_not_at_all_and_a_stream_never_takes_text_back(text):
    whole = prompts.read_reply(text, has_tools=True, is_whole=True)
    assert (whole["content"], len(whole.get("tool_calls", ()))) == REPLIES[text]
    for end in range(len(text) + 1):
        for name, so_far in prompts.read_reply(text[:end], True, is_whole=False).items():
            assert whole[name].startswith(so_far)
