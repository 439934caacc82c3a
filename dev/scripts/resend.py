"""Send a random sample of the recorded requests again, and report how many replies come back.

It asks the model on this computer (see `react-lite model`), and changes no recording.
"""

import argparse
import json
from random import Random

from react_lite import connect
from react_lite.events import Reply
from react_lite.models.recordings import DEFAULT_MODEL, shipped, shipped_models
from react_lite.models.wire import tidy


def words(reply: Reply) -> tuple[str, list]:
    """What the model wrote. A call's id is the server's, and so is the spacing of its JSON."""
    return reply.text, [(call.name, json.loads(call.arguments)) for call in reply.calls]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL, choices=shipped_models())
    parser.add_argument("--text", type=int, default=30, help="requests without tools")
    parser.add_argument("--tools", type=int, default=10, help="requests with tools")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    client, random = connect("local", model=args.model).client, Random(args.seed)
    for with_tools, wanted in ((False, args.text), (True, args.tools)):
        lines = shipped(args.model).lines.values()
        lines = [line for line in lines if bool(line["request"].get("tools")) == with_tools]
        sample = random.sample(lines, min(wanted, len(lines)))
        same_words = same_tokens = 0
        # Requests that begin alike go together, since the server need not read that part again.
        for line in sorted(sample, key=lambda line: json.dumps(line["request"]["messages"])):
            request = line["request"] | {"stream": False}
            then = tidy(line["response"])
            now = tidy(client.post("/chat/completions", body=request, cast_to=object))
            same_words += words(now) == words(then)
            same_tokens += now.usage.prompt_tokens == then.usage.prompt_tokens
            if (words(now), now.usage.prompt_tokens) != (words(then), then.usage.prompt_tokens):
                for when, reply in (("recorded", then), ("now", now)):
                    print(f"{when:>10}: {reply.usage.prompt_tokens} {words(reply)}", flush=True)
        print(
            f"{'With' if with_tools else 'Without'} tools, of {len(sample)}: {same_words} replies "
            f"are the same word for word, and prompt_tokens agrees on {same_tokens}.",
            flush=True,
        )


if __name__ == "__main__":
    main()
