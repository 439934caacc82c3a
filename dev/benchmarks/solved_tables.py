"""Score the attempts of solved.py, and write the tables of docs/benchmarks.md."""

from collections.abc import Iterable, Mapping, Sequence

from attempts import Attempt
from islands import HELD_OUT, NO_CALL, NO_CALL_KINDS, SHAPES, TUNING
from significance import LEVEL, all_pairs, winner

from react_lite.evaluation import is_right, is_strictly_right, wilson_interval

Results = Mapping[str, Sequence[Attempt]]


def verdict(made: Attempt) -> str:
    expected = (HELD_OUT | TUNING | NO_CALL)[made.question]
    if made.answer is None:
        return "no answer"
    if made.question in NO_CALL:
        return "right" if expected is None or is_right(made.answer, expected) else "wrong"
    if is_strictly_right(made.answer, expected):
        return "right"
    return "only mentioned" if is_right(made.answer, expected) else "wrong"


def tables(results: Results) -> list[str]:
    solved = {name: [a for a in made if a.question in HELD_OUT] for name, made in results.items()}
    compared = [differences(solved)] if len(results) > 1 else []
    return [scores(solved), by_shape(solved), *compared, restraint(results)]


def scores(results: Results) -> str:
    rows = []
    for name, attempts in results.items():
        right, total = count(attempts, "right"), len(attempts)
        low, high = wilson_interval(right, total)
        tokens = sum(made.usage.total_tokens for made in attempts) / total
        requests = sum(len(made.sent) for made in attempts) / total
        solved = f"{right} of {total}", f"{low:.0%} to {high:.0%}"
        rows.append([name, *solved, f"{tokens:,.0f}", f"{requests:.1f}"])
    return table(["Agent", "Solved", "95% interval", "Tokens a question", "Requests"], rows)


def by_shape(results: Results) -> str:
    heads = [f"{shape} ({len(questions)})" for shape, questions in SHAPES.items()]
    rows = []
    for name, attempts in results.items():
        groups = [[a for a in attempts if a.question in shape] for shape in SHAPES.values()]
        right = [count(group, "right") for group in groups]
        rows.append([name, *right, count(attempts, "only mentioned")])
    return table(["Agent", *heads, "Only mentioned"], rows)


def restraint(results: Results) -> str:
    kinds = {**NO_CALL_KINDS, "In all": NO_CALL}
    rows = [
        [
            name,
            *(count([a for a in made if a.question in kind], "right") for kind in kinds.values()),
        ]
        for name, made in results.items()
    ]
    return table(["Agent", *(f"{kind} ({len(asked)})" for kind, asked in kinds.items())], rows)


def differences(results: Results) -> str:
    marks = {name: [verdict(a) == "right" for a in attempts] for name, attempts in results.items()}
    pairs = all_pairs(marks)
    rows = [
        [pair.ahead, pair.behind, f"{pair.wins} to {pair.losses}", f"{pair.corrected:.3f}"]
        for pair in pairs
        if pair.corrected < LEVEL
    ]
    best = winner(pairs)
    summary = f"{best} beats every other." if best else "No agent is shown to beat every other."
    summary += f" Pairs that differ, after Holm's correction: {len(rows)} of {len(pairs)}."
    heads = ["Ahead", "Behind", "Questions that only one solved", "Corrected p"]
    return f"{summary}\n\n{table(heads, rows)}" if rows else summary


def count(attempts: Iterable[Attempt], wanted: str) -> int:
    return sum(verdict(made) == wanted for made in attempts)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])
