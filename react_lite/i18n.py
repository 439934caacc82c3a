"""What a learner reads, in the language of the notebook."""

import gettext
import os
import re
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
LOCALE = Path(__file__).with_name("locale")


def language() -> str:
    """`REACT_LITE_LANG`, or else that of the edition whose folder we are in, as in zh/notebooks."""
    if (chosen := os.environ.get("REACT_LITE_LANG")) in LANGUAGES:
        return str(chosen)
    return _edition()


@cache  # a cell that changes the folder does not change the language
def _edition() -> str:
    *_, edition, folder = ("", "", *Path.cwd().parts)
    is_ours = edition in LANGUAGES and folder in ("notebooks", "exercises", "solutions")
    return edition if is_ours else "en"


@cache
def _catalogue(name: str) -> gettext.NullTranslations:
    return gettext.translation("react_lite", LOCALE, [name], fallback=True)


def tr(message: str, into: str = "") -> str:
    return _catalogue(into or language()).gettext(message) if message else ""


def joined(*sentences: str) -> str:
    """English has a space between sentences. Chinese punctuation brings its own."""
    return re.sub(r"(。|？|……|[。：]</b>) ", r"\1", " ".join(sentences))
