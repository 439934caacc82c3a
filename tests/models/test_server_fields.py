"""What a server adds goes back to it, and what only a server needs stays out of a recording."""

import json

import pytest

from react_lite import Agent, Correction, Run, connect, tool
from tests.mock_server import Raw, call, chunk, refuses, says, streams
from tests.models.asking import failure

SIGNED = {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}
DETAILS = [{"type": "reasoning.encrypted", "data": "c2VhbGVk"}]


def tide(port: str) -> str:
    return f"{port}: 06:40"


def two_calls(ids=("a", "b")):
    first = call("tide", '{"port": "Cadiz"}', ids[0])
    second = call("tide", '{"port": "Brest"}', ids[1]) | SIGNED
    return says(None, first, second, reasoning_details=DETAILS, annotations=[])


def agent_on(server, tools=(tide,), **options):
    model = connect(base_url=server.url, model="scripted", **options)
    return Agent(model, tools, dialect="native")


@pytest.mark.parametrize("ids", [("a", "b"), ("", "")])
def test_each_field_goes_back_where_it_came(serve, ids):
    server = serve(two_calls(ids), "Done.")
    agent_on(server).run("Tides?")
    said = server.bodies[1]["messages"][1]
    assert said.keys() == {"role", "content", "tool_calls", "reasoning_details"}
    assert said["reasoning_details"] == DETAILS
    assert [entry.get("extra_content") for entry in said["tool_calls"]] == [None, *SIGNED.values()]


def test_fields_that_were_streamed_in_pieces_go_back_whole(serve):
    more = [{"type": "reasoning.text", "text": "Hm."}]
    server = serve(
        streams(
            chunk(reasoning_details=DETAILS, seal="ab", channel="work"),
            chunk(reasoning_details=more, seal="cd", channel="work"),
            chunk(tool_calls=[call("tide", '{"port": ') | {"index": 0} | SIGNED]),
            chunk("tool_calls", tool_calls=[{"index": 0, "function": {"arguments": '"Cadiz"}'}}]),
        ),
        "Done.",
    )
    agent_on(server).run("Tides?", on_token=lambda text: None)
    said = server.bodies[1]["messages"][1]
    assert said["reasoning_details"] == DETAILS + more
    assert (said["seal"], said["channel"]) == ("abcd", "work")
    assert said["tool_calls"][0]["extra_content"] == SIGNED["extra_content"]


def test_the_fields_outlive_a_save(serve):
    server = serve(two_calls(), "Done.")
    agent = agent_on(server)
    paused = agent.advance(agent.start("Tides?"))
    agent_on(server).run(Run.from_json(paused.to_json()))
    said = server.bodies[1]["messages"][1]
    assert said["reasoning_details"] == DETAILS
    assert said["tool_calls"][1]["extra_content"] == SIGNED["extra_content"]


def test_a_recording_gives_the_fields_and_is_found_without_them(serve, tmp_path, on_token):
    path = tmp_path / "mine.jsonl"
    first = agent_on(serve(two_calls(), "Done."), record=path).run("Tides?")
    replayed = Agent(connect(replay=path), [tide], dialect="native")
    assert replayed.run("Tides?", on_token).replies[0].extra == {"reasoning_details": DETAILS}

    as_released = first.to_json().replace('"extra"', '"unknown"')
    assert replayed.run(Run(Run.from_json(as_released).events[:-1])).answer == "Done."


def test_a_schema_is_made_plain_for_the_server_alone(serve):
    schema = {"properties": {"ports": {"type": "array"}}, "anyOf": [{"required": ["ports"]}]}
    server = serve("Done.")
    agent = agent_on(server, [tool(lambda ports: "", name="tides", parameters=schema)])
    run = agent.run("Tides?")
    sent = server.bodies[0]["tools"][0]["function"]["parameters"]
    assert "anyOf" not in sent
    assert sent["properties"]["ports"] == {"type": "array", "items": {}}
    assert "anyOf" in agent.request(run)["tools"][0]["function"]["parameters"]


UNREADABLE = refuses(500, "error parsing tool call: raw='{'")


@pytest.mark.parametrize(
    "failed", [UNREADABLE, streams(chunk(content="I"), json.loads(UNREADABLE.body))]
)
def test_a_call_that_the_server_could_not_read_is_a_correction(serve, on_token, failed):
    run = agent_on(server := serve(failed, "Done.")).run("Tides?", on_token)
    assert isinstance(run.events[1], Correction)
    assert (run.answer, len(server.bodies)) == ("Done.", 2)


def test_a_server_that_wants_short_call_ids_gets_them(serve):
    server = serve(
        two_calls(), refuses(400, "An id must be a-z, 0-9, with a length of 9."), "Done."
    )
    assert agent_on(server).run("Tides?").answer == "Done."
    assert [len(entry["id"]) for entry in server.bodies[2]["messages"][1]["tool_calls"]] == [9, 9]


@pytest.mark.parametrize(("tokens", "is_full"), [(300, False), (1500, True)])
def test_a_conversation_that_ollama_may_have_cut_brings_a_warning(serve, recwarn, tokens, is_full):
    reply = says("Hi.") | {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": tokens}}
    messages = [{"role": "user", "content": "word " * 200}] * 2
    connect(base_url=serve(reply).url).reply({"messages": messages})
    assert any("OLLAMA_CONTEXT_LENGTH" in str(each.message) for each in recwarn) == is_full


OLLAMA, STUCK = {"system_fingerprint": "fp_ollama"}, "It is 1111111"
UNFINISHED = {"choices": [{"message": {"content": STUCK}, "finish_reason": None}]}


@pytest.mark.parametrize(
    "ended",
    [
        Raw(json.dumps(UNFINISHED | OLLAMA).encode()),
        streams(chunk(content=STUCK) | OLLAMA),
        refuses(500, "prediction aborted, token repeat limit reached"),
    ],
)
def test_a_reply_that_ollama_ends_for_repeating_is_a_correction(serve, on_token, ended):
    run = agent_on(server := serve(ended, "Done.")).run("Tides?", on_token)
    assert isinstance(run.events[1], Correction)
    assert (run.answer, len(server.bodies)) == ("Done.", 2)


def test_from_any_other_server_a_reply_that_never_finished_is_an_error(serve):
    assert failure(connect(base_url=serve(UNFINISHED).url)).kind == "server"
