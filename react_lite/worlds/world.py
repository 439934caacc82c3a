"""What a world is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..agent import Agent
from ..events import Action, Event, Observation, Thought
from ..models import Model, ScriptedModel
from ..tools import Tool


def step(thought: str, tool: Tool, parallel: bool = False, **arguments: Any) -> list[Event]:
    """One step of a worked example. The tool is really called, so the example stays true."""
    action = Action(tool.name, arguments, parallel=parallel)
    return [Thought(thought), action, Observation(tool(**arguments))]


@dataclass(frozen=True)
class Task:
    """A recorded question, and what a right answer to it mentions."""

    question: str
    expected: tuple[str, ...]
    also_in: tuple[str, ...] = ()  # dialects that it is recorded in, besides the world's own


@dataclass(frozen=True)
class World:
    name: str
    dialect: str
    instructions: str
    tools: Sequence[Tool]
    examples: Sequence[Sequence[Event]]
    tasks: Sequence[Task]

    def agent(self, model: Model, **changes: Any) -> Agent:
        """An agent for this world. `changes` are any of Agent's own arguments."""
        usual: dict[str, Any] = {
            "tools": self.tools,
            "dialect": self.dialect,
            "instructions": self.instructions,
            "examples": self.examples,
        }
        return Agent(model, **usual | changes)

    def first_messages(self, question: str, **changes: Any) -> list[dict[str, Any]]:
        """What this world's agent sends to begin a run: its rules, its examples, the question."""
        agent = self.agent(ScriptedModel([]), **changes)
        return [message.to_json() for message in agent.messages(agent.start(question))]

    def __repr__(self) -> str:
        return f"<World {self.name}: {', '.join(tool.name for tool in self.tools)}>"
