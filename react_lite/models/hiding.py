"""Keep keys off the screen, wherever they were typed and however they come back."""

import re

KNOWN_SHAPES = re.compile(r"\b(?:sk-[\w*.-]+|(?:gsk_|hf_|xai-|AIza)[\w-]{30,})")
# A long run of letters with digits among them. Names have hyphens, or words, in between.
RANDOM_RUN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+[0-9])[A-Za-z0-9]{24,}+")


def is_key(name: str, key: str = "") -> bool:
    """Whether a key was typed where a name belongs. A short key, or a word, is a placeholder."""
    is_the_key = len(key) >= 8 and name == key and not name.isalpha()
    return is_the_key or (len(name) > 20 and KNOWN_SHAPES.match(name) is not None)


def hide_keys(text: str, *keys: str) -> str:
    for key in filter(None, keys):
        # JSON, a URL or HTML may have escaped whatever is not a letter or a digit.
        pattern = r"\S{1,20}?".join(re.findall("[A-Za-z0-9]+", key)) or re.escape(key)
        text = re.sub(pattern if len(key) >= 8 else rf"\b{re.escape(key)}\b", "[key]", text)
    return RANDOM_RUN.sub("[key]", KNOWN_SHAPES.sub("[key]", text))
