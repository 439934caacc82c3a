"""`Agent(language=...)`. The replies are scripted, except in the last test."""

import subprocess
import sys
from pathlib import Path

import pytest

from react_lite import Agent
from react_lite.dialects import DIALECTS
from react_lite.models import ScriptedModel


def get_price(item: str) -> float:
    """The price of one item."""
    return 4


def sent(**options):
    agent = Agent(ScriptedModel([]), [get_price], **options)
    return "\n".join(message.text for message in agent.messages(agent.start("尺子多少钱？")))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_chinese_adds_its_rule_in_every_dialect_and_english_is_the_default(dialect):
    assert sent(dialect=dialect, language="zh", instructions="Sell.").startswith("Sell.\n\n用中文")
    assert sent(dialect=dialect, language="en") == sent(dialect=dialect)
    assert "中文" not in sent(dialect=dialect)


def test_the_chinese_example_takes_the_place_of_the_english_one_unless_you_have_your_own():
    assert "红箱子" in sent(language="zh") and "red boxes" not in sent(language="zh")
    assert "红箱子" not in sent(language="zh", examples=[])


def test_the_documented_score_is_that_of_the_recordings():
    root = Path(__file__).parents[2]
    table = subprocess.check_output([sys.executable, root / "dev/benchmarks/chinese.py"], text=True)
    assert table in (root / "docs/benchmarks.md").read_text(encoding="utf-8")
