"""Show a run in the terminal as it happens."""

from collections import deque

from rich.live import Live
from rich.text import Text

from ..agent import Agent
from ..events import Action, Event, Observation, Question
from ..printing import inert
from ..run import Run
from .screen import console, remark, say

COLOURS = {
    "Thought": "cyan",
    "Action": "magenta",
    "Observation": "blue",
    "Correction": "yellow",
    "Answer": "green",
    "Stopped": "red",
}
PREVIEW_LENGTH = 400  # characters; a preview taller than the window could not be wiped


def show_run(agent: Agent, question: str, *, live: bool, echo_question: bool = True) -> Run:
    """Run the agent and print each event. On a terminal, a live reply shows as it arrives."""
    screen = console()
    preview = Preview() if live and screen.is_interactive and screen.color_system else None
    try:
        for event in agent.steps(question, on_token=preview.tail.extend if preview else None):
            if preview:
                preview.wipe()
            if echo_question or not isinstance(event, Question):
                show_event(event)
            if preview and agent.last_run.status == "running" and not isinstance(event, Action):
                preview.open()  # never while a tool runs: it may print, or ask for input
    finally:
        if preview:
            preview.wipe()
    show_source(agent.last_run)
    return agent.last_run


def show_event(event: Event) -> None:
    label, _, text = str(event).partition(":")
    failed = isinstance(event, Observation) and event.error
    colour = "red" if failed else COLOURS.get(label, "default")
    # Later lines are indented, so that a tool's result cannot pass for another event.
    say((f"{label}:", f"bold {colour}"), inert(text).replace("\n", "\n    "))


def show_source(run: Run) -> None:
    sources = dict.fromkeys(f"{reply.model}, {reply.source}" for reply in run.replies)
    if sources:
        tokens = f", {run.usage.total_tokens:,} tokens" if run.usage.total_tokens else ""
        remark(f"[{'; '.join(sources)}{tokens}]")


class Preview:
    """The end of the reply so far, shown until its events take its place."""

    def __init__(self) -> None:
        self.tail: deque[str] = deque(maxlen=PREVIEW_LENGTH)
        self.live: Live | None = None

    def open(self) -> None:
        self.live = Live(console=console(), get_renderable=self.draw, transient=True)
        self.live.start(refresh=True)

    def draw(self) -> Text:
        return Text(inert("".join(self.tail)) + "...", "dim")

    def wipe(self) -> None:
        if self.live:
            self.live.stop()
        self.live = None
        self.tail.clear()
