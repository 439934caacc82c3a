"""Read a call in the shape of any dialect: one JSON object, or a name and then its input."""

import re
from typing import Any

from ..events import Action, Answer
from ..literals import KEYWORD, QUOTES, LiteralReader, read_literal
from ..tools import Tool, Toolbox, bind, find_tool
from .labels import KINDS, ParseError, labels, skip

UNCLEAR = "The action is unclear. Name one tool, and write its input as one JSON object."
NAME_KEY = "action|function_name|name|tool|tool_name|function"
INPUT_KEY = "action_input|function_params|arguments|parameters|params|args|input|tool_input"
FINISH = "(?i:final[ _]?answer|finish|最终答案)"
NOTHING = r"(?i:none|null|n/a|no (?:input|action)(?: needed)?|not (?:needed|required)|无|不需要|-)"
FRAME = (  # what means nothing before a name or a value: spaces, a code fence, a family's tags
    r"(?>(?:[\s\u200b]|```(?:\w+\s)?|`|json\s|\[TOOL_CALLS\]|\[ARGS\]|<function="
    r"|<[｜DSML ]*invoke name=|(?:function)?<[|｜]*(?:tool|function_|python|DSML)[^<>=]*+>)*)"
)
OBJECT = re.compile(r"[{｛]|\[\s*+\{")
BRACKETS = re.compile(  # f[anything], or f(plain words) if the model then waits for the result
    r'\[(?!ARGS])(".*"|[{\[].*[}\]]|(?>(?:[^\[\]]|\[[^\[\]]*+\])*))\]'
    r"|[(（]([\w .+*/-]++)[)）](?=\s*+(?:\Z|Observ|观察))"
)
CODE = re.compile(r"(?s)\s*+(`{3,6}+|~~~)(?!json|yaml)\S*+\r?\n(?!\{.*?\}\s*\1)(.*?)\r?\n\1(?!\S)")
PARAMETER = re.compile(  # Qwen gives each value its own lines, and DeepSeek adds nothing to it
    r'(?s)\s*+<[｜DSML ]*parameter(?:(=)| name=")(?P<name>[^<>"]++)[^<>]*+>(?(1)\r?\n?)'
    r"(?P<value>(?:(?!<[/｜DSML ]*parameter).)*?)(?(1)\r?\n?)</[｜DSML ]*parameter>"
)
CLOSING_TAG = r"\s*</[｜DSML ]*(?:function|invoke)>"
PLAIN_VALUE = rf"(?!(?i:{NOTHING}|true|false)\Z)[^\W\d][\w ]*"  # as in `city: San Jose`
PLACEHOLDER = r"(?i)[.…*`]*|[<\[][a-z ]*answer[a-z ]*[>\]]"
# Words with no quotes may hide more: a wrong name=value, a placeholder, a comment, a label.
DOUBTFUL = re.compile(
    rf"""\A(?:[a-z_]+ ?(?:=(?!=)|: |：)|[<`~*…]|\.\.|\(["'])|\{{"|(?::|\*\*)\Z|\s#|\s//"""
    rf"|<\||\n|(?i:{KINDS})[:：]"
)
Step = Action | Answer


def read_call(text: str, at: int, tools: Toolbox) -> tuple[Step, int]:
    """The call that begins at `at`, and where it ends."""
    if OBJECT.match(text, at := skip(FRAME, text, at)):
        value, end = _json(text, at)
        step = _from_object(value[0] if isinstance(value, list) else value, tools)
    else:
        tool, at = _name(text, at, tools)
        if start := _after_input_label(text, at):
            step, end = _input(tool, text, start)
            if re.match(r"\(.*[\d\"'=]", text[at:start]):  # f(x) is a signature, f(1) an input
                raise ParseError(UNCLEAR)
            return step, end
        step, end = _beside_the_name(tool, text, at)
    if _after_input_label(text, skip(".*", text, end)):  # a second input
        raise ParseError(UNCLEAR)
    return step, end


def _name(text: str, at: int, tools: Toolbox) -> tuple[Tool | None, int]:
    """The tool that is named here, or None for an answer in the shape of a call."""
    names = [(tools[name], re.escape(name)) for name in sorted(tools, key=len, reverse=True)]
    before, after = r"(?i:use (?:the )?|调用|使用)??[`*\"'\[「]*+", r"[`*\"'\]」>]*+(?: tool\b)?"
    for tool, name in [*names, *((tool, f"(?i:{name})") for tool, name in names), (None, FINISH)]:
        if (end := skip(rf"{before}(?:functions\.)?{name}(?![\w-]|\.\w){after}", text, at)) > at:
            return tool, end
    find_tool(tools, re.split(r"(?<=\w)[\[({>]|\n", text[at:], maxsplit=1)[0].strip(" \r`*\"'[]"))
    raise ParseError(UNCLEAR)


def _after_input_label(text: str, at: int) -> int | None:
    at = skip(r"(?:\([^\n()]*\))?[ \t\r.,。，]*", text, at)
    label = next(labels(text, at), None)
    is_next = label and label.kind == "input" and (label.start == at or text[at] == "\n")
    return label.end if label and is_next else None


