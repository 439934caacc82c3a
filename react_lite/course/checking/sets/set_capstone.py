"""The capstone's check: the learner's script, a real openai client, and a scripted server."""

import ast
import json
import os
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from functools import partial, wraps
from itertools import pairwise
from pathlib import Path
from typing import Any

import openai

from ....i18n import tr
from ...practice.command import QUESTIONS, Stall
from ...practice.player import NEVER_ENDING, Exchange
from ...practice.rules import fault_in_request, text_of
from ...practice.server import serving
from ..comparing import Function, interruption, show, what_came_back
from ..guard import Outcome, replaced, run_guarded
from ..inputs import CTRL_C, Json
from ..loops import TROUBLE, Hunt, gave_reasons
from ..verdict import NotAttempted, Wrong

WINDOW = 5
RECOVERABLE = [misstep for misstep in TROUBLE if misstep not in NEVER_ENDING]
EACH_WITH_ITS_REASON = ("unreadable", "unknown_tool", "wrong_arguments", "cut_off")
LIKE_UNREADABLE = ("no_input", "code", "empty", "no_answer")  # one reason may serve for all
MODEL = "treasure-hunter"
GOOD_REPLY = 'Thought: I will dig.\nAction: dig\nAction Input: {"depth": 2}\nFinal Answer: 3 coins.'
WORDY = tr(
    "Here the model's thoughts mention the labels, and its JSON and its answer run over several "
    "lines. A label counts only at the start of a line, and an answer runs to the reply's end."
)
SHORT = tr("An answer can be short.")
FORGOTTEN = tr(
    "This question depends on the turn before it. Send that turn's question "
    "and its answer with every request."
)
TOO_OLD = tr("A very old turn is still being sent. Keep a window of the latest.")
MUDDLED = tr("Send the turns oldest first: a question as `user`, and its answer as `assistant`.")
Trial = Callable[[], None]


def check_my_agent(path: object) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise Wrong(tr('Pass the name of the file: `check("my_agent.py")`.'))
    script = Path(path)
    if not script.is_file():
        cause = tr("There is no `{name}` in this notebook's folder.")
        raise NotAttempted(cause.format(name=script.name))
    _check_imports(script)
    examiner = _Examiner(_load_solve(script))
    direct = openai.DefaultHttpx2Client(trust_env=False)  # no proxy stands in between
    with (
        serving(examiner.reply) as url,
        openai.OpenAI(base_url=url, api_key="none", http_client=direct) as examiner.client,
    ):
        trials: list[Trial] = [*examiner.trials(), partial(_run_as_script, script)]
        for number, trial in enumerate(trials, 1):
            try:
                trial()
            except Wrong as wrong:
                where = tr("Trial {number} of {total}.").format(number=number, total=len(trials))
                raise Wrong(f"{where} {wrong.cause}", wrong.rows, wrong.trace) from None
    return tr("Your agent passed all {count} trials.").format(count=len(trials))


def _check_imports(script: Path) -> None:
    try:
        tree = ast.parse(script.read_bytes(), script.name)
    except (SyntaxError, ValueError) as error:
        cause = tr("Python cannot read `{name}`. It must be valid Python, saved as UTF-8.")
        rows = [(tr("Raised"), f"{type(error).__name__}: {error}")]
        raise Wrong(cause.format(name=script.name), rows) from None
    for node in ast.walk(tree):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            names = ["." * node.level + (node.module or "")]
        for name in names:
            if name.partition(".")[0] not in {*sys.stdlib_module_names, "openai"}:
                cause = tr(
                    "The script imports `{name}`. It must work alone, with only `openai` and "
                    "the standard library. Paste in the functions that you need."
                )
                raise Wrong(cause.format(name=name))


def _load_solve(script: Path) -> Function:
    outcome = run_guarded(lambda: runpy.run_path(str(script), run_name="my_agent"))
    if outcome.error is not None or outcome.endless:
        cause = tr("Importing the script failed. Put what runs it under `if __name__ == ...`.")
        raise Wrong(cause, what_came_back(outcome))
    solve: Function | None = outcome.value.get("solve")
    if not callable(solve):
        raise NotAttempted(tr("`{name}` does not define `solve`.").format(name=script.name))
    return solve


