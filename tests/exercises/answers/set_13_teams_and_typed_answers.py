"""Other answers to set 13. A function is a right one; WRONG holds edits to the solutions."""

import json
from collections import Counter

from react_lite import ToolError

WRONG = {  # the text to replace, what to put there, and words that the feedback must hold
    "faults_in": [
        (
            "type(value.get(name)) not in allowed",
            "not isinstance(value.get(name), allowed)",
            "`true` is not a number",
        ),
        ("(int, float) if", "(float,) if", "whole number"),
        ("return faults", "return faults[:1]", "not only the first"),
        ("not isinstance(value, dict)", "value is None", "not an object"),
        ("value.get(name)", "value.get(name) or None", "are not missing"),
        ('"{name}"', "it", "names the field"),
    ],
    "ask_until_valid": [
        ("[*history, reply, str(error)]", "[question]", "each bad reply"),
        ("[*history, reply,", "[question, reply,", "each bad reply"),
        ("except ValueError", "except Exception", "any other exception"),
        ('raise ValueError("No reply could be read.")', "return None", "raise a `ValueError`"),
        ("range(tries)", "range(tries + 1)", "After `tries`"),
        ("return read(reply)", "if (value := read(reply)) is not None: return value", "`None`"),
        ("reply = ask(history)\n        try:", "try:\n            reply = ask(history)", "`try`"),
    ],
    "as_tool": [
        ("run.answer is None", "False", "raise a `ToolError`"),
        ("run.answer is None", "not run.answer", "empty answer"),
        ("return run.answer", "return agent.run(question).answer", "once for each call"),
        ("helper.__doc__ = description", "pass", "`__doc__`"),
        ("question", "text", "called `question`"),
    ],
    "tokens_by_agent": [
        ("bill.get(agent, 0) + tokens", "tokens", "more than once"),
        ("tokens_by_agent(helper)", 'tokens_by_agent(helper | {"helpers": []})', "of its own"),
        ('sum(run["tokens"])', 'sum(run["tokens"][-1:])', "all the replies"),
    ],
}


def faults_in(text, fields):
    try:
        given = json.loads(text)
        names = given.keys()
    except (json.JSONDecodeError, AttributeError):
        return ("That is no JSON object",)
    fits = {(kind, kind) for kind in fields.values()} | {(int, float)}
    missing = [f"{name} is missing" for name in fields if name not in names]
    present = [name for name in fields if name in names]
    wrong = [name for name in present if (type(given[name]), fields[name]) not in fits]
    return (*missing, *(f"{name}: wrong type" for name in wrong))


def ask_until_valid(ask, read, question, tries, earlier=()):
    reply = ask((question, *earlier))
    try:
        return read(reply)
    except ValueError as error:
        if tries == 1:
            raise
        return ask_until_valid(ask, read, question, tries - 1, (*earlier, reply, f"{error}"))


def as_tool(agent, name, description):
    class Helper:
        def __call__(self, question):
            run = agent.run(question=question)
            if run.status == "answered":
                return run.answer
            raise ToolError(run.status)

    helper = Helper()
    helper.__name__, helper.__doc__ = name, description
    return helper


def tokens_by_agent(run):
    bill, waiting = Counter(), [run]
    while waiting:
        each = waiting.pop()
        bill[each["agent"]] += sum(each["tokens"])
        waiting += each["helpers"]
    return bill
