"""`Agent(language=...)`. The replies are scripted, except in the last test."""

import subprocess
import sys
from pathlib import Path

import pytest

from react_lite import Agent
from react_lite.dialects import DIALECTS
from react_lite.dialects.built_in_example import RESTRAINT
from react_lite.models import ScriptedModel


def get_price(item: str) -> float:
    """The price of one item."""
    return 4


def sent(question="尺子多少钱？", **options):
    agent = Agent(ScriptedModel([]), [get_price], **options)
    return "\n".join(message.text for message in agent.messages(agent.start(question)))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_prompt_follows_the_question_unless_a_language_is_given(dialect):
    assert sent(dialect=dialect, instructions="Sell.").startswith("Sell.\n\n用中文")
    assert sent(dialect=dialect) == sent(dialect=dialect, language="zh")
    assert "中文" not in sent(dialect=dialect, language="en")
    assert "中文" in sent("A ruler?", dialect=dialect, language="zh")


@pytest.mark.parametrize(
    "question", ["iPhone 15 Pro多少钱", "git push 失败：the key is bad", "The Beatles是谁"]
)
def test_a_chinese_question_may_quote_english(question):
    assert "红箱子" in sent(question) and "blue boxes" not in sent(question)


@pytest.mark.parametrize(
    "question", ["How much is 红富士苹果?", "Translate to English: 你好。", "定規はいくら？", "42"]
)
def test_other_questions_get_the_english_example(question):
    assert sent(question) == sent(question, language="en")


@pytest.mark.parametrize("question", ["A ruler?", "尺子多少钱？"])
@pytest.mark.parametrize("dialect", [name for name in DIALECTS if name != "native"])
def test_when_to_call_no_tool_is_said_between_the_real_tools_and_the_question(question, dialect):
    between = sent(question, dialect=dialect).partition("The price of one item.")[2]
    assert between.startswith(f"\n{RESTRAINT}\n\nQuestion") and between.endswith(question)
    assert RESTRAINT not in sent(question, dialect=dialect, examples=[])


def test_your_own_prompt_is_sent_as_you_wrote_it():
    assert "中文" not in sent(examples=[]) + sent(template="{input}")
    assert "红箱子" not in sent(language="zh", examples=[])


def test_the_documented_score_is_that_of_the_recordings():
    root = Path(__file__).parents[2]
    table = subprocess.check_output([sys.executable, root / "dev/benchmarks/chinese.py"], text=True)
    assert table in (root / "docs/benchmarks.md").read_text(encoding="utf-8")
