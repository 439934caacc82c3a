"""From a name and an input, as the model wrote them, to a checked Action or Answer."""

import re
from contextlib import suppress
from typing import Any

from ...events import Action, Answer
from ...literals import KEYWORD, QUOTES, LiteralError, LiteralReader, read_literal
from ...tools import Tool, Toolbox, bind, find_tool
from .labels import TOKEN
from .reading import ParseError

FINISH = re.compile(r"(?i:final[ _]?answer|finish|最终答案|最终回答)")
NOTHING = re.compile(r"(?i:none|null|n/a|nothing|no (?:input|arguments)|无|没有|不需要|空|-)")
PLACEHOLDER = re.compile(r"<[^<>]*>|\.{3}|…+")
COMMENT = r"\s(?:#|//) ?[^\W\d]"
# `city=Paris` is more likely a wrong parameter's name than the value itself.
UNCLEAR_WORDS = re.compile(rf"\A[a-z_]++ ?(?:=(?!=)|: |：)|\n|{COMMENT}|{TOKEN}")
UNCLEAR_VALUE = re.compile(rf"\A(?:[\"'“‘「{{\[]|\Z)|\w ?[=:：]|{COMMENT}|{TOKEN}")
WRAPPING = "`*\"'[]<>“”‘’「」【】"
# "Use the `x` tool": the words and marks that come before a name.
LEAD_IN = re.compile(
    rf"(?i:(?:use|call|run|invoke) (?:the )?(?:tool )?|调用|使用)?[{re.escape(WRAPPING)}]*+"
)

NAME_KEYS = ("action", "function_name", "name", "tool", "tool_name", "function")
INPUT_KEYS = (
    "action_input",
    "function_params",
    "arguments",
    "parameters",
    "params",
    "args",
    "input",
    "tool_input",
)
IDLE_KEYS = ("thought", "thoughts", "reason", "reasoning", "type", "id", "index")


def leading_tool(line: str, tools: Toolbox) -> tuple[Tool, int] | None:
    """The tool whose name `line` begins with, and where that name ends."""
    lead_in = LEAD_IN.match(line)
    for at in (0, lead_in.end() if lead_in else 0):
        for flags in (re.NOFLAG, re.IGNORECASE):
            for name in sorted(tools, key=len, reverse=True):
                spelt = re.escape(name).replace("_", r"\\?_")  # Markdown escapes underscores
                whole_name = re.compile(rf"(?:functions\.)?{spelt}(?![\w-]|\.\w)", flags)
                if match := whole_name.match(line, at):
                    return tools[name], match.end()
    return None


def names_a_step(text: str, tools: Toolbox) -> bool:
    """Whether the text after `Action:` is an attempt at an action, and not just prose."""
    text = text.lstrip()
    attempt = text.startswith(("{", "```")) or re.match(r"[\w-]++(?:[\[(]|\s*+\n.*Input)", text)
    return bool(attempt or leading_tool(text, tools) or NOTHING.fullmatch(text.split("\n")[0]))


def final_answer(value: Any) -> Answer:
    if type(value) is not bool and isinstance(value, (int, float)):
        value = getattr(value, "spelling", str(value))
    if not isinstance(value, str):
        raise ParseError("The final answer must be text.")
    if not value.strip():
        raise ParseError("The final answer is empty.")
    return Answer(value.strip())


def from_blob(blob: Any, tools: Toolbox) -> Action | Answer:
    """Read an object that holds both a name and an input, under any of the usual keys."""
    if isinstance(blob, list) and blob:
        blob = blob[0]
    for wrapper in ("function", "action"):
        if isinstance(blob, dict) and isinstance(blob.get(wrapper), dict):
            blob = {**blob[wrapper], **{key: blob[key] for key in blob.keys() - {wrapper}}}
    if not isinstance(blob, dict):
        raise ParseError("The action must be a JSON object.")
    fields = {key.lower().replace(" ", "_"): value for key, value in blob.items()}
    if fields.keys() - {*IDLE_KEYS} == {"final_answer"}:
        return final_answer(fields["final_answer"])
    names = [fields[key] for key in NAME_KEYS if key in fields]
    inputs = [key for key in INPUT_KEYS if key in fields]
    if len(names) != 1 or not isinstance(name := names[0], str):
        raise ParseError("The action must name exactly one tool.")
    if len(inputs) > 1 or fields.keys() - {*NAME_KEYS, *INPUT_KEYS, *IDLE_KEYS}:
        raise ParseError("The action must hold the tool's name and its input, and nothing else.")
    value: Any = fields[inputs[0]] if inputs else None
    in_order = inputs == ["function_params"] and isinstance(value, list)

    name = name.strip()
    found = leading_tool(name, tools)
    if not (found and found[1] == len(name)) and FINISH.fullmatch(name):
        return final_answer(value[0] if in_order and len(value) == 1 else value)
    tool = found[0] if found and found[1] == len(name) else find_tool(tools, name)
    return from_arguments(tool, value, {}) if in_order else from_value(tool, value)


