"""What the widgets share: a frame with a static view, and controls in one style."""

import threading
from collections.abc import Callable
from typing import Any

import ipywidgets as W

from ..views.style import HAIRLINE, Picture

CODE_FONT = "var(--jp-code-font-family, monospace)"
SECONDS_BETWEEN_UPDATES = 0.05  # Jupyter drops messages that come much faster


class Frame(W.VBox):  # type: ignore[misc]
    """A widget that leaves a picture behind, for readers with no kernel."""

    def __init__(self, children: list[W.Widget], static: Picture, name: str) -> None:
        layout = {"border": HAIRLINE, "padding": "10px 12px", "max_width": "1040px"}
        super().__init__(children, layout=layout)
        self._static = static
        for css_class in (name, "mathjax_ignore", "tex2jax_ignore"):
            self.add_class(css_class)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        static = {"text/html": self._static._repr_html_(), "text/plain": repr(self._static)}
        return {**super()._repr_mimebundle_(**options), **static}


def button(label: str, hint: str, on_click: Callable[[], object], main: bool = False) -> W.Button:
    layout = {"width": "auto", "min_width": "64px", "padding": "0 12px"}
    widget = W.Button(description=label, tooltip=hint, layout=layout)
    widget.button_style = "primary" if main else ""
    widget.on_click(lambda _: on_click())
    return widget


def field(kind: type[W.Widget], label: str, label_width: str = "initial", **options: Any) -> Any:
    layout, style = {"width": "auto"}, {"description_width": label_width}
    return kind(description=label, layout=layout, style=style, **options)


def row(*children: W.Widget, **layout: str) -> W.HBox:
    usual = {"flex_flow": "row wrap", "align_items": "center", "flex": "0 0 auto"}
    return W.HBox(children, layout=usual | layout)


def show(widget: W.Widget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


class Throttle:
    """Calls a function soon after it is asked to, and once for a whole burst of asking."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function
        self._pending = threading.Lock()

    def __call__(self) -> None:
        if self._pending.acquire(blocking=False):
            timer = threading.Timer(SECONDS_BETWEEN_UPDATES, self._fire)
            timer.daemon = True
            timer.start()

    def _fire(self) -> None:
        self._pending.release()
        self._function()
