"""From chat messages to the one text that a model reads, and from its text back to a message.

The tags and the fixed phrases are the formats that Hugging Face trained these models on.
A recording can only come back if its prompt does, so these formats never change.
"""

import json
import re
import uuid
from itertools import groupby

from ..models.base import Json
from ..models.wire import text_of

INTRODUCTION = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
CALL, CALL_END, THINK, THINK_END = "<tool_call>", "</tool_call>", "<think>", "</think>"
SMOLLM2_TOOLS = """

You have access to the following tools:
<tools>{tools}</tools>

To call tools, reply in exactly this format:
<tool_call>[{{"name": "func_name", "arguments": {{"argument": "value"}}}}]</tool_call>
Once you have the results that you need, answer in plain words."""
SMOLLM3_SYSTEM = """\
<|im_start|>system
## Metadata

Knowledge Cutoff Date: June 2025
Reasoning Mode: {mode}

## Custom Instructions

{system}

"""
SMOLLM3_TOOLS = """\
### Tools

You may call one or more functions to assist with the user query.
You are provided with function signatures within <tools></tools> XML tags:

<tools>
{tools}
</tools>

For each function call, return a json object with function name and arguments within \
<tool_call></tool_call> XML tags:
<tool_call>
{{"name": <function-name>, "arguments": <args-json-object>}}
</tool_call>

<|im_end|>
"""
# What stands between < and > in each of the tokens that were added to a model's vocabulary.
SMOLLM2_TOKENS = (
    r"\|\w+\||repo_?name|file_sep|filename|gh_stars|empty_output"
    r"|issue_(start|comment|closed)|jupyter_(start|text|code|output|script)"
)
SMOLLM3_TOKENS = r"\|\w+\||/?(think|tool_call|tool_response|code)"
BROKEN_BRACKET = "<\N{ZERO WIDTH SPACE}"

_json = json.JSONEncoder(ensure_ascii=False).encode


def smollm2(messages: list[Json], tools: list[Json]) -> str:
    turns, tools = _as_plain_text(messages, tools, SMOLLM2_TOKENS)
    system, turns = _split_system(turns, INTRODUCTION)
    prompt = _turn("system", system + (SMOLLM2_TOOLS.format(tools=_json(tools)) if tools else ""))
    for role, group in groupby(turns, lambda turn: turn["role"]):
        if role == "tool":
            prompt += _turn("user", "\n".join(f"Tool result: {turn['text']}" for turn in group))
            continue
        for turn in group:
            calls = CALL + _json(turn["calls"]) + CALL_END if turn["calls"] else ""
            prompt += _turn(role, turn["text"] + calls)
    return prompt + "<|im_start|>assistant\n"


def smollm3(messages: list[Json], tools: list[Json], think: bool) -> str:
    """Unlike the publisher's template, this has no date, and keeps the calls in the history."""
    turns, tools = _as_plain_text(messages, tools, SMOLLM3_TOKENS)
    system, turns = _split_system(turns, f"{INTRODUCTION}.")
    prompt = SMOLLM3_SYSTEM.format(mode="/think" if think else "/no_think", system=system.rstrip())
    if tools:
        prompt += SMOLLM3_TOOLS.format(tools="\n".join(map(_json, tools)))
    no_thinking = "" if think else f"{THINK}\n\n{THINK_END}\n"
    for turn in turns:
        role, text = turn["role"], turn["text"]
        if role == "assistant":
            opening = f"{THINK}{turn['thought']}{THINK_END}\n" if turn["thought"] else no_thinking
            calls = "\n".join(f"{CALL}\n{_json(call)}\n{CALL_END}" for call in turn["calls"])
            text = opening + text.lstrip("\n") + calls
        prompt += _turn("user" if role == "tool" else role, text)
    return f"{prompt}<|im_start|>assistant\n{no_thinking}"


def _as_plain_text(messages: list[Json], tools: list[Json], tokens: str) -> list[list[Json]]:
    """The turns and the tools, in which nothing spells a control token any more.

    Ollama takes `<|im_start|>` for the token wherever it stands, so a web page could open a system
    turn. An invisible space after the bracket makes it text. `read_reply` takes the space out.
    """
    turns = [
        {"role": each["role"], "text": _text(each), "calls": _calls_in(each)}
        | {"thought": text_of(each.get("reasoning"))}
        for each in messages
    ]
    return list(json.loads(re.sub(f"<(?=({tokens})>)", BROKEN_BRACKET, _json([turns, tools]))))


def _turn(role: str, text: str) -> str:
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def _split_system(turns: list[Json], default: str) -> tuple[str, list[Json]]:
    has_one = turns[0]["role"] in ("system", "developer")
    return (turns[0]["text"], turns[1:]) if has_one else (default, turns)


def _text(message: Json) -> str:
    content = message.get("content")
    if isinstance(content, list) and any(part["type"] != "text" for part in content):
        raise ValueError("these models read only text")
    return text_of(content)


def _calls_in(message: Json) -> list[Json]:
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    return [{"name": f["name"], "arguments": json.loads(f["arguments"] or "{}")} for f in functions]


def read_reply(text: str, has_tools: bool, is_whole: bool) -> Json:
    """The message in what the model has written so far. Each field only ever grows."""
    text = text.replace(BROKEN_BRACKET, "<")
    if not is_whole:  # the end may be the start of a tag
        head, bracket, tail = text.rpartition("<")
        if any(tag.startswith(bracket + tail) for tag in (CALL, THINK, THINK_END)):
            text = head
        if not text.strip():
            return {}
    message: Json = {}
    if text.lstrip().startswith(THINK):
        message["reasoning"], _, text = text.lstrip().removeprefix(THINK).partition(THINK_END)
        text = text.lstrip()
    if has_tools and CALL in text:
        said = text.partition(CALL)[0]
        if not is_whole:
            text = said
        elif calls := _read_calls(text.removeprefix(said)):
            text, message["tool_calls"] = said, calls
    return message | {"content": text}


def _read_calls(markup: str) -> list[Json]:
    """All the calls, or none. Markup that is broken stays text, for the agent to correct.

    Prose after a call is dropped, since it was written before the call's result.
    """
    calls: list[Json] = []
    rest = markup
    try:
        while rest := rest.strip():
            if rest.startswith(CALL_END):
                rest = rest.partition(CALL)[2]
                continue
            rest = rest.removeprefix(CALL).strip()
            if rest:
                value, end = json.JSONDecoder().raw_decode(rest)
                calls += value if isinstance(value, list) else [value]
                rest = rest[end:]
        return [
            {
                "index": index,
                "id": f"call_{uuid.uuid4().hex[:8]}",
                "type": "function",
                "function": {"name": call["name"], "arguments": _json(call["arguments"])},
            }
            for index, call in enumerate(calls)
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