def from_arguments(tool: Tool, positional: list[Any], named: dict[str, Any]) -> Action:
    if len(positional) == 1 and not named and _holds_arguments(tool, positional[0]):
        positional, named = [], positional[0]
    return Action(tool.name, bind(tool, positional, named))


def from_value(tool: Tool, value: Any) -> Action:
    """One JSON value stands for all the arguments."""
    parameters: dict[str, Any] = tool.parameters["properties"]
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = _decode_once(tool, value)
    if value in (None, "", []) or (not parameters and NOTHING.fullmatch(str(value))):
        value = {}
    if isinstance(value, dict):
        return Action(tool.name, bind(tool, [], value))
    if isinstance(value, list) and "array" not in _first_type(tool):
        return from_arguments(tool, value, {})
    required = tool.parameters.get("required", ())
    if len(required) == 1:
        return Action(tool.name, bind(tool, [], {required[0]: value}))
    if len(parameters) > 1 and not required:
        raise ParseError(f"Name the arguments of {tool.name}: {', '.join(parameters)}.")
    return from_arguments(tool, [value], {})


def from_text(tool: Tool, text: str) -> Action:
    """An input of unknown shape: `{...}`, `"a"`, `1, 2`, `x="a"`, or words with no quotes."""
    text = text.strip()
    if not text or NOTHING.fullmatch(text.strip("()")) or text == "()":
        return from_value(tool, None)
    if PLACEHOLDER.fullmatch(text):
        raise ParseError(f"`{text[:60]}` is a placeholder. Write the real input.")
    if text[0] + text[-1] == "()" and (text[1] in QUOTES or _needs_several(tool)):
        text = text[1:-1].strip() or text
    parameters = tool.parameters["properties"]
    keyword = KEYWORD.match(text)
    named_first = keyword is not None and keyword[1] in parameters
    if named_first or text[0] in "{[" or text[0] in QUOTES or len(parameters) > 1:
        try:
            positional, named = LiteralReader(text.removesuffix(".")).arguments()
        except LiteralError:
            if text[0] in "{[" or text[0] in QUOTES:
                raise
        else:
            if named or (len(positional) > 1 and (text[0] in QUOTES or _needs_several(tool))):
                return from_arguments(tool, positional, named)
            if text[0] in "{[" or text[0] in QUOTES:
                return from_value(tool, positional[0])
    return _from_words(tool, text)


def _from_words(tool: Tool, text: str) -> Action:
    """Text with no quotes: one value, or one `name: value` to a line."""
    parameters = tool.parameters["properties"]
    lines = [line.strip() for line in text.split("\n")]
    keywords = [KEYWORD.match(line) for line in lines]
    named = {k[1]: k.string[k.end() :].strip() for k in keywords if k and k[1] in parameters}
    if len(named) == len(lines):
        if not any(UNCLEAR_VALUE.search(value) for value in named.values()):
            return from_value(tool, named)
    elif not (UNCLEAR_WORDS.search(text) or (len(parameters) > 1 and re.search("[,，]", text))):
        return from_value(tool, text)
    raise ParseError("The input is unclear. Write it as a JSON object.")


def _needs_several(tool: Tool) -> bool:
    return len(tool.parameters.get("required", ())) > 1


def _holds_arguments(tool: Tool, value: Any) -> bool:
    """Whether a lone positional value is really all the arguments, by name."""
    named = isinstance(value, dict) and value.keys() <= tool.parameters["properties"].keys()
    return named and "object" not in _first_type(tool)


def _first_type(tool: Tool) -> list[str]:
    """The JSON types that the first parameter takes. With no declared type, an object will do."""
    for entry in tool.parameters["properties"].values():
        options = entry.get("anyOf", [entry]) if isinstance(entry, dict) else [{}]
        kinds = [option.get("type", "object") for option in options]
        return [name for kind in kinds for name in ([kind] if isinstance(kind, str) else kind)]
    return []


def _decode_once(tool: Tool, text: str) -> Any:
    """Arguments sometimes arrive as JSON inside a string. Other strings are left alone."""
    reader = LiteralReader(text)
    reader.take("{")
    first_key = None
    if reader.take("}"):
        return read_literal(text)
    with suppress(LiteralError):
        first_key = reader.key()
    return read_literal(text) if first_key in tool.parameters["properties"] else text
