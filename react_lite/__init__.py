"""A small ReAct agent. Start with `agent.py`, which holds the loop."""

from .agent import Agent
from .dialects import ParseError, parse
from .events import Action, Answer, Correction, Note, Observation, Question, Stopped, Thought
from .models import ModelError, RecordingMiss, connect, has_provider
from .run import Run
from .tools import Tool, ToolError, tool

__all__ = [
    "Action",
    "Agent",
    "Answer",
    "Correction",
    "ModelError",
    "Note",
    "Observation",
    "ParseError",
    "Question",
    "RecordingMiss",
    "Run",
    "Stopped",
    "Thought",
    "Tool",
    "ToolError",
    "connect",
    "has_provider",
    "parse",
    "tool",
]
