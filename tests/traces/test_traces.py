"""traces.read and `react-lite show`. Every reply here is scripted: see saved/README.md."""

import json
import tracemalloc
import webbrowser
from pathlib import Path
from urllib.request import url2pathname

import pytest

from react_lite import Action, Agent, Answer, Correction, Observation, Question, Run, traces
from react_lite.__main__ import main
from react_lite.events import Note, Thought, Usage
from react_lite.models import ScriptedModel
from react_lite.traces import read
from tests.mock_server import call, says

SAVED = Path(__file__).with_name("saved")
USER, DONE = {"role": "user", "content": "青岛?"}, {"role": "assistant", "content": "At 06:40."}
BOTH_TIDES = (
    Question("Tides?"),
    Thought("Both."),
    Action("tide", {"port": "Cadiz"}),
    Observation("Cadiz: 06:40"),
    Action("tide", {"port": "青岛"}, parallel=True),
    Observation("青岛: 06:40"),
)


def tide(port: str) -> str:
    """Look up the next high tide."""
    return f"{port}: 06:40"


def only(kind, run):
    return [event for event in run.events if isinstance(event, kind)]


@pytest.fixture
def saved(tmp_path):
    def save(*values, encoding="utf-8"):
        lines = [json.dumps(value, ensure_ascii=False) for value in values]
        (tmp_path / "trace.json").write_bytes("\r\n".join(lines).encode(encoding))
        return tmp_path / "trace.json"

    return save


@pytest.mark.parametrize(
    "name", ["pydantic_ai", "otlp", "langchain", "langchain_model_dump", "langchain_dumpd"]
)
def test_a_conversation_is_one_run_for_each_question(name):
    tides, thanks = read(SAVED / f"{name}.json")
    assert tides.events[:6] == BOTH_TIDES
    assert tides.events[7].error
    assert (tides.answer, tides.usage, tides.recalled) == ("At 06:40.", Usage(30, 15), ())
    assert thanks.events[0].text.startswith("谢谢\n[")  # and a picture
    assert thanks.answer == "不客气。"
    assert list(map(str, thanks.recalled)) == list(map(str, tides.events))


@pytest.mark.parametrize("name", ["pydantic_ai", "otlp", "anthropic", "langchain_anthropic"])
def test_thinking_is_kept_and_shown(name):
    run = read(SAVED / f"{name}.json")[0]
    assert run.replies[0].reasoning == {"reasoning_content": "Two ports."}
    assert "Two ports." in run.to_html()


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("agents_handoff", ["transfer_to_pilot", "tide", "tide", "web_search"]),
        ("anthropic", ["tide", "web_search"]),
        ("langchain_anthropic", ["tide", "web_search"]),
    ],
)
def test_handoffs_and_a_providers_own_tools_are_calls(name, tools):
    run = read(SAVED / f"{name}.json")[0]
    assert [action.tool for action in only(Action, run)] == tools
    assert len(only(Observation, run)) == len(tools)
    assert (len(run.steps), run.answer) == (3 + ("handoff" in name), "At 06:40.")


@pytest.mark.parametrize("name", ["pydantic_ai_typed", "otlp_typed", "langchain_typed"])
def test_a_typed_answer_is_the_answer_once_it_is_accepted(name):
    run = read(SAVED / f"{name}.json")[0]
    assert json.loads(run.answer) == {"hour": 6}
    assert [a.arguments for a in only(Action, run) if a.tool != "tide"] == [{"hour": "x"}]
    assert [it.reply.text for it in only(Correction, run)] == ["Six."] * ("langchain" not in name)


def test_smolagents_joined_results_are_not_shared_out():
    run, hour = read(SAVED / "smolagents.json")
    assert run.events[1] == Thought("1. Look up.\n\nBoth.")
    first, second = only(Observation, run)[:2]
    assert "06:40" not in first.text
    assert second.text == "青岛: 06:40\nCadiz: 06:40"  # in the order of the calls' ids
    assert Action("tide", {"port": "Atlantis"}, parallel=True) in run.events
    assert {action.tool for action in only(Action, run)} == {"tide"}
    assert (run.answer, hour.answer) == ("At 06:40.", '{"hour": 6}')


def test_smolagents_code_is_a_call_unless_it_only_answers():
    run, hour = read(SAVED / "smolagents_code.json")
    assert [result.error for result in only(Observation, run)] == [True, False]
    assert only(Action, run)[-1].arguments["code"].endswith("final_answer(x)")
    assert hour.events == (Question("Hour?"), Thought("Easy."), Answer("6"))


def test_smolagents_answers_when_it_is_out_of_steps():
    [run] = read(SAVED / "smolagents_out_of_steps.json")
    assert run.events[1] == Action("pilot", {"task": "Cadiz?"})
    assert run.events[-2:] == (Note("Reached max steps."), Answer("Probably 06:40."))


