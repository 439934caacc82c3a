"""A run as a column of cards, one for each event."""

import json
from collections.abc import Mapping

from ..events import Action, Event, Observation, Reply, TextEvent
from ..run import Run
from . import style
from .style import CAPITALS, MONO, PROSE, QUIET, Colour, Picture, chip, count, div, escape, span

COLOURS = {
    "Question": style.BLUE,
    "Thought": style.VIOLET,
    "Action": style.AMBER,
    "Observation": style.TEAL,
    "Answer": style.GREEN,
    "Correction": style.RED,
    "Stopped": style.RED,
}
ENDINGS = {"running": "unfinished", "step_limit": "stopped at the step limit"}


def show_run(run: Run) -> Picture:
    return Picture(recalled(run) + cards(run) + div(QUIET, escape(summary(run))), str(run))


def side_by_side(columns: Mapping[str, object]) -> Picture:
    """Runs or pictures next to each other, each under its title. Anything else shows as text."""
    cells = [
        div(
            "flex-grow:1;flex-basis:220px;min-width:0",
            div(f"font-weight:600;border-bottom:{style.HAIRLINE};margin-bottom:6px", escape(title)),
            _as_html(content),
        )
        for title, content in columns.items()
    ]
    words = "\n\n".join(f"{title}\n{content}" for title, content in columns.items())
    return Picture(div("display:flex;flex-wrap:wrap;gap:16px", *cells), words)


def _as_html(content: object) -> str:
    if isinstance(content, Run):
        content = show_run(content)
    return content.html if isinstance(content, Picture) else div(PROSE, style.folded(str(content)))


def cards(run: Run, start: int = 0) -> str:
    """The events from `start` on. Each reply says once where it came from."""
    openers = {id(step[0]) for step in run.steps}
    return "".join(event_card(event, id(event) in openers) for event in run.events[start:])


def recalled(run: Run) -> str:
    if not run.recalled:
        return ""
    title = span(QUIET, f"Memory recalled {count(len(run.recalled), 'event')}")
    return style.details(title, "".join(map(event_card, run.recalled)))


def event_card(event: Event, opens_step: bool = False) -> str:
    kind = type(event).__name__
    colour = COLOURS.get(kind, style.GREY)
    notes = []
    if isinstance(event, Observation) and event.error:
        colour = style.RED
        notes.append(chip("error", style.RED))
    if event.edited:
        notes.append(chip("✎ edited by you", style.PINK))
    elif event.reply and event.reply.source == "learner":
        notes.append(chip("✎ written by you", style.PINK))
    elif event.reply and opens_step:
        notes.append(span(QUIET, escape(origin(event.reply))))
    return labelled_card(kind, colour, _body(event), " ".join(notes))


def labelled_card(label: str, colour: Colour, body: str, note: str = "") -> str:
    aside = span("float:right", note) if note else ""
    return style.card(colour, aside, div(CAPITALS, escape(label)), div(f"{PROSE};clear:both", body))


def _body(event: Event) -> str:
    if isinstance(event, Action):
        call = f"<b>{escape(event.tool)}</b> {style.folded(arguments_text(event))}"
        return span(MONO, call)
    text = style.folded(str(event.text if isinstance(event, TextEvent) else event))
    if isinstance(event, Observation) and event.remark:
        return text + div(QUIET, escape(event.remark))
    return text


def arguments_text(action: Action) -> str:
    try:
        return json.dumps(action.arguments, ensure_ascii=False)
    except (TypeError, ValueError):  # a learner's own loop can put anything here
        return repr(action.arguments)


def origin(reply: Reply) -> str:
    """Which model gave a reply, and how."""
    if reply.source == "learner":
        return "written by you"
    return reply.source if reply.model in ("", reply.source) else f"{reply.model} · {reply.source}"


def summary(run: Run) -> str:
    facts = [ENDINGS.get(run.status, run.status), count(len(run.steps), "step")]
    if tokens := run.usage.total_tokens:
        facts.append(count(tokens, "token"))
    return " · ".join(facts)