def _beside_the_name(tool: Tool | None, text: str, at: int) -> tuple[Step, int]:
    """An input with no label: `f[words]`, `f(x=1)`, values between tags, JSON, or none."""
    if inside := BRACKETS.match(text, at):
        step, end = _from_text(tool, (inside[1] or inside[2] or "").strip()), inside.end()
    elif tool and (start := skip(r" ?[(（]", text, at)) > at:
        reader = LiteralReader(text, start)
        step, end = _from_arguments(tool, *reader.arguments(")")), reader.at
    elif tool and PARAMETER.match(text, at):
        named: dict[str, Any] = {}
        while (found := PARAMETER.match(text, at)) and found["name"] not in named:
            is_null = found["value"] in ("null", "None") and 'string="true"' not in found[0]
            named[found["name"]], at = None if is_null else found["value"], found.end()
        step, end = _from_arguments(tool, [], named), skip(CLOSING_TAG, text, at)
    elif OBJECT.match(text, skip(FRAME, text, at)) or _nothing_more(text, at):
        return _input(tool, text, at)
    else:
        raise ParseError(UNCLEAR)
    if end == at or not re.match(r"[ \t\r.。;`*]*+(?:[\n<]|\Z)", text[end:]):
        raise ParseError(UNCLEAR)
    return step, end


def _input(tool: Tool | None, text: str, at: int) -> tuple[Step, int]:
    """JSON, code and quoted text show where they end. Other words end with their line."""
    code, start = CODE.match(text, at), skip(r"\s*", text, at)
    if not code and OBJECT.match(text, opening := skip(FRAME, text, at)):
        value, end = _json(text, opening)
        return from_value(tool, value), end
    if not code and _nothing_more(text, at):
        return from_value(tool, None), at
    quoted = text.startswith((*QUOTES, "["), start)
    end = code.end() if code else skip(".*", text, _json(text, start)[1] if quoted else start)
    if not quoted and not _nothing_more(text, end):
        raise ParseError(UNCLEAR)
    words = re.sub(r"\A`([^`]+)`\Z", r"\1", text[start:end].strip())
    return from_value(tool, code[2]) if code else _from_text(tool, words), end


def _nothing_more(text: str, at: int) -> bool:
    """Whether only a fence, a rule or half a stop word comes before the next label."""
    end = next((label.start for label in labels(text, at) if label.kind != "json"), None)
    return bool(re.fullmatch(r"[\s`]*+(?:---+\s*+)?(?:(?<=\n)Observ(?:ation)?)?", text[at:end]))


def _json(text: str, at: int) -> tuple[Any, int]:
    reader = LiteralReader(text, at)
    value, end = reader.value(), reader.at
    if type(value) is dict and reader.take(",") and reader.peek() in QUOTES:
        raise ParseError(UNCLEAR)  # {"a": 1}, "b": 2} was closed too early, and would lose b
    return value, end


def _from_object(call: dict[str, Any], tools: Toolbox) -> Step:
    """An object that holds a name and an input, under any of the usual keys."""
    names = [call[key] for key in call if re.fullmatch(NAME_KEY, key)]
    if len(names) != 1 or not isinstance(name := names[0], str):
        raise ParseError("The action must name exactly one tool.")
    rest = " ".join(key for key in call if not re.fullmatch(f"{NAME_KEY}|thought|type|id", key))
    if rest and not re.fullmatch(INPUT_KEY, rest):
        raise ParseError(UNCLEAR)
    tool = None if name not in tools and re.fullmatch(FINISH, name) else find_tool(tools, name)
    if tool and rest == "function_params" and isinstance(call[rest], list):
        return Action(tool.name, bind(tool, call[rest], {}))
    return from_value(tool, call.get(rest))


def _from_text(tool: Tool | None, text: str) -> Step:
    """An input of unknown shape: `{...}`, `"a"`, `1, 2`, `x="a"`, or words with no quotes."""
    if tool is None:
        return from_value(None, read_literal(text) if text[:1] in QUOTES else text)
    if re.fullmatch(rf"\(?{NOTHING}?\)?", text):
        return from_value(tool, None)
    parameters, keyword = tool.parameters["properties"], KEYWORD.match(text)
    by_name = keyword and keyword[1] in parameters and not keyword[0].endswith(" =")
    if keyword and by_name and re.fullmatch(PLAIN_VALUE, value := text[keyword.end() :].strip()):
        return from_value(tool, {keyword[1]: value})
    if text[0] in (*QUOTES, *"{[") or by_name or len(tool.parameters.get("required", ())) > 1:
        return _from_arguments(tool, *LiteralReader(text).arguments())
    if DOUBTFUL.search(text) or (len(parameters) > 1 and re.search("[,，]", text)):
        raise ParseError(UNCLEAR)
    return from_value(tool, text)


def _from_arguments(tool: Tool, positional: list[Any], named: dict[str, Any]) -> Step:
    lone = len(positional) == 1 and not named
    return (
        from_value(tool, *positional) if lone else Action(tool.name, bind(tool, positional, named))
    )


def from_value(tool: Tool | None, value: Any) -> Step:
    """One value stands for all of a tool's arguments or, with no tool, for the answer."""
    if tool is None:
        if isinstance(value, dict) and [*value] in (["answer"], ["final_answer"]):
            [value] = value.values()
        text = str(value) if type(value) is int else getattr(value, "spelling", value)
        if not isinstance(text, str) or re.fullmatch(PLACEHOLDER, text.strip()):
            raise ParseError("The final answer must be text, and not empty or a placeholder.")
        return Answer(text.strip())
    names = tool.parameters.get("required") or [*tool.parameters["properties"]]
    if isinstance(value, str) and re.match(r'"*\{\s*[\\"\'}]', value):  # JSON, encoded twice
        return from_value(tool, read_literal(value))
    if value in (None, "", []) or isinstance(value, dict):
        return Action(tool.name, bind(tool, [], value or {}))
    if isinstance(value, list) and len(names) > 1:
        return Action(tool.name, bind(tool, value, {}))
    if len(names) != 1 or str(value).startswith((f"{tool.name}(", f'{names[0]}="')):
        raise ParseError(UNCLEAR)
    return Action(tool.name, bind(tool, [], {names[0]: value}))
