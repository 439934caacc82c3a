"""The loop of agent.py, for async code: the same moves, with an `await` wherever it waits."""

from collections.abc import AsyncIterator, Coroutine
from typing import TYPE_CHECKING, Any

from . import helpers, interruptions, last_run, limits
from .events import Action, Event, Observation
from .models import OnToken
from .moves import Ask, Call, Show
from .run import Run
from .tools.calling import start_tool
from .waiting import in_thread, on_this_loop

if TYPE_CHECKING:
    from .agent import Agent


async def advance(agent: "Agent", run: Run, on_token: OnToken | None) -> Run:
    if run.helper:
        helper = agent.helper_for(run)
        further = await helper.aadvance(run.helper, on_token)
        await _remember(helper, further)
        return agent.observe(run, further)
    match agent.next_move(run):
        case Show(event):
            return run.then(event)
        case Ask(request):
            on_token = on_this_loop(on_token) if on_token else None
            return agent.receive(run, await in_thread(agent.model.reply, request, on_token))
        case Call(action):
            return agent.observe(run, await _call(agent, action))


async def steps(
    agent: "Agent", question: str | Run, on_token: OnToken | None
) -> AsyncIterator[Event]:
    agent.last_run = Run(())
    run = question if isinstance(question, Run) else await in_thread(agent.start, question)
    agent.last_run = run
    for event in run.events[-1:]:
        yield event
    while run.status == "running":
        agent.last_run = run  # while we waited, this task may have served someone else
        run = agent.last_run = await advance(agent, run, on_token)
        await _remember(agent, run)
        if not run.helper:
            yield run.events[-1]


def run(agent: "Agent", question: str | Run, on_token: OnToken | None) -> Coroutine[Any, Any, Run]:
    # `asyncio.run` and `wait_for` make a new task, and the one who calls them wants `last_run` too.
    callers = last_run.reserve(agent)

    async def to_the_end() -> Run:
        try:
            async for _ in steps(agent, question, on_token):
                pass
        finally:
            callers.run = agent.last_run
        return callers.run

    return to_the_end()


async def _call(agent: "Agent", action: Action) -> Observation | Run:
    result: Observation | Run | None = interruptions.result_of(action)
    if not result and agent.approve is not None:
        result = limits.refusal(await in_thread(agent.approve, action))
    if result := result or await in_thread(helpers.start, agent.tools, action):
        return result
    with interruptions.watching(action):
        observation: Observation = await in_thread(start_tool, agent.tools, action)
    return observation


async def _remember(agent: "Agent", run: Run) -> None:
    if run.status != "running":
        await in_thread(agent.remember, run)
