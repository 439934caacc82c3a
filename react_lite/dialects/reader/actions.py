"""Read what follows `Action:`, in the shape of any dialect."""

import re
from dataclasses import replace

from ...events import Action
from ...literals import FULL_WIDTH, KEYWORD, LiteralError, LiteralReader, read_literal
from ...tools import Tool, Toolbox, ToolError, find_tool
from .answers import read_answer
from .calls import (
    FINISH,
    WRAPPING,
    final_answer,
    from_arguments,
    from_blob,
    from_text,
    from_value,
    leading_tool,
)
from .labels import AFTER_MARGIN, BLANK, Label, label_at, labels, line_end, skip
from .reading import ParseError, Reading

SPACE = re.compile(rf"(?:{BLANK}|\n)*+")
BEFORE_JSON = re.compile(
    r"\s*+(?:[`~]++|<tool_call>)?\s*+(?:(?i:json[5c]?|python|js|javascript)\s*+)?(?=[{｛]|\[\s*+\{)"
)
NO_ACTION = re.compile(
    r"[ \t`*\"(]*+(?i:none|n/a|null|no (?:further )?(?:action|tool)s?|无|不需要|无需)"
    r"(?:[ \t]*+(?i:needed|required|is needed|工具|使用工具|调用工具))?"
    r"[`*\")]*+(?:[ \t\r]*+$|[.,。，]| ?[(（]| -)",
    re.MULTILINE,
)
AFTER_NAME = re.compile(rf"[`*\"'\]>”’」】]*+(?: tool\b)?{BLANK}*+")
INPUT_ON_SAME_LINE = re.compile(rf"[,;.，；。]?[ \t]*+(?:with )?{AFTER_MARGIN}")
LABEL_ON_SAME_LINE = re.compile(
    r"[\s。](?:Observation|Thought|Action|Final Answer|观察|最终答案) ?\d*[:：]"
)
BRACKETS = {"[": "]", "(": ")", "（": "）", "【": "】"}
CODE = re.compile(r"\w(?:\(| ?=)")  # in f(g()) or f(x=y), the input is not a value
CODE_BLOCK = re.compile(r"```(?:\w*+[ \t\r]*+\n)?(.*?)```", re.DOTALL)
# What may follow an input with no quotes: a closing fence, half a stop word, or an aside.
HARMLESS = re.compile(
    r"(?:\s|```|---+|Ob[servation]*+ ?\d*+\s*+\Z|PAUSE|^[(（].*+)*+\Z", re.MULTILINE
)


def declines(text: str, label: Label) -> bool:
    """`Action: None` is how some models say that they are about to answer."""
    if finish := FINISH.match(text, _skip_space(text, label.end)):
        following = label_at(text, _skip_space(text, finish.end()))
        return following is not None and following.kind == "answer"
    return NO_ACTION.match(text, label.end) is not None


def read_action(text: str, label: Label, tools: Toolbox) -> Reading:
    if BEFORE_JSON.match(text, label.end):
        return read_blob(text, label, tools)
    at = _skip_space(text, label.end)
    if opening := re.compile(r"```\w*+\s*\n").match(text, at):
        at = opening.end()
    line = text[at : line_end(text, at)]
    if found := leading_tool(line, tools):
        tool, length = found
        return _read_call(text, label, tool, skip(AFTER_NAME, text, at + length))
    if finish := FINISH.match(text, skip(re.compile(r"[`*\"]*+"), text, at)):
        return _read_finish(text, label, skip(AFTER_NAME, text, finish.end()), tools)
    if not line or label_at(line, 0):
        raise ParseError("The action names no tool.")
    find_tool(tools, re.split(r"(?<=\w)[\[({]", line)[0].strip().strip(WRAPPING))
    raise ParseError("The action must begin with the tool's name.")


