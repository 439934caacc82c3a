"""Bring an entry of each format to chat messages. Its shape says which format it is in."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..events import Answer, Correction, Note, Observation, Question, Reply, ToolCall, Usage
from ..models.base import Json
from ..transcripts import MEDIA, THINKING, Numbered, Result, Said, as_text, fault, said_in

TEXT = re.compile(r"(\w+_)?text(-content)?|refusal")
CALL = re.compile(r".*(tool_use|[-_]call)")
RESULT = re.compile(r".*(tool[-_](result|return)|call_(output|response))|retry-(prompt|feedback)")
INSTRUCTIONS = re.compile(r"system-prompt|instruction.*|.*-delta|cache-point|mcp_list_tools")
FAILED = ("error", "failed", "retried", "denied", "interrupted", "skipped")
# What pydantic-ai and LangChain tell a model that has given its typed answer as a call.
ACCEPTED = ("Final result processed.", "Returning structured response:")
# In a span, only its wording tells pydantic-ai's request to try again from a question.
RETRY = re.compile(r"</pyai:(validation_errors|retry_feedback)>\Z|Fix the errors and try again\.\Z")
CODE_BLOCK = re.compile(r"(?s)<code>.*?(</code>|\Z)|```(py|python)\n.*?(```|\Z)|\AThought:")
ONLY_AN_ANSWER = re.compile(r"""final_answer\((?>(?:(?<!f)("[^"]*"|'[^']*')|[^()"'])*)\)""")
JOINED = "[smolagents keeps one result for all the calls of this step.{}]"


def numbered(entries: Iterable[Any]) -> Iterator[Numbered]:
    reply_began = 0
    for number, entry in enumerate(entries, 1):
        try:
            pieces = list(said(entry))
        except ValueError as error:
            raise fault(number, str(error).rpartition("read: ")[2].rstrip(".")) from None
        # In the Responses API, each call of one reply is an item of its own.
        reply_began = reply_began if "call_id" in entry else number
        yield from ((reply_began if isinstance(it, Reply) else number, it) for it in pieces)


def said(entry: Any) -> Iterable[Said]:
    match entry:
        case {"lc": _, "kwargs": inner} | {"type": _, "data": {"content": _} as inner}:
            return said(inner)  # LangChain's dumpd and messages_to_dict wrap its model_dump
        case {"type": "ai" | "AIMessageChunk"}:
            return _langchain(entry)
        case {"type": "human" | "tool" | "system" as kind}:
            return _message(entry | {"role": "user" if kind == "human" else kind})
        case {"kind": "request", "parts": parts}:  # pydantic-ai
            return said_by("user", parts)
        case {"kind": "response", "parts": parts} | {"object": "response", "output": parts}:
            return [counts(entry.get("usage"), entry), *said_by("assistant", parts)]
        case {"choices": [{"message": message}]}:  # a whole chat completion
            return [counts(entry.get("usage"), entry), *_message(message)]
        case {"task": task, "task_images": images}:
            return [Question(as_text(task) + "\n[image]" * len(images or ()))]
        case {"model_output_message": _}:
            return _smolagents(entry)
        case {"role": _}:
            return _message(entry)
        case {"type": _}:  # an item of the Responses API
            return said_by("assistant", entry)
    raise ValueError(f"it is in no format that is known: {as_text(entry):.80}")


def counts(usage: Json | None, about: Json) -> Reply:
    """The piece of a reply that has its tokens and its model."""
    usage = usage or {}
    read = int(first(usage, "input_tokens", "prompt_tokens", "request_tokens") or 0)
    read += sum(usage.get(f"cache_{it}_input_tokens") or 0 for it in ("read", "creation"))
    written = first(usage, "output_tokens", "completion_tokens", "response_tokens") or 0
    return Reply(usage=Usage(read, int(written)), model=first(about, "model_name", "model") or "")


def _message(message: Json) -> Iterator[Said]:
    """OpenAI's, Anthropic's or OpenTelemetry's. The last two have calls and results as parts."""
    role, content = message["role"], first(message, "content", "parts")
    if role == "assistant":
        yield counts(message.get("usage"), message)
    if role == "tool" and "parts" not in message:
        yield _result("", message)
    elif isinstance(content, list) and role in ("user", "assistant", "tool"):
        yield from said_by(role, content)
        yield from said_in(0, message | {"content": ""}) if role == "assistant" else ()
    elif role not in ("system", "developer"):
        yield from said_in(0, message)


def _langchain(reply: Json) -> Iterator[Said]:
    calls = [*reply.get("tool_calls", ()), *reply.get("invalid_tool_calls", ())]
    ids, content = {call["id"] for call in calls} - {None}, reply["content"]
    if isinstance(content, list):  # it may repeat the calls, in the provider's own form
        content = [p for p in content if isinstance(p, str) or first(p, "call_id", "id") not in ids]
    yield counts(reply.get("usage_metadata"), reply.get("response_metadata", {}))
    extra = reply.get("additional_kwargs", {})  # it may have thinking, or a refusal
    yield from said_in(0, extra | {"role": "assistant", "tool_calls": ()})
    yield from said_by("assistant", [content, *(call | {"type": "tool_call"} for call in calls)])


def _smolagents(step: Json) -> Iterator[Said]:
    message, code = step["model_output_message"], step.get("code_action")
    error, answer = (step.get("error") or {}).get("message", ""), step.get("action_output")
    if not message:  # the request failed, or the steps ran out and it asked for an answer at once
        yield Note(error or "Error: the model gave no reply.")
        if answer:
            yield from (counts(step["token_usage"], {}), Answer(text_of(answer)))
        return
    made = message.get("tool_calls") or step.get("tool_calls") or []  # a failed step forgets them
    calls = [_call_in(call, "code" if code else "input") for call in made]
    if step.get("is_final_answer") and not code:
        given = made[-1]["function"]["arguments"]
        answer, calls = given.get("answer", given) if isinstance(given, dict) else given, []
    elif step.get("is_final_answer") and ONLY_AN_ANSWER.fullmatch(code or ""):
        calls = []
    raw, text = message.get("raw"), text_of(message.get("content") or "")
    yield counts(step.get("token_usage"), raw if isinstance(raw, dict) else {})
    yield Reply(CODE_BLOCK.sub("", text) if code else text, tuple(calls))
    outcome = "\n".join(filter(None, [step.get("observations"), error]))
    for call in calls[:-1]:  # to split it by lines would be a guess
        yield Result(call.id, Observation(JOINED.format(" It is below."), error=bool(error)))
    if calls:
        remark = JOINED.format("") if calls[1:] else ""
        yield Result(calls[-1].id, Observation(outcome, error=bool(error), remark=remark))
    elif error:
        yield Correction(error)
    if step.get("is_final_answer"):
        yield Answer(as_text(answer))


def _call_in(call: Json, field: str) -> ToolCall:
    given = call["function"]["arguments"] or {}
    arguments = as_text(given if isinstance(given, dict) else {field: given})
    return ToolCall(call["function"]["name"], arguments, call["id"])


def first(holder: Json, *names: str) -> Any:
    return next((holder[name] for name in names if holder.get(name) is not None), None)


def said_by(role: str, content: Any) -> list[Said]:
    """A message's parts. Every format has the same few kinds, under names of its own."""
    pieces = list(_pieces(content))
    if role == "assistant":
        return [Reply(it) if isinstance(it, str) else it for it in pieces]
    words = "\n".join(it for it in pieces if isinstance(it, str))
    results = [it.observation.text for it in pieces if isinstance(it, Result)]
    is_mid_run = results and not any(text.startswith(ACCEPTED) for text in results)
    kind = Correction if RETRY.search(words) else Note if is_mid_run else Question
    return [*(it for it in pieces if not isinstance(it, str)), *([kind(words)] if words else [])]


def _pieces(part: Any) -> Iterator[str | Said]:
    if isinstance(part, list):
        yield from (piece for each in part for piece in _pieces(each))
    elif (words := _words(part)) is not None:
        yield words
    elif (kind := _kind(part)) in THINKING:
        texts = [part.get(name) for name in ("thinking", "reasoning", "summary", "content", "text")]
        text = "\n".join(map(text_of, filter(None, texts)))
        yield Reply(reasoning={"reasoning_content": text} if text else {})
    elif CALL.fullmatch(kind):
        yield from _call(kind, part)
    elif RESULT.fullmatch(kind):
        yield _result(kind, part)
    elif kind in ("user-prompt", "non_standard"):  # wrappers, of pydantic-ai and of LangChain
        yield from _pieces(first(part, "content", "value"))
    elif not INSTRUCTIONS.fullmatch(kind):
        raise ValueError(f"it has a shape that is not known: {as_text(part):.80}")


def _kind(part: Any) -> str:
    return str(first(part, "part_kind", "type", "kind")) if isinstance(part, dict) else ""


def text_of(content: Any) -> str:
    """Parts as their words, with a picture by its kind. Any other value is JSON."""
    words = list(map(_words, content)) if isinstance(content, list) else []
    return "\n".join(filter(None, words)) if words and None not in words else as_text(content)


def _words(part: Any) -> str | None:
    if isinstance(part, str):
        return part
    if not TEXT.fullmatch(kind := _kind(part)):
        return f"[{kind}]" if MEDIA.fullmatch(kind) else None
    if (text := first(part, "text", "content", "refusal")) is None:
        raise ValueError("A text was not recorded. Turn on the capture of message content")
    return as_text(text)


def _call(kind: str, part: Json) -> Iterator[Said]:
    id = str(first(part, "call_id", "tool_call_id", "toolCallId", "id") or "")
    arguments = first(part, "arguments", "args")
    if arguments is None:  # a provider's own tools have other fields, which need not be objects
        given = first(part, "input", "action", "operation", "queries", "code") or {}
        arguments = given if isinstance(given, dict) else {"input": given}
    name = first(part, "name", "tool_name", "toolName") or kind.removesuffix("_call")
    yield Reply(calls=(ToolCall(str(name), as_text(arguments), id),))
    if "status" in part and "call_id" not in part:  # the provider ran it, and this is all of it
        yield _result("", part | {"output": first(part, "error", "output", "outputs", "results")})


def _result(kind: str, part: Json) -> Result | Correction:
    value = first(part, "content", "output", "result", "response", "status")
    read = as_text if kind in ("tool-return", "tool_call_response") else text_of  # data, or parts
    text = "[file]" if _kind(value) in ("binary", "blob") else "" if value is None else read(value)
    if "retry" in kind and not part.get("tool_name"):  # the answer would not do
        return Correction(text)
    id = first(part, "call_id", "tool_call_id", "tool_use_id", "toolCallId", "id")
    failed = first(part, "is_error", "error") or first(part, "status", "outcome") in FAILED
    return Result(str(id or ""), Observation(text, error=bool(failed or "retry" in kind)))
