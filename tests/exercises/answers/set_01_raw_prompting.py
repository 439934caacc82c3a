"""Other answers to set 1. A function is a right one; WRONG holds edits to the solutions."""

import inspect
import itertools
import json
import re

WRONG = {  # the text to replace, what to put there, and words that the feedback must hold
    "describe_tool": [
        ("inspect.getdoc(function)", "function.__doc__", "is indented"),
        (" if docstring else call", "", "no docstring"),
        (
            "({', '.join(inspect.signature(function).parameters)})",
            "{inspect.signature(function)}",
            "only the parameters' names",
        ),
        (
            "inspect.signature(function).parameters",
            "function.__code__.co_varnames",
            "the parameters",
        ),
        ("splitlines()[0]", "split(chr(10) * 2)[0]", "first line"),
        (
            "inspect.signature(function).parameters",
            "inspect.getfullargspec(function).args",
            "after `*`",
        ),
    ],
    "fill_template": [
        ("return re.sub", "return template.format(**values) or re.sub", "braces of JSON"),
        (
            "return re.sub",
            "for name in values: template = template.replace('{' + name + '}', values[name])\n"
            "    return template or re.sub",
            "one pass",
        ),
        ("values.get(slot[1], slot[0])", "values.get(slot[1]) or slot[0]", "empty string"),
        ("(\\w+)", "(.*?)", "inside the braces"),
        ("\\w+", "[a-z_]+", "any script"),
    ],
    "example_turns": [
        (", ensure_ascii=False", "", "ensure_ascii"),
        ("{as_json}", "{arguments}", "json.dumps"),
        ('"user", "content": f"Obs', '"assistant", "content": f"Obs', "the role `user`"),
        (
            "json.dumps(arguments, ensure_ascii=False)",
            "str(arguments).replace(chr(39), chr(34))",
            "json.dumps",
        ),
    ],
    "cut_at_observation": [
        ('"\\nObservation:"', '"Observation:"', "start of a line"),
        (
            "    kept, _, _ =",
            "    return reply.split('\\nObservation:')[0].rstrip()\n    _ =",
            "first line",
        ),
        ('"\\nObservation:"', '"\\nObservation: "', "no space"),
        ('"\\nObservation:"', '"\\nObservation"', "ends with a colon"),
    ],
    "invented_steps": [
        ('!= "assistant"', '== "system"', "Only the model"),
        ('line.removeprefix("Observation:")', 'line.split(":")[1]', "first colon"),
        ('startswith("Action:")', 'startswith("Action")', "names no tool"),
        ("tool = line", "tool = tool or line", "own tool"),
        ('"Observation:").strip()))', '"Observation:").strip())); tool = None', "same nearest"),
    ],
}


def describe_tool(function):
    spec = inspect.getfullargspec(function)
    line = function.__name__ + "(" + ", ".join(spec.args + spec.kwonlyargs) + ")"
    if function.__doc__:
        line += ": " + function.__doc__.strip().split("\n")[0]
    return line


def fill_template(template, values):
    slots = {"{" + name + "}": value for name, value in values.items()}
    return "".join(slots.get(piece, piece) for piece in re.split(r"(\{\w+\})", template))


def example_turns(question, steps, answer):
    texts = ["Question: " + question]
    for thought, tool, arguments, result in steps:
        compact = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
        texts += [f"Thought: {thought}\nAction: {tool}\nAction Input: {compact}\n"]
        texts += ["Observation: " + result]
    roles = itertools.cycle(["user", "assistant"])
    parts = [[{"type": "text", "text": text}] for text in [*texts, "Final Answer: " + answer]]
    return tuple({"content": content, "role": next(roles)} for content in parts)


def cut_at_observation(reply):
    lines = itertools.takewhile(lambda line: not line.startswith("Observation:"), reply.split("\n"))
    return "\n".join(lines).strip()


def invented_steps(messages):
    found = []
    for text in [message["content"] for message in messages if message["role"] == "assistant"]:
        for seen in re.finditer(r"^Observation: *(.*)", text, re.MULTILINE):
            tools = re.findall(r"^Action: *(.*)", text[: seen.start()], re.MULTILINE)
            found.append([tools[-1].strip() if tools else None, seen[1].strip()])
    return found
