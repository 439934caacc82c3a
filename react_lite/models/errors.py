"""What can go wrong between us and a model."""

from collections.abc import Sequence
from typing import Any, Literal

from ..advice import FORM
from ..i18n import tr
from ..outage import Outage

Refusal = Literal["key", "balance", "rate_limit", "unknown_model", "context", "filtered", "request"]
Kind = Refusal | Literal["unreachable", "timeout", "server", "settings", "miss"]


class ModelError(Outage):
    """The model could not reply. `kind` names the cause for programs, the message for people."""

    def __init__(self, message: str, kind: Kind = "server") -> None:
        super().__init__(message)
        self.kind = kind

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a stack, which would not hold the cause."""
        lines = [f"{type(self).__name__}: {self}"]
        hint = tr("To change the key, the model or where replies come from, use {form}.")
        return lines if self.kind in ("miss", "context") else [*lines, hint.format(form=FORM)]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("\n".join(self._render_traceback_()))


class RecordingMiss(ModelError):
    """No recording matches the request, and there is no model to ask."""

    def __init__(self, message: str, ways: Sequence[str] = ()) -> None:
        self.explanation, self.ways = message, list(ways)
        steps = "".join(f"\n  {number}. {way}" for number, way in enumerate(ways, 1))
        super().__init__(f"{message}\n\n{tr('You can:')}{steps}" if ways else message, "miss")
