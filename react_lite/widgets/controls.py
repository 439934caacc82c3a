"""What the widgets share: a frame with a static view, and controls in one style."""

import atexit
from collections.abc import Callable
from importlib.resources import files
from typing import Any
from weakref import WeakSet

import ipywidgets as W
from anywidget import AnyWidget

from ..i18n import tr
from ..views.style import Picture

CSS = files(__package__).joinpath("widgets.css").read_text(encoding="utf-8")
DEAD = tr("The kernel has stopped or restarted. Run the cells above, and then this one.")
_frames: "WeakSet[Frame]" = WeakSet()


class Frame(W.VBox):  # type: ignore[misc]
    """A widget that leaves a picture behind, for readers with no kernel."""

    def __init__(self, children: list[W.Widget], static: Picture, name: str) -> None:
        super().__init__([W.HTML(f"<style>{CSS}</style>{DEAD}").add_class("banner"), *children])
        self._static = static
        styled(self, f"react-lite-frame {name} mathjax_ignore tex2jax_ignore")
        _frames.add(self)

    def on_new_settings(self) -> None:
        """The go-live form has been saved."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        static = {"text/html": self._static._repr_html_(), "text/plain": repr(self._static)}
        return {**super()._repr_mimebundle_(**options), **static}


class IntoView(AnyWidget):
    _esm = files(__package__).joinpath("into_view.js").read_text(encoding="utf-8")


class Menu(W.Dropdown):  # type: ignore[misc]
    """A dropdown that calls `on_choice` for the learner's choices, and not for ours."""

    value: Any
    options: Any

    def __init__(self, label: str, classes: str, on_choice: Callable[[Any], object]) -> None:
        super().__init__(description=label, style={"description_width": "initial"})
        self._is_filling = False
        styled(self, classes).observe(lambda _: self._is_filling or on_choice(self.value), "value")

    def offer(self, options: list[tuple[str, Any]], value: object) -> None:
        self._is_filling = True
        if self.options != tuple(options):
            self.options = options
        self.value, self._is_filling = value, False


def open_frames() -> list[Frame]:
    return [frame for frame in _frames if frame.comm is not None]


@atexit.register
def _grey_out() -> None:
    """Jupyter adds this class itself when a kernel restarts, but not when it shuts down."""
    for frame in open_frames():
        frame.add_class("jupyter-widgets-disconnected")


def styled(widget: W.Widget, classes: str) -> Any:
    """The widget, with these classes from widgets.css."""
    for name in classes.split():
        widget.add_class(name)
    return widget


def set_class(widget: W.Widget, name: str, wanted: bool) -> None:
    (widget.add_class if wanted else widget.remove_class)(name)


def button(label: str, hint: str, on_click: Callable[[], object], classes: str = "") -> Any:
    widget = W.Button(description=label, tooltip=hint)
    widget.on_click(lambda _: on_click())
    return styled(widget, classes)


def field(kind: type[W.Widget], label: str, classes: str = "stacked", **options: Any) -> Any:
    widget = kind(description=label, style={"description_width": "initial"}, **options)
    return styled(widget, classes)


def row(*children: W.Widget, classes: str = "") -> Any:
    return styled(W.HBox(children), f"react-lite-row {classes}")


def show(widget: W.Widget, visible: bool) -> None:
    widget.layout.display = "" if visible else "none"  # in a browser, None is never sent
