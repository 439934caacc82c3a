"""Runs as one page that needs nothing else. With scripts off, all of it shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..events import Action, Event
from ..i18n import language, tr
from . import runs, style

if TYPE_CHECKING:
    from ..run import Run

HEAD = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><style>
:root { color-scheme: light dark; scroll-padding: 70px 0 24px }
body { max-width: 860px; margin: auto; padding: 0 14px 24px; font: 14px/1.55 system-ui, sans-serif }
nav:not([hidden]) { display: flex; gap: 8px; align-items: center; position: sticky; top: 0;
  z-index: 1; padding: 10px 0; background: Canvas; border-bottom: 1px solid #80869150 }
button { font: inherit; color: inherit; padding: 7px 16px; border: 0; border-radius: 6px;
  background: #80869128; cursor: pointer } #next { background: #1f6fd0; color: white }
[aria-disabled=true] { opacity: 0.45 } output { margin-left: auto; opacity: 0.75 }
section { display: flow-root; padding: 0 6px; border-radius: 6px } [hidden] { display: none }
.now { box-shadow: 0 0 0 2px #3b82dc80 }</style>"""
SCRIPT = """const events = document.querySelectorAll("main > section"), last = events.length - 1;
let now;
function go(to) {
  now = Math.max(0, Math.min(to, last));
  events.forEach((it, at) => { it.hidden = at > now; it.className = at == now ? "now" : ""; });
  place.value = `${now + 1} / ${last + 1}`;
  back.ariaDisabled = now == 0;
  next.ariaDisabled = all.ariaDisabled = now == last;
  if (now) events[now].scrollIntoView({block: "nearest"});
}
[back.onclick, next.onclick, all.onclick] = [() => go(now - 1), () => go(now + 1), () => go(last)];
onkeydown = e => e.altKey || e.metaKey || ({ArrowLeft: back, ArrowRight: next})[e.key]?.click();
document.querySelector("nav").hidden = false; go(0);"""


def page_of(shown: Sequence["Run"]) -> str:
    sections = map(_sections, shown, [(), *(run.events[-1:] for run in shown)])
    labels = {"back": tr("Back"), "next": tr("Next"), "all": tr("Show all")}
    buttons = "".join(f'<button id="{id}">{label}</button>' for id, label in labels.items())
    title = style.escape("".join(getattr(it, "text", "") for it in shown[0].events[:1])[:80])
    return (
        f'<!doctype html><html lang="{language()}">{HEAD}<title>{title} · react-lite</title>\n'
        f'<nav hidden>{buttons}<output id="place"></output></nav>\n'
        f"<main>{''.join(sections)}</main>\n<script>{SCRIPT}</script></html>\n"
    )


def _sections(run: "Run", above: tuple[Event, ...]) -> str:
    """One for each event. Earlier turns are left out if the page has just shown them `above`."""
    if above and run.recalled and run.recalled[-1] == above[0]:
        run = replace(run, recalled=())
    asides = dict.fromkeys(range(1, len(run.events)), "</section><section>")
    calls: dict[str, int] = {}
    for at, event in enumerate(run.events):
        if isinstance(event, Action):
            call = f"{event.tool} {sorted(event.arguments.items())}"
            if calls.setdefault(call, at) < at and at + 1 in asides:
                asides[at + 1] = style.chip(tr("↑ a repeated call"), style.AMBER) + asides[at + 1]
    top, cards = style.heading(runs.summary(run)), runs.cards(run, 0, asides, full=True)
    return f"<section>{top}{cards}{''.join(_waiting(run))}</section>"


def _waiting(run: "Run") -> Iterator[str]:
    """The calls of the last reply that never had their turn."""
    if run.status == "running" and (step := run.last_step) and step[0].reply:
        for call in step[0].reply.calls[sum(hasattr(event, "parallel") for event in step) :]:
            text = style.span(style.MONO, style.folded(f"{call.name} {call.arguments}"))
            yield runs.labelled_card(tr("not yet run"), style.GREY, text)
