"""OpenTelemetry's GenAI spans. Each request repeats the conversation, so we keep what is new."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from ..events import Note, Observation, Question, Reply
from ..models.base import Json
from ..run import Run
from ..transcripts import Result, Said, as_text
from .conversations import runs_of
from .formats import counts, first, said

AGENT, TOOL = "invoke_agent", "execute_tool"
REQUESTS = ("chat", "generate_content", "text_completion")
INPUT, OUTPUT = ("gen_ai.input.messages", "pydantic_ai.all_messages"), "gen_ai.output.messages"


@dataclass(eq=False)
class Span:
    id: str
    parent: str | None
    start: str
    attributes: Json
    error: str

    def __post_init__(self) -> None:
        self.operation = self.attributes.get("gen_ai.operation.name")
        self.children: list[Span] = []

    def messages(self, *names: str) -> list[Json]:
        value = first(self.attributes, *names) or []
        return list(json.loads(value) if isinstance(value, str) else value)


def from_console(span: Json) -> Span:
    status, events = span["status"], [event["attributes"] for event in span.get("events", ())]
    why = [status.get("description"), *(it.get("exception.message") for it in events), "It failed."]
    error = next(filter(None, why)) if status["status_code"] == "ERROR" else ""
    id, start = span["context"]["span_id"], span["start_time"]
    return Span(id, span.get("parent_id"), start, span["attributes"], error)


def from_otlp(resources: list[Json]) -> Iterator[Span]:
    scopes = [scope for resource in resources for scope in resource.get("scopeSpans", ())]
    for span in (span for scope in scopes for span in scope.get("spans", ())):
        status, start = span.get("status", {}), str(span["startTimeUnixNano"]).zfill(20)
        raised = [_plain(event).get("exception.message") for event in span.get("events", ())]
        why = next(filter(None, [status.get("message"), *raised, "It failed."]))
        error = why if status.get("code") in (2, "STATUS_CODE_ERROR") else ""
        yield Span(span["spanId"], span.get("parentSpanId"), start, _plain(span), error)


def _plain(holder: Json) -> Any:
    """OTLP has a list of keys and values for an object, and wraps a value in its type's name."""
    match holder:
        case {"attributes": pairs} | {"kvlistValue": {"values": pairs}}:
            return {pair["key"]: _plain(pair.get("value", {})) for pair in pairs}
        case {"arrayValue": array}:
            return list(map(_plain, array.get("values", ())))
    return next((value for name, value in holder.items() if name.endswith("Value")), {})


def runs_in(spans: list[Span]) -> list[Run]:
    by_id, roots = {span.id: span for span in spans}, list[Span]()
    for span in sorted(by_id.values(), key=lambda span: span.start):
        (by_id[span.parent].children if span.parent in by_id else roots).append(span)
    return _runs(roots)


def _nearest(spans: list[Span]) -> Iterator[Span]:
    """The GenAI spans, through whatever else the program has wrapped them in."""
    for span in spans:
        yield from [span] if span.operation in (AGENT, TOOL, *REQUESTS) else _nearest(span.children)


def _runs(spans: list[Span]) -> list[Run]:
    """An agent's span holds one conversation. A bare request goes on from the reply it repeats."""
    groups, by_reply, group = list[list[Span]](), dict[object, list[Span]](), list[Span]()
    for span in _nearest(spans):
        if span.operation in REQUESTS:
            group = by_reply.pop(_last_reply(span.messages(*INPUT)), [])
            by_reply[_last_reply(span.messages(OUTPUT)) or span.id] = group
        elif span.operation == AGENT or not group or group[0].operation not in REQUESTS:
            group = []
        groups += [] if group else [group]
        group.append(span)
    return [run for group in groups for run in _conversation(group)]


def _last_reply(messages: list[Json]) -> tuple[str, ...]:
    last = [message for message in messages if message["role"] == "assistant"][-1:]
    replies = [piece for piece in _said(last) if isinstance(piece, Reply)]
    return tuple(it for r in replies for it in (r.text, *(call.id for call in r.calls)) if it)


def _conversation(spans: list[Span]) -> list[Run]:
    end = spans[-1]  # an agent's span, like a request that failed, may have the last results
    inside = spans if spans[0].operation in REQUESTS else list(_nearest(end.children))
    others = _runs([span for span in inside if span.operation == AGENT])
    replied = [span for span in inside if span.operation in REQUESTS and span.messages(OUTPUT)]
    if opening := _said((replied or [end])[0].messages(*INPUT)):
        heard = opening + (_rest(inside, end) if replied else _reply(end))
        heard += [Note(f"Error: {end.error}")] if end.error and end.operation != TOOL else []
        earlier = max(0, sum(isinstance(it, Question) for it in opening) - 1)  # are only recalled
        return runs_of((1, piece) for piece in heard)[earlier:] + others
    if others or end.operation == TOOL:
        return others
    raise ValueError(f"A span has no {INPUT[0]}. Turn on the capture of message content")


def _rest(spans: list[Span], end: Span) -> list[Said]:
    """All that follows the first request. A request that failed and was sent again is a note."""
    heard, ran, failed, waiting = list[Said](), dict[str, Observation](), list[Said](), list[str]()
    for span in spans:
        if span.operation == TOOL:
            ran[span.attributes.get("gen_ai.tool.call.id", "")] = _observation(span)
        elif span.operation in REQUESTS and (reply := _reply(span)):
            heard += [*_marked(_new_in(span) if heard else [], ran), *failed, *reply]
            failed, waiting = [], list(_last_reply(span.messages(OUTPUT)))
        elif span.operation in REQUESTS and span.error:
            failed.append(Note(f"Error: {span.error}"))
    last = [it for it in _new_in(end) if isinstance(it, Result) and it.call_id in waiting]
    return heard + _marked(last if end.operation == AGENT or failed else [], ran)


def _reply(span: Span) -> list[Said]:
    facts = {name.removeprefix("gen_ai.usage."): value for name, value in span.attributes.items()}
    model = {"model": first(facts, "gen_ai.response.model", "gen_ai.request.model")}
    return [*reply, counts(facts, model)] if (reply := _said(span.messages(OUTPUT)[:1])) else []


def _said(messages: list[Json]) -> list[Said]:
    return [piece for message in messages for piece in said(message)]


def _new_in(span: Span) -> list[Said]:
    since = takewhile(lambda each: each["role"] != "assistant", reversed(span.messages(*INPUT)))
    return _said(list(since)[::-1])


def _marked(pieces: Sequence[Said], ran: dict[str, Observation]) -> list[Said]:
    """A result is what the model was shown. Its tool's span adds an error, or a helper's run."""
    for it in pieces:
        if isinstance(it, Result):
            ran[it.call_id] = replace(ran.get(it.call_id, it.observation), text=it.observation.text)
    results = [Result(id, ran.pop(id)) for id in list(ran) if id]
    return [*results, *(it for it in pieces if not isinstance(it, Result))]


def _observation(tool: Span) -> Observation:
    text = as_text(tool.attributes.get("gen_ai.tool.call.result", tool.error))
    events = tuple(event for run in _runs(tool.children) for event in run.events)
    return Observation(text, error=bool(tool.error), run=Run(events) if events else None)
