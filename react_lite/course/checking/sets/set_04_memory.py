"""Checks for lesson 4: what to carry from one question into the next."""

import copy
import re
from functools import partial
from random import Random
from typing import Any

from ....i18n import tr
from ...practice.rules import fault_in, text_of
from ..comparing import (
    Cases,
    Function,
    Such,
    crash,
    in_rounds,
    interruption,
    plain,
    rounds,
    show,
    what_came_back,
)
from ..guard import Halt, run_guarded
from ..inputs import THINGS, Json, assistant, price, system, user
from ..verdict import Wrong

FACT = re.compile(r"#\d{4}")


def _turn(random: Random, steps: int = 0) -> list[Json]:
    middle = [assistant("Action: find"), user(f"Observation: {price(random)}")] * steps
    question = user(f"Question: {random.choice(THINGS)}?")
    return [question, *middle, assistant(f"Final Answer: {price(random)}")]


def check_chat(answer: Function) -> str:
    for history in ([system("Be brief.")], []):
        for number, random in enumerate(rounds(4)):
            reply = ConnectionError("no reply") if number == 2 else price(random)
            _chat_once(answer, history, f"{random.choice(THINGS)}?", reply)
    return tr("Right over 2 conversations of 4 questions, in which some requests failed.")


def _chat_once(chat: Function, history: list[Json], question: str, reply: str | Exception) -> None:
    before, sent = plain(copy.deepcopy(history)), []

    def ask(messages: list[Json]) -> str:
        sent.append(plain(copy.deepcopy(messages)))
        if isinstance(reply, Exception):
            raise reply
        return reply

    def refuse(cause: str, expected: Any, *rows: tuple[str, str]) -> Wrong:
        given = [(tr("History"), show(before)), (tr("Question"), show(question))]
        return Wrong(cause, [*given, (tr("Expected"), show(expected)), *rows])

    outcome = run_guarded(partial(chat, ask, history, question))
    request = [*before, user(question)]
    crashed = None if outcome.error is reply else crash(outcome)
    if cause := interruption(outcome) or crashed:
        raise refuse(cause, reply, *what_came_back(outcome))
    if sent != [request]:
        cause = tr("Ask once, with the whole history and then the new question.")
        raise refuse(cause, request, *((tr("Sent"), show(messages)) for messages in sent))
    if isinstance(reply, Exception):
        after = before
        cause = tr("`ask` raised, and half a turn was left behind. Ask first, then add.")
    else:
        after = [*request, assistant(reply)]
        cause = tr("Add both the question and the reply to the same list that you were given.")
    if plain(history) != after:
        raise refuse(cause, after, (tr("Afterwards"), show(history)))
    if (outcome.error or outcome.value) != reply:
        cause = tr("Return the model's reply. If `ask` raises, let the error out.")
        raise refuse(cause, reply, *what_came_back(outcome))


@in_rounds
def check_last_turns(random: Random) -> Cases:
    opening = [system("Be brief.")]
    old, new, long = _turn(random), _turn(random), _turn(random, steps=1)
    echoed = [new[0], assistant(new[0]["content"])]
    quoting = [*long[:2], user("Observation: See Question: 3."), long[-1]]
    starts = tr("A turn starts at its question. An Observation does not start one.")
    lengths = tr("Turns differ in length, so count questions and not messages.")
    too_few = tr("With fewer turns than `count`, keep them all.")
    for turns, count, cause in (
        ([old, new], 1, tr("Keep the system message, and the newest turns.")),
        ([old, long], 1, starts),
        ([old, long, new], 2, lengths),
        ([old, echoed], 1, tr("A model can repeat the question. Only a user's starts a turn.")),
        ([old, quoting], 1, tr("Only a message that begins with `Question:` starts a turn.")),
        ([old, new], 3, too_few),
        ([new], 3, too_few),
        ([new], 0, tr("A count of 0 keeps no turn. Note that `[-0:]` is the whole list.")),
        ([], 1, tr("A conversation can have no turn yet.")),
    ):
        kept = turns[-count:] if count else []
        messages, expected = ([*opening, *(m for t in ts for m in t)] for ts in (turns, kept))
        yield messages, count, expected, cause


