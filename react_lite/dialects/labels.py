"""Find the labels in a reply (`Action:`, `**Final Answer**：`...), however they are spelt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..events import Reply

MAX_REPLY = 1_000_000  # characters
WORDS = {
    "input": r"(?:action[ _\d]*|tool )?input|(?:[动動]作|行[动動]|操作|工具)?(?:[输輸]入|参数)",
    "observation": r"observation|action output|[观觀]察(?:[结結]果)?",
    "action": r"(?:next )?action|[动動]作|行[动動]|操作",
    "final": r"final[ _]?answer|最[终終后](?:答案|回答)",
    "answer": r"answer|答案|回答",
    "thought": r"thought|思考|想法",
    "question": r"(?:next |new )?question|(?:下一个|新)?问题|human|user|用户|assistant",
}
KINDS = "|".join(f"(?P<{kind}>{words})" for kind, words in WORDS.items())
# How model families begin a call of their own, which a server can leave in the text.
MARKUP = r"<[|｜]*(?:tool[_▁]call|function_call|function=|DSML|python_tag)|\[TOOL_CALLS\]"
JSON = r"(?:```(?:json)?\s*+)?(?:\[\s*+)?\{"
MARGIN = r"^(?:[^\w\n\"'`*<{\[(（“‘「]|\* |\d+[.)]|(?:step \d+|ai|assistant): ){0,12}"
LABEL = re.compile(
    rf"(?im)(?:(?P<margin>{MARGIN})|(?<=[.!?:] )|(?<=[。！？：]))"
    rf"(?:(?P<markup>(?={MARKUP}))|(?P<json>(?={JSON}))|(?P<bold>\*\*+)?(?:{KINDS})(?: ?#?\d+)?"
    r"(?P<shut>\*\*+|】)?[^\S\n]*+(?:(?P<colon>[:：])(?(bold)\**)|$|(?<=】)))"
)
THINK = r"<{0}(?:think|thinking|reasoning)>|\[{0}THINK\]|◁{0}think▷"
OPENS = THINK.format("")
CLOSES = THINK.format("/") + r"|<\|channel\|>final<\|message\|>|assistantfinal"
END_TOKEN = re.compile(
    r"(?i)(?:<[|｜](?:im_end|eo[tm](?:_id)?|return|end|end.?of.?(?:text|sentence))[|｜]>"
    r"|<end_of_turn>)(?=[\n<]|\s*\Z)|</s>\s*\Z"
)
# Code, a string, or a value between tags. A quote before a letter opens, and does not close.
QUOTED = re.compile(
    r'(`{3,6}|~~~)(?s:.*?)\1|(?:`[^`\n]++`|"(?>(?:\\.|[^"\\\n])*)")(?![A-Za-z])|\\"'
    r"|<[｜DSML ]*+parameter[= ](?s:.*?)(?:parameter>|\Z)"
)


class ParseError(ValueError):
    """A reply holds no usable action or answer. The message is written for the model."""


class Label(NamedTuple):
    kind: str  # a key of WORDS or, for a call with no label, "markup" or "json"
    start: int
    end: int  # where its value begins
    margin: str | None  # indentation or a bullet. None in the middle of a line
    fenced: bool


def labels(text: str, at: int = 0) -> Iterator[Label]:
    """The labels from `at` on that begin a line, or a sentence that is not in quotes."""
    prose = unquoted(text[at:])
    for match in LABEL.finditer(text[at:]):
        kind = next(kind for kind in (*WORDS, "markup", "json") if match[kind] is not None)
        margin, quoted = match["margin"], prose[match.start()] == "\0"
        is_heading = margin is not None and ("#" in margin or match["shut"])
        if (margin is not None or not quoted) and (match["colon"] or is_heading or not match[kind]):
            yield Label(kind, at + match.start(), at + match.end(), margin, quoted)


def visible_span(reply: str) -> tuple[int, int]:
    """The part of a reply that is addressed to us: after any thinking, before any end token."""
    if len(reply) > MAX_REPLY:
        raise ParseError(f"The reply is longer than the limit of {MAX_REPLY:,} characters.")
    start = skip(rf"(?s)(?>(?:\s*+(?:{OPENS}).*?(?:{CLOSES}))*)", reply, 0)
    if re.match(rf"\s*+(?:{OPENS})", reply[start:]):
        raise ParseError("The reply ended in the middle of its thinking.")
    prose = " " * start + unquoted(reply[start:])
    # Some servers put the opening tag in the prompt, so that only the closing one arrives.
    if (tag := re.search(rf"{OPENS}|(?<! )({CLOSES})|({CLOSES})\n", prose)) and tag.lastindex:
        start = tag.end()
    token = END_TOKEN.search(prose, start)
    return start, token.start() if token else len(reply)


def kept_text(reply: Reply | None) -> str:
    """What the history keeps of a reply with no step in it: no thinking, and no inventions."""
    try:
        text = reply.text[slice(*visible_span(reply.text))] if reply else ""
    except ParseError:
        return ""
    return text[: next((it.start for it in labels(text) if it.kind == "observation"), None)].strip()


def unquoted(text: str) -> str:
    """The text with its code and its strings blanked out. In those, a label is only data."""
    return QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text)


def skip(pattern: str, text: str, at: int) -> int:
    match = re.compile(pattern).match(text, at)
    return match.end() if match else at
