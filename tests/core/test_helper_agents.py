"""Agents as tools: one usage, one token limit, one approval and one saved run."""

import pytest

from react_lite import Action, Agent, ModelError, Observation, Run
from react_lite.events import Reply, Usage
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel

ASK = "Action: librarian\nAction Input: Who wrote it?"
SEARCH = "Action: search\nAction Input: it"


@pytest.fixture
def searched():
    return []


def model_of(*script):
    return ScriptedModel([Reply(text, usage=Usage(9, 1)) for text in script])


@pytest.fixture
def librarian(searched):
    def search(words: str) -> str:
        searched.append(words)
        return "Ines wrote it."

    return Agent(model_of(SEARCH, "Final Answer: Ines"), [search])


def parent_of(helper, **options):
    tools = [helper.as_tool("librarian", "Looks things up.")]
    return Agent(model_of(ASK, "Final Answer: It was Ines."), tools, **options)


def test_the_helpers_run_is_on_its_observation_and_in_the_usage(drive, librarian):
    librarian.memory = Buffer()
    run = drive(parent_of(librarian), "Well?")
    for each in (run, Run.from_json(run.to_json())):
        assert each.events[2].text == "Ines"
        assert each.events[2].run.events[0].text == "Who wrote it?"
        assert each.usage == Usage(36, 4)
    assert len(librarian.memory.turns) == 1


def test_playing_the_tool_answers_the_call_that_is_next(librarian, searched):
    agent = parent_of(librarian)
    run = agent.start("Well?")
    while not (run.helper and isinstance(run.helper.events[-1], Action)):
        run = agent.advance(run)
    run = agent.run(agent.observe(run, Observation("Played.")))
    assert run.events[2].run.events[2] == Observation("Played.")
    assert (searched, run.usage) == ([], Usage(36, 4))


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(("parents", "own"), [(True, True), (False, True), (True, False)])
def test_both_must_approve_a_helpers_call(drive, librarian, searched, parents, own, is_async):
    seen = []

    def approve(action):
        seen.append(action.tool)
        return action.tool == "librarian" or parents

    async def approve_later(action):
        return approve(action)

    librarian.approve = lambda action: own
    drive(parent_of(librarian, approve=approve_later if is_async else approve), "Well?")
    assert seen == ["librarian", "search"]
    assert bool(searched) == (parents and own)


def test_approval_and_usage_reach_a_helpers_helper(drive, librarian, searched):
    top = parent_of(parent_of(librarian), approve=lambda action: action.tool != "search")
    assert drive(top, "Well?").usage.total_tokens == 60
    assert not searched


@pytest.mark.parametrize(("limit", "used"), [(5, 10), (15, 20), (30, 30)])
def test_no_request_is_made_past_the_token_limit(drive, librarian, limit, used):
    run = drive(parent_of(librarian, token_limit=limit), "Well?")
    assert (run.status, run.usage.total_tokens) == ("token_limit", used)
    assert librarian.token_limit is None


def test_a_helper_that_gives_up_is_an_error_for_its_parent(librarian):
    librarian.max_steps = 1
    result = parent_of(librarian).run("Well?").events[2]
    assert result.error
    assert result.run.status == "step_limit"


def test_a_model_error_in_a_helper_loses_none_of_its_work(drive, librarian, searched):
    librarian.model = model_of(SEARCH)
    agent = parent_of(librarian)
    with pytest.raises(ModelError):
        drive(agent, "Well?")
    librarian.model = model_of("Final Answer: Ines")
    run = drive(agent, Run.from_json(agent.last_run.to_json()))
    assert (run.answer, run.usage.total_tokens, searched) == ("It was Ines.", 40, ["it"])


def test_a_helpers_call_can_be_refused_from_outside(librarian, searched):
    agent = parent_of(librarian)
    run = agent.start("Well?")
    while getattr(agent.next_move(run), "action", None) is None or not run.helper:
        run = agent.advance(run)
    run = agent.run(agent.refuse(run, "Not today."))
    assert "Not today." in run.events[2].run.events[2].text
    assert not searched


def test_your_own_code_can_call_a_helper(librarian):
    assert librarian.as_tool("librarian", "Looks things up.")("Who wrote it?") == "Ines"


def test_the_wording_is_a_stored_format(librarian):
    librarian.max_steps = 1
    parent = parent_of(librarian)
    parent.run("Who wrote it?")
    sent = [message["content"] for message in parent.model.requests[-1]["messages"]]
    assert any("- librarian(question: string): Looks things up." in text for text in sent)
    assert sent[-1] == (
        "Observation: The helper gave no answer. "
        "Stopped: No answer within the limit of max_steps=1."
    )
