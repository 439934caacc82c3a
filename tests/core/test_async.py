"""The async driver, async tools under both drivers, and one agent with many callers."""

import asyncio
import contextvars
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from react_lite import Agent, ModelError, Observation, Run, connect
from react_lite.memory import Buffer, Summary, Window
from react_lite.models import ScriptedModel
from tests.mock_server import SSE, MockServer, Raw, chunk, event

PATIENCE = 20  # seconds, which only a failing test waits for


def calling(function, **options):
    script = [f"Action: {function.__name__}\nAction Input: {{}}", "Final Answer: ok"]
    return Agent(ScriptedModel(script), [function], **options)


def question_in(request):
    return request["messages"][-1]["content"].rpartition("Question: ")[2]


@pytest.mark.parametrize("verdict", [True, False, "Too dear."])
def test_an_async_approve_decides(drive, verdict):
    paid = []

    async def pay():
        paid.append(1)

    async def approve(action):
        await asyncio.sleep(0)
        return verdict

    result = drive(calling(pay, approve=approve), "Go.").events[2]
    assert bool(paid) == (not result.error) == (verdict is True)
    assert ("Too dear." in result.text) == (verdict == "Too dear.")


def test_tools_approve_and_on_token_run_on_the_callers_loop():
    loops = set()

    async def note(*_):
        loops.add(asyncio.get_running_loop())
        return True

    async def look():
        await note()

    async def main():
        await calling(look, approve=note).arun("Go.", on_token=note)
        return asyncio.get_running_loop()

    assert {asyncio.run(main())} == loops


def test_plain_runs_share_one_loop_even_inside_another():
    loops = []

    async def look():
        loops.append(asyncio.get_running_loop())

    async def as_in_jupyter():
        calling(look).run("Go.")

    calling(look).run("Go.")
    asyncio.run(as_in_jupyter())
    assert loops[0] is loops[1]


def test_an_async_tool_may_run_an_agent_that_has_async_tools(drive):
    async def inner():
        return "deep"

    async def outer():
        return calling(inner).run("Go.").events[2].text

    assert drive(calling(outer), "Go.").events[2] == Observation("deep")


def test_tools_see_the_callers_context(drive):
    user = contextvars.ContextVar("user")
    user.set("guest-7")

    def plain():
        return user.get()

    async def awaited():
        return user.get()

    for function in (plain, awaited):
        assert drive(calling(function), "Go.").events[2] == Observation("guest-7")


def test_an_async_generator_is_read_to_its_end(drive):
    async def rows():
        yield 1
        yield 2

    assert drive(calling(rows), "Go.").events[2] == Observation("[1, 2]")


@pytest.mark.parametrize("failure", [KeyError, SystemExit, asyncio.CancelledError, StopIteration])
def test_a_tools_failure_is_an_observation(drive, failure):
    def plain():
        raise failure

    async def awaited():
        raise failure

    for function in (plain, awaited):
        run = drive(calling(function), "Go.")
        assert run.events[2].error
        assert run.answer == "ok"


def test_a_model_error_leaves_a_tool_and_the_run_can_go_on(drive):
    failures = []

    def plain():
        if failures:
            raise failures.pop()

    async def awaited():
        plain()

    async def in_a_group():
        async with asyncio.TaskGroup() as group:
            group.create_task(awaited())

    for function in (plain, awaited, in_a_group):
        failures.append(ModelError("Down."))
        agent = calling(function)
        with pytest.raises(ModelError, match="Down"):
            drive(agent, "Go.")
        stored = Run.from_json(agent.last_run.to_json())
        assert "may have acted" in stored.events[-1].text
        assert drive(agent, stored).answer == "ok"


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ModelError("Down.")])
@pytest.mark.parametrize("in_a_helper", [False, True])
def test_a_call_that_began_is_not_made_again(failure, in_a_helper):
    paid = []

    def pay():
        paid.append(1)
        raise failure

    agent = calling(pay)
    if in_a_helper:
        script = ["Action: clerk\nAction Input: Pay.", "Final Answer: ok"]
        agent = Agent(ScriptedModel(script), [agent.as_tool("clerk", "Pays.")])
    run = agent.start("Go.")
    with pytest.raises((KeyboardInterrupt, ModelError)):
        while True:
            run = agent.advance(run)
    assert (agent.run(run).answer, paid) == ("ok", [1])


def test_a_call_that_was_only_waiting_for_approval_is_still_made(drive):
    failures = [ModelError("Down.")]

    def approve(action):
        if failures:
            raise failures.pop()
        return True

    def pay():
        return "Paid."

    agent = calling(pay, approve=approve)
    with pytest.raises(ModelError):
        drive(agent, "Go.")
    assert drive(agent, agent.last_run).events[2] == Observation("Paid.")


@pytest.mark.parametrize("who_refuses", ["parent", "helper"])
def test_an_approve_that_is_an_empty_collection_is_asked(drive, who_refuses):
    class Allowed(list):
        def __call__(self, action):
            return action.tool == "clerk"

    def pay():
        raise AssertionError

    approvals = {"parent": lambda _: True, "helper": lambda _: True, who_refuses: Allowed()}
    clerk = calling(pay, approve=approvals["helper"]).as_tool("clerk", "Pays.")
    script = ["Action: clerk\nAction Input: Pay.", "Final Answer: ok"]
    run = drive(Agent(ScriptedModel(script), [clerk], approve=approvals["parent"]), "Go.")
    assert "refused" in run.events[2].run.events[2].text


