"""Checks for lab 11: choosing what the model reads."""

from random import Random

from ....events import Action, Event, Observation, Question, Thought
from ....i18n import tr
from ..comparing import Cases, in_rounds
from ..inputs import THINGS

FENCE = "```"
LEFT_OUT = "(left out)"


@in_rounds
def check_chunk_by_heading(random: Random) -> Cases:
    a, b, x, y = random.sample(THINGS, 4)
    code = f"{FENCE}sh\n# {y}\n{FENCE}"
    is_heading = tr("A heading starts its line, and has a space after its `#`.")
    return [  # text, expected, cause
        (f"# {a}\n{x}", [(a, x)], tr("A heading and the text under it make one pair.")),
        (f"# {a}\n{x}\n# {b}\n{y}", [(a, x), (b, y)], tr("Each heading starts a new chunk.")),
        (f"### {a}\n{x}", [(a, x)], tr("A heading can have more than one `#`.")),
        (f"# {a} in C#\n{x}", [(f"{a} in C#", x)], tr("Keep all the words of a heading.")),
        (f"# {a}\n{x}\n\n  {y}", [(a, f"{x}\n\n  {y}")], tr("Keep the lines inside a body.")),
        (f"# {a}\n\n {x} \n\n", [(a, x)], tr("Remove the white space around a body.")),
        (f"{x}\n# {a}\n{y}", [("", x), (a, y)], tr("Keep the text before the first heading.")),
        (f"# {a}\n \n## {b}\n{x}\n# {y}", [(b, x)], tr("Leave out a chunk with an empty body.")),
        ("", [], tr("Leave out a chunk with an empty body.")),
        (f"# {a}\n{x}\n# {a}\n{y}", [(a, x), (a, y)], tr("Two headings can be the same.")),
        (f"# {a}\n{x}\n# \n{y}", [(a, x), ("", y)], tr("A heading may have no words.")),
        (f"# {a}\n#{x}", [(a, f"#{x}")], is_heading),
        (f"# {a}\n{x} # {y}", [(a, f"{x} # {y}")], is_heading),
        (f"# {a}\n{code}", [(a, code)], tr("Inside a block of code, no line is a heading.")),
        (f"{code}\n# {b}\n{x}", [("", code), (b, x)], tr("After a block, headings count again.")),
        (
            f"{x} {FENCE}\n`{x}`\n# {b}\n{y}",
            [("", f"{x} {FENCE}\n`{x}`"), (b, y)],
            tr("Only three backticks at the start of a line open a block."),
        ),
    ]


@in_rounds
def check_fuse_rankings(random: Random) -> Cases:
    a, b, c, d, e = sorted(f"{thing}.md:1" for thing in random.sample(THINGS, 5))
    tie = tr("With equal points, use the order of `sorted`.")
    points = tr("A source gets `1 / (k + place)` from each list, and the best has place 1.")
    return [  # first, second, k, expected, cause
        ([c, a, b], [c, a, b], 60, [c, a, b], tr("The source with the most points comes first.")),
        ([b, a], [], 60, [b, a], tr("Keep a source that only one list holds.")),
        ([], [b, a], 60, [b, a], tr("Keep a source that only one list holds.")),
        ([], [], 60, [], tr("Two empty lists give an empty one.")),
        ([a, c], [b, c], 60, [c, a, b], tr("Add up the points from both lists.")),
        ([b, a], [], 0, [b, a], tr("The best has place 1, not 0.")),
        ([b], [a], 60, [a, b], tie),
        ([a], [b], 60, [a, b], tie),
        # The same places in the other order are a tie, which rounding must not break.
        ([a, c, b], [b, c, a], 0, [a, b, c], tie),
        ([b, c, a], [a, c, b], 0, [a, b, c], tie),
        # Two third places beat a first with k = 2, tie with k = 1, and lose with k = 0.
        ([a, c, e], [b, d, e], 2, [e, a, b, c, d], points),
        ([a, c, e], [b, d, e], 1, [a, b, e, c, d], points),
        ([b, d, a], [c, e, a], 1, [a, b, c, d, e], points),
        ([b, d, a], [c, e, a], 0, [b, c, a, d, e], points),
    ]


