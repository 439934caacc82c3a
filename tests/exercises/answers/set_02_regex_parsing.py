"""Other answers to set 2. A function is a right one; WRONG holds edits to the solutions."""

import json
import re

import react_lite

WRONG = {
    "final_answer": [
        (" | re.DOTALL", "", "next line"),
        ("[:：]", ":", "full-width"),
        ("^Final", "Final", "start of a line"),
    ],
    "action_name": [
        (r"[\w-]+", "[A-Za-z0-9_-]+", "any script"),
        (r"[\w-]+", r"\w+", "hyphen"),
        ("[*` ]*", r"[*`\s]*", "label's own line"),
    ],
    "action_input": [
        ("json.JSONDecoder().raw_decode(text)", "json.loads(text), 0", "Text can follow"),
        ("raw_decode(text)", r"raw_decode(re.match(r'(?s)\{.*?\}', text + '}')[0])", "which `}`"),
        ('not text.startswith("{")', "not text", "no object"),
    ],
    "first_step": [
        (
            "found = re.search(",
            "found = re.search('(?m)^(Final Answer):(.*)', said) or re.search(",
            "comes first",
        ),
        ('.rpartition("</think>")[2]', "", "draft"),
        ('.partition("<think>")[0]', "", "never ends"),
    ],
    "read_blob": [
        ("reply[fence.end() :]", "reply[fence.end() :].split('```')[0]", "do not close the fence"),
        ("(?:json)?", "json", "need not say"),
        ("raise ValueError('The object", "raise KeyError('The object", "either key"),
    ],
    "read_input": [
        (" and not line_break", "", "line ended before the cut"),
        ('finish_reason == "length"', "False", "may be half"),
        ("raw_decode(text)", "raw_decode(text + '}')", "Never mend"),
    ],
    "parse_reply": [
        ('.partition("<|")[0]', "", "silently wrong"),
        (
            "    rest = said",
            "    assert '```' not in reply and '**' not in reply\n    rest = said",
            "45",
        ),
        ('{"answer": answer}', "answer", "shape of the dict"),
    ],
}


def final_answer(reply):
    lines = reply.split("\n")
    for index, line in enumerate(lines):
        if line.startswith(("Final Answer:", "Final Answer：")):
            return "\n".join([line[13:], *lines[index + 1 :]]).strip() or None
    return None


def action_name(reply):
    for line in reply.replace("*", "").replace("：", ":").splitlines():
        label, _, name = line.partition(":")
        if label == "Action":
            return name.strip(" `") or None
    return None


def action_input(reply):
    start = re.search(r"Action Input:\s*(?=\{)", reply)
    if start is None:
        raise ValueError("no object")
    return json.JSONDecoder().raw_decode(reply, start.end())[0]


def first_step(reply):
    for line in re.sub(r"(?s)<think>.*", "", reply.split("</think>")[-1]).splitlines():
        label, colon, rest = line.partition(":")
        if colon and label in ("Action", "Final Answer"):
            return [label, rest.strip()]
    return None


def read_blob(reply):
    blob = json.JSONDecoder().raw_decode(reply, reply.index("{", reply.index("```")))[0]
    if not {"action", "action_input"} <= blob.keys():
        raise ValueError("a key is missing")
    if blob["action"] == "Final Answer":
        return {"answer": blob["action_input"]}
    return {"arguments": blob["action_input"], "tool": blob["action"]}


def read_input(text, finish_reason):
    if "{" in text[:2]:
        return json.loads(text[: text.rindex("}") + 1])
    if finish_reason == "stop" or len(text.splitlines()) > 1:
        return text.splitlines()[0].strip()
    raise ValueError("cut off")


def parse_reply(reply, tools):
    def as_tool(name):
        text = {"type": "string"}
        types = {each: {} if each in ("a", "b", "tags", "meta") else text for each in tools[name]}
        required = [each for each in types if each not in ("tags", "meta")]
        schema = {"type": "object", "properties": types, "required": required}
        return react_lite.tool(lambda **_: None, name=name, parameters=schema)

    step = react_lite.parse(reply, map(as_tool, tools))
    if isinstance(step, react_lite.Answer):
        return {"answer": step.text}
    return {"tool": step.tool, "arguments": step.arguments}
