import asyncio

import pytest

from react_lite import Agent


@pytest.fixture(params=["run", "arun"])
def drive(request):
    if request.param == "run":
        return Agent.run
    return lambda agent, question: asyncio.run(agent.arun(question))
