"""A raw reply, with what the parser took from it marked, and what it dropped struck out."""

from ..dialects.labels import ParseError, labels, visible_span
from ..dialects.reader import read_step
from ..events import Answer, Reply
from ..i18n import tr
from ..tools import Toolbox
from . import style
from .runs import thinking_card
from .style import MONO, PROSE, QUIET, div, span

THOUGHT, ACTION, ANSWER = tr("thought"), tr("action"), tr("answer")
INVENTED, UNREAD = tr("invented, so dropped"), tr("not read")
MARKS = {
    THOUGHT: f"background:{style.VIOLET.tint(0.2)};border-bottom:2px dotted {style.VIOLET}",
    ACTION: f"background:{style.AMBER.tint(0.22)};border-bottom:1px solid {style.AMBER}",
    ANSWER: f"background:{style.GREEN.tint(0.2)};border-bottom:3px double {style.GREEN}",
    INVENTED: f"background:{style.RED.tint(0.14)};text-decoration:line-through",
    UNREAD: "opacity:0.65;font-style:italic",
}
Span = tuple[int, int, str]  # its start, its end, and a key of MARKS


def raw_reply(reply: Reply, tools: Toolbox | None = None, native: bool = False) -> str:
    """Without `tools` the parser is unknown, so only inventions are marked."""
    text, at, pieces = reply.text, 0, []
    spans = [found for found in _spans(reply, tools, native) if text[found[0] : found[1]].strip()]
    for start, end, kind in spans:
        pieces += [style.folded(text[at:start]), span(MARKS[kind], style.folded(text[start:end]))]
        at = end
    pieces.append(style.folded(text[at:]))
    for call in reply.calls:
        written = span(MARKS[ACTION], style.folded(f"{call.name} {call.arguments}"))
        pieces.append(div("", "tool_calls: ", written))
    kinds = dict.fromkeys([*(kind for *_, kind in spans), *[ACTION] * len(reply.calls)])
    frame = f"border:{style.HAIRLINE};border-radius:4px;padding:6px 10px;line-height:1.7"
    body = div(f"{frame};{MONO};{PROSE}", "".join(pieces) or span(QUIET, tr("(empty)")))
    key = [span(MARKS[kind], f"&nbsp;{kind}&nbsp;") for kind in kinds]
    legend = style.legend(span("opacity:0.75", tr("Read as")), *key) if key else ""
    return thinking_card(reply) + body + legend


def _spans(reply: Reply, tools: Toolbox | None, native: bool) -> list[Span]:
    text = reply.text
    try:
        start, end = visible_span(text)
    except ParseError:
        return [(0, len(text), UNREAD)]
    kept = next((it.start for it in labels(text[:end], start) if it.kind == "observation"), end)
    read: list[Span] = []
    if reply.calls:
        read = [(start, kept, THOUGHT)]
    elif tools is not None and not native:
        read = _parsed(reply, tools, start)
    elif native:
        kept = end  # the whole text is read, as an answer or as a stray call
    last = read[-1][1] if read else kept
    kept = max(kept, last)
    return [
        (0, start, UNREAD),
        *read,
        (last, kept, UNREAD),
        (kept, end, INVENTED),
        (max(end, kept), len(text), UNREAD),
    ]


def _parsed(reply: Reply, tools: Toolbox, start: int) -> list[Span]:
    try:
        reading = read_step(reply.text, tools, cut_off=reply.finish_reason == "length")
    except ParseError:
        return []
    step = (reading.start, reading.end, ANSWER if isinstance(reading.event, Answer) else ACTION)
    return [(start, reading.start, THOUGHT), step] if reading.thought else [step]
