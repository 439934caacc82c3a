"""Function calling: the API carries the tools and the calls, and nothing is parsed from prose."""

import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import cast

from ..events import Action, Answer, Correction, Event, Note, Observation, Question, Reply, Thought
from ..literals import LiteralError, read_literal
from ..run import Run
from ..tools import Tool, Toolbox, ToolError, find_tool
from .base import Dialect, Json, Message, Part, Prompt, as_template, result, to_json, written_by
from .calls import from_value
from .labels import ParseError, kept_text
from .reader import CUT_OFF, read_plain

TRY_AGAIN = "Call a tool through the tool-calling API, or answer in plain words."


class NativeDialect(Dialect):
    name = "native"

    def request(self, prompt: Prompt, run: Run) -> Json:
        tools = [_declare(tool) for tool in prompt.tools.values()]
        return super().request(prompt, run) | ({"tools": tools} if tools else {})

    def messages(self, prompt: Prompt, run: Run) -> list[Message]:
        written = [event for example in prompt.examples or () for event in example]
        examples = [  # parallel calls share one message, with no room for a thought between them
            event
            for event, following in zip_longest(written, written[1:])
            if not (isinstance(event, Thought) and getattr(following, "parallel", False))
        ]
        ids: set[str] = set()
        turns = as_template(_turns(examples, ids)) + _turns((*run.recalled, *run.events), ids)
        system = Message("system", [Part("template", prompt.instructions)])
        return [system, *turns] if prompt.instructions else turns

    def read(self, reply: Reply, tools: Toolbox) -> list[Event]:
        if reply.calls:
            thought = kept_text(reply)
            by_alias = {alias(name): tool for name, tool in tools.items()}
            steps = [_read_call(reply, index, by_alias) for index in range(len(reply.calls))]
        else:
            try:
                thought, step, *_ = read_plain(reply, with_aliases(tools))
            except ParseError as error:
                return [Correction(f"{error} {TRY_AGAIN}", reply=reply)]
            steps = [step]
        events = [Thought(thought), *steps] if thought else steps
        return [replace(event, reply=reply) for event in events]


NATIVE = NativeDialect()


def alias(name: str) -> str:
    """A name that every API accepts. It depends on the real name alone, so it is stable."""
    readable = "_".join(re.findall("[a-zA-Z0-9]+", name))[:50] or "tool"
    is_accepted = re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name)
    return name if is_accepted else f"{readable}_{zlib.crc32(name.encode()):08x}"


def with_aliases(tools: Toolbox) -> Toolbox:
    return {alias(name): tool for name, tool in tools.items()} | {**tools}


def _read_call(reply: Reply, index: int, tools: Toolbox) -> Event:
    call, cut_off = reply.calls[index], reply.finish_reason == "length"
    try:
        tool = tools.get(alias(call.name)) or find_tool(tools, call.name)
        value = read_literal(call.arguments) if call.arguments.strip() or cut_off else None
        return replace(cast(Action, from_value(tool, value)), parallel=index > 0, id=call.id)
    except (LiteralError, ToolError, ParseError) as error:
        why = CUT_OFF if cut_off and call is reply.calls[-1] else error
        return Correction(f"{why} The call did not run.", call=call, parallel=index > 0)


def _declare(tool: Tool) -> Json:
    name, description = alias(tool.name), tool.description or tool.name
    if name != tool.name and tool.description:
        description = f"{tool.name}: {description}"
    function = {"name": name, "description": description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _turns(events: Iterable[Event], ids: set[str]) -> list[Message]:
    messages: list[Message] = []
    previous: Event | None = None
    speaker, to_call = Message("assistant", []), {"tool_call_id": ""}
    for event in events:
        reply = event.reply or Reply()
        continues = isinstance(previous, Thought) or getattr(event, "parallel", False)
        if isinstance(event, (Thought, Action, Answer, Correction)) and not continues:
            speaker = Message("assistant", [], reply.reasoning | _echo(reply.extra))
            messages.append(speaker)
        match event:
            case Question(text) if isinstance(previous, Note):
                messages[-1].parts += [Part("template", "\n"), Part("user", text)]
            case Question(text):
                messages.append(Message("user", [Part(written_by("user", event), text)]))
            case Note(text):
                messages.append(Message("user", [Part("template", "Note: "), Part("user", text)]))
            case Thought(text) | Answer(text):  # an answer replaces its thought
                speaker.parts = [Part(written_by("model", event), text)]
            case Action(name, arguments):
                unsent = reply.calls[len(speaker.extra.get("tool_calls", ())) :]
                extra = next((call.extra for call in unsent if call.id == event.id), {})
                to_call = _add_call(speaker, name, arguments, event.id, extra, ids)
            case Observation():
                messages.append(Message("tool", result(event), to_call))
            case Correction(text, call=call) if call:
                value = None
                with suppress(LiteralError):
                    value = read_literal(call.arguments)
                arguments = value if isinstance(value, dict) else {}  # servers take nothing else
                to_call = _add_call(speaker, call.name, arguments, call.id, call.extra, ids)
                messages.append(Message("tool", [Part("template", text)], to_call))
            case Correction(text):
                speaker.parts = [Part(written_by("model", event), kept_text(reply))]
                messages.append(Message("user", [Part("template", text)]))
        previous = event
    # Servers refuse an assistant message that holds neither text nor calls.
    return [m for m in messages if m.role != "assistant" or m.text or "tool_calls" in m.extra]


def _add_call(to: Message, name: str, arguments: Json, id: str, extra: Json, ids: set[str]) -> Json:
    """Add a call under an id that is unique in the conversation, and give its result's fields."""
    id = id or f"call_{len(ids) + 1}"
    while id in ids:
        id = f"{id}_{len(ids) + 1}"
    ids.add(id)
    function = {"name": alias(name), "arguments": to_json(arguments)}
    call = {"id": id, "type": "function", "function": function} | _echo(extra)
    to.extra.setdefault("tool_calls", []).append(call)
    return {"tool_call_id": id}


def _echo(extra: Json) -> Json:
    """A server's own fields go under one name, which a recording's key leaves out."""
    return {"echo": extra} if extra else {}
