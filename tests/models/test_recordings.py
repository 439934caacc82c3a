"""Recording and replay. Every reply here is scripted, and every file is temporary."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from react_lite import Agent, RecordingMiss, connect
from react_lite.models.recordings import Recordings, request_key
from tests.mock_server import SSE, Raw, chunk, event, refuses, says
from tests.models.asking import ask, failure, request

FILE = Path("mine.jsonl")


def echo(body):
    return f"Re: {body['messages'][-1]['content']}"


@pytest.fixture
def server(serve):
    return serve(*[echo] * 50)


@pytest.fixture
def recorder(server):
    return lambda **options: connect(base_url=server.url, record=FILE, **{"model": "m"} | options)


@pytest.fixture
def two_lines(recorder):
    model = recorder()
    ask(model, "one")
    ask(model, "苹果")
    return FILE.read_bytes()


def questions():
    lines = Recordings(FILE).lines.values()
    return [line["request"]["messages"][0]["content"] for line in lines]


def test_a_line_is_readable_and_holds_five_fields(two_lines):
    line = json.loads(two_lines.splitlines()[1])
    assert list(line) == ["version", "date", "model", "request", "response"]
    assert line["request"] == {
        "model": "m",
        **request("苹果"),
        "temperature": 0,
        "max_tokens": 4096,
    }
    assert (line["version"], line["model"], line["response"]) == (1, "m", says("Re: 苹果"))
    assert "苹果".encode() in two_lines


def test_the_request_key_never_changes():
    body = {**request("苹果"), "temperature": 0, "stop": ["\n"]}
    assert request_key(body) == "87bd4308e9aca06ebbbca7d753125043a50a3fca6ceb08c30b522d36c06a7d01"


@pytest.mark.parametrize(
    "same", [{"stream": False}, {"model": "x"}, {"temperature": 0.0}, {"stop": None}, {"tools": []}]
)
def test_delivery_does_not_decide_a_reply(same):
    body = {"temperature": 0, **request()}
    assert request_key(dict(reversed((body | same).items()))) == request_key(body)


@pytest.mark.parametrize(
    "other", [{"temperature": 0.1}, {"max_tokens": 9}, {"extra_body": {"seed": 1}}]
)
def test_a_near_match_is_never_served(two_lines, other):
    assert isinstance(failure(connect(replay=FILE, **other), "one"), RecordingMiss)


def test_a_file_replays_alone_whatever_it_was_recorded_with(recorder):
    ask(recorder(temperature=0.7, max_tokens=40, extra_body={"seed": 3}))
    model = connect(replay=FILE)
    assert (model.name, ask(model).text) == ("m", "Re: hello")


def test_another_framework_can_record_and_replay_through_the_client(recorder):
    def invoke(model):  # as LangChain's ChatOpenAI does
        completions = model.client.chat.completions.with_raw_response
        raw = completions.create(model="x", **request(), max_completion_tokens=9, stream=False)
        return raw.parse().model_dump()["choices"][0]["message"]["content"]

    assert invoke(recorder()) == invoke(connect(replay=FILE)) == "Re: hello"


@pytest.mark.parametrize(
    "bad",
    [
        refuses(402, "No"),
        refuses(200, "Busy"),
        says("Half", finish_reason="aborted"),
        Raw([event(chunk(content="Half"))], content_type=SSE),
    ],
)
def test_only_a_complete_and_successful_reply_is_saved(serve, on_token, bad):
    failure(connect(base_url=serve(bad).url, record=FILE), on_token=on_token)
    assert not FILE.exists()


def test_a_file_holds_one_model(two_lines, recorder, serve):
    with pytest.raises(ValueError, match="'m' and 'other'"):
        recorder(model="other")
    with pytest.raises(ValueError, match="'scripted' and 'm'"):
        ask(recorder(model=None), "new")
    assert FILE.read_bytes() == two_lines


AS_SAVED = {
    "byte order mark": lambda content: b"\xef\xbb\xbf" + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "blank lines": lambda content: b"\n" + content.replace(b"\n", b"\n \t\r\n"),
    "spaces": lambda content: b" " + content.replace(b"\n", b"  \n "),
    "no last newline": lambda content: content.rstrip(),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_works_as_editors_save_it_even_under_an_open_model(two_lines, recorder, form):
    already_open = recorder()
    FILE.write_bytes(AS_SAVED[form](two_lines))
    assert ask(connect(replay=FILE), "苹果").text == "Re: 苹果"
    ask(already_open, "three")
    ask(recorder(), "four")
    assert questions() == ["one", "苹果", "three", "four"]


def test_a_file_that_was_replaced_or_deleted_is_read_afresh(two_lines, recorder):
    model = recorder()
    FILE.unlink()
    ask(model, "three")
    assert ask(model, "one").source == "live"
    assert questions() == ["three", "one"]


SPOILT = {
    "utf-16": (1, lambda text: text.encode("utf-16")),
    "gbk": (2, lambda text: text.encode("gbk")),
    "cut short": (2, lambda text: text.encode()[:-20] + b"\n"),
    "merge conflict": (3, lambda text: text.encode() + b"<<<<<<< HEAD\n"),
    "no reply": (1, lambda text: text.replace("choices", "chances").encode()),
    "newer": (1, lambda text: text.replace('n": 1', 'n": 2').encode()),
}


@pytest.mark.parametrize(("line", "spoil"), SPOILT.values(), ids=SPOILT)
def test_a_file_that_cannot_be_read_is_explained_and_left_alone(two_lines, recorder, line, spoil):
    FILE.write_bytes(spoilt := spoil(two_lines.decode()))
    with pytest.raises(ValueError, match=rf"mine\.jsonl, line {line} "):
        ask(recorder(), "three")
    assert FILE.read_bytes() == spoilt


WRITER = """
import sys
from react_lite.models.recordings import Recordings

