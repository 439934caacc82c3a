"""The parts of a notebook that are translated: paragraphs, comments and labels."""

import copy
import io
import re
import tokenize
from collections.abc import Callable, Mapping
from contextlib import suppress

from nbformat import NotebookNode

Say = Callable[[str, str | None], str]  # from a text and its context to its translation
OMIT = "(omit)"  # the translation of what only explains Chinese to an English reader
BLOCK = re.compile(r"^(`{3,})(\w*)\n.*?^\1$|(?:(?!^```)[^\n]+\n?)+", re.MULTILINE | re.DOTALL)
NOT_PROSE = re.compile(r"#(\S| exercises\.| noqa| fmt:| type:|$)")
OUTSIDE = re.compile(r"\]\(\.\./(?!notebooks/|exercises/|solutions/)")


def in_markdown(text: str, say: Say) -> str:
    def block(found: re.Match[str]) -> str:
        words = found[0].rstrip("\n")
        if found[1]:
            return in_code(words, say) if found[2] == "python" else words
        translation = words if words == "</details>" else say(words, None)
        return "" if translation == OMIT else translation + found[0][len(words) :]

    text = OUTSIDE.sub("](../../", BLOCK.sub(block, text))  # an edition is one folder deeper
    return text.strip("\n")


def in_code(code: str, say: Say, labels: Mapping[str, str] = {}) -> str:
    comments = []
    with suppress(tokenize.TokenError, SyntaxError):  # an example can hold a traceback
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.COMMENT and not NOT_PROSE.match(token.string):
                comments.append(token)
    lines = code.split("\n")
    for token in comments:
        row, column = token.start
        before, comment = lines[row - 1][:column], say(token.string[2:], "comment")
        lines[row - 1] = before.rstrip() if comment == OMIT else f"{before}# {comment}"
    kept = [new for new, old in zip(lines, code.split("\n"), strict=True) if new or not old]
    code = "\n".join(kept)
    for label, translation in labels.items():
        code = code.replace(label, translation)
    return code


def in_notebook(notebook: NotebookNode, say: Say, labels: Mapping[str, str] = {}) -> NotebookNode:
    """The translated notebook, with no outputs."""
    notebook = copy.deepcopy(notebook)
    cells, places = notebook.cells, {cell.id: n for n, cell in enumerate(notebook.cells)}
    for cell in list(cells):
        if twin := cell.metadata.get("chinese_twin"):  # the same run in Chinese, which goes first
            here, there = places[cell.id], places[twin]
            cells[here], cells[there] = cells[there], cells[here]
    for cell in cells:
        if cell.cell_type == "code":
            cell.source, cell.outputs = in_code(cell.source, say, labels), []
        else:
            cell.source = in_markdown(cell.source, say)
    notebook.cells = [cell for cell in cells if cell.source]
    return notebook
