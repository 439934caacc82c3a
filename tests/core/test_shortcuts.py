"""What is kept from step to step, for speed, must never change a request or a run."""

from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite import Agent, Observation, Run, tool
from react_lite.dialects import DIALECTS
from react_lite.events import Reply, ToolCall
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel
from react_lite.run import split_steps


def echo(text: str) -> str:
    return text


REPLIES = [
    Reply("Thought: One.\nAction: echo\nAction Input: a"),
    Reply("Action: echo\nAction Input: b"),
    Reply("Action: missing\nAction Input: c"),
    Reply(""),
    Reply("Two at once.", (ToolCall("echo", '{"text": "d"}', "same"),) * 2),
    Reply("", (ToolCall("missing"), ToolCall("echo", '{"text": "e"}'))),
]


def request_of(agent, run):
    sent = agent.dialect.request(agent.prompt, run)["messages"]
    assert sent == [message.to_json() for message in agent.dialect.messages(agent.prompt, run)]
    return sent


class Checking:
    """A scripted model that checks each request against one that is written from scratch."""

    name = "scripted"

    def __init__(self, replies):
        self.replies, self.agent = iter(replies), None

    def reply(self, request, on_token=None):
        run = Run(self.agent.last_run.events, self.agent.last_run.recalled)
        afresh = self.agent.dialect.messages(self.agent.prompt, run)
        assert request["messages"] == [message.to_json() for message in afresh]
        assert self.agent.last_run.steps == split_steps(run.events)
        request["messages"][0]["content"] = "A model may change what it is given."
        return next(self.replies, Reply("Final Answer: done"))


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(DIALECTS)), st.lists(st.sampled_from(REPLIES), max_size=8))
def test_a_growing_request_equals_one_written_from_scratch(dialect, replies):
    model = Checking([*replies, Reply("Final Answer: done"), *replies])
    model.agent = Agent(model, [echo], dialect=dialect, memory=Buffer())
    for question in ("First?", "Second?"):
        run = model.agent.run(question)
    for length in range(1, len(run.events) + 1):
        request_of(model.agent, Run(run.events[:length], run.recalled))


def test_a_template_a_fork_and_a_new_tool_each_reach_the_next_request():
    for template in (None, "{tools}\n{agent_scratchpad}\n{input}"):
        script = [REPLIES[0].text, REPLIES[1].text, "Final Answer: done"]
        agent = Agent(ScriptedModel(script), [echo], template=template)
        events = agent.run("Well?").events
        one_step, two_steps = Run(events[:4]), Run(events[:6])
        forked = Run((*one_step.fork(3, Observation("edited")).events, *events[4:6]))

        request_of(agent, one_step)
        assert "edited" in str(request_of(agent, forked))
        request_of(agent, one_step)
        agent.tools["shout"] = tool(echo, name="shout")
        assert "shout" in str(request_of(agent, two_steps))
