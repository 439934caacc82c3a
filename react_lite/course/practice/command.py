"""`react-lite practice`: a scripted server, for running the capstone with no key."""

import argparse
import re
import sys

from ...worlds import fruit
from ..checking.guard import Halt
from .player import Call, Misstep, Player, Quest
from .rules import Json, fault_in_request, text_of

PORT = 8765
QUESTIONS = [task.question for world in (fruit.ENGLISH, fruit.CHINESE) for task in world.tasks]
MISSTEPS: dict[int, Misstep] = {0: "invents", 1: "busy", 2: "unknown_tool", 3: "cut_off"}


def fruit_quest(question: str) -> Quest:
    names = "|".join(sorted(fruit.PRICES, key=len))
    basket = [(int(n), name) for n, name in re.findall(rf"(\d+)\D({names})", question)]
    calls = [
        Call("query_fruit_unit_price", {"fruit_name": name}, str(fruit.PRICES[name]))
        for _, name in basket
    ]
    expression = " + ".join(f"{count} * {fruit.PRICES[name]}" for count, name in basket)
    total = f"{sum(count * fruit.PRICES[name] for count, name in basket):g}"
    calls.append(Call("calculator", {"expression": expression}, total))
    answer = f"That comes to {total} yuan." if question.isascii() else f"一共需要{total}元。"
    return Quest(question, tuple(calls), answer, together=len(basket))


class Stall:
    """Plays the fruit questions, one run after another."""

    def __init__(self, misbehave: bool = True) -> None:
        self.missteps = MISSTEPS if misbehave else {}
        self.player: Player | None = None

    def reply(self, request: Json) -> tuple[Json, str]:
        if fault := fault_in_request(request):
            raise Halt(fault)
        messages = request["messages"]
        text = text_of(messages)
        question = max(QUESTIONS, key=text.rfind)
        quest, since = fruit_quest(question), text.rpartition(question)[2]
        if question not in text or quest.answer in since:  # or it is only in the history
            raise Halt(f"This is a script, which knows only these questions: {QUESTIONS}")
        just_asked = question in text_of(messages[-1:])
        has_begun = not just_asked or quest.calls[0].result in since
        if not (has_begun and self.player and self.player.quest == quest):
            self.player = Player(quest, self.missteps)
        return self.player.reply(messages, request.get("tools"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, help=f"default: {PORT}")
    parser.add_argument("--behave", action="store_true", help="send only good replies")


def main(args: argparse.Namespace) -> int:
    from .server import ScriptedServer

    stall = Stall(misbehave=not args.behave)

    def reply(request: Json) -> tuple[Json, str]:
        try:
            return stall.reply(request)
        finally:
            if stall.player and stall.player.played:
                print(f"Misbehaved on purpose: {stall.player.played.replace('_', ' ')}", flush=True)

    try:
        server = ScriptedServer(reply, args.port)
    except (OSError, OverflowError) as error:
        raise OSError(f"Port {args.port}: {error}. Choose another with --port.") from None
    with server:
        print(f"A scripted model is at {server.url} until you press Ctrl-C. It knows:")
        print(*(f"  {question}" for question in QUESTIONS), sep="\n")
        script = f"{sys.executable} my_agent.py --base-url {server.url}"
        print("In another terminal, in the folder that holds your script, run:")
        print(f'  {script} "{QUESTIONS[1]}"', flush=True)
        server.serve_forever()
    return 0
