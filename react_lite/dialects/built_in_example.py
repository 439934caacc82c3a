"""The example that an agent shows when it is given none. Its wording is part of every key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..events import Action, Answer, Event, Observation, Question, Thought
from ..tools import Toolbox, toolbox


@dataclass(frozen=True)
class Language:
    rule: str  # added to the instructions, in every dialect
    old_tools: str  # before the example's tools
    new_tools: str  # before the real ones
    tools: Toolbox
    example: Sequence[Event]


def box_weight(box: str) -> None:
    """Weight of one box, in kg."""


def total_box_weight(expression: str) -> None:
    """Work out an arithmetic expression."""


# The example only calls: shown a turn that declines, a very small model refuses or guesses. When to
# decline is said in brackets instead, which such a model skips, and a larger one heeds.
RESTRAINT = (  # for both languages: put into Chinese, it led to guesses
    "(First check if a tool is meant for what is asked, or for a step of it. If none is, give the "
    "Final Answer yourself. You may chat and tell well-known facts, but never guess.)"
)
ENGLISH = Language(  # its tools are plainly for boxes, so no other task calls them
    rule="",
    old_tools="The tools are:",
    new_tools="New task. The tools are now:",
    tools=toolbox([total_box_weight, box_weight]),
    example=(
        Question("What do 4 red boxes and 7 blue boxes weigh?"),
        Thought("I need to look up red and blue with box_weight. First red."),
        Action("box_weight", {"box": "red"}),
        Observation("red: 13 kg"),
        Thought("Red is 13. I still need blue."),
        Action("box_weight", {"box": "blue"}),
        Observation("blue: 26 kg"),
        Thought("Blue is 26. The question asks for 4 red and 7 blue, so I will calculate that."),
        Action("total_box_weight", {"expression": "4 * 13 + 7 * 26"}),
        Observation("234"),
        Thought("The result is 234. That answers the question."),
        Answer("They weigh 234 kg."),
    ),
)


def crate_weight(箱子: str) -> None:  # or the model would put Chinese parameters into English
    """查一个箱子重多少公斤。"""


def crate_owner(箱子: str) -> None:
    """查一个箱子是谁的。"""


def total_crate_weight(expression: str) -> None:
    """用算式算出箱子的总重量。"""


CHINESE = Language(
    # Think and answer in Chinese. Copy arguments from the question, and do not translate them.
    rule="用中文思考和回答。工具的参数照抄问题里的中文，不要翻译。",
    old_tools="可用的工具：",
    new_tools="新任务。现在只能用这些工具：",
    tools=toolbox([total_crate_weight, crate_weight, crate_owner]),
    example=(
        Question("绿箱子是谁的？"),  # one call, so that the model learns to stop
        Thought("问的是绿箱子是谁的。能查这个的工具是 crate_owner。"),
        Action("crate_owner", {"箱子": "绿箱子"}),
        Observation("小周"),
        Thought("问的是绿箱子是谁的，已经查到是小周，可以回答了。"),
        Answer("绿箱子是小周的。"),
        Question("4个红箱子和7个蓝箱子一共多重？"),
        Thought("问的是红箱子和蓝箱子多重。能查这个的工具是 crate_weight。先查红箱子。"),
        Action("crate_weight", {"箱子": "红箱子"}),
        Observation("13"),
        Thought("红箱子是13。还要查蓝箱子。"),
        Action("crate_weight", {"箱子": "蓝箱子"}),
        Observation("26"),
        Thought("蓝箱子是26。问的是4个红箱子和7个蓝箱子，我用工具来算。"),
        Action("total_crate_weight", {"expression": "4 * 13 + 7 * 26"}),
        Observation("234"),
        Thought("结果是234，可以回答了。"),
        Answer("一共重234公斤。"),
    ),
)
LANGUAGES = {"en": ENGLISH, "zh": CHINESE}
HAN_OR_ENGLISH = r"([\u4e00-\u9fff])|\b(?:(?i:what|how|who|where|which|is|are)|the|of|to|for|me)\b"


def choose_language(name: str) -> Language:
    if name not in LANGUAGES:
        raise ValueError(f"Unknown language {name!r}. Choose from: {', '.join(LANGUAGES)}.")
    return LANGUAGES[name]


def language_of(question: str) -> str:
    """A question may quote another language, so what comes first decides. Japanese has kana."""
    first = re.search(HAN_OR_ENGLISH, question)
    return "zh" if first and first[1] and not re.search("[\u3041-\u30fa]", question) else "en"