@in_rounds
def check_fit_budget(random: Random) -> Cases:
    def count_words(text: str) -> int:
        return len(text.split())

    def count_letters(text: str) -> int:
        return len(text)

    def turn(random: Random, words: int) -> list[Json]:
        return [user(f"{random.choice(THINGS)}?"), assistant(" ".join(["ok"] * (words - 1)))]

    n = random.randrange(2, 5)
    a, b, c, big = turn(random, n), turn(random, n + 1), turn(random, n), turn(random, n + 6)
    whole = tr("A turn is kept whole or not at all, and all of its messages count.")
    for turns, budget, expected, cause in (
        ([a], n + 2, [a], tr("A turn that fits is kept. Count with `count_tokens`.")),
        ([a], n, [a], tr("A turn that uses up the budget exactly still fits.")),
        ([a], n - 1, [], whole),
        ([a, b], n + 2, [b], tr("When there is no room for all, keep the newest.")),
        ([a, b, c], 2 * n + 2, [b, c], tr("Add up what you keep, and keep it oldest first.")),
        ([a, b, c], 3 * n + 1, [a, b, c], tr("When all fit, keep them all, oldest first.")),
        ([a + b], 2 * n, [], tr("A turn can have more than two messages. Count them all.")),
        (
            [a, big, c],
            2 * n + 1,
            [c],
            tr("Stop at the first turn that does not fit: leave no gap."),
        ),
    ):
        yield turns, budget, count_words, expected, cause
    exact = sum(len(message["content"]) for message in a + b)
    cause = tr("Give `count_tokens` each message's content by itself, and add up the results.")
    yield [c, a, b], exact, count_letters, [a, b], cause


@in_rounds
def check_fold_turns(random: Random) -> Cases:
    def summariser(messages: list[Json]) -> str:
        """Scripted: whatever the prompt's wording, it repeats the facts that it was shown."""
        if fault := fault_in(messages, None):
            raise Halt(fault)
        return " ".join(["Facts:", *dict.fromkeys(FACT.findall(text_of(messages)))])

    def not_to_be_asked(messages: list[Json]) -> str:
        raise Halt(tr("No turn is old enough to fold, so do not send a request."))

    def says_nothing(messages: list[Json]) -> str:
        return " \n"

    facts = [f"#{number}" for number in random.sample(range(1000, 9999), 7)]
    turns = [[user(f"Is it {facts[n]}?"), assistant(f"No, {facts[n + 1]}.")] for n in (1, 3, 5)]
    summary, (one, two, _) = f"Facts: {facts[0]}", turns
    return [
        (summariser, "", [one, two], 1, _folded(facts[1:3], [two]), tr("Fold the old turn.")),
        (summariser, summary, turns, 1, _folded(facts[:5], turns[2:]), tr("Fold both turns.")),
        (
            summariser,
            summary,
            [one],
            0,
            _folded(facts[:3], []),
            tr("With `keep=0`, every turn is folded. Note that `[:-0]` is the empty list."),
        ),
        (
            summariser,
            summary,
            [one + two, *turns[1:]],
            2,
            _folded(facts[:5], turns[1:]),
            tr("A turn can have more than two messages."),
        ),
        *(
            (
                not_to_be_asked,
                "None yet.",
                [one, two],
                keep,
                ("None yet.", [one, two]),
                tr("With no more turns than `keep`, change nothing."),
            )
            for keep in (2, 3)
        ),
        (
            says_nothing,
            summary,
            [one, two],
            1,
            (summary, [one, two]),
            tr("The reply was blank. Keep the old summary and every turn, or facts are lost."),
        ),
    ]


def _folded(facts: list[str], kept: list[list[Json]]) -> Such:
    def fault(result: Any) -> str | None:
        summary, turns = result
        if list(turns) != kept:
            return tr("Return the newest `keep` turns whole, and no others. `keep` can be 0.")
        if summary.count("Facts:") != 1 or not re.fullmatch(r"\s*Facts:[#\d\s]*", summary):
            return tr("The new summary is the model's reply, with nothing added. Ask it for one.")
        found = FACT.findall(summary)
        if lost := [fact for fact in facts if fact not in found]:
            return tr(
                "The fact {fact} was lost. The model must see the summary so far, and the "
                "text of every message in the old turns."
            ).format(fact=lost[0])
        if set(found) != set(facts):
            return tr("Do not put the turns that you keep into the summary.")
        return None

    description = tr("a summary with {facts} in it, and the turns\n{turns}")
    return Such(description.format(facts=", ".join(facts), turns=show(kept)), fault)


