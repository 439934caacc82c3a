"""The shapes of a reply on the wire: whole, in chunks, and tidied into a `Reply`."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import takewhile
from typing import Any

from ..events import Reply, ToolCall, Usage
from ..printing import printable
from .base import Json

WHOLE, CHUNK = "chat.completion", "chat.completion.chunk"
REASONING = ("reasoning_content", "reasoning")
TEXTS = ("content", "refusal", *REASONING)
# Any other field of a message or a call is the server's own, such as a signature on its thinking.
USUAL = (*TEXTS, "role", "tool_calls", "function_call", "annotations", "audio")
USUAL_IN_A_CALL = ("id", "index", "type", "function")
# What reading JSON of the wrong shape raises.
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)


def tidy(completion: Json) -> Reply:
    """Servers differ in many small ways. Past this function, they don't."""
    choice = completion["choices"][0]
    message, usage = choice["message"], completion.get("usage") or {}
    reason = text_of(choice.get("finish_reason")) or "stop"
    return Reply(
        said(message),
        tuple(map(_tidy_call, message.get("tool_calls") or ())),
        finish_reason="length" if re.search("length|max_tokens|repetition", reason) else reason,
        reasoning={n: text_of(message[n]) for n in REASONING if isinstance(message.get(n), str)},
        usage=Usage(int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)),
        model=printable(text_of(completion.get("model"))),
        source=completion.get("source", "live"),
        extra=_extra(message, USUAL),
    )


def said(message: Json) -> str:
    return text_of(message.get("content")) or text_of(message.get("refusal"))


def text_of(value: Any) -> str:
    if isinstance(value, list):  # content in parts
        value = "".join(text_of(p.get("text") if isinstance(p, dict) else p) for p in value)
    # Half a character would make every later request impossible to encode.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _tidy_call(call: Json) -> ToolCall:
    function = call.get("function") or {}
    name, given = text_of(function.get("name")), function.get("arguments")
    text = given if isinstance(given, str | None) else json.dumps(given, ensure_ascii=False)
    return ToolCall(name, text_of(text), text_of(call.get("id")), _extra(call, USUAL_IN_A_CALL))


def _extra(part: Json, usual: tuple[str, ...]) -> Json:
    return {name: value for name, value in part.items() if name not in usual and value}


def merge(chunks: Iterable[Json]) -> Generator[Json, None, Json]:
    """Pass the chunks on, and return the whole reply. The openai client joins texts and calls."""
    from openai.lib.streaming.chat import ChatCompletionStreamState
    from openai.types.chat import ChatCompletionChunk

    state = ChatCompletionStreamState()
    whole: Json = {}
    own: Json = {}  # the client would join a field that is only repeated, so it sees none of these
    begun: list[tuple[Any, str]] = []
    for chunk in takewhile(lambda chunk: "message" not in chunk, chunks):  # only an error has one
        yield chunk | {"object": CHUNK}
        whole |= {name: value for name, value in chunk.items() if value is not None}
        for choice in (chunk.get("choices") or [])[:1]:
            delta = choice.get("delta") or {}
            own = _joined(own, _extra(delta, USUAL))
            usual: Json = {n: text_of(delta[n]) for n in TEXTS if delta.get(n) is not None}
            if calls := delta.get("tool_calls"):
                usual["tool_calls"] = [_renumbered(piece, begun) for piece in calls]
            mended = choice | {"index": 0, "delta": usual, "logprobs": None}
            state.handle_chunk(ChatCompletionChunk.construct(choices=[mended]))
    choice = state.current_completion_snapshot.choices[0].model_dump(exclude_none=True)
    choice["message"] = {"role": "assistant", "content": ""} | choice["message"] | own
    return whole | {"object": WHOLE, "choices": [{"finish_reason": None} | choice]}


def _joined(old: Any, new: Any) -> Any:
    """A server's own field, from two chunks. It may come in pieces, or whole in every chunk."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: _joined(old.get(name), value) for name, value in new.items()}
    return old + new if type(old) in (str, list) and type(new) is type(old) and new != old else new


def _renumbered(piece: Json, begun: list[tuple[Any, str]]) -> Json:
    """Some servers give every call one index, or none. So a name with a new id begins a call."""
    call, index = _tidy_call(piece), piece.get("index")
    function, opening = {"arguments": call.arguments}, {}
    if index not in dict(begun) or (call.name and not (call.id and (index, call.id) in begun)):
        begun.append((index, call.id))
        function["name"], opening = call.name, {"id": call.id, "type": "function"}
    number = max(n for n, (theirs, _) in enumerate(begun) if theirs == index)
    return call.extra | opening | {"index": number, "function": function}


def split(completion: Json) -> Iterator[Json]:
    """A whole reply as a stream of chunks: the reverse of `merge`."""
    choice, head = completion["choices"][0], completion | {"object": CHUNK, "usage": None}
    message = choice["message"]
    calls = [call | {"index": index} for index, call in enumerate(message.get("tool_calls") or ())]
    opening = message | {"content": "", "refusal": None, "tool_calls": None}
    for delta in (opening, *({"content": piece} for piece in pieces(said(message)))):
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    reason = choice.get("finish_reason") or "stop"
    last = {"index": 0, "delta": {"tool_calls": calls or None}, "finish_reason": reason}
    yield head | {"choices": [last], "usage": completion.get("usage")}


def pieces(text: str) -> list[str]:
    """Text in pieces about the size of tokens. A recording does not keep the real ones."""
    return re.findall(r"\s*+(?:[!-~]++|\S)|\s++", text)


def each_part(holder: Json, change: Callable[[Json], Json], field: str = "messages") -> Json:
    """A request with every message and every call changed. Nonsense is for the server to refuse."""
    if not (isinstance(parts := holder.get(field), list) and all(type(p) is dict for p in parts)):
        return holder
    return holder | {field: [change(each_part(part, change, "tool_calls")) for part in parts]}


def without_echo(part: Json) -> Json:
    """`echo` holds the fields that a server added to a message or a call, and expects back."""
    return {name: value for name, value in part.items() if name != "echo"}