class _Examiner:
    client: openai.OpenAI
    hunt: Hunt

    def __init__(self, solve: Function) -> None:
        self.solve = solve

    def reply(self, request: Json) -> tuple[Json, str]:
        player, fault = self.hunt.player, fault_in_request(request) or _fault_in_settings(request)
        player.complaint = player.complaint or fault
        return player.reply(request.get("messages"), request.get("tools"))

    def trials(self) -> Iterator[Trial]:
        for hunt in (Hunt(0), Hunt(1), Hunt(6), Hunt(1, dig_name="挖宝")):
            yield partial(self.works, hunt)
        yield partial(self.finds_the_treasure, Hunt(1, wordy=True), [], WORDY)
        yield partial(self.finds_the_treasure, Hunt(0, answer="7"), [], SHORT)
        yield self.keeps_conversations_apart  # or what is left of one trial would spoil the next
        troubled: list[Hunt] = []
        for misstep in RECOVERABLE:
            yield partial(self.recovers, Hunt(2, misstep, at=1), troubled)
        yield partial(self.gives_up, Hunt(2, "repeats"))
        yield partial(self.gives_up, Hunt(1, "babbles"))
        yield self.holds_a_conversation
        yield self.survives_an_outage
        yield self.can_be_stopped

    def attempt(self, hunt: Hunt, history: list[Any]) -> Outcome:
        self.hunt = hunt
        question = hunt.quest.question
        return run_guarded(lambda: self.solve(self.client, MODEL, question, hunt.tools, history))

    def finds_the_treasure(self, hunt: Hunt, history: list[Any], cause: str = "") -> None:
        hunt.expect_answer(self.attempt(hunt, history), cause)

    def works(self, hunt: Hunt) -> None:
        self.finds_the_treasure(hunt, [])
        for exchange in hunt.player.exchanges:
            if untold := _untold(hunt, exchange):
                cause = tr("{untold} A real model could not guess that.")
                hunt.refuse(cause.format(untold=untold))

    def keeps_conversations_apart(self) -> None:
        old, new = Hunt(0, seed=-1), Hunt(0, seed=-2)
        self.finds_the_treasure(old, [])
        self.finds_the_treasure(new, [])
        if old.quest.question in new.player.exchanges[0].sent:
            new.refuse(tr("A new conversation was sent an old one. Remember only in `history`."))

    def recovers(self, hunt: Hunt, troubled: list[Hunt]) -> None:
        self.finds_the_treasure(hunt, [])
        if hunt.misstep in EACH_WITH_ITS_REASON:
            troubled.append(hunt)
            gave_reasons(troubled)
        elif hunt.misstep in LIKE_UNREADABLE:
            gave_reasons([hunt])

    def gives_up(self, hunt: Hunt) -> None:
        hunt.expect_giving_up(self.attempt(hunt, []))

    def holds_a_conversation(self) -> None:
        history: list[Any] = []
        hunts = [Hunt(0, seed=seed) for seed in range(1, WINDOW + 3)]
        hunts[1] = Hunt(1, seed=2)
        self.finds_the_treasure(hunts[0], history)
        for last, hunt in pairwise(hunts):
            self.finds_the_treasure(hunt, history)
            for each in hunt.player.exchanges:
                if last.quest.question not in each.sent or last.quest.answer not in each.sent:
                    hunt.refuse(FORGOTTEN)
                if hunt is hunts[-1] and hunts[0].quest.question in each.sent:
                    hunt.refuse(TOO_OLD)
                if not _is_in_order(each.messages, hunts):
                    hunt.refuse(MUDDLED, [(tr("Sent"), show(each.messages))])

    def survives_an_outage(self) -> None:
        history: list[Any] = []
        hunt = Hunt(3, "down", at=1)
        outcome = self.attempt(hunt, history)
        if not isinstance(outcome.error, openai.APIError):
            cause = tr("Let the client's error out, so that the caller can tell it from giving up.")
            rows = [(tr("Expected"), tr("an openai.APIError")), *what_came_back(outcome)]
            hunt.refuse(cause, rows)
        if hunt.quest.question in str(history):
            cause = tr("Half a turn was left in `history`. Add a turn only once it is over.")
            hunt.refuse(cause, [(tr("History"), str(history))])

    def can_be_stopped(self) -> None:
        hunt = Hunt(1)

        @wraps(hunt.tools["dig"])
        def interrupted(*arguments: Any, **named: Any) -> None:
            raise KeyboardInterrupt

        hunt.tools["dig"] = interrupted
        if not isinstance(self.attempt(hunt, []).error, KeyboardInterrupt):
            cause = tr("The user pressed Ctrl-C while a tool ran.")
            hunt.refuse(f"{cause} {CTRL_C}")


