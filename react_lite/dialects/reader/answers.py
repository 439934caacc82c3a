"""Read a final answer. The hard part is to tell where it ends."""

import re

from ...events import Answer
from ...tools import Toolbox
from .calls import final_answer, names_a_step
from .labels import FENCE, OPENS, TOKEN, Label, labels
from .reading import ParseError, Reading

LEFTOVERS = re.compile(rf"\nObserv(?:ation)?\Z|\A{TOKEN}|{TOKEN}\Z")  # half a stop word, a token
THINKING_LINE = re.compile(rf"^[ \t]*+{OPENS}", re.MULTILINE)
PLACEHOLDER = re.compile(r"[<\[](?i:(?:your |the |final )++answer(?: here)?)[>\]]|[.…*`]++")


def read_answer(text: str, label: Label, tools: Toolbox) -> Reading:
    end = _end_of_answer(text, label, tools)
    body = LEFTOVERS.sub("", text[label.end : end].replace("\r\n", "\n").strip())
    if PLACEHOLDER.fullmatch(body):
        raise ParseError("The final answer is only a placeholder.")
    lines = body.split("\n")
    if ">" in label.margin:
        lines[1:] = [line.removeprefix(">").removeprefix(" ") for line in lines[1:]]
    if label.unclosed and lines[0].count(label.unclosed) % 2:
        lines[0] = "".join(lines[0].rsplit(label.unclosed, 1))
    if label.fenced:
        lines = _before_closing_fence(lines)
    answer: Answer = final_answer("\n".join(lines))
    return Reading(answer, label.start, end, closed=False)


def _end_of_answer(text: str, answer: Label, tools: Toolbox) -> int:
    """An answer ends where the model goes on to play further turns."""
    later = [
        label
        for label in labels(text, answer.end)
        if label.start > answer.end and not label.fenced and label.margin in ("", answer.margin)
    ]
    later = [label for label in later if text[label.start - 1] == "\n"]
    end = len(text)
    if thinking := THINKING_LINE.search(text, answer.end):
        end = thinking.start()
    turns = [label for label in later if _begins_a_turn(text, label, answer, tools)]
    first_turn = turns[0].start if turns else end
    for label in later:
        if label.start > first_turn or label.start >= end:
            break
        if label.start < first_turn and label.kind not in ("observation", "question"):
            continue
        if text[answer.end : label.start].rstrip().endswith((":", "：")):
            return end  # the answer introduces these lines, so they are part of it
        # An observation or a question alone could be either: a lab report, or a riddle.
        alone = "\n" not in text[label.start : end].strip()
        if label.kind == "answer" and _is_final(label) and not _is_final(answer):
            if text[answer.end : label.start].strip() != text[label.end : end].strip():
                raise ParseError("The reply holds two different answers. Write only one.")
            return label.start
        if turns or (label.kind == "observation" and alone):
            return label.start
        raise ParseError("It is unclear where the final answer ends. Leave labels out of it.")
    return end


def _begins_a_turn(text: str, label: Label, answer: Label, tools: Toolbox) -> bool:
    if label.kind == "action":
        return names_a_step(text[label.end : label.end + 200], tools)
    if label.kind == "answer":
        return label.word == answer.word or _is_final(label)
    return label.kind == "thought"


def _is_final(answer: Label) -> bool:
    return answer.word.startswith(("final", "最"))


def _before_closing_fence(lines: list[str]) -> list[str]:
    """The whole step is in a code block, and the answer may have blocks of its own."""
    fences = [index for index, line in enumerate(lines) if FENCE.match(line)]
    if len(fences) % 2:
        return lines[: fences[-1]]
    return [*lines[:-1], lines[-1] if fences else lines[-1].removesuffix("```")]
