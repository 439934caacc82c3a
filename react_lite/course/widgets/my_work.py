"""A button that packs the learner's work into one file, and offers it as a download."""

from base64 import b64encode

import ipywidgets as W

from ...i18n import tr
from ...views import runs, style
from ...views.style import Picture, escape, page
from ...widgets.controls import Frame, button, row
from ..packing import pack
from ..progress import Logbook

FILE = "my_work.zip"
MAX_BYTES = 20_000_000  # it travels inside one message to the browser
LISTS = {
    "packed": (tr("In the zip"), style.GREEN),
    "had a key": (tr("Key removed"), style.AMBER),
    "left out": (tr("Left out"), style.GREY),
}


class MyWork(Frame):
    """Every notebook and script that you have changed or made, and your progress."""

    def __init__(self) -> None:
        self.link = W.HTML()
        self.pack = button(tr("Pack my work"), tr("Save your notebooks first"), self._pack, "main")
        words = tr("Run this cell to download all your work in one file.")
        static = Picture(runs.labelled_card(tr("My work"), style.BLUE, words), words)
        super().__init__([row(self.pack), self.link], static, "react-lite-my-work")

    def _pack(self) -> None:
        self.link.value = page(tr("Packing…"))
        self.link.value = page(_offer())


def _offer() -> str:
    if (folder := Logbook().folder) is None:
        return tr("This works only in your own copy of the course.")
    try:
        content, names = pack(folder)
    except (OSError, ValueError) as error:
        return escape(error)
    if len(content) > MAX_BYTES:
        return tr("Your work is over 20 MB. Move large files out of the course's folder.")
    address = f"data:application/zip;base64,{b64encode(content).decode()}"
    look = "color:var(--jp-content-link-color);font-weight:600;text-decoration:underline"
    link = f'<a download="{FILE}" href="{address}" style="{look}">{tr("Download")} {FILE}</a>'
    cards = [runs.labelled_card(*LISTS[k], escape(", ".join(names[k]))) for k in LISTS if names[k]]
    cards += [tr("To add a text file, move it into exercises/.")] if names["left out"] else []
    return (link if names["packed"] else tr("You have not changed anything yet.")) + "".join(cards)
