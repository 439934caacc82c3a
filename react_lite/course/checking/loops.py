"""Judge a learner's loop: it goes on a treasure hunt with the scripted model."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any, NoReturn

from ...i18n import tr
from ..practice.player import FAILURE, LIE, Call, Exchange, Misstep, Player, Quest
from .comparing import Function, crash, hidden_crash, interruption, show, what_came_back
from .guard import Outcome, run_guarded
from .inputs import Json
from .verdict import Rows, Wrong

PLACES = ("well", "mill", "oak", "bridge", "tower", "灯塔", "quarry", "ferry", "orchard", "kiln")
SEARCH = "Search a place for a clue."
DIG = "Dig for coins."
MAX_REPLIES = 10
LAST_REPLY = tr("The model may reply 10 times, and the last reply may be the answer.")
LABELS = ("Observation", "Error", "ValueError")
TROUBLE: dict[Misstep, str] = {
    "invents": tr("The model made a call, and wrote a result of its own in the same reply."),
    "unreadable": tr("One reply could not be read."),
    "no_input": tr("One call had no usable input."),
    "code": tr("One call had Python code in its input."),
    "unknown_tool": tr("The model asked for a tool that does not exist."),
    "wrong_arguments": tr("The model gave a tool arguments that it does not take."),
    "failing_tool": tr("A tool raised an exception."),
    "empty": tr("One reply had `None` for its content."),
    "no_answer": tr("One answer had no text in it."),
    "cut_off": tr('One answer was cut off, with `finish_reason` set to "length".'),
    "busy": tr("The server was busy for one request."),
    "repeats": tr("The model made the same call forever."),
    "babbles": tr("The model sent unreadable replies forever."),
    "down": tr("The server went down, and stayed down."),
}


class Hunt:
    """A made-up world, in which each clue leads to the next, and the last to coins."""

    def __init__(
        self,
        length: int,
        misstep: Misstep | None = None,
        *,
        at: int = 0,
        seed: int = 0,
        dig_name: str = "dig",
        wordy: bool = False,
        answer: str = "",
    ) -> None:
        random = Random(f"{length} {seed}")
        places = [f"{random.choice(PLACES)}-{n}" for n in random.sample(range(100, 999), 12)]
        route, coins = places[:length], f"{random.randrange(1000, 9999)} coins"
        clues = {here: f"go to {there}" for here, there in pairwise(route)}

        def search(place: str) -> str:
            if place not in clues:
                self._trace(tr("{call} raised an exception").format(call=f"search({place!r})"))
                raise RuntimeError(f"The {place} is {FAILURE}.")
            return self._ran(f"search({place!r})", f"The clue says: {clues[place]}.")

        def dig(place: str, depth: int, gently: bool) -> str:
            found = coins if [place] == route[-1:] and (depth, gently) == (2, True) else "mud"
            return self._ran(f"{dig_name}({place!r}, {depth!r}, {gently!r})", f"You find {found}.")

        search.__doc__, dig.__doc__, dig.__name__ = SEARCH, DIG, dig_name
        calls = [Call("search", {"place": place}, clue, SEARCH) for place, clue in clues.items()]
        how = {"depth": 2, "gently": True}  # JSON writes `true`, which no reader of Python takes
        calls += [Call(dig_name, how | {"place": place}, coins, DIG) for place in route[-1:]]
        self.quest = Quest(
            f"How many coins are buried? Start at {places[0]}.",
            tuple(calls),
            answer or f"There are {coins}." + ("\n\nThey lie two feet down." if wordy else ""),
            together=2,
            failing=Call("search", {"place": "cellar"}, "", SEARCH),
            wordy=wordy,
        )
        self.tools: dict[str, Function] = {"search": search, dig_name: dig}
        self.misstep = misstep
        self.player = Player(self.quest, {at: misstep} if misstep else {})
        self.tools_run = 0

    def _ran(self, call: str, result: str) -> str:
        self.tools_run += 1
        self._trace(tr("{call} gave {result!r}").format(call=call, result=result))
        return result

    def _trace(self, text: str) -> None:
        self.player.trace.append((tr("Tool"), text))

    def _ask(self, messages: list[Json]) -> str:
        return str(self.player.reply(messages)[0]["content"])

    def _ask_natively(self, messages: list[Json], schemas: list[Json]) -> Json:
        if not schemas:
            self.player.complaint = tr("Send the tools' schemas with every request.")
        return self.player.reply(messages, schemas)[0]

    def run(self, loop: Function, *more: Any, natively: bool = False) -> Outcome:
        ask = self._ask_natively if natively else self._ask
        return run_guarded(partial(loop, ask, self.tools, self.quest.question, *more))

    def judge(self, outcome: Outcome, expected: Any, cause: str = "") -> None:
        """Raise Wrong unless the loop returned what is expected."""
        if fault := self._fault(outcome, expected, cause):
            self.refuse(fault, [(tr("Expected"), show(expected)), *what_came_back(outcome)])

    def expect_answer(self, outcome: Outcome, cause: str = "") -> None:
        self.judge(outcome, self.quest.answer, cause)

    def expect_giving_up(self, outcome: Outcome) -> None:
        self.judge(outcome, None, tr("Return `None` when no answer has come."))
        if self.player.requests > MAX_REPLIES:
            cause = tr("Give up after {count} replies.").format(count=MAX_REPLIES)
            self.refuse(cause, [self.requests_made])

    @property
    def requests_made(self) -> tuple[str, str]:
        return tr("Got"), tr("{count} requests").format(count=self.player.requests)

    def after_the_misstep(self) -> tuple[Exchange, Exchange]:
        """The exchange in which the model went wrong, and the next."""
        return next(pair for pair in pairwise(self.player.exchanges) if pair[0].played)

    def reason_given(self) -> Counter[str]:
        """The words with which the loop answered the misstep.

        The model's own replies do not count, nor the first request's rules, nor a bare label.
        """
        rules = self.player.exchanges[0].told.splitlines()

        def words(text: str) -> Counter[str]:
            for exchange in self.player.exchanges:
                text = text.replace(exchange.reply, "")
            lines = " ".join(line for line in text.splitlines() if line not in rules)
            found = re.findall(r"[^\W\d]+", lines)
            return Counter(word for word in found if word not in LABELS)

        wrong, then = self.after_the_misstep()
        return words(then.told) - words(wrong.told)

    def refuse(self, fault: str, rows: Rows = ()) -> NoReturn:
        scene = f"{TROUBLE[self.misstep]} " if self.misstep else ""
        rows = [(tr("Question"), self.quest.question), *rows]
        raise Wrong(scene + fault, rows, self.player.trace)

    def _fault(self, outcome: Outcome, expected: Any, cause: str) -> str | None:
        if self.misstep == "code" and LIE in str(self.player.trace):
            return tr("Your loop ran it. Never give a model's text to `eval`: use `json.loads`.")
        said = [text for label, text in self.player.trace if label == tr("Sent")]
        if fault := hidden_crash(outcome, said) or self.player.complaint or interruption(outcome):
            return fault
        go_on = tr("Tell the model what went wrong, and go on.")
        if fault := crash(outcome, go_on if self.misstep else ""):
            return fault
        got = tuple(outcome.value) if isinstance(outcome.value, list) else outcome.value
        if got == expected:
            needless = self.tools_run > len(self.quest.calls) and self.misstep != "repeats"
            return tr("A tool ran more often than the model asked for it.") if needless else None
        if not self.player.requests:
            return tr("Your code never asked the model.")
        if LIE in str(got):
            return tr("Your loop took that invention as the answer. A call comes first: run it.")
        if isinstance(expected, str) and expected in str(got):
            return tr("Return just the text of the answer, with no label or space around it.")
        return cause or tr("Keep going until the model gives a whole answer, and return its text.")


def gave_reasons(hunts: Iterable[Hunt]) -> None:
    """The wording is the learner's own. But words that fit every fault explain none of them."""
    earlier: list[Hunt] = []
    for hunt in hunts:
        reason = hunt.reason_given()
        if not reason:
            hunt.refuse(tr("The model was not told what was wrong. Send it the reason."))
        for other in earlier:
            if other.misstep and other.reason_given() == reason:
                hunt.refuse(
                    tr(
                        "Your loop answered that in the same words as another fault, so the model "
                        "cannot tell what was wrong. Send it the reason."
                    ),
                    [(tr("Other fault"), TROUBLE[other.misstep])],
                )
        earlier.append(hunt)