recordings = Recordings("mine.jsonl")
print("ready", flush=True)
input()
for n in range(20):
    for text in (f"{sys.argv[1]} {n}", f"both {n}"):
        request = {"messages": [{"role": "user", "content": text}]}
        recordings.add(request, {"choices": [{"message": {"content": "long " * 2000}}]}, "m")
"""


def test_two_processes_record_to_one_file():
    def start(name):
        command = [sys.executable, "-c", WRITER, name]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    with start("a") as a, start("b") as b:
        assert a.stdout.readline() and b.stdout.readline()
        a.stdin.write(b"go\n")
        b.stdin.write(b"go\n")
    assert (a.returncode, b.returncode) == (0, 0)
    assert set(questions()) == {f"{who} {n}" for who in ("a", "b", "both") for n in range(20)}
    assert FILE.read_bytes().count(b"\n") == 60


def test_threads_share_one_model_and_another_model_sees_their_work(recorder):
    model, other = recorder(), recorder()
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda n: ask(model, str(n)).text, range(12)))
    assert texts == [f"Re: {n}" for n in range(12)]
    assert {ask(other, str(n)).source for n in range(12)} == {"recorded"}


def test_a_miss_shows_the_nearest_recording_and_the_ways_on(recorder, on_token):
    agent = Agent(recorder(), max_steps=1)
    for question in ("How far is the moon?", "What do 2 apples cost?", "Who are you?"):
        agent.run(question)
    with pytest.raises(RecordingMiss) as caught:
        Agent(connect(replay=FILE)).run("What do 3 apples cost?", on_token)
    message = str(caught.value)
    assert message.startswith("mine.jsonl holds no recording")
    assert "  - Question: What do 2 apples cost?\n  + Question: What do 3 apples cost?\n" in message
    assert all(way in message for way in ("record=", "same prompt:\n       What do 2 apples"))
    assert len(message.splitlines()) < 14


@pytest.mark.parametrize(
    ("text", "shown"),
    [("one ", "+ one (ends with a space)"), ("one\x1b[2J", r"+ one\x1b[2J"), ("o" * 10**6, "o...")],
    ids=["space", "control", "huge"],
)
def test_a_miss_shows_what_the_eye_cannot_see(two_lines, text, shown):
    message = str(failure(connect(replay=FILE), text))
    assert shown in message and len(message) < 600


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"replay": "absent.jsonl"}, "no recordings file at absent.jsonl"),
        ({"replay": FILE, "record": FILE}, "only one"),
        ({"record": FILE}, "needs a model to record"),
        ({"model": "big"}, "no recordings of 'big'"),
        ({"timeout": 0}, "more than 0"),
    ],
)
def test_arguments_that_make_no_sense_are_explained(options, words):
    with pytest.raises((ValueError, FileNotFoundError), match=words):
        connect(**options)


def test_a_recording_is_not_served_as_the_reply_of_another_model(serve, tmp_path):
    def server_of(name):
        return serve(says(f"I am {name}.") | {"model": name}, models=[name])

    path = tmp_path / "mine.jsonl"
    ask(connect(base_url=server_of("first").url, record=path))
    same = server_of("first")
    assert ask(connect(base_url=same.url, record=path)).source == "recorded"
    assert not same.bodies
    with pytest.raises(ValueError, match="'second' and 'first'"):
        ask(connect(base_url=server_of("second").url, record=path))


def test_a_recording_made_with_the_shorter_default_limit_still_replays(recorder, server):
    ask(recorder(max_tokens=1024), "old")
    assert [ask(recorder(), text).source for text in ("old", "new")] == ["recorded", "live"]
    assert [body["max_tokens"] for body in server.bodies] == [1024, 4096]
    replayed = connect(replay=FILE)
    assert [ask(replayed, text).text for text in ("old", "new")] == ["Re: old", "Re: new"]
    assert failure(connect(replay=FILE, max_tokens=4096), "old").kind == "miss"
