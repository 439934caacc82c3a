"""`fit`, and memory from stored runs. Every reply is scripted."""

import json
from itertools import pairwise

import pytest

from react_lite import Agent, Run
from react_lite.context import fit
from react_lite.events import Reply, ToolCall
from react_lite.memory import Buffer, Window
from react_lite.models import ScriptedModel


def long_run(size, steps=100, dialect="react", text='a "line"\n', **options):
    def read(page: int) -> str:
        """Read a page."""
        return f"<{page}>{(text * size)[:size]}</{page}>"

    script = [f"Action: read\nAction Input: {page}" for page in range(steps)] + ["Final Answer: ok"]
    if dialect == "native":
        script = [Reply(calls=(ToolCall("read", f'{{"page": {n}}}'),)) for n in range(steps)] + [
            "ok"
        ]
    model = ScriptedModel(script)
    run = Agent(model, [read], dialect=dialect, max_steps=steps + 1, **options).run("Read all.")
    return run, model.requests


def size_of(request):
    return len(json.dumps(request, ensure_ascii=False))


@pytest.mark.parametrize("dialect", ["react", "paper", "native"])
def test_every_request_fits_and_most_extend_the_one_before(dialect):
    run, requests = long_run(1000, dialect=dialect, view=fit(characters=12_000))
    assert run.answer == "ok" and max(map(size_of, requests)) <= 12_000
    sent = [request["messages"] for request in requests]
    assert sum(new[: len(old)] == old for old, new in pairwise(sent)) >= 80
    results = [step[-1].text for step in run.steps[:-1]]
    assert all(text in new[-1]["content"] for text, new in zip(results, sent[1:], strict=True))
    assert (
        "left out" in str(sent[-1]) and "<0>" not in str(sent[-1]) and "Read all." in str(sent[-1])
    )


def test_inside_your_own_view_it_still_counts_the_whole_request():
    wrapped = long_run(1000, 20, view=lambda run: fit(characters=6000)(run))[1]
    assert max(map(size_of, wrapped)) <= 6000
    assert wrapped == long_run(1000, 20, view=fit(characters=6000))[1]


def test_a_run_that_fits_is_sent_whole():
    assert long_run(50, 5, view=fit(characters=12_000))[1] == long_run(50, 5)[1]


def test_a_result_over_the_whole_budget_keeps_its_two_ends():
    _, requests = long_run(19_000, 3, text="苹果", view=fit(characters=5000))
    assert max(map(size_of, requests)) <= 5000
    assert all(
        end in requests[-1]["messages"][-1]["content"] for end in ["<2>", "left out", "</2>"]
    )


def test_a_budget_that_the_prompt_fills_is_refused_before_any_request():
    with pytest.raises(ValueError, match="prompt and the question"):
        long_run(10, view=fit(characters=500))


def chat(memory, questions, **options):
    model = ScriptedModel(lambda request: "Final Answer: noted")
    agent = Agent(model, memory=memory, **options)
    return [agent.run(question) for question in questions], model.requests[-1]


def test_old_turns_of_memory_make_room():
    _, last = chat(
        Buffer(), [f"<{n}> {'word ' * 40}" for n in range(40)], view=fit(characters=6000)
    )
    assert size_of(last) <= 6000
    assert "<38>" in str(last) and "<0>" not in str(last) and "Earlier turns" in str(last)


@pytest.mark.parametrize(("kind", "options"), [(Buffer, {}), (Window, {"turns": 2})])
def test_a_conversation_goes_on_from_stored_runs_as_if_it_had_never_stopped(kind, options):
    runs, unbroken = chat(kind(**options), ["one", "two", "三", "four"])
    stored = [run.to_json() for run in runs[:-1]]
    assert chat(kind.from_runs(map(Run.from_json, stored), **options), ["four"])[1] == unbroken
    with pytest.raises(TypeError, match="from_json"):
        kind.from_runs(stored)
