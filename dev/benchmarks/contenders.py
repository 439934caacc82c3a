"""The same agent, written in each library. Each imports inside its function, to be timed.

A contender takes a base URL, one tool and a number of steps. It returns a function that runs
the agent and gives its answer.
"""

import json
import re
from collections.abc import Callable
from functools import partial

Tool = Callable[[str], str]
Ready = Callable[[], object]

QUESTION = "Count upwards with the tool until you are done."
RULES = "Write a Thought, then either an Action and an Action Input, or a Final Answer."


def bare_text(url: str, add_one: Tool, steps: int) -> Ready:
    from openai import OpenAI

    create = OpenAI(base_url=url, api_key="none").chat.completions.create

    def run() -> str:
        messages = [{"role": "system", "content": RULES}, {"role": "user", "content": QUESTION}]
        while True:
            reply = create(model="scripted", messages=messages, stop=["\nObservation:"])
            text = reply.choices[0].message.content
            if answer := re.search("Final Answer: (.*)", text):
                return answer[1]
            result = add_one(re.search("Action Input: (.*)", text)[1])
            messages.append({"role": "assistant", "content": text})
            messages.append({"role": "user", "content": f"Observation: {result}"})

    return run


def bare_calls(url: str, add_one: Tool, steps: int) -> Ready:
    from openai import OpenAI

    create = OpenAI(base_url=url, api_key="none").chat.completions.create
    schema = {"type": "object", "properties": {"number": {"type": "string"}}}
    tools = [{"type": "function", "function": {"name": "add_one", "parameters": schema}}]

    def run() -> str:
        messages = [{"role": "user", "content": QUESTION}]
        while True:
            message = create(model="scripted", messages=messages, tools=tools).choices[0].message
            if not message.tool_calls:
                return message.content
            messages.append(message.to_dict())
            for call in message.tool_calls:
                result = add_one(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    return run


def react_lite(url: str, add_one: Tool, steps: int, dialect: str) -> Ready:
    from react_lite import Agent, connect

    model = connect(base_url=url, model="scripted")
    agent = Agent(model, [add_one], dialect=dialect, max_steps=steps)
    return lambda: agent.run(QUESTION).answer


def langchain_text(url: str, add_one: Tool, steps: int) -> Ready:
    from langchain_classic.agents import AgentExecutor, create_react_agent
    from langchain_core.prompts import PromptTemplate
    from langchain_core.tools import tool
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(base_url=url, api_key="none", model="scripted", disable_streaming=True)
    prompt = PromptTemplate.from_template(
        RULES + "\n{tool_names}\n{tools}\n{input}\n{agent_scratchpad}"
    )
    tools = [tool(add_one)]
    agent = create_react_agent(model, tools, prompt)
    executor = AgentExecutor(
        agent=agent, tools=tools, max_iterations=steps + 1, stream_runnable=False
    )
    return lambda: executor.invoke({"input": QUESTION})["output"]


def langchain_calls(url: str, add_one: Tool, steps: int) -> Ready:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(base_url=url, api_key="none", model="scripted"), [add_one])
    start, limit = {"messages": [("user", QUESTION)]}, {"recursion_limit": 2 * steps + 1}
    return lambda: agent.invoke(start, limit)["messages"][-1].content


def smolagents(url: str, add_one: Tool, steps: int) -> Ready:
    from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool

    model = OpenAIModel("scripted", api_base=url, api_key="none")
    agent = ToolCallingAgent([tool(add_one)], model, max_steps=steps, verbosity_level=LogLevel.OFF)
    return lambda: agent.run(QUESTION)


def pydantic_ai(url: str, add_one: Tool, steps: int) -> Ready:
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url, api_key="none"))
    agent = Agent(model, tools=[add_one])
    return lambda: agent.run_sync(QUESTION, usage_limits=UsageLimits(request_limit=steps)).output


# Each name ends with how a step is written: as ReAct text, or as the API's tool calls.
CONTENDERS = {
    "bare loop, text": bare_text,
    "react_lite, text": partial(react_lite, dialect="react"),
    "LangChain, text": langchain_text,
    "bare loop, calls": bare_calls,
    "react_lite, calls": partial(react_lite, dialect="native"),
    "LangChain, calls": langchain_calls,
    "pydantic-ai, calls": pydantic_ai,
    "smolagents, calls": smolagents,
}