@in_rounds
def check_unread_sources(random: Random) -> Cases:
    one, two, thing = random.sample(THINGS, 3)
    a, b = f"{one}.md:{random.randrange(1, 10)}", f"{two}.md:{random.randrange(1, 10)}"
    odd = f"my notes/第2章 (old).txt:{random.randrange(100, 999)}"
    whole = tr("Compare whole sources: the file's name and the line number.")
    shape = tr("A citation is a name, a colon and a number, in square brackets.")
    return [  # text, read, expected, cause
        (f"Yes [{a}].", [], [a], tr("With nothing read, every source is unread.")),
        (f"Yes [{a}].", [f"[{a}] {thing}"], [], tr("A source that was read is fine.")),
        ("Yes.", [f"[{a}] {thing}"], [], tr("Return only sources that the answer cites.")),
        (f"[{a}][{b}]", [], [a, b], tr("Find each citation, in the order of the answer.")),
        (f"[{b}] or [{a}]", [], [b, a], tr("Find each citation, in the order of the answer.")),
        (f"[{a}] [{b}] [{a}]", [], [a, b], tr("Give each source once.")),
        (f"[{a}] [{b}]", [f"[{a}] x", f"[{b}] y"], [], tr("Look in every observation.")),
        (f"[{b}]", [f"[{a}] x\n[{b}] y"], [], tr("Look at every line of an observation.")),
        (f"[{b}]", [f"[{a}] See [{b}]."], [b], tr("A passage that was read starts its line.")),
        (f"[{a}]", [f"[{a}7] {thing}"], [a], whole),
        (f"[{a}]", [f"[old_{a}] {thing}"], [a], whole),
        (f"[{odd}]", [], [odd], tr("A name can hold anything except a square bracket.")),
        (f"[{thing}] [7] [{one}.md:] [:7] [{one}:x] {a}", [], [], shape),
        (f"[{a} {thing}] {b}]", [], [], shape),
        (f"[see [{a}]]", [], [a], tr("A name holds no square bracket.")),
    ]


def _searches(*results: str, error: bool = False) -> list[Event]:
    events: list[Event] = [Question("Who?")]
    for result in results:
        events += [Action("search", {}), Observation(result, error=error)]
    return events


@in_rounds
def check_fit_observations(random: Random) -> Cases:
    n = random.randrange(12, 20)
    a, b, c = "a" * n, "b" * n, "菜" * n
    thought = Thought("t" * 3 * n)
    newest = tr("The newest observation is always kept.")
    return [  # events, budget, expected, cause
        (_searches(a, b), 9 * n, _searches(a, b), tr("Keep all that fits, in its order.")),
        (_searches(), n, _searches(), tr("Keep all that fits, in its order.")),
        (
            _searches(a, b),
            n + 1,
            _searches(LEFT_OUT, b),
            tr("An old result loses its text, in a copy made with `replace`."),
        ),
        (_searches(a, b, c), 2 * n + 1, _searches(LEFT_OUT, b, c), tr("Add up the lengths.")),
        (_searches(a, b), 2 * n, _searches(a, b), tr("A sum of exactly `budget` fits.")),
        (_searches(a, b), 2 * n - 1, _searches(LEFT_OUT, b), tr("One more does not fit.")),
        (_searches(a), 1, _searches(a), newest),
        ([*_searches(a), thought], 1, [*_searches(a), thought], newest),
        (_searches("a", b), 5, _searches(LEFT_OUT, b), tr("The newest one's length counts too.")),
        (
            _searches("a", b, c),
            n + 1,
            _searches(LEFT_OUT, LEFT_OUT, c),
            tr("Once one does not fit, leave out all older ones, even short ones."),
        ),
        (
            [*_searches(a, b), thought],
            2 * n,
            [*_searches(a, b), thought],
            tr("Only observations count toward the budget."),
        ),
        (
            _searches(a, b, error=True),
            n,
            _searches(LEFT_OUT, b, error=True),
            tr("Change only the text. An error must stay an error."),
        ),
    ]
