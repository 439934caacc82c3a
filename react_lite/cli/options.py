"""The flags that `ask` and `chat` share, and the agent that they describe."""

import argparse
from collections.abc import Callable
from pathlib import Path

from ..agent import Agent
from ..dialects import DIALECTS
from ..memory import Memory
from ..models import connect
from ..models.providers import PROVIDERS
from ..models.settings import read_settings
from ..models.sources import choose_sources
from ..worlds import WORLDS, find_world
from .tool_file import load_tools

DEFAULT_WORLD = "fruit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the agent").add_argument
    add("--world", metavar="NAME", help=f"{', '.join(WORLDS)} (default: {DEFAULT_WORLD})")
    add("--tools", metavar="FILE.py", type=Path, help="your own functions, in place of a world")
    add("--dialect", metavar="NAME", help=f"{', '.join(DIALECTS)} (default: the world's own)")
    add("--max-steps", metavar="N", type=int, default=10, help="replies to allow (default: 10)")
    model = parser.add_argument_group("the model (default: your settings, or else the recordings)")
    model.add_argument("--provider", metavar="NAME", help=", ".join([*PROVIDERS, "local"]))
    model.add_argument("--model", metavar="NAME", help="the model's name")
    model.add_argument("--base-url", metavar="URL", help="any OpenAI-compatible server")


def agent_maker(args: argparse.Namespace, memory: Memory | None = None) -> Callable[[str], Agent]:
    """A function from a question to its agent, since a world follows the question's language."""
    if args.tools and args.world:
        raise ValueError("--tools takes the place of a world. Give --tools or --world, not both.")
    tools = load_tools(args.tools) if args.tools else None
    model = connect(args.provider, base_url=args.base_url, model=args.model)
    choices = {"memory": memory, "max_steps": args.max_steps}
    if args.dialect is not None:
        choices["dialect"] = args.dialect

    def agent_for(question: str) -> Agent:
        if tools:
            return Agent(model, tools, **choices)
        return find_world(args.world or DEFAULT_WORLD, question).agent(model, **choices)

    return agent_for


def is_live(args: argparse.Namespace) -> bool:
    return bool(choose_sources(read_settings, args.provider, args.base_url, args.model).endpoint)
