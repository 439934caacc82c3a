"""Work a widget without a browser: find controls by their labels, and read what is on screen."""

import threading
import time
from html.parser import HTMLParser

from react_lite import Agent, tool
from react_lite.models import ScriptedModel

PATIENCE = 60  # seconds
LOOK_UP = 'Thought: I need the price.\nAction: price\nAction Input: {"fruit": "apple"}'


class Shop:
    """An agent that looks up one price and repeats it, with a log of its requests and calls."""

    def __init__(self, script=None, **options):
        self.calls = []

        @tool
        def price(fruit: str) -> str:
            """Look up a price."""
            self.calls.append(fruit)
            self.gate.pass_through()
            return f"{fruit} costs 2.8"

        self.gate = Gate(is_open=True)
        self.model = ScriptedModel(script or repeat_the_observation)
        self.agent = Agent(self.model, [price], **{"examples": []} | options)

    @property
    def work(self):
        return len(self.model.requests), len(self.calls)


def repeat_the_observation(request):
    last = request["messages"][-1]["content"]
    if last.startswith("Observation: "):
        return f"Final Answer: {last.removeprefix('Observation: ')}"
    return LOOK_UP


class Gate:
    """Holds a worker thread at a known place, until the test lets it go."""

    def __init__(self, is_open=False):
        self.reached, self.opened = threading.Event(), threading.Event()
        if is_open:
            self.opened.set()

    def pass_through(self):
        self.reached.set()
        assert self.opened.wait(PATIENCE)

    def wait_until_reached(self):
        assert self.reached.wait(PATIENCE)


class Page(HTMLParser):
    """The text and the tags that a browser would find in some HTML."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def showing(widget):
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from showing(child)


def labels(widget):
    return [part.description for part in showing(widget) if getattr(part, "description", "")]


def control(widget, label):
    (found,) = [part for part in showing(widget) if getattr(part, "description", "") == label]
    return found


def html_of(widget):
    return "".join(part.value for part in showing(widget) if type(part).__name__ == "HTML")


def screen(widget):
    return Page(html_of(widget)).text


def pane(stepper, name):
    """The text of one pane, such as "Events"."""
    values = [part.value for part in showing(stepper) if type(part).__name__ == "HTML"]
    (html,) = [value for value in values if f'aria-label="{name}"' in value]
    return Page(html).text


def play(stepper, reply):
    click(stepper, "Play the model")
    control(stepper, "Your reply").value = reply
    click(stepper, "Send as the model")


def click(stepper, *names):
    """Press each button, and wait for what it started."""
    for name in names:
        control(stepper, name).click()
        stepper._session.wait(PATIENCE)
        stepper._draw()


def wait_for(stepper, words):
    end = time.monotonic() + PATIENCE
    while words not in screen(stepper):
        assert time.monotonic() < end, screen(stepper)
        time.sleep(0.02)


def choose(widget, menu, name):
    control(widget, menu).label = name


def fork(stepper, index, text):
    click(stepper, "Fork")
    control(stepper, "Event").value = index
    control(stepper, "Change it to").value = text
    click(stepper, "Fork from here")


def events(stepper):
    return pane(stepper, "Events")


def runs(stepper):
    return [name for name, _ in control(stepper, "Showing").options]
