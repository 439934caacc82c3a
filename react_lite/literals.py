"""Read a value the way models write them: JSON, give or take its spelling.

Any style of quote, Python's constants, bare keys, comments, trailing commas and full-width
punctuation are accepted. Nothing is ever guessed or completed: a cut-off value is an error.
"""

import math
import re
from typing import Any

MAX_DEPTH = 64
QUOTES = {'"""': '"""', "'''": "'''", '"': '"', "'": "'", "“": "”", "‘": "’", "「": "」"}
CONSTANTS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
ESCAPES = dict(zip("\"'\\/bfnrt", "\"'\\/\b\f\n\r\t", strict=True))

FULL_WIDTH = str.maketrans("｛｝［］（），：", "{}[](),:")

# Spaces and comments. In `7 // 2` and `12#4` there is no comment.
GAP = re.compile(r"(?>(?:\s+|(?://|#)(?! *+[-(.]?\d)[^\n]*|/\*(?s:.*?)\*/)*)")
NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
WORD = re.compile(r"[^\W\d][\w-]*+")
KEYWORD = re.compile(rf"({WORD.pattern})[ \t]*[=:：]")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
# Valid escapes that are more likely a path's or a formula's own backslash: D:\temp, a\notes.txt,
# \frac, 2 \times 3. A lone carriage return is not a line's end.
OWN_BACKSLASH = re.compile(
    r"\\[bf]|\\r(?!\\n)|(?:(?<![\w'])[C-Zc-z]:|\A[.~]+)\\[nt][a-z]|[ $]\\t[a-z]"
    r"|\A[^.\\]*\w\\[nt][^ .]+\.[a-z]{1,4}\Z"
)


class LiteralError(ValueError):
    """The text is not one complete value. The message is written for the model."""


class SpeltNumber(float):
    """A number that remembers its spelling, so that 1.10 and +44 can become text unchanged."""

    spelling = ""


def read_literal(text: str) -> Any:
    """The value that `text` holds, with nothing after it."""
    reader = LiteralReader(text)
    value = reader.value()
    if text[reader.at :].strip():
        raise LiteralError("The arguments are not valid JSON: there is more after their end.")
    return value


class LiteralReader:
    """Reads forwards from `at`, and leaves `at` just past what it has read."""

    def __init__(self, text: str, at: int = 0) -> None:
        self.text, self.at = text, at

    def value(self, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise LiteralError(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
        if self.take("{"):
            return self._object(depth + 1)
        if self.take("["):
            return self._list(depth + 1, "]")
        if self.take("("):
            start, items = self.at, self._list(depth + 1, ")")
            is_tuple = len(items) != 1 or self.text[start : self.at - 1].rstrip().endswith(",")
            return items if is_tuple else items[0]
        if self.peek() in QUOTES:
            return self._string()
        if number := NUMBER.match(self.text, self.at):
            return self._number(number)
        if (word := WORD.match(self.text, self.at)) and word[0] in CONSTANTS:
            self.at = word.end()
            return CONSTANTS[word[0]]
        raise self.error("a value (text needs quotes)")

    def arguments(self, closers: str = "") -> tuple[list[Any], dict[str, Any]]:
        """Read `1, "two", three=3` up to a closer or, given none, to the end of the text."""
        positional: list[Any] = []
        named: dict[str, Any] = {}
        while not (self.take(closers) if closers else not self.peek()):
            if keyword := KEYWORD.match(self.text, self.at):
                self.at = keyword.end()
                _put(named, keyword[1], self.value())
            elif named:
                raise self.error("name=value")
            else:
                positional.append(self.value())
            if not self.take(",") and self.peek() not in closers and not named:
                raise self.error("a comma")
        return positional, named

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        if gap := GAP.match(self.text, self.at):
            self.at = gap.end()
        return self.text[self.at : self.at + 1].translate(FULL_WIDTH)

    def take(self, characters: str) -> bool:
        found = (character := self.peek()) != "" and character in characters
        self.at += found
        return found

    def error(self, expected: str) -> LiteralError:
        if not self.peek():
            return LiteralError("The arguments are cut off before their end.")
        found = self.text[self.at : self.at + 20].partition("\n")[0]
        return LiteralError(f"The arguments are not valid JSON: expected {expected} at `{found}`.")

    def _object(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        if self.take("{"):  # doubled braces, copied from a prompt template
            members = self._object(depth + 1) if depth < MAX_DEPTH else {}
            if not self.take("}"):
                raise self.error("}")
            return members
        while not self.take("}"):
            key = self.key()
            if not self.take(":"):
                raise self.error("a colon")
            _put(members, key, self.value(depth))
            self._separator("}")
        return members

    def key(self) -> str:
        if self.peek() in QUOTES:
            return self._string()
        if not (word := WORD.match(self.text, self.at)):
            raise self.error("a name in quotes")
        self.at = word.end()
        return word[0]

    def _list(self, depth: int, closer: str) -> list[Any]:
        items = []
        while not self.take(closer):
            items.append(self.value(depth))
            self._separator(closer)
        return items

    def _separator(self, closer: str) -> None:
        if not self.take(",") and self.peek() != closer:
            raise self.error(f"a comma or {closer}")

    def _number(self, match: re.Match[str]) -> int | float:
        number = SpeltNumber(match[0])
        number.spelling, self.at = match[0], match.end()
        rounds_to_zero = not number and match[0].lower().partition("e")[0].strip("+-0.")
        if rounds_to_zero or not math.isfinite(number):
            raise LiteralError("A number in the arguments is too large or too small.")
        return int(match[0]) if re.fullmatch(r"0|-?[1-9]\d*", match[0]) else number

    def _string(self) -> str:
        opener = next(quote for quote in QUOTES if self.text.startswith(quote, self.at))
        closer, start, depth = QUOTES[opener], self.at + len(opener), 1
        for mark in re.compile(rf"\\.|{closer}|{opener}", re.DOTALL).finditer(self.text, start):
            # Curly quotes have a direction, so they can nest.
            depth += -1 if mark[0] == closer else mark[0] == opener
            if depth == 0:
                self.at = mark.end()
                return _unescape(self.text[start : mark.start()])
        raise LiteralError("The arguments are cut off inside a quoted text.")


def _put(members: dict[str, Any], key: str, value: Any) -> None:
    if members.setdefault(key, value) != value:
        raise LiteralError(f"`{key}` is given twice, with different values.")


def _unescape(body: str) -> str:
    known = {len(code) == 5 or code in ESCAPES for code in ESCAPE.findall(body)}
    if known == {True, False} or OWN_BACKSLASH.search(body.replace("\\\\", "/")):
        raise LiteralError(
            r"A backslash in a quoted text is unclear. Write a real backslash as \\, "
            r"and a control character by its code, as in \u000a."
        )
    if known != {True}:
        return body
    text = ESCAPE.sub(lambda match: ESCAPES.get(match[1]) or chr(int(match[1][1:], 16)), body)
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # joins \ud83d\ude00
    except UnicodeError:
        raise LiteralError(r"A \u escape in a quoted text is only half a character.") from None
