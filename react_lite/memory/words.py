"""What counts as a word, for a search in English or Chinese."""

import re
import unicodedata

INDEX = "search USING fts5(terms, tokenize=porter)"
HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that are searched by character
WORDS = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")
# Words that every sentence has say nothing about which note is meant.
COMMON_WORDS = re.compile(
    "a|an|and|are|as|at|be|by|can|did|do|does|for|from|how|i|in|is|it|many|me|much|my|of|on|or"
    "|s|that|the|this|to|was|what|when|where|which|who|with|you|your"
)
COMMON_CHARACTERS = re.compile("什么|多少|怎么样?|[的了吗呢吧是我你他她在和]")
# In these, a common character is half of a word: 和平 is peace, and not "and flat".
WORDS_THAT_HOLD_ONE = re.compile(
    "和[平谐睦解尚服声弦]|[温暖柔缓饱总共]和|[目标]的|的[确士]|了[解结]|[酒网贴]吧|吧台|是[否非]"
    "|[现存实潜内外自正]在|在[线职场意乎]|[吉其]他|他[人乡]|自我|迷你|吗啡|毛呢"
)


def index_terms(text: str) -> list[str]:
    """Chinese has no spaces, so each character and each pair of neighbours is a term."""
    terms: list[str] = []
    for han, word in WORDS.findall(_normal(text)):
        terms += [word] if word else [*han, *_pairs(han)]
    return terms


def query_terms(query: str) -> list[str]:
    """Pairs where there are any, so that 苹果 (apple) does not find 芒果 (mango)."""
    terms: list[str] = []
    for han, word in WORDS.findall(COMMON_CHARACTERS.sub(" ", _normal(query))):
        terms += [word] if word else _pairs(han) or [han]
    for pair in _pairs(_normal(query)):
        if WORDS_THAT_HOLD_ONE.fullmatch(pair):
            terms = [term for term in terms if term not in pair] + [pair]
        elif re.fullmatch(f"[和在他吧][{HAN}]|[{HAN}][和在他吧]", pair) and {*pair} & {*terms}:
            terms.append(pair)  # it may be a word that we don't know, so it ranks a note higher
    return [term for term in terms if not COMMON_WORDS.fullmatch(term)]


def _pairs(characters: str) -> list[str]:
    return [characters[i : i + 2] for i in range(len(characters) - 1)]


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