def read_blob(text: str, label: Label, tools: Toolbox) -> Reading:
    value, end = _json(text, skip(BEFORE_JSON, text, label.end))
    event = from_blob(value, tools)
    if isinstance(event, Action) and not event.arguments and (source := _input_label(text, end)):
        return _read_input(text, label, tools[event.tool], source)
    return Reading(event, label.start, end, closed=True)


def _read_call(text: str, label: Label, tool: Tool, at: int) -> Reading:
    """The input is either on the name's line, as in `f(x)` and `f[x]`, or under a label."""
    source = _input_label(text, at)
    if source is None:
        return _read_inline(text, label, tool, at)
    reading = _read_input(text, label, tool, source)
    aside = text[at : max(at, min(source.start, line_end(text, at)))].strip()
    if aside.strip(".。:：,，*") and not aside.startswith(("(", "（", "[", "{", "-", "to ")):
        raise ParseError("Write only the name of one tool after `Action:`.")
    if aside.startswith(("[", "{")) or re.match(r"\(.*[\"'=\d]", aside):
        inline = _read_inline(text[: source.start], label, tool, at)
        if inline.event != reading.event:
            raise ParseError("The action has two different inputs. Write only one.")
    return reading


def _read_inline(text: str, label: Label, tool: Tool, at: int) -> Reading:
    opener = text[at : at + 1]
    if opener in ("(", "（"):
        try:
            reader = LiteralReader(text, at + 1)
            action = from_arguments(tool, *reader.arguments(")"))
            return Reading(action, label.start, _end_of_call(text, reader.at), closed=True)
        except (LiteralError, ToolError):
            pass  # perhaps words with no quotes, which are read below
    if opener in BRACKETS:
        inside, end = _bracketed(text, at)
        if opener in "(（" and CODE.search(inside):
            raise ParseError("The input must be plain values. Write it as a JSON object.")
        return Reading(from_text(tool, inside), label.start, end, closed=True)
    at += opener in (":", "：")
    if BEFORE_JSON.match(text, at):
        return _read_input(text, label, tool, Label("input", at, at))
    end = line_end(text, at)
    on_this_line = text[at:end].strip(" \t\r.。*`")
    if opener in (":", "：") and on_this_line:
        return _read_input(text, label, tool, Label("input", at, at))
    if on_this_line or (tool.parameters["properties"] and not _nothing_more(text, end)):
        raise ParseError(f"The input for {tool.name} could not be found.")
    return Reading(from_value(tool, None), label.start, end, closed=False)


def _read_input(text: str, label: Label, tool: Tool, source: Label) -> Reading:
    if opening := BEFORE_JSON.match(text, source.end):
        value, end = _json(text, opening.end())
        return Reading(from_value(tool, value), label.start, end, closed=True)
    at = _skip_space(text, source.end)
    if "\n" in text[source.end : at] and _nothing_more(text, source.end):
        return Reading(from_value(tool, None), label.start, source.end, closed=False)
    if text.startswith(f"{tool.name}(", at):
        return _read_inline(text, label, tool, at + len(tool.name))
    if text.startswith("```", at):
        if not (block := CODE_BLOCK.match(text, at)):
            raise ParseError("The input is cut off inside its code block.")
        body = block[1].strip()
        is_code = "\n" in body and body[0] not in "[\"'"
        action = from_value(tool, body) if is_code else from_text(tool, body)
        return Reading(action, label.start, block.end(), closed=True)

    end = _end_of_input(text, at, tool)
    written = text[at:end].strip().removesuffix(source.unclosed)
    if label.fenced:
        written = written.removesuffix("```")
    if wrapped := re.fullmatch(r"`([^`]*)`|\*\*([^*]*)\*\*", written):
        written = wrapped[1] or wrapped[2] or ""
    closed = len(written) > 1 and written[0] + written[-1] in ('""', "''", "“”", "[]")
    return Reading(from_text(tool, written), label.start, end, closed)


