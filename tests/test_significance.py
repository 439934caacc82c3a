"""The paired test, which decides whether the benchmark may name a winner."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

stats = SimpleNamespace(
    **runpy.run_path(Path(__file__).parents[1] / "dev/benchmarks/significance.py")
)


def marks(right, of=20):
    return [True] * right + [False] * (of - right)


@pytest.mark.parametrize(
    ("wins", "losses", "p"),
    [(0, 0, 1), (3, 3, 1), (5, 0, 2 / 32), (0, 6, 2 / 64), (9, 1, 22 / 1024)],
)
def test_the_chance_of_a_split_is_that_of_a_fair_coin(wins, losses, p):
    assert stats.mcnemar(wins, losses) == p


def test_holm_scales_by_rank_and_never_changes_the_order():
    assert stats.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ({"peer": 20, "ours": 14}, "peer"),
        ({"peer": 20, "ours": 15}, None),
        ({"peer": 20, "ours": 14, "third": 14}, None),  # the same lead, among more tests
        ({"ours": 20, "peer": 19, "third": 2}, None),
        ({"third": 2, "peer": 10, "ours": 20}, "ours"),
    ],
)
def test_a_winner_must_beat_every_other(scores, winner):
    pairs = stats.all_pairs({name: marks(right) for name, right in scores.items()})
    assert stats.winner(pairs) == winner
