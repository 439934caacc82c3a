"""A run as a column of cards, one for each event."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..events import Action, Answer, Correction, Event, Observation, Reply, Stopped, TextEvent
from ..i18n import language, tr
from . import style
from .style import CAPITALS, MONO, PROSE, QUIET, Colour, Picture, chip, count, div, escape, span

if TYPE_CHECKING:  # a run imports its pictures
    from ..run import Run

COLOURS = {
    "Question": style.BLUE,
    "Thought": style.VIOLET,
    "Action": style.AMBER,
    "Observation": style.TEAL,
    "Answer": style.GREEN,
    "Correction": style.RED,
    "Stopped": style.RED,
}
SOURCES = {"recorded": tr("recorded"), "local": tr("local"), "live": tr("live")}
ENDINGS = {
    "answered": tr("answered"),
    "stuck": tr("stuck"),
    "running": tr("unfinished"),
    "step_limit": tr("stopped at the step limit"),
    "token_limit": tr("stopped at the token limit"),
}
REASONS = {
    "stuck": tr("The model kept repeating a call, or writing replies that could not be used."),
    "step_limit": tr("The loop used all its steps, and there was no answer."),
    "token_limit": tr("The loop used all its tokens, and there was no answer."),
}
Asides = Mapping[int, str] | None
RUN_CODE = ("python", "python_interpreter")  # ours, and smolagents'
NESTED = f"margin:3px 0 3px 6px;padding-left:10px;border-left:{style.HAIRLINE}"


def show_run(run: Run, start: int = 0) -> Picture:
    """The events from `start` on, and how the run ended."""
    footer = div(f"{QUIET};margin-top:6px", escape(summary(run)))
    return Picture(cards(run, start) + footer, "\n".join(map(str, run.events[start:])))


def side_by_side(columns: Mapping[str, object]) -> Picture:
    """Runs or pictures next to each other, each under its title. Anything else shows as text."""
    rule = f"font-weight:600;border-bottom:{style.HAIRLINE};padding:4px 0 2px;margin-bottom:6px"
    cells = [
        div("flex-grow:1;flex-basis:220px;min-width:0", div(rule, escape(title)), _as_html(content))
        for title, content in columns.items()
    ]
    words = "\n\n".join(f"{title}\n{content}" for title, content in columns.items())
    return Picture(div("display:flex;flex-wrap:wrap;gap:8px 20px", *cells), words)


def _as_html(content: Any) -> str:
    if hasattr(content, "recalled"):  # a run
        content = show_run(content)
    return content.html if isinstance(content, Picture) else div(PROSE, style.folded(str(content)))


def cards(run: Run, start: int = 0, asides: Asides = None, full: bool = False) -> str:
    """The events from `start` on, each after its aside. A step first says whose reply it is."""
    numbers = {id(step[0]): number for number, step in enumerate(run.steps, 1)}
    pieces = [] if start else [_recalled(run)]
    for index, event in enumerate(run.events[start:], start):
        pieces.append((asides or {}).get(index, ""))
        if id(event) in numbers and event.reply:
            step = tr("Step {number}").format(number=numbers[id(event)])
            line = f"<b>{step}</b> · {escape(origin(event.reply))}"
            pieces.append(div(f"{QUIET};margin:7px 0 0", line))
            pieces.append(thinking_card(event.reply) * (full or event.reply.source == "transcript"))
        pieces.append(event_card(event, is_code=index > 0 and bool(code_in(run.events[index - 1]))))
    if run.helper and code_in(run.events[-1]):
        pieces.append(div(NESTED, div(QUIET, tr("The code's calls, so far")), cards(run.helper, 1)))
    elif run.helper:
        pieces.append(div(NESTED, div(QUIET, tr("The helper, so far")), cards(run.helper)))
    return "".join(pieces)


def code_in(event: Event) -> str:
    """The block, if this is the action of a code agent."""
    match event:
        case Action(tool, {"code": str(code)}) if tool in RUN_CODE and len(event.arguments) == 1:
            return code
    return ""


def _recalled(run: Run) -> str:
    if not run.recalled:
        return ""
    title = tr("Memory recalled {events}").format(events=count(len(run.recalled), "event"))
    events = div("margin:0 0 8px 16px", *map(event_card, run.recalled))
    return style.details(span(QUIET, title), events)


def event_card(event: Event, is_code: bool = False) -> str:
    """`is_code` says that this is the result of a block, whose run holds the calls that it made."""
    kind = type(event).__name__
    colour, body = COLOURS.get(kind, style.GREY), _body(event)
    if isinstance(event, Observation) and event.error:
        colour, body = style.RED, f"{chip(tr('error'), style.RED)} {body}"
    if event.edited:
        body += " " + chip(tr("✎ edited by you"), style.PINK)
    elif _is_played(event) and not isinstance(event, Correction):  # the loop writes those
        body += " " + chip(tr("✎ written by you"), style.PINK)
    inner = event.run if isinstance(event, Observation) else None
    return (_inner_run(inner, is_code) if inner else "") + labelled_card(kind, colour, body)


def _inner_run(run: Run, is_code: bool) -> str:
    """What a helper or a block did, folded away."""
    title = tr("The helper's run") + " · " + escape(summary(run))
    if is_code:
        run = replace(run, events=run.events[1:-1], recalled=())
        title = tr("The code made {calls}").format(calls=count(len(run.events) // 2, "call"))
    return div(NESTED, style.details(span(QUIET, title), cards(run))) if run.events else ""


def _is_played(event: Event) -> bool:
    return event.reply is not None and event.reply.source == "learner"


def labelled_card(label: str, colour: Colour, body: str) -> str:
    """The label stands beside the body or, where there is no room, above it."""
    title = div(f"{CAPITALS};min-width:92px", escape(label))
    text = div(f"{PROSE};flex-grow:1;flex-basis:200px;min-width:0", body)
    beside = "display:flex;flex-wrap:wrap;align-items:baseline;gap:0 8px"
    return style.card(colour, div(beside, title, text))


def _body(event: Event) -> str:
    if code := code_in(event):
        return span(MONO, style.folded(code))
    if isinstance(event, Action):
        whole = "display:inline-block;max-width:100%"  # moves down as one
        arguments = span(whole, style.folded(arguments_text(event)))
        return span(MONO, f"<b>{escape(event.tool)}</b> {arguments}")
    if isinstance(event, Correction):
        return _correction(event)
    text = style.folded(str(event.text if isinstance(event, TextEvent) else event))
    if isinstance(event, Stopped) and language() != "en":  # a run's own text is never translated
        return REASONS.get(event.status, "") + div(QUIET, text)
    if isinstance(event, Answer) and event.text.startswith(("{", "[{")):  # a typed answer
        return span(MONO, text)
    if isinstance(event, Observation) and event.remark:
        return text + div(QUIET, escape(event.remark))
    return text


def _correction(event: Correction) -> str:
    """The fault, and the words that had it. The format's rules, which follow, are folded."""
    fault, _, rules = event.text.partition("\n\n")
    body = style.folded(fault)
    if event.call or event.reply:
        reply = event.reply.text.strip() if event.reply else ""
        written = f"{event.call.name} {event.call.arguments}" if event.call else reply
        quote = f"border-left:{style.HAIRLINE};padding-left:8px;margin:3px 0"
        whose = tr("Your reply was: ") if _is_played(event) else tr("The reply was: ")
        body += div(quote, span(QUIET, whose), span(MONO, style.folded(written)))
    if rules:
        body += style.details(span(QUIET, tr("The rest of the correction")), style.folded(rules))
    return body


