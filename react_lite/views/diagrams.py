"""The loop, and the parts of an agent."""

from ..i18n import tr
from . import style
from .runs import COLOURS
from .style import QUIET, Colour, Picture, div, span

CAPTIONS = {
    "Question": tr("the user<br>asks"),
    "Thought": tr("the model<br>reasons"),
    "Action": tr("it names<br>a tool"),
    "Observation": tr("our code<br>runs the tool"),
    "Answer": tr("once the<br>model knows"),
}
CENTRED = "display:flex;align-items:center;justify-content:center"


def loop_diagram() -> Picture:
    """Thought, Action and Observation go round until the model answers."""
    words = tr("Question → (Thought → Action → Observation, repeated) → Answer")
    return Picture(div("max-width:700px;margin:8px 0", loop(captions=True)), words)


def loop(at: str = "", captions: bool = False) -> str:
    """The loop in one line, with the stage named `at` lit."""

    def stage(name: str) -> str:
        if captions:
            return div("min-width:96px", _box(name, CAPTIONS[name], COLOURS[name]))
        shape = "padding:1px 8px;border-radius:11px;font-size:11px;white-space:nowrap"
        if name != at:
            return div(f"{shape};border:2px solid {style.GREY.tint(0.15)};opacity:0.75", name)
        lit = f"border:2px solid {COLOURS[name]};background:{COLOURS[name].tint(0.25)}"
        return div(f"{shape};{lit}", f"<u>{name}</u>")

    arrow = div("padding:0 3px;opacity:0.6", "→")
    line = f"1px solid {style.GREY}"
    tip = "position:absolute;left:-5px;top:-4px;font-size:9px;line-height:9px;width:9px"
    way_back = div(
        f"margin:0 15%;height:{20 if captions else 7}px;border:{line};border-top:none;"
        "border-radius:0 0 7px 7px;position:relative;text-align:center",
        div(f"{tip};color:{style.GREY}", "▲"),
        span(QUIET, tr("again, with the result in the prompt")) if captions else "",
    )
    circle = div(CENTRED, arrow.join(map(stage, ("Thought", "Action", "Observation"))))
    return div(
        "display:flex;align-items:flex-start",
        div(CENTRED, stage("Question"), arrow),
        div("", circle, div("padding-top:3px", way_back)),
        div(CENTRED, arrow, stage("Answer")),
    )


def agent_diagram() -> Picture:
    """A model in the middle, with planning, memory and tools around it."""
    across = div("padding:0 8px;font-size:18px;opacity:0.6", "⇄")
    down = div("text-align:center;font-size:18px;opacity:0.6", "⇅")
    side = "flex-grow:1;flex-basis:0"
    planning = _box(tr("Planning"), tr("think, take one step, look at the result"), style.AMBER)
    middle = div(
        CENTRED,
        div(side, _box(tr("Memory"), tr("this run's steps, earlier turns, notes"), style.BLUE)),
        across,
        div(side, _box(tr("Model"), tr("reads text and writes text, nothing else"), style.VIOLET)),
        across,
        div(side, _box(tr("Tools"), tr("Python functions that look up and calculate"), style.TEAL)),
    )
    frame = f"max-width:600px;border:{style.HAIRLINE};border-radius:12px;padding:12px 16px 18px"
    top = div(style.CAPITALS, tr("An agent")) + div("width:30%;margin:0 auto", planning)
    words = tr("An agent: planning, memory and tools around a model")
    return Picture(div(frame, top, down, middle), words)


def _box(title: str, caption: str, colour: Colour) -> str:
    shape = f"border:1px solid {colour};border-radius:8px;padding:8px;text-align:center"
    return div(f"{shape};background:{colour.tint()}", f"<b>{title}</b>", div(QUIET, caption))
