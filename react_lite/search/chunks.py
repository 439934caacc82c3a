"""Cut a document into passages, each of which knows where it came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

MARKDOWN = (".md", ".markdown")
# In UTF-8 this is 450 English letters or 150 Chinese characters: about 110 tokens either way.
MAX_BYTES = 450
MAX_HEADING = 150  # characters. A longer one is a paragraph with a rule under it
FRONT_MATTER = re.compile(r"\A\s*---\n[\w-]+:.*\n(?:.+\n)*?---$", re.MULTILINE)  # text, no heading
BREAKS = [re.compile(each) for each in (r"[.!?]\s|[。！？]", r"\n", r"[，；、]| ")]  # best first


@dataclass(frozen=True)
class Chunk:
    file: str
    line: int
    heading: str  # with those above it: "Boats > Petrel"
    text: str

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def content(self) -> str:
        """What is searched. A paragraph often leaves its subject to the heading."""
        return f"{self.heading}: {self.text}" if self.heading else self.text

    def __str__(self) -> str:
        return f"[{self.source}] {self.content}"


class Heading(NamedTuple):
    level: int
    title: str
    start: int  # it is lines[start:end]
    end: int


def split(text: str, file: str) -> list[Chunk]:
    """One chunk for each paragraph, or several for a long one. Markdown's headings are kept."""
    lines = [line.rstrip() for line in re.split(r"\r\n?|\n", text)]
    headings = list(_headings(lines)) if file.lower().endswith(MARKDOWN) else []
    chunks: list[Chunk] = []
    above: dict[int, str] = {}
    first, last = Heading(0, "", 0, 0), Heading(0, "", len(lines), len(lines))
    for heading, following in pairwise([first, *headings, last]):
        above = {level: title for level, title in above.items() if level < heading.level}
        parts = list(_paragraphs(lines[heading.end : following.start], heading.end + 1))
        if parts or following.level > heading.level:
            above[heading.level] = heading.title
        else:  # with nothing under it, the heading is the text
            parts = list(_cut(heading.title, heading.start + 1))
        path = " > ".join(filter(None, above.values()))
        chunks += [Chunk(file, line, path, part) for line, part in parts]
    return chunks


def _headings(lines: list[str]) -> Iterator[Heading]:
    """By a real parser, since a `# comment` in a block of code is no heading."""
    text = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), "\n".join(lines))
    for token, words in pairwise(MarkdownIt().disable("inline").parse(text)):
        if token.type == "heading_open" and token.map and 0 < len(words.content) <= MAX_HEADING:
            yield Heading(int(token.tag[1]), " ".join(words.content.split()), *token.map)


def _paragraphs(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    for has_text, group in groupby(enumerate(lines, first), lambda line: bool(line[1])):
        if has_text:
            numbers, texts = zip(*group, strict=True)
            yield from _cut("\n".join(" ".join(text.split()) for text in texts), numbers[0])


def _cut(paragraph: str, line: int) -> Iterator[tuple[int, str]]:
    """Parts of at most MAX_BYTES, each with the line on which it starts."""
    start = 0
    while start < len(paragraph):
        part = paragraph[start : start + MAX_BYTES].encode()[:MAX_BYTES].decode(errors="ignore")
        if start + len(part) < len(paragraph):
            ends = [[m.end() for m in each.finditer(part, len(part) // 3)] for each in BREAKS]
            part = part[: next(filter(None, ends), [len(part)])[-1]]
        if any(character.isalnum() for character in part):  # a rule or a fence says nothing
            yield line + part.startswith("\n"), " ".join(part.split())
        start, line = start + len(part), line + part.count("\n")
