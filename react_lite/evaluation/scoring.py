"""Whether an answer is right. Words are compared whole, and numbers by their value."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from decimal import Context, Decimal
from typing import NamedTuple

TOKEN = re.compile(
    r"""
    (?P<time>   \d{1,2} (?: :\d\d )+ (?!\d) )
  | \d++ (?: \.\d++ ){2,}                                  # a version, such as 3.10.1
  | (?P<number> −?
                (?: \d{1,3} (?: ,\d{3} )+ (?!\d) | \d+ | (?<![\w.]) (?=\.\d) )
                (?: \.\d+ )? (?: e[-+]?\d{1,3} (?!\w) )? )
  | [a-z]{1,2} \d++ (?! [.,:]\d )                          # a code, such as A5, but not RMB5
  | [^\W\d_\u2e80-\U0010ffff]+ (?: 't\b )?                 # a word, and "can't" is not "can"
  | \S                                                     # Chinese has no spaces: one character
    """,
    re.VERBOSE,
)
MONEY = "[a-z]{0,3}[$¢-¥₠-₿￥] | rmb|cny|usd|eur|gbp|hkd|jpy|chf"
MINUS = re.compile(
    rf"""
    (?: (?<![a-z\d)%°‐-—-]) [-‐-–]                         # not the dash of 3-4 or of Route-66
      | (?<!\S) — | 负 | 零下
      | (?<![a-z\d]) (?<!\d[ ]) (?: minus | negative ) [ ] )
    ( \** (?: (?: {MONEY} ) [ ]? )? )
    (?= \.?\d )                                            # the sign of -$5 belongs to the 5
    """,
    re.VERBOSE,
)
ROUNDING = Context(prec=14)  # so that 10.399999999999999 is 10.4

DENIAL = r"\b(?:not?|never|cannot|nor|neither|wrong|incorrect|instead|rather|except)\b|n't|[不没错]"
HEDGE = (
    r"\b(?:or|but|no,|maybe|perhaps|probably|whether|doubt|unlikely|(?:could|might|may) be)(?!\w)"
    r"|[?或但吗]|可能|也许|是否|还是|并非|不对"
)
CLAUSE_END = re.compile(r"[,:] |\b(?:but|so|because)\b|而是")
SENTENCE_END = re.compile(rf"(?:[.!;](?:\s|$)|[。\n]|(?<=\?))(?!{HEDGE})")  # "Or not." goes on
ASIDE = re.compile(  # whose figures only explain the result
    r"""
    (?<!\\) \( [^()]* \) | \[ [^][]* \] | ,[ ] (?: not[ ] | 而?不是 ) \W? \d
  | (?<=[\w,][ ]) (?: because | since | of[ ]which | after[ ]\w+ing | 因为 | 其中 )
    (?: (?! \bso\b | 所以 | \.\s ) [^。\n] )*
  | \b (?: for | to[ ]buy ) [ ] (?: \d+ [ ] (?! yuan|dollar|euro ) [a-z]+ (?: [ ]and[ ] )? )+
  | \b at [ ] \W? [\d.]+ (?: [ ][a-z]+ )? [ ] each
    """,
    re.VERBOSE,
)
JOINT = re.compile(r"[,;]?\s*|( ?[^\W\d]+)?\s*([-–~+*×÷/^、]| and| to) *\W?|\w?[到至万]")
BOUND = re.compile(r"(\b(than|over|under|least|most)|(?<![-=])[<>]|超过|[大小多少]于|至少)\W*$")
SCALE = re.compile(
    r" ?((hundred|thousand|\w+illion|dozen|k|bn)\b|[+万亿²³]|千(?![克米])|百|.?以[上下])"
)


class AnyOf:
    """Several ways to say one thing, of which an answer needs only one."""

    def __init__(self, *choices: "Expected") -> None:
        self.choices = choices

    def __repr__(self) -> str:
        return f"AnyOf({', '.join(map(repr, self.choices))})"


Expected = str | float | AnyOf | Sequence["Expected"] | Callable[[str], object]
Judge = Callable[[str, Expected], object]


class Token(NamedTuple):
    value: str | Decimal
    apart: bool  # a space or a mark parts this Chinese character from the one before it
    start: int
    end: int


def is_right(answer: str, expected: Expected) -> bool:
    """Whether the answer mentions what is expected, even if only to deny it."""
    said = tokens(normalised(answer))
    return _holds(check_expected(expected), answer, lambda part: any(mentions(said, part)))


def is_strictly_right(answer: str, expected: Expected) -> bool:
    """Whether the answer gives what is expected as its result, and does not merely mention it.

    The rules lean towards refusing, since a report counts such answers apart, for someone to read.
    """
    text = normalised(answer.replace("**", ""))
    said = tokens(text)
    main = ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    figures = [token for token in said if isinstance(token.value, Decimal)]
    figures = [token for token in figures if main[token.start] != " "] or figures
    texts = [str(part) for part in leaves(check_expected(expected)) if not callable(part)]
    wanted = {token.value for part in texts for token in tokens(normalised(part))}
    rival = next((token for token in reversed(figures) if token.value not in wanted), None)
    starts = {token.start for token in figures}
    is_one_thing = not isinstance(expected, list | tuple) or len(expected) == 1

    def is_given(part: str) -> bool:
        for mention in reversed(list(mentions(said, part))):
            if not isinstance(mention.value, Decimal):
                return _is_plain(text, mention, is_one_thing)
            if mention.start in starts:
                scaled = rf"{re.escape(text[mention.start : mention.end])} ?[MB]\b"  # m is metres
                is_result = _is_result(text, mention, rival) and not re.search(scaled, answer)
                return is_result and _is_plain(text, mention, is_one_thing)
        return False

    return _holds(expected, answer, is_given)


def _is_result(text: str, figure: Token, rival: Token | None) -> bool:
    """No other figure follows it, and it is no part of a sum, a range or a larger number."""
    if rival and (rival.start > figure.start or JOINT.fullmatch(text, rival.end, figure.start)):
        return False
    return not (BOUND.search(text[: figure.start][-20:]) or SCALE.match(text, figure.end))


def _is_plain(text: str, mention: Token, is_one_thing: bool) -> bool:
    """Its clause has no denial, the sentence goes on with no hedge, and it is in no list."""
    before = SENTENCE_END.split(text[: mention.start])[-1]
    after = SENTENCE_END.split(text[mention.end :])[0]
    lead, tail = CLAUSE_END.split(before)[-1], CLAUSE_END.split(after)[0]
    if re.search(DENIAL, f"{lead} {tail}") or re.search(HEDGE, f"{lead} {after}"):
        return False
    return not (is_one_thing and _is_list(before + text[mention.start : mention.end] + after))


def _is_list(sentence: str) -> bool:
    """Three or more short items, which are all figures or all words."""
    items = [tokens(item) for item in re.split(r",? and |, |[、/]", sentence)]
    kinds = {any(isinstance(token.value, Decimal) for token in item) for item in items}
    return len(items) >= 3 and len(kinds) == 1 and all(len(item) <= 3 for item in items[1:])


def _holds(expected: Expected, answer: str, is_met: Callable[[str], bool]) -> bool:
    """A list needs all of its parts, AnyOf needs one, and a function decides for itself."""
    if isinstance(expected, AnyOf):
        return any(_holds(choice, answer, is_met) for choice in expected.choices)
    if isinstance(expected, list | tuple):
        return all(_holds(part, answer, is_met) for part in expected)
    return bool(expected(answer)) if callable(expected) else is_met(str(expected))


def leaves(expected: object) -> list[object]:
    """The texts, numbers and functions that it is made of."""
    parts = expected.choices if isinstance(expected, AnyOf) else expected
    if isinstance(parts, list | tuple) and parts:
        return [leaf for part in parts for leaf in leaves(part)]
    return [expected]


def check_expected(expected: Expected, who: str = "You expect") -> Expected:
    """Refuse what would make every answer right, or none."""
    for part in leaves(expected):
        is_text = isinstance(part, str) and tokens(normalised(part))
        is_number = isinstance(part, int | float) and type(part) is not bool and math.isfinite(part)
        if not (is_text or is_number or callable(part)):
            raise ValueError(f"{who} {part!r}. Give words, a number, a list, AnyOf or a function.")
    return expected


def mentions(said: list[Token], expected: str) -> Iterator[Token]:
    """Each place where the expected text was said, as one token."""
    wanted = tokens(normalised(expected))
    for start in range(len(said) - len(wanted) + 1):
        pairs = list(zip(said[start : start + len(wanted)], wanted, strict=True))
        # In 东北，京都 the characters of 北京 meet, but they belong to two words.
        is_split = any(a.apart and not b.apart for a, b in pairs[1:])
        if not is_split and all(a.value == b.value for a, b in pairs):
            yield said[start]._replace(end=pairs[-1][0].end)


def normalised(text: str) -> str:
    # A Chinese comma never groups digits. Only full-width forms are folded: 2² is not 22.
    text = unicodedata.normalize("NFC", text).replace("，", ", ").replace("’", "'")
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\u3000" else c for c in text)
    return MINUS.sub(r" \1−", text.casefold().replace("−", "-"))  # now only a sign is −


def tokens(text: str) -> list[Token]:
    """The words and numbers of a normalised text."""
    found, end = [], 0
    for match in TOKEN.finditer(text):
        is_a_mark = unicodedata.category(match[0][0]).startswith(("P", "C"))  # or is invisible
        if match["number"] or not is_a_mark:
            both_chinese = min(match[0], text[end - 1]) >= "\u2e80"
            gap = text[end : match.start()].strip("*\u200b\ufeff")
            found.append(Token(_value(match), both_chinese and gap != "", *match.span()))
            end = match.end()
    return found


def _value(token: re.Match[str]) -> str | Decimal:
    if token["number"]:
        digits = token[0].replace(",", "").replace("−", "-")
        return ROUNDING.create_decimal(digits) if "." in digits else Decimal(digits)
    return token[0].removeprefix("0") if token["time"] else token[0]
