"""Type a pattern, and see its matches on several replies at once."""

import math
import re
import time
from collections.abc import Iterable, Mapping
from itertools import islice

import ipywidgets as W
import regex

from ..i18n import tr
from ..views import runs, style
from ..views.matches import MAX_MATCHES, Match, show_matches
from ..views.style import Picture, escape
from .controls import Frame, field, row

TIME_LIMIT = 0.5  # seconds, for all the replies together
MAX_REPEATS = 200_000
FLAGS = {"DOTALL": tr(". matches a newline"), "MULTILINE": tr("^ and $ on each line")}
FLAGS["IGNORECASE"] = tr("any case")


class RegexLab(Frame):
    """`replies` is a list of texts, or a dict of them by title."""

    def __init__(
        self, pattern: str | re.Pattern[str], replies: Iterable[str] | Mapping[str, str]
    ) -> None:
        if not isinstance(replies, Mapping):
            texts = [replies] if isinstance(replies, str) else replies
            replies = {tr("Reply {number}").format(number=n): t for n, t in enumerate(texts, 1)}
        self._replies = dict(replies)
        text, flags = (pattern, 0) if isinstance(pattern, str) else (pattern.pattern, pattern.flags)
        self.pattern = field(W.Text, tr("Pattern"), "stacked code", value=text)
        self.flags = {}
        for name, hint in FLAGS.items():
            is_set = bool(flags & re.RegexFlag[name])
            self.flags[name] = field(W.Checkbox, name, "", tooltip=hint, indent=False, value=is_set)
        self._other_flags = flags & (re.VERBOSE | re.ASCII)
        self._view = W.HTML()
        for control in (self.pattern, *self.flags.values()):
            control.observe(lambda _: self._draw(), "value")
        result = self._draw()
        invitation = tr("run this cell in JupyterLab to edit the pattern")
        ticked = [f" {style.chip(name, style.BLUE)}" for name in FLAGS if self.flags[name].value]
        typed = style.span(style.MONO, escape(text)) + "".join(ticked)
        title = style.heading(tr("Regex lab"), invitation)
        shown = runs.labelled_card(tr("Pattern"), style.GREY, typed)
        static = Picture(title + shown + result.html, f"{text}\n{result.words}")
        children = [self.pattern, row(*self.flags.values()), self._view]
        super().__init__(children, static, "react-lite-regex-lab")

    def _draw(self) -> Picture:
        flags = sum(re.RegexFlag[name] for name, box in self.flags.items() if box.value)
        result = try_pattern(self.pattern.value, self._replies, flags | self._other_flags)
        self._view.value = style.page(result.html, "")
        return result


def try_pattern(pattern: str, replies: Mapping[str, str], flags: int = 0) -> Picture:
    """The matches, or else what is wrong with the pattern, above the unmarked replies."""
    try:
        return show_matches(replies, find_matches(pattern, replies, flags))
    except TimeoutError:
        problem = tr(
            "Gave up after {seconds} seconds. Look for a repeat inside a repeat, such as "
            "(a+)+, which can try every way to split the text."
        ).format(seconds=TIME_LIMIT)
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        problem = str(error)
    card = runs.labelled_card(tr("Bad pattern"), style.RED, escape(problem))
    return Picture(card + show_matches(replies, None).html, problem)


def find_matches(pattern: str, replies: Mapping[str, str], flags: int) -> dict[str, list[Match]]:
    """Lessons use `re`, so it judges the pattern. `regex` runs it, because it has a timeout."""
    re.compile(pattern, flags)
    # `regex` unrolls counted repeats as it compiles, which no timeout covers.
    if math.prod(int(n) or 1 for n in re.findall(r"\{(\d+)", pattern)) > MAX_REPEATS:
        raise ValueError(tr("The counts in {...} are too large for this lab."))
    same_flags = sum(getattr(regex, flag.name or "") for flag in re.RegexFlag(flags))
    compiled = regex.compile(pattern, same_flags)
    names = {number: name for name, number in compiled.groupindex.items()}
    deadline = time.monotonic() + TIME_LIMIT
    found = {}
    for title, text in replies.items():
        matches = compiled.finditer(text, timeout=max(deadline - time.monotonic(), 0.001))
        found[title] = [
            {names.get(n, str(n)): match.span(n) for n in range(compiled.groups + 1)}
            for match in islice(matches, MAX_MATCHES + 1)
        ]
    return found
