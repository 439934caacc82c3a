"""A text field that is safe to paste a key into."""

from pathlib import Path

from anywidget import AnyWidget
from traitlets import Unicode


class PrivateText(AnyWidget):
    """A notebook can save its widgets' state at any moment, and an ordinary field's text is state.
    This one's text goes to and fro in messages, which nothing keeps."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    description, placeholder, kind = (Unicode().tag(sync=True) for _ in range(3))
    value = ""

    def __init__(self, label: str, kind: str = "text") -> None:
        super().__init__(description=label, kind=kind)
        self.on_msg(self._receive)

    def fill(self, text: str) -> None:
        if text != self.value:
            self.value = text
            self.send({"fill": text})

    def _receive(self, _: object, message: dict[str, str], buffers: object) -> None:
        self.value = message.get("typed", self.value)
        if "typed" not in message:  # the field has just appeared on a page
            self.send({"start": self.value})
