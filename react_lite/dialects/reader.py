"""Read a reply's first action or answer: lenient about spelling, and strict about meaning.

A refusal costs one request, but nobody notices a wrong reading. So what is in doubt is refused.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from ..events import Answer, Reply
from ..literals import LiteralError
from ..tools import Toolbox, ToolError
from .calls import FINISH, INPUT_KEY, NAME_KEY, NOTHING, Step, from_value, read_call
from .labels import CLOSES, JSON, MARKUP, OPENS, Label, ParseError, labels, unquoted, visible_span

CUT_OFF = "The reply was cut off by the length limit. Keep it shorter."
INVENTED = "The reply has an observation of its own. Observations come only from tools."
NO_ANSWER = "no final answer"
NO_STEP = f"The reply has no action and {NO_ANSWER}."
AMBIGUOUS = (
    "The reply is unclear. Write one call, or one answer and nothing after it. "
    "In an answer, put tags in backticks, and `- ` before a line that begins like a label."
)
# `Action: None` is how some models say that they are about to answer.
DECLINES = re.compile(
    rf"(?im) *(?:{NOTHING}|(?:no tools?|none) needed|(?:无需|不需要)\w*)"
    rf"(?:\s*$|[.,。，]| ?[(（])| *{FINISH}\s+(?:Action Input: \{{\}}\s+)?{FINISH}"
)
NAMED = re.compile(rf"""["'](?:{NAME_KEY})["']\s*+:\s*+["']([^"'\n]{{1,99}})""")
STRAY = re.compile(  # what only a chat template or a call's markup would write
    rf"{OPENS}|{CLOSES}|{MARKUP}|<[|｜]\S{{1,30}}[|｜]>|<(?:s|start_of_turn|tool_response)>|✿[A-Z]+✿"
    r"|\[(?:INST|TOOL_\w+)\]|\[[a-z][\w.]*\((?:\w+=|[\0\"])|\nuser\n.*\nassistant\n|to=functions"
)
NEXT_TURN = re.compile(  # a user's line that no colon introduces, or a turn of ReAct
    r"(?i)[^:：\n]\n[\n#* ]{0,9}(?:User|Human|用户)\**[:：]"
    r"|\n(?:\w+ )?Question:.*\nThought:|\nObservation:.*\n(?:Thought:.*\n)?Final Answer:"
)
CALL = re.compile(rf"{JSON}|[\w\\-]+[\[(]|.*\W*(?i:action.input|..输入)")


class Reading(NamedTuple):
    thought: str
    event: Step
    start: int  # where the event stands in the reply
    end: int


def read_step(reply: str, tools: Toolbox, cut_off: bool = False) -> Reading:
    """`cut_off` says that the server ended the reply at the token limit."""
    try:
        start, end = visible_span(reply)
        label = _first_step(text := reply[:end], start, tools)
        is_answer = label.kind in ("final", "answer")
        event, end = _answer(text, label, tools) if is_answer else read_call(text, label.end, tools)
    except (ParseError, LiteralError, ToolError) as error:
        raise ParseError(CUT_OFF if cut_off else str(error)) from None
    before, after = text[start : label.start].strip(), reply[end:].strip()
    if cut_off and not after:
        raise ParseError(CUT_OFF)
    if label.kind == "json" and before and not re.match(r"[\s`\]]*(?:\Z|Observ|<)", after):
        raise ParseError(NO_STEP)  # JSON in the middle of prose is only spoken of
    if STRAY.search(unquoted(text[start:end] if is_answer else before)):
        raise ParseError(AMBIGUOUS)
    before = re.sub(r"```\w*\Z", "", before) if before.count("```") % 2 else before
    thought = before[next((it.end for it in labels(before) if it.kind == "thought"), 0) :]
    return Reading(thought.replace("\r\n", "\n").strip(), event, label.start, end)


def read_plain(reply: Reply, tools: Toolbox) -> Reading:
    """With function calling, text is the answer, unless it is a call that landed in the text."""
    if reply.finish_reason == "length":
        raise ParseError(CUT_OFF)
    text = reply.text[slice(*visible_span(reply.text))].strip()
    if NEXT_TURN.search(prose := unquoted(text)):
        raise ParseError(AMBIGUOUS)
    names = NAMED.findall(text) if tools and re.search(f"({INPUT_KEY})[\"']", text) else []
    calls = [it for it in labels(text) if it.kind in ("action", "markup", "json" if names else "")]
    if not text or any(not it.fenced and _is_a_step(text, it, tools) for it in calls):
        return read_step(text, tools)
    # Code that ends the reply may be meant as a call. So may JSON that names an unknown tool.
    code = text.rstrip("`").rpartition("`")[2].strip() if text.endswith("`") else ""
    named = any(name in tools or (re.match(JSON, text) and name.islower()) for name in names)
    bare = re.fullmatch(r"(?s)(?:```\w*\n|<\w+>)?(?:Action: )?([\w-]+)[({<\n].*[)}`]", text)
    is_call = (named and "{" in prose + code) or (bare and bare[1] in tools)
    if is_call or STRAY.search(prose) or STRAY.match(code) or "call" in reply.finish_reason:
        raise ParseError(AMBIGUOUS)
    return Reading("", Answer(text), 0, len(text))


def _first_step(text: str, start: int, tools: Toolbox) -> Label:
    """The label of the first action or answer. One that may be quoted yields to a plain one."""
    every = [
        label
        for label in labels(text, start)
        if label.margin is not None or label.kind == "observation" or _is_a_step(text, label, tools)
    ]
    declined = {it for it in every if it.kind == "action" and DECLINES.match(text, it.end)}
    found = [it for it in every if it not in declined and not (declined and it.kind == "input")]
    honest = list(takewhile(lambda label: label.kind != "observation", found))
    steps = [label for label in honest if label.kind not in ("thought", "question", "input")]
    if not steps:
        missing = NO_STEP if text[start:].strip() else "The reply is empty."
        raise ParseError(INVENTED if len(honest) < len(found) else missing)
    plain = (it for it in steps if not it.fenced and it.kind != "json" and it.margin is not None)
    first = next(plain, steps[0])
    if any(it.kind == "input" or _is_a_step(text, it, tools) for it in found[: found.index(first)]):
        raise ParseError(AMBIGUOUS)
    return first


def _answer(text: str, label: Label, tools: Toolbox) -> tuple[Step, int]:
    """Labels are everyday words too, so an answer is cut only where a new turn clearly begins."""
    body = text[label.end : text.rfind("```") if label.fenced else None]
    turns = ("question", "thought", "observation", label.kind)
    later = [
        it
        for it in labels(body)
        if not it.fenced and it.kind != "json"
        if _is_a_step(body, it, tools) or (it.kind in turns and it.margin in ("", label.margin))
    ]
    if later:
        kinds, opening = [it.kind for it in later], body[: later[0].start].strip()
        goes_on = "action" in kinds or "final" in kinds or kinds[:2] == ["question", "thought"]
        introduces = opening.endswith((":", "："))  # then those lines are a part of the answer
        one_line = "\n" not in opening and later[0].margin is not None and not any(labels(opening))
        if goes_on and one_line and label.kind == "final" and not introduces:
            body = body[: later[0].start]
        elif goes_on or not introduces:
            raise ParseError(AMBIGUOUS)
    answer = body.replace("\r\n", "\n").strip().removesuffix("\nObserv")
    answer = re.sub(r"\n> ?", "\n", answer) if ">" in (label.margin or "") else answer
    if text.count("**", label.start, label.end) % 2:  # as in **Final Answer: 42**
        answer = re.sub(r"\A(.*)\*\*", r"\1", answer)
    return from_value(None, answer), label.end + len(body)


def _is_a_step(text: str, label: Label, tools: Toolbox) -> bool:
    """Whether this is an attempt at a step. In `Action: ring Ann`, the label is only a word."""
    rest = text[label.end : label.end + 200].lstrip()
    if label.kind == "action":
        return rest.partition("\n")[0].strip(" \r`*") in tools or bool(CALL.match(rest))
    if label.kind == "json":
        return any(name in tools or re.fullmatch(FINISH, name) for name in NAMED.findall(rest))
    return label.kind in ("final", "markup")