def thinking_card(reply: Reply) -> str:
    """What a reasoning model wrote before its reply. It is no Thought, and no parser reads it."""
    texts = dict.fromkeys(text.strip() for text in reply.reasoning.values())  # a server may repeat
    if not (thinking := "\n".join(filter(None, texts))):
        return ""
    note = tr(" · {length} before the reply, not read by the loop")
    note = note.format(length=count(len(thinking), "character"))
    title = span(style.CAPITALS, tr("Thinking")) + span(QUIET, note)
    content = style.details(title, div(PROSE, style.folded(thinking)))
    return style.card(style.GREY, content, line="dashed")


def arguments_text(action: Action) -> str:
    try:
        return json.dumps(action.arguments, ensure_ascii=False)
    except (TypeError, ValueError):  # a learner's own loop can put anything here
        return repr(action.arguments)


def origin(reply: Reply) -> str:
    """Which model gave a reply, and how."""
    if reply.source == "learner":
        return tr("you played the model")
    source = SOURCES.get(reply.source, reply.source)
    if reply.source == "transcript" and reply.usage.total_tokens:
        source = count(reply.usage.total_tokens, "token")
    return source if reply.model in ("", reply.source) else f"{reply.model} · {source}"


def ending(run: Run) -> str:
    return ENDINGS.get(run.status, run.status)


def summary(run: Run) -> str:
    facts = [ending(run), count(len(run.steps), "step")]
    if tokens := run.usage.total_tokens:
        facts.append(count(tokens, "token"))
    return " · ".join(facts)