def _end_of_input(text: str, at: int, tool: Tool) -> int:
    """Quotes and brackets show where an input ends. Without them, only its line can."""
    if text[at : at + 1] in ('"', "'", "“", "["):
        reader = LiteralReader(text, at)
        reader.value()
        end = line_end(text, reader.at)
        return reader.at if LABEL_ON_SAME_LINE.match(text, reader.at) else end
    end = line_end(text, at)
    if invented := LABEL_ON_SAME_LINE.search(text, at, end):
        return invented.start()
    # One `name: value` to a line.
    while (key := KEYWORD.match(text, _skip_space(text, end))) and (
        key[1] in tool.parameters["properties"]
    ):
        end = line_end(text, key.end())
    if not _nothing_more(text, end):
        raise ParseError("It is unclear where the input ends. Write it as a JSON object.")
    return end


def _read_finish(text: str, label: Label, at: int, tools: Toolbox) -> Reading:
    """An answer in the shape of an action: `Finish[...]`, or `Final Answer` with an input."""
    if text[at : at + 1] in BRACKETS:
        inside, end = _bracketed(text, at)
        return Reading(final_answer(_unquoted(inside)), label.start, end, closed=True)
    source = _input_label(text, at)
    if source is None and not text.startswith((":", "："), at):
        raise ParseError("The final answer is empty.")
    begins = source.end if source else at + 1
    if BEFORE_JSON.match(text, begins):
        raise ParseError("The final answer must be text.")
    reading = read_answer(text, replace(label, end=begins, word="final answer"), tools)
    return replace(reading, event=final_answer(_unquoted(getattr(reading.event, "text", ""))))


def _input_label(text: str, at: int) -> Label | None:
    if (same_line := INPUT_ON_SAME_LINE.match(text, at)) and same_line["input"]:
        return Label("input", at, same_line.end())
    following = next(labels(text, line_end(text, at)), None)
    return following if following and following.kind == "input" else None


def _json(text: str, at: int) -> tuple[object, int]:
    reader = LiteralReader(text, at)
    value = reader.value()
    # In `{"a": 1}, "b": 2}` the object was closed too early, and `b` would be lost.
    if re.compile(r"\s*+[,，]\s*+[\"'“]").match(text, reader.at):
        raise ParseError("The JSON goes on after its closing brace.")
    return value, reader.at


def _bracketed(text: str, at: int) -> tuple[str, int]:
    """What is inside the bracket at `at`, and where its partner ends."""
    pair = text[at] + BRACKETS[text[at]]
    try:  # in quotes, a bracket is only a character
        reader = LiteralReader(text, at + 1)
        reader.value()
        if reader.take(pair[1].translate(FULL_WIDTH)):
            return text[at + 1 : reader.at - 1], _end_of_call(text, reader.at)
    except LiteralError:
        pass
    depth = 0
    for bracket in re.compile(f"[{re.escape(pair)}]").finditer(text, at):
        depth += 1 if bracket[0] == pair[0] else -1
        if depth == 0:
            return text[at + 1 : bracket.start()], _end_of_call(text, bracket.end())
    raise ParseError("The action is cut off before its closing bracket.")


def _end_of_call(text: str, at: int) -> int:
    rest = text[at : line_end(text, at)]
    if rest.strip(" \t\r.。;`*") and not LABEL_ON_SAME_LINE.match(rest):
        raise ParseError("The action goes on after its closing bracket. Write one call only.")
    return at


def _nothing_more(text: str, at: int) -> bool:
    """Whether the model wrote nothing that matters between here and its next label."""
    following = next((label for label in labels(text, at) if label.kind != "blob"), None)
    return HARMLESS.match(text[at : following.start if following else None]) is not None


def _unquoted(text: str) -> str:
    try:
        value = read_literal(text)
    except LiteralError:
        return text
    return value if isinstance(value, str) else text


def _skip_space(text: str, at: int) -> int:
    return skip(SPACE, text, at)
