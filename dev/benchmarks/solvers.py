"""The contenders of solved.py, each with its own default prompt. Each imports inside its function.

A contender takes a model from `connect`, the tools and a question, and returns its answer.
"""

import asyncio
from collections.abc import Callable
from functools import partial, wraps
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import httpx2
import openai

from react_lite import Agent, ToolError
from react_lite.models.client import ChatModel

Tools = list[Callable[..., object]]

MAX_STEPS = 8  # the hardest questions take 6 replies, at one call a reply
OPTIONS = {"temperature": 0, "max_tokens": 300}


def react_lite(model: ChatModel, tools: Tools, question: str) -> object:
    return Agent(model, tools, max_steps=MAX_STEPS).run(question).answer


def react_lite_code(model: ChatModel, tools: Tools, question: str) -> object:
    from react_lite.sandbox import code_agent

    return code_agent(model, tools, max_steps=MAX_STEPS).run(question).answer


def langchain(model: ChatModel, tools: Tools, question: str) -> object:
    from langchain.agents import create_agent
    from langchain_core.tools import StructuredTool, ToolException
    from langchain_openai import ChatOpenAI
    from langgraph.errors import GraphRecursionError

    llm = ChatOpenAI(
        model=model.name,
        api_key="none",
        root_client=model.client,
        client=model.client.chat.completions,
        **OPTIONS,
    )
    as_tool = partial(StructuredTool.from_function, parse_docstring=True, handle_tool_error=True)
    agent = create_agent(llm, [as_tool(raising(ToolException, each)) for each in tools])
    try:
        state = agent.invoke({"messages": [("user", question)]}, {"recursion_limit": 2 * MAX_STEPS})
    except GraphRecursionError:
        return None
    return state["messages"][-1].content


def pydantic_ai(model: ChatModel, tools: Tools, question: str) -> object:
    from pydantic_ai import (
        Agent,
        ModelRetry,
        UnexpectedModelBehavior,
        UsageLimitExceeded,
        UsageLimits,
    )
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    agent = Agent(
        OpenAIChatModel(model.name, provider=OpenAIProvider(openai_client=as_async(model.client))),
        tools=[raising(ModelRetry, each) for each in tools],
        model_settings=OPTIONS,
        retries=MAX_STEPS,  # by default, a tool's second error ends the run
    )
    limits = UsageLimits(request_limit=MAX_STEPS)
    try:
        return asyncio.run(agent.run(question, usage_limits=limits)).output
    except (UsageLimitExceeded, UnexpectedModelBehavior):
        return None


def smolagents(model: ChatModel, tools: Tools, question: str, kind: str) -> object:
    import smolagents

    agent = getattr(smolagents, kind)(
        [smolagents.tool(each) for each in tools],
        smolagents.OpenAIModel(model.name, client=model.client, **OPTIONS),
        max_steps=MAX_STEPS,
        verbosity_level=smolagents.LogLevel.OFF,
    )
    # A call that is read from text gets a random id, which goes into the next prompt.
    ids = (f"call_{number}" for number in count(1))
    with patch("smolagents.models.uuid", SimpleNamespace(uuid4=ids.__next__)):
        return agent.run(question)


def raising(kind: type[Exception], function: Callable[..., object]) -> Callable[..., object]:
    """The tool, with its errors in the form that a framework passes on to the model."""

    @wraps(function)
    def translated(**arguments: object) -> object:
        try:
            return function(**arguments)
        except ToolError as error:
            raise kind(str(error)) from None

    return translated


def as_async(client: openai.OpenAI) -> openai.AsyncOpenAI:
    """An async client that hands each request to this one, so that it is recorded too."""

    def hand_over(request: httpx2.Request) -> httpx2.Response:
        reply = client.post("/chat/completions", content=request.content, cast_to=object)
        return httpx2.Response(200, json=reply)

    http = httpx2.AsyncClient(transport=httpx2.MockTransport(hand_over), trust_env=False)
    return openai.AsyncOpenAI(
        base_url=client.base_url, api_key="none", max_retries=0, http_client=http
    )


SOLVERS = {
    "react_lite Agent": react_lite,
    "react_lite code_agent": react_lite_code,
    "LangChain create_agent": langchain,
    "pydantic-ai Agent": pydantic_ai,
    "smolagents ToolCallingAgent": partial(smolagents, kind="ToolCallingAgent"),
    "smolagents CodeAgent": partial(smolagents, kind="CodeAgent"),
}