@in_rounds
def check_search_notes(random: Random) -> Cases:
    a, b, c = random.sample(("fig", "kite", "lamp", "oboe", "rope", "tulip"), 3)
    fruit = random.choice(("荔枝", "苹果", "梨"))
    chinese, both = f"我喜欢{fruit}", f"{a} and {b}"
    loosely = tr("Ignore case and punctuation.")
    more = tr("The note that shares more terms comes first.")
    newer = tr("In a tie, the newer comes first.")
    tie = tr("Notes tie if they share the same number of terms, whichever terms those are.")
    touching = tr("Letters and digits that touch are one term.")
    return [  # notes, query, limit, expected, cause
        (
            [a, b],
            a,
            3,
            [a],
            tr("Return the notes that share a term with the query, and no others."),
        ),
        ([f"{a.title()}!", b], f"{a}?", 3, [f"{a.title()}!"], loosely),
        ([f"un{a}", a], a, 3, [a], tr("A word matches only as a whole.")),
        ([both, a], f"{b} {a}", 3, [both, a], more),
        ([f"{a} 1", f"{a} 2"], a, 3, [f"{a} 2", f"{a} 1"], newer),
        ([f"{a} 2", f"{a} 1 3"], a, 3, [f"{a} 1 3", f"{a} 2"], newer),
        ([both, c], f"{a} {b} {c}", 3, [both, c], tr("Rank by how many terms are shared.")),
        ([c, both], f"{a} {b} {c}", 3, [both, c], tr("Rank by how many terms are shared.")),
        ([a, b], f"{a} {b}", 3, [b, a], tie),
        (
            [both, c],
            f"{a} {b}" + f" {c}" * 3,
            3,
            [both, c],
            tr("The query's terms count once too."),
        ),
        ([a, f"{b} 12"], "12 or 13", 3, [f"{b} 12"], tr("Digits make terms too.")),
        ([f"{a}2", a], f"{a}2?", 3, [f"{a}2"], touching),
        ([both, a, c], f"{a} {b}", 1, [both], tr("Rank first, then keep the best `limit`.")),
        (
            [both, f"{a} {a} {a}"],
            f"{a} {b}",
            3,
            [both, f"{a} {a} {a}"],
            tr("A term counts once, however often it appears."),
        ),
        (
            [chinese, "今天下雨"],
            f"{fruit}多少钱",
            3,
            [chinese],
            tr("Chinese has no spaces, so take each of its characters as a term."),
        ),
        (
            [f"买了{a}吗", b],
            a,
            3,
            [f"买了{a}吗"],
            tr("A word can touch Chinese with no space between. Note that `\\w` matches both."),
        ),
        ([f"{a}_{b}", c], a.upper(), 3, [f"{a}_{b}"], tr("Ignore case. And `_` ends a term.")),
        ([both, a, b, c], both, 0, [], tr("A `limit` can be 0.")),
    ]


@in_rounds
def check_choose_memory(random: Random) -> Cases:
    small, big = random.randrange(20, 30), random.randrange(50, 70)
    even, peaked = [small] * 4, [small, big, big, small, small]
    exactly = tr("A memory that uses up the budget exactly still fits.")
    worst = tr("It must fit at its fullest, which may be in the middle of the conversation.")
    in_a_row = tr("Add up `reach` turns in a row. {rule}").format(rule=worst)
    no_window = tr("The window is too big. {rule}").format(rule=worst)
    no_summary = tr("Even the summary is too big. {rule}").format(rule=worst)
    for sizes, reach, budget, expected, cause in (
        (even, 2, 5 * small, "buffer", tr("When everything fits, keep everything.")),
        (even, 2, 3 * small, "window", tr("The buffer is too big, and `reach` turns fit.")),
        (even, 3, 2 * small, "summary", tr("The window is too big, and a summary and a turn fit.")),
        (even, 3, small + 5, None, tr("A summary comes with one whole turn. Here nothing fits.")),
        (
            even,
            6,
            3 * small,
            "summary",
            tr("A reach longer than the conversation covers all of it."),
        ),
        (even, 2, 4 * small, "buffer", exactly),
        (even, 2, 2 * small, "window", exactly),
        (even, 3, small + 10, "summary", exactly),
        (peaked, 2, 2 * big + 1, "window", in_a_row),
        (peaked, 2, 2 * big - 1, "summary", no_window),
        (peaked, 2, big + 9, None, no_summary),
        (
            [big, small, big, small],
            2,
            big + small + 1,
            "window",
            tr("A window holds turns that are next to each other, not the largest ones."),
        ),
        ([big, big, small, small], 2, 2 * big - 1, "summary", tr("The first turns count too.")),
        ([small, small, big, big], 2, 2 * big - 1, "summary", tr("The last turns count too.")),
    ):
        yield sizes, reach, 10, budget, expected, cause
