"""The `react-lite` command, which `python -m react_lite` also runs."""

from collections.abc import Sequence

from . import cli

COMMANDS = {
    "ask": ("cli.ask", "answer one question, and show each step"),
    "chat": ("cli.chat", "talk with an agent that remembers the conversation"),
    "show": ("cli.show", "step through a saved run or another framework's trace, in a browser"),
    "model": ("course.model.command", "set up a real model on this computer, with no key"),
    "doctor": ("cli.doctor", "show each setting with its source, and say what to fix"),
    "course": ("course.command", "write out your own copy of the notebooks and exercises"),
    "grade": ("course.grading.command", "run the checks on exercise notebooks, and print marks"),
    "practice": ("course.practice.command", "serve a scripted model, for the capstone"),
}


def main(argv: Sequence[str] | None = None) -> int:
    return cli.run(COMMANDS, argv)


if __name__ == "__main__":
    raise SystemExit(main())
