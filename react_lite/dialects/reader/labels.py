"""Find the labels in a reply (`Action:`, `**Final Answer**：`...), however they are spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .reading import MAX_REPLY, ParseError

SPELLINGS = {
    "input": r"(?:action|tool|function)[ _-]?(?:input|arguments|args|param(?:eter)?s)|input"
    r"|arguments|args|param(?:eter)?s|(?:动作|行动|操作|工具)?(?:输入|参数)",
    "action": r"(?:next )?action|动作|行动|操作",
    "answer": r"(?:final[ _-]?)?answer|(?:最终|最后)?(?:答案|回答)",
    "thought": r"(?:final )?thought|思考|想法",
    "observation": r"observation|(?:观察|观测)(?:结果)?",
    "question": r"question|human|user|问题|用户",
}
WORDS = "|".join(f"(?P<{kind}>(?i:{words}))" for kind, words in SPELLINGS.items())
NUMBERED = r"(?:[ \t]?\d{1,4})?"
STRESS = r"(?:\*{1,3}|__|`|【|\[)"
UNSTRESS = r"(?:\*{1,3}|__|`|】|\])"
AFTER_MARGIN = (
    rf"(?P<open>{STRESS})?(?:{WORDS}){NUMBERED}(?P<shut>{UNSTRESS})?"
    rf"(?:[ \t]?(?P<colon>[:：])(?(shut)|(?(open)(?P<shut_late>{UNSTRESS})?))|(?=[ \t\r]*+$))"
)
MARGIN = r"(?P<margin>[ \t]*+(?:(?P<heading>#{1,6})|[-*•]|\d{1,3}[.)])?[ \t]*+)"
LINE_LABEL = re.compile(rf"(?:{MARGIN}|){AFTER_MARGIN}", re.MULTILINE)
# In the middle of a line, a label counts only where a sentence has just ended.
INLINE_LABEL = re.compile(rf"(?:(?<=[.!?] )|(?<=[。！？]))(?![a-z]) ?{AFTER_MARGIN}", re.MULTILINE)
FENCE = re.compile(r"[ \t]*+(?:```|~~~)")
BLOB = re.compile(r"[ \t]*+(?:(?:```(?:json)?|<tool_call>)\s*+)?(?:\[\s*+)?\{")

THINK = "(?:think|thinking|reasoning)"
THINK_OPEN = re.compile(rf"\s*+<{THINK}>", re.IGNORECASE)
THINK_TAG = re.compile(rf"<(/?){THINK}>", re.IGNORECASE)
THINK_CLOSE = re.compile(rf"</{THINK}>", re.IGNORECASE)
THINKING = rf"(?is:<{THINK}>.*?(?:</{THINK}>|\Z))"
LINE = re.compile(rf"(?P<thinking>{THINKING})|(?:(?!(?i:<{THINK}>))[^\n])++")
END_TOKEN = re.compile(
    r"<[|｜](?:im_end|im_start|eot|eot_id|eom_id|end|endoftext|end_of_text|end▁of▁sentence"
    r"|user|assistant|observation)[|｜]>|<(?:end_of_turn|eos)>|(?<!\S)</s>",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Label:
    kind: str  # a key of SPELLINGS, or "blob" for JSON that begins a line
    start: int
    end: int  # where its value begins
    word: str = ""
    margin: str = ""  # indentation, or a list's bullet
    fenced: bool = False
    unclosed: str = ""  # the `**` of `**Action: x**`, which closes after the value


def label_at(text: str, at: int, fenced: bool = False) -> Label | None:
    match = LINE_LABEL.match(text, at)
    # With no colon, only a heading such as `### Action` or `**Action**` is a label.
    if match and (match["colon"] or match["heading"] or match["shut"]):
        return _label(match, "" if match["heading"] else match["margin"] or "", fenced)
    return None


def labels(text: str, at: int = 0) -> Iterator[Label]:
    """The labels that begin lines, from `at` on. Thinking is passed over."""
    fenced = False
    for line in LINE.finditer(text, at):
        if line["thinking"]:
            continue
        if FENCE.match(line[0]):
            fenced ^= line[0].count("```") < 2
        if label := label_at(text, line.start(), fenced):
            yield label
        elif BLOB.match(text, line.start()):
            yield Label("blob", line.start(), line.start(), fenced=fenced)


def inline_labels(text: str, start: int, end: int) -> Iterator[Label]:
    for match in INLINE_LABEL.finditer(text, start, end):
        if match["colon"]:
            yield _label(match, "", False)


def visible_span(reply: str) -> tuple[int, int]:
    """The part of a reply that is addressed to us: after any thinking, before any end token."""
    if len(reply) > MAX_REPLY:
        raise ParseError(f"The reply is longer than the limit of {MAX_REPLY:,} characters.")
    start = 0
    # Some servers put the opening tag in the prompt, so that only the closing one arrives.
    if (tag := THINK_TAG.search(reply)) and tag[1]:
        rest = reply[tag.end() : line_end(reply, tag.end())]
        if reply[tag.start() - 1 : tag.start()] in "\n" or not rest.strip() or label_at(rest, 0):
            start = tag.end()
    while THINK_OPEN.match(reply, start):
        start = _end_of_thinking(reply, start)
    if token := END_TOKEN.search(reply, start):
        return start, token.start()
    if reply.rstrip().endswith("</s>") and "<s>" not in reply:
        return start, reply.rindex("</s>")
    return start, len(reply)


def kept_span(reply: str) -> tuple[int, int]:
    """The part of an unusable reply that may enter the history: no thinking, no inventions."""
    try:
        start, end = visible_span(reply)
        invented = (at.start for at in labels(reply[:end], start) if at.kind == "observation")
        return start, next(invented, end)
    except ParseError:
        return 0, 0


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _label(match: re.Match[str], margin: str, fenced: bool) -> Label:
    kind = next(kind for kind in SPELLINGS if match[kind])
    unclosed = "" if match["shut"] or match["shut_late"] else match["open"] or ""
    return Label(kind, match.start(), match.end(), match[kind].lower(), margin, fenced, unclosed)


def _end_of_thinking(text: str, at: int) -> int:
    if close := THINK_CLOSE.search(text, at):
        return close.end()
    raise ParseError("The reply ended in the middle of its thinking.")
