"""`react-lite chat`: one question after another, with memory."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import suppress

from ..advice import command
from ..events import Observation, Stopped
from ..memory import Buffer
from ..models import ModelError
from .options import add_arguments, agent_maker, is_live
from .screen import complain, remark
from .transcript import show_run

__all__ = ["add_arguments", "main"]
HELP = "Ctrl-C stops a reply, /new forgets the conversation, and /quit leaves."
WHEN_MEMORY_IS_THE_CAUSE = {
    "miss": "The recorded questions were each asked first. Type /new to forget the earlier ones.",
    "context": "Type /new to forget the conversation so far.",
}


def main(args: argparse.Namespace) -> int:
    memory = Buffer()
    agent_for, live, typed = agent_maker(args, memory), is_live(args), sys.stdin.isatty()
    remark(f"Tools: {', '.join(agent_for('').tools)}. {HELP}")
    if not live:
        remark(f"No provider is set, so only the questions in `{command('ask --list')}` will work.")

    all_answered = True
    for line in typed_lines() if typed else piped_lines():
        question = line.strip()
        if question in ("/quit", "/exit"):
            break
        if question == "/new":
            memory.turns.clear()
            remark("The conversation is forgotten.")
        elif question.startswith("/") and question[1:].isalpha():
            remark(HELP)
        elif question:
            agent = agent_for(question)
            try:
                run = show_run(agent, question, live=live, echo_question=not typed)
                all_answered &= run.status == "answered"
            except ModelError as error:
                all_answered = False
                complain(str(error))
                if memory.turns and error.kind in WHEN_MEMORY_IS_THE_CAUSE:
                    remark(WHEN_MEMORY_IS_THE_CAUSE[error.kind])
            except KeyboardInterrupt:
                if not typed:  # the next line would only start another reply
                    raise
                remark("Stopped.")
            run = agent.last_run  # if a tool has acted, the next turn must know
            if run.status == "running" and any(isinstance(it, Observation) for it in run.events):
                agent.remember(run.then(Stopped("The turn was interrupted.", "stuck")))
    return 0 if typed or all_answered else 1


def typed_lines() -> Iterator[str]:
    with suppress(ImportError):  # Windows has none, and edits lines by itself
        import readline  # noqa: F401  (importing it gives `input` history and arrow keys)
    while True:
        try:
            yield input("\n> ")
        except KeyboardInterrupt:
            remark("\nType /quit to leave.")
        except EOFError:
            print()
            return


def piped_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    try:
        for line in sys.stdin:
            if "\0" in line:  # UTF-16 with no byte order mark
                raise UnicodeError
            yield line
    except UnicodeError:
        raise ValueError("The piped questions are not UTF-8. Save them again as UTF-8.") from None
