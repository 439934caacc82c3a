"""`react-lite ask`: one question, as a transcript or as JSON."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from ..advice import command
from ..run import Run
from ..saved_runs import event_to_json
from ..worlds import WORLDS, find_world
from . import options
from .options import DEFAULT_WORLD, agent_maker, is_live
from .screen import remark, say
from .transcript import show_run, show_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="QUESTION", help="best put in quotes")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--list", action="store_true", help="print the recorded questions")
    output.add_argument("--json", action="store_true", help="print the answer, status and events")
    options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    if args.list:
        list_questions(args.world)
        return 0
    if args.json:
        run = ask_for_json(args)
    else:
        question = question_in(args)
        run = show_run(agent_maker(args)(question), question, live=is_live(args))
    return 0 if run.status == "answered" else 1


def question_in(args: argparse.Namespace) -> str:
    question = " ".join(args.words).strip()
    if not question:
        raise ValueError(f"Give a question, in quotes. For some to try: {command('ask --list')}")
    if re.search(r"[\ud800-\udfff]", question):  # how Python keeps bytes that it cannot decode
        raise ValueError("The question is not in this terminal's encoding. Set that to UTF-8.")
    return question


def list_questions(only_world: str | None) -> None:
    remark(f"These replay with no key. Put one after `{command('ask')}`:")
    for name in [find_world(only_world).name] if only_world else WORLDS:
        flags = "" if name == DEFAULT_WORLD else f" --world {name}"
        for world in WORLDS[name].values():
            for task in world.tasks:
                for dialect in ("", *(f" --dialect {other}" for other in task.also_in)):
                    say(f'"{task.question}"', (flags + dialect, "cyan"))


def ask_for_json(args: argparse.Namespace) -> Run:
    """Print exactly one object, whatever goes wrong. An error is then reported as usual."""
    agent = None
    try:
        with stdout_to_stderr():
            question = question_in(args)
            agent = agent_maker(args)(question)
            agent.run(question)
    finally:
        run = agent.last_run if agent else Run(())
        status = "error" if run.status == "running" else run.status
        events = [event_to_json(event) for event in run.events]
        result = {"answer": run.answer, "status": status, "events": events}
        print(json.dumps(result), flush=True)  # all ASCII, so no pipe or shell can garble it
    show_source(run)
    return run


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Move what a tool prints out of the way, and what any program that it starts prints."""
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