def test_an_agent_inside_a_tools_span_is_a_helper():
    run, other = read(SAVED / "console_helper.txt")
    assert run.events[2].run.events[1] == Action("tide", {"port": "Cadiz"})
    assert (run.answer, run.usage, other.answer) == ("At 06:40.", Usage(40, 20), "Hello.")


@pytest.mark.parametrize(
    ("name", "why"), [("console_crash.txt", "No such port"), ("otlp_failed_request.json", "400")]
)
def test_a_crash_keeps_the_last_results_and_its_cause(name, why):
    [run] = read(SAVED / name)
    assert run.events[2] == Observation("Cadiz: 06:40")
    assert run.answer is None
    assert why in run.events[-1].text


def test_requests_with_no_agent_span_are_joined_by_the_reply_that_they_repeat(saved):
    spans = json.loads((SAVED / "otlp.json").read_bytes())
    [scope] = spans["resourceSpans"][0]["scopeSpans"]
    scope["spans"] = [span for span in scope["spans"] if "invoke_agent" not in span["name"]]
    bare = read(saved(spans))
    assert [run.events for run in bare] == [run.events for run in read(SAVED / "otlp.json")]


def test_an_agent_goes_on_from_a_crash_or_a_fork():
    [run] = read(SAVED / "pydantic_ai_crash.json")
    agent = Agent(ScriptedModel(["Both at 06:40.", "At 09:00."]), [tide], dialect="native")
    assert agent.run(run).events[-2] == Observation("Atlantis: 06:40")
    fork = agent.run(read(SAVED / "pydantic_ai.json")[0].fork(3, Observation("Cadiz: 09:00")))
    assert fork.events[4:] == (*BOTH_TIDES[4:], Answer("At 09:00."))


def test_a_missing_result_is_marked_and_a_waiting_call_is_on_the_page(saved):
    calls = says(None, call("tide", "{}", "a"), call("moon", "{}", "b"))
    assert all(it.error for it in only(Observation, read(saved(USER, calls, USER, DONE))[0]))
    assert "moon" in read(saved(USER, calls))[0].to_html()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "values",
    [[USER, DONE], [[USER, DONE]], [{"messages": [USER, DONE]}], [USER, says("At 06:40.")]],
)
def test_lines_a_list_or_a_body_in_any_encoding(saved, values, encoding):
    runs = read(saved(*values, encoding=encoding))
    assert runs == [Run((Question("青岛?"), Answer("At 06:40.")))]


def test_words_that_come_with_a_result_are_no_new_question(saved):
    result = {"type": "tool_result", "tool_use_id": "call_a", "content": "06:40"}
    more = {"role": "user", "content": [result, {"type": "text", "text": "Be brief."}]}
    [run] = read(saved(USER, says(None, call("tide")), more, DONE))
    assert run.events[2:] == (Observation("06:40"), Note("Be brief."), Answer("At 06:40."))


def test_our_own_saved_run(tmp_path):
    run = Run(BOTH_TIDES, (Note("Be brief."),))
    run.save(tmp_path / "run.json")
    assert read(tmp_path / "run.json") == [run]


def test_thousands_of_questions_share_their_past(saved, monkeypatch):
    monkeypatch.setattr(traces, "MAX_BYTES", 10**6)  # the buffer of this size is not the point
    path = saved([USER, DONE] * 3000)
    tracemalloc.start()
    runs = read(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30_000_000  # a copy for each run would take 72 MB
    assert runs[-1].recalled == runs[0].events * 2999
    assert Run.from_json(runs[600].to_json()) == runs[600]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "no question"),
        (b'[{"role": "user", "content": "Hi"', "not JSON"),
        ('{"role": "user", "content": "青岛"}'.encode("gbk"), "UTF-8"),
        (b'{"name": "a package"}', "Message 1 .* no format"),
        (b'{"role": "user", "content": [{"type": "hologram"}]}', "hologram"),
        (b'{"resourceSpans": [7]}', "wrong shape"),
        (b"[" * 100_000, "wrong shape"),
        ((SAVED / "otlp_no_content.json").read_bytes(), "capture of message content"),
    ],
    ids=range(8),
)
def test_a_refusal_has_its_cause_and_the_formats(tmp_path, content, why):
    (tmp_path / "trace").write_bytes(content)
    with pytest.raises(ValueError, match=f"(?s){why}.*LangChain.*OpenTelemetry"):
        read(tmp_path / "trace")


def test_a_file_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(traces, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="limit"):
        read(saved(USER))


def test_show_opens_the_page_unless_it_is_told_where_to_write(saved, tmp_path, monkeypatch):
    opened, trace = [], saved(USER, DONE, USER, DONE)
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(["show", str(trace), "--output", str(tmp_path / "run.html")]) == 0
    page = (tmp_path / "run.html").read_bytes()
    assert (page.count(b"At 06:40."), opened) == (2, [])  # no turn is there twice
    assert main(["show", str(trace)]) == 0
    assert Path(url2pathname(opened[0].removeprefix("file://"))).read_bytes() == page
    assert main(["show", str(trace), "--output", str(trace)]) == 1
    assert len(read(trace)) == 2