def test_cancelling_ends_an_async_tool_and_is_no_crash(caplog):
    async def main():
        began, ended = asyncio.Event(), asyncio.Event()

        async def slow():
            began.set()
            try:
                await asyncio.sleep(PATIENCE)
            finally:
                ended.set()

        agent = calling(slow)
        task = asyncio.create_task(agent.arun("Go."))
        await began.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert ended.is_set() and not caplog.records
        assert "may have acted" in agent.last_run.events[-1].text

    asyncio.run(main())


def test_cancelling_hangs_up_on_the_server():
    began, hung_up = threading.Event(), threading.Event()

    def endless():
        began.set()
        try:
            while not server.closing.wait(0.01):
                yield event(chunk(content="la "))
        finally:
            hung_up.set()

    async def main():
        task = asyncio.create_task(Agent(connect(base_url=server.url)).arun("Sing."))
        await asyncio.to_thread(began.wait, PATIENCE)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    with MockServer(lambda body: Raw(endless(), content_type=SSE)) as server:
        asyncio.run(main())
        assert hung_up.wait(PATIENCE)
        assert len(server.bodies) == 1


def test_fifty_runs_wait_together_and_each_has_its_own_last_run():
    everyone = threading.Barrier(50, timeout=PATIENCE)

    def reply(request):
        everyone.wait()
        return f"Final Answer: {question_in(request)}"

    agent = Agent(ScriptedModel(reply))

    async def in_a_task(number):
        await agent.arun(str(number))
        await asyncio.sleep(0)
        return agent.last_run.answer

    async def main():
        return await asyncio.gather(*map(in_a_task, range(50)))

    def in_a_thread(number):
        agent.run(str(number))
        everyone.wait()
        return agent.last_run.answer

    with ThreadPoolExecutor(50) as threads:
        answers = list(threads.map(in_a_thread, range(50)))
    assert not agent.last_run.events
    assert answers == asyncio.run(main()) == [str(number) for number in range(50)]


def test_who_has_not_run_yet_never_gets_the_run_of_another():
    agent = Agent(ScriptedModel(lambda request: "Final Answer: private"))

    async def ask():
        await agent.arun("Mine?")
        await asyncio.to_thread(agent.run, "And mine?")

    async def look():
        return agent.last_run.events, await asyncio.to_thread(lambda: agent.last_run.events)

    async def server():
        await asyncio.create_task(ask())
        return await asyncio.create_task(look())

    assert asyncio.run(server()) == ((), ())


def test_a_worker_is_never_left_with_the_run_of_the_person_before():
    agent = Agent(ScriptedModel(lambda request: f"Final Answer: {question_in(request)}"))

    async def stream(question):
        return [event async for event in agent.asteps(question)]

    async def look():
        return agent.last_run.answer

    async def in_a_task():
        await agent.arun("first")
        inherited = await asyncio.create_task(look())
        await asyncio.create_task(stream("second"))
        return inherited, await look()

    def in_a_thread():
        agent.run("first")
        asyncio.run(stream("second"))
        return agent.last_run.answer

    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(in_a_thread).result() is None
    assert asyncio.run(in_a_task()) == (None, None)


def test_of_two_runs_in_turn_the_one_that_failed_is_the_last():
    agent = Agent(ScriptedModel([]))
    first, second = agent.steps("first"), agent.steps("second")
    next(first), next(second)
    with pytest.raises(ModelError):
        next(first)
    assert agent.last_run.events[0].text == "first"


def test_a_script_gets_the_last_run_of_its_own_async_code():
    agent = Agent(ScriptedModel(lambda request: f"Final Answer: {question_in(request)}"))

    async def main():
        agent.run("second")

    agent.run("first")
    asyncio.run(main())
    assert agent.last_run.answer == "second"


def test_a_notebook_gets_the_last_run_of_a_cell_that_awaits(tmp_path):
    sources = [
        "import asyncio, react_lite\n"
        "agent = react_lite.Agent(react_lite.models.ScriptedModel(['Final Answer: ok'] * 5))"
    ]
    ways = [
        "await agent.arun({!r})",
        "agent.run({!r})",
        "await asyncio.sleep(0); agent.run({!r})",
        "async for event in agent.asteps({!r}): pass",
        "await asyncio.wait_for(agent.arun({!r}), 60)",
    ]
    for number, way in enumerate(ways):
        check = f"assert agent.last_run.events[0].text == 'q{number}', agent.last_run"
        sources += [way.format(f"q{number}"), check, f"await asyncio.sleep(0); {check}"]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)  # raises if a cell does


def test_a_retry_never_answers_the_question_before(drive):
    memory = Summary(ScriptedModel([]), keep=0)  # its first request fails
    agent = Agent(ScriptedModel(["Final Answer: Paris"]), memory=memory)
    drive(agent, "Capital of France?")
    with pytest.raises(ModelError):
        drive(agent, "Capital of Peru?")
    with pytest.raises(ValueError, match="Ask the question again"):
        drive(agent, agent.last_run)


def test_threads_that_share_a_memory_lose_no_turn():
    def summarise(request):
        threading.Event().wait(0.001)  # lets another thread in
        so_far, turn = request["messages"][-1]["content"].split("\n\n")
        return f"{so_far.removeprefix('Summary so far: ')} {turn.split()[1]}"

    questions = [f"q{number}" for number in range(40)]
    for memory in (Buffer(), Window(40), Summary(ScriptedModel(summarise))):
        agent = Agent(ScriptedModel(lambda request: "Final Answer: ok"), memory=memory)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(agent.run, questions))
        words = " ".join(event.text for event in memory.recall("")).split()
        assert sorted(word for word in words if word[0] == "q") == sorted(questions)
