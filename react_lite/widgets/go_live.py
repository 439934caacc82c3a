"""A form that writes `.env`, so that a key never stands in a cell."""

import os
from collections.abc import Callable
from pathlib import Path

import ipywidgets as W

from ..models import ModelError
from ..models.providers import CUSTOM, PROVIDERS
from ..views import runs, style
from ..views.style import Picture, escape, page
from . import env_file
from .controls import Frame, button, field, row

PURPOSE = (
    "Choose a provider and paste its key. They are saved in a file named .env, "
    "and never in this notebook."
)
STATIC = Picture(
    runs.labelled_card("Go live", style.BLUE, f"Run this cell to get a form. {PURPOSE}"),
    "Go live: a form that saves a provider and its key in .env",
)


class GoLive(Frame):
    """Choose a provider, or go back to the recordings. Saving sends nothing anywhere."""

    def __init__(self) -> None:
        choices = [*PROVIDERS.items(), ("another server", CUSTOM)]
        self.provider = field(W.Dropdown, "Provider", options=choices)
        self.key = field(W.Password, "API key")
        self.model = field(W.Text, "Model")
        self.base_url = field(W.Text, "Base URL")
        self.save = button("Save", "Write these settings to .env", self._save, "main")
        self.undo = button("Use the recordings", "Take the provider out of .env", self._undo)
        self.message = W.HTML()
        self.provider.observe(lambda _: self._show_defaults(), "value")
        self._show_defaults()
        fields = [self.provider, self.key, self.model, self.base_url]
        buttons = row(self.save, self.undo)
        children = [W.HTML(page(PURPOSE, "margin-bottom:6px")), *fields, buttons, self.message]
        super().__init__(children, STATIC, "react-lite-go-live")

    def _show_defaults(self) -> None:
        provider = self.provider.value
        self.key.placeholder = "paste it here" if provider.hosted else "optional"
        self.model.placeholder = f"optional: {provider.model or 'the name on your server'}"
        usual = f"optional: {provider.base_url}"
        self.base_url.placeholder = usual if provider.base_url else "http://localhost:8000/v1"

    def _save(self) -> None:
        settings = self.provider.value, self.key.value, self.model.value, self.base_url.value
        news = f"Whatever was not recorded now goes to {self.provider.label}."
        self._write(lambda path: env_file.go_live(path, *settings), news)

    def _undo(self) -> None:
        self._write(env_file.use_recordings, "Replies come from the recordings.")

    def _write(self, change: Callable[[Path], None], news: str) -> None:
        path = env_file.env_path()
        try:
            change(path)
        except (ValueError, OSError, ModelError) as error:
            self.message.value = page(runs.labelled_card("Not saved", style.RED, escape(error)))
            return
        self.key.value = ""  # a notebook can save its widgets' state
        lines = [f"{news} Run the cell that calls connect() again.", f"Settings file: {path}"]
        names = env_file.PROVIDER, env_file.MODEL, env_file.BASE_URL, "REACT_LITE_OFFLINE"
        for name in (*names, self.provider.value.key_variable or env_file.GENERAL_KEY):
            if os.environ.get(name):
                lines.append(f"But {name} is set in the environment, which wins over .env.")
        self.message.value = page(
            runs.labelled_card("Saved", style.GREEN, escape("\n".join(lines)))
        )
