"""How well does `Agent(model, tools)` do with nothing else given? Needs a real model.

Usage: python dev/benchmarks/default_prompt.py [--held-out] [--no-example] [--dialect NAME]
"""

import argparse
import re

from unseen_worlds import HELD_OUT, TUNING

from react_lite import Agent, connect


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", help="a server to ask, in place of the local model")
    parser.add_argument("--dialect", default="react")
    parser.add_argument("--held-out", action="store_true", help="the questions not tuned on")
    parser.add_argument("--no-example", action="store_true", help="pass examples=[]")
    args = parser.parse_args()

    model = connect(base_url=args.base_url) if args.base_url else connect("local")
    scores = []
    for quiz in HELD_OUT if args.held_out else TUNING:
        examples = [] if args.no_example else None
        agent = Agent(model, quiz.tools, dialect=args.dialect, examples=examples)
        for question, right in quiz.answers.items():
            run = agent.run(question)
            numbers = re.findall(r"\d+(?:\.\d+)?", (run.answer or "").replace(",", ""))
            scores.append(right in map(float, numbers))
            print(f"right: {question}" if scores[-1] else f"WRONG:\n{run}\n", flush=True)
    print(f"{sum(scores)} of {len(scores)} right")


if __name__ == "__main__":
    main()
