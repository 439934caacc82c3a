"""Questions in any usual shape, checked first, so that a slip in the last costs no requests."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

from .scoring import MONEY, AnyOf, Expected, check_expected

Questions = Mapping[str, Expected] | Iterable[Any] | str | os.PathLike[str]
CURRENCY = re.compile(rf"(?ix) (?<![a-z]) (?: {MONEY} | 元 ) (?![a-z]) \s* (?= [-(\d] | $ )")
DATES = ("%Y年%m月%d日", "%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
IN_DOUBT = re.compile(  # what a spreadsheet makes of a value, in ways that hide what was meant
    r"""
    \D* (?: [\d.\s]*\d,(?: \d\d? | \d{4,} ) | 0,\d+ | \d{1,3} (?: [\s'’]\d{3} )+ (?: \.\d+ )? ) \D*
  | \( [\d\s.,%]+ \) | - | [\d.,]+ (?: E\+\d+ | - )              # a debt, or a rounded number
  | [\d ]+ / [\d/ :]+ (?: [AP]M )? | \d\d? [-.] \d\d? [-.] \d{4} | \d{1,3} (?: \.\d{3} ){2,}
  | \d\d?-[A-Z][a-z]{2} (?: -\d+ )? | [A-Z][a-z]{2}-\d\d | [\d:]+ [ ][AP]M | \d+:\d\d:\d\d
  | TRUE | FALSE | \# (?: N/A | [A-Z/0]+[!?] | \#+ ) | Err:\d+ | \d\d [-.] [01]\d [-.] \d\d
    """,
    re.VERBOSE,
)


def as_pairs(questions: Questions) -> list[tuple[str, Expected]]:
    if isinstance(questions, (str, os.PathLike)):
        items = _read_csv(Path(questions).expanduser())
    elif isinstance(questions, csv.DictReader):
        items = _rows(_names(questions.fieldnames or ()), questions.reader)
    else:
        rows = questions.items() if isinstance(questions, Mapping) else questions
        items = ((f"Question {number}", row) for number, row in enumerate(rows, 1))
    if not (pairs := [_checked(where, item) for where, item in items]):
        raise ValueError("There are no questions.")
    return pairs


def _checked(where: str, item: Any) -> tuple[str, Expected]:
    match item:
        case {None: _} | ["question", "expected"]:
            pass  # from a table that was read elsewhere: cells with no heading, or the headings
        case (
            (str(question), expected)
            | {"question": str(question), "expected": expected}
            | object(question=str(question), expected=expected)
        ) if question.strip():
            return question, check_expected(expected, f"{where} expects")
    raise ValueError(f"{where} is {item!r:.80}, which is not a question and its expected answer.")


def _read_csv(path: Path) -> Iterator[tuple[str, Any]]:
    """The headings are the first line that has both names. A title may stand above them."""
    try:
        lines = list(io.StringIO(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8 text. In Excel, save it as "CSV UTF-8".') from None
    for (above, line), mark in product(enumerate(lines), ",;\t"):
        if {"question", "expected"} <= {*_names(line.split(mark))}:
            reader = csv.reader(lines[above:], delimiter=mark, strict=True)
            return _rows(_names(next(reader)), reader, above)
    raise ValueError(f"{path} needs a line with the headings `question` and `expected`.")


def _rows(headings: list[str], reader: Any, above: int = 0) -> Iterator[tuple[str, Any]]:
    if not headings.count("question") == headings.count("expected") == 1:
        raise ValueError(f"The headings need `question` and `expected` once each: {headings}.")
    width = max(place for place, name in enumerate(headings, 1) if name)
    try:
        rows = [(f"Line {above + reader.line_num}", cells) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"Line {above + reader.line_num}: {error}. Check the quotes.") from None
    for where, cells in rows:
        # Excel pads rows with empty cells, but a stray comma can also push an empty note out.
        if any(_names(cells[width:])) or (len(cells) > len(headings) and width > 2):
            raise ValueError(f'{where} has more cells than headings. Quote a comma: "1,200".')
        if any(_names(cells)) and _names(cells) != headings:
            row = dict(zip_longest(headings, cells, fillvalue=""))
            yield where, (row["question"], _value(row["expected"], reader.dialect.delimiter, where))


def _value(cell: str, delimiter: str, where: str) -> Expected:
    """What a cell means, without the format that a spreadsheet gave it."""
    bare = CURRENCY.sub("", cell.strip()).strip()
    # Where cells are parted by semicolons, 1.200 may be twelve hundred.
    either_mark = delimiter == ";" and re.fullmatch(r"\D*[1-9]\d{0,2}([.,]\d{3})+\D*", bare)
    if either_mark or IN_DOUBT.fullmatch(bare):
        raise ValueError(
            f"{where} expects {cell!r:.80}, which can be read in two ways. Format the column as "
            "Text, and write it as an answer would: -1200.5, 2026-03-14, 9:05 or yes."
        )
    for form in DATES:
        with suppress(ValueError):
            day = datetime.strptime(re.sub(r"^\w+day, | 0?0:00(:00)?$", "", bare), form)
            return AnyOf(f"{day.year}年{day.month}月{day.day}日", *map(day.strftime, DATES[1:]))
    if re.fullmatch(r"-?[\d.]*\d ?%", bare):
        return AnyOf(bare, f"{bare.rstrip(' %')}e-2")
    return bare if re.fullmatch(r"[-\d.,]+", bare) else cell


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip('\ufeff" \t\r\n\xa0').lower() for cell in cells]
