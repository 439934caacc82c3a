"""Check the sources in an answer against what the model was really shown."""

import re
from collections.abc import Iterable, Iterator

from ..events import Event, Note, Observation, Question
from ..run import Run

PLACE = r"\.(?i:md|markdown|txt):\d+"
SHOWN = re.compile(rf"^\[(.+?{PLACE})\] ", re.MULTILINE)  # as `str(chunk)` writes it
NAME = re.compile(rf"[\w./-]*{PLACE}")
MAX_NAME = 500  # characters


def check_citations(run: Run) -> dict[str, bool]:
    """Each source that the answer names, and whether its passage was given to the model."""
    read = {*_shown([*run.recalled, *run.events])}
    answer, cited = run.answer or "", {}
    for place in re.finditer(PLACE, answer):
        before = answer[max(0, place.start() - MAX_NAME) : place.end()]
        # A name may hold spaces or brackets, so we look for those that we know before we guess.
        known = [each for each in read if re.search(rf"(?a)(?<![\w/-]){re.escape(each)}$", before)]
        cited[max(known, key=len) if known else NAME.findall(before)[-1]] = bool(known)
    return cited


def _shown(events: Iterable[Event]) -> Iterator[str]:
    """A helper's question and answer are a model's words, so only what it was given counts."""
    for event in events:
        if isinstance(event, Observation) and event.run:
            yield from _shown([*event.run.recalled, *event.run.events[1:]])
        elif isinstance(event, Observation | Question | Note):
            yield from SHOWN.findall(event.text)