def _is_in_order(messages: list[Json], hunts: list[Hunt]) -> bool:
    """Oldest first, and each text in its writer's role, unless one message holds a whole turn."""
    texts = [text_of([message]) for message in messages]
    roles = {number: message["role"] for number, message in enumerate(messages, 1)}

    def place(text: str) -> int:
        return max((number for number, each in enumerate(texts, 1) if text in each), default=0)

    turns = [(place(hunt.quest.question), place(hunt.quest.answer)) for hunt in hunts]
    places = [number for turn in turns for number in turn if number]
    return places == sorted(places) and all(
        asked == said or roles.get(asked) != "assistant" == roles.get(said, "assistant")
        for asked, said in turns
    )


def _fault_in_settings(request: Json) -> str:
    """What the practice server takes, though it would fail on a real model."""
    if request.get("model") != MODEL:
        return tr("Send the `model` that `solve` was given, and not a name of your own.")
    stops = request.get("stop") or []
    for stop in stops if isinstance(stops, list) else [stops]:
        if str(stop) in GOOD_REPLY:
            cause = tr("The stop sequence {stop!r} would end a real model's reply too soon.")
            return cause.format(stop=stop)
    return ""


def _untold(hunt: Hunt, exchange: Exchange) -> str | None:
    """What a model needs to know before its first call, and this request does not say."""
    told = f"{exchange.told} {json.dumps(exchange.schemas)}"
    words = set(re.findall(r"[A-Za-z]+", told))
    for call in hunt.quest.calls:
        if not exchange.schemas and not re.search(rf"(?a)(?<!\w){call.tool}(?!\w)", told):
            cause = tr("The model was not told the name `{tool}`, as a word by itself.")
            return cause.format(tool=call.tool)
        if call.description not in told:
            cause = tr("The model was not told what `{tool}` does, which is in its docstring.")
            return cause.format(tool=call.tool)
        if not words.issuperset(call.arguments):
            cause = tr("The model was not told the names of the parameters that `{tool}` takes.")
            return cause.format(tool=call.tool)
    for label in () if exchange.schemas else ("Action", "Action Input", "Final Answer"):
        if label not in exchange.sent:
            cause = tr("The model was not told how to reply: no rule or example has `{label}:`.")
            return cause.format(label=label)
    return None


def _run_as_script(script: Path) -> None:
    stall, question = Stall(), QUESTIONS[0]
    with (
        serving(stall.reply) as url,
        replaced(sys, argv=[script.name, "--base-url", url, question]),
    ):
        outcome = run_guarded(lambda: runpy.run_path(str(script), run_name="__main__") and None)
    ended_well = outcome.error is None or getattr(outcome.error, "code", 1) in (0, None)
    player = stall.player
    if not (ended_well and player and player.quest.answer in outcome.printed):
        stopped = None if isinstance(outcome.error, SystemExit) else interruption(outcome)
        silent = tr(
            "Run as a script, it did not print the answer. Keep the tools and `main` as given."
        )
        raise Wrong(
            (player and player.complaint) or stopped or silent,
            [(tr("Command"), f'python {script.name} --base-url URL "{question}"')]
            + [row for row in what_came_back(outcome) if row[0] != tr("Got")],
            player.trace if player else (),
        )
