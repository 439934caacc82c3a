"""Checks for lab 7: joining a plan's steps, finding invented numbers, and trying again."""

from dataclasses import dataclass
from random import Random

from ....i18n import tr
from ..comparing import Cases, Raises, in_rounds
from ..guard import Halt
from ..inputs import THINGS, price


@in_rounds
def check_fill_references(random: Random) -> Cases:
    one, two = price(random), random.choice(THINGS)
    many = [f"{number}{two}" for number in range(21, 33)]
    missing = tr("Raise a `ValueError` for a step that has no answer. There is no step 0.")
    return [  # step, answers, expected, cause
        ("#1", [one], one, tr("Steps count from 1, and lists from 0.")),
        (f"Buy a {two}.", [], f"Buy a {two}.", tr("A step with no reference stays as it is.")),
        ("#2, #1, #2", [one, two], f"{two}, {one}, {two}", tr("Replace every reference.")),
        ("#12 or #1", many, f"{many[11]} or {many[0]}", tr("A number can have two digits.")),
        ("Find #1", ["room #2", two], "Find room #2", tr("A `#2` inside an answer must stay.")),
        ("Press # after #1", [one], f"Press # after {one}", tr("A `#` with no number stays.")),
        (
            "Open #1",
            [r"C:\new"],
            r"Open C:\new",
            tr("`re.sub` reads backslashes in a replacement string. Give it a function."),
        ),
        ("Add #12", [one], Raises(), missing),
        ("Add #2", [one], Raises(), missing),
        ("Add #0", [one], Raises(), missing),
    ]


@in_rounds
def check_ungrounded(random: Random) -> Cases:
    a, b = random.sample(range(2, 90), 2)
    cost = f"{random.randrange(100, 200)}.5"
    said = ("answer", f"{a}")
    for events, expected, cause in (
        ([said], [a], tr("A number in the answer that nothing gave is ungrounded.")),
        ([("action", f"{a}")], [a], tr("Check the numbers in actions too.")),
        ([("question", f"{a}?"), said], [], tr("The question grounds its numbers.")),
        ([("observation", f"{a}"), said], [], tr("An observation grounds its numbers.")),
        ([("answer", f"共{cost}元")], [float(cost)], tr("A number with decimals is one number.")),
        ([("answer", f"It is {cost}25.")], [float(f"{cost}25")], tr("Keep all of its decimals.")),
        ([("question", f"{a}?"), ("action", f"{a}-{b}")], [b], tr("A number has no sign.")),
        ([("action", f"{a}.0"), said], [a], tr("List each once, across all the events.")),
        (
            [("observation", f"{a}"), ("observation", f"{b}"), said],
            [],
            tr("A number stays grounded for the rest of the run."),
        ),
        ([("observation", f"{a}.0"), said], [], tr("Compare numbers as floats, and not as text.")),
        ([("observation", f"1{a}"), said], [a], tr("Compare each number as a whole.")),
        ([("thought", f"{a}, {b}"), said], [a], tr("A thought is neither checked nor trusted.")),
        ([("answer", f"{a}, {b} and {a}")], [a, b], tr("List each once, in order.")),
        ([("answer", f"{b}, {a} and {b}")], [b, a], tr("List each once, in order.")),
        (
            [("action", f"{a}"), ("observation", f"{a}"), said],
            [a],
            tr("An observation grounds only what comes after it."),
        ),
    ):
        yield events, [float(number) for number in expected], cause


def _note_on(answer: str) -> str:
    return f"No tool gave {answer.split()[0]}."


@dataclass(repr=False)
class Attempt:
    """A scripted try: it gives its answers in order, as long as it gets the notes on them."""

    answers: tuple[str, ...]
    too_many: str  # what to say of an attempt after those
    made: int = 0

    def __call__(self, notes: list[str]) -> str:
        due = [_note_on(answer) for answer in self.answers[: self.made]]
        if self.made == len(self.answers):
            raise Halt(self.too_many)
        if not isinstance(notes, (list, tuple)) or list(notes) != due:
            message = tr(
                "Attempt {number} was given {notes!r}, and not {due!r}. Give each attempt "
                "all the notes so far, as `check` returned them, oldest first."
            )
            raise Halt(message.format(number=self.made + 1, notes=notes, due=due))
        self.made += 1
        return self.answers[self.made - 1]

    def __repr__(self) -> str:
        listed = ", ".join(map(repr, self.answers))
        return tr("<answers {answers}, one for each attempt>").format(answers=listed)


@dataclass(frozen=True, repr=False)
class Accepts:
    right: str

    def __call__(self, answer: str) -> str | None:
        return None if answer == self.right else _note_on(answer)

    def __repr__(self) -> str:
        shown = tr("<passes only {right!r}, and its note names the number in any other>")
        return shown.format(right=self.right)


@in_rounds
def check_with_retries(random: Random) -> Cases:
    right, a, b = map(str, random.sample(range(10, 99), 3))
    for answers, tries, expected, cause in (
        ((right,), 1, right, tr("Return the first answer that passes, with no further attempt.")),
        ((right,), 3, right, tr("Stop at the first answer that passes.")),
        ((a, right), 2, right, tr("After a note, try again.")),
        ((a, b, right), 3, right, tr("Make up to `tries` attempts.")),
        ((a, b), 2, None, tr("After `tries` attempts, give up and return `None`.")),
        ((a, a), 5, None, tr("Give up, with `None`, when a note is one that you already have.")),
        ((a, b, a), 5, None, tr("Give up when a note repeats any earlier one.")),
        ((a, f"{a} yuan"), 5, None, tr("Give up when the note repeats, even for a new answer.")),
    ):
        yield Attempt(answers, cause), Accepts(right), tries, expected, cause
