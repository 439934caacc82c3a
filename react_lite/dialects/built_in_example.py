"""The example that an agent shows when it is given none. Its wording is part of every key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..events import Action, Answer, Event, Observation, Question, Thought
from ..tools import Toolbox, toolbox


@dataclass(frozen=True)
class Language:
    rule: str  # added to the instructions, in every dialect
    guide: str  # takes the place of the dialect's rules, which the example shows
    new_tools: str  # before each list of tools but the first
    no_calls: Sequence[Event]  # the first task, whose only tool is `door_code`
    tools: Toolbox  # of the second task
    calls: Sequence[Event]


def door_code(room: str) -> str:
    """A door's code."""
    raise NotImplementedError


def box_weight(box: str) -> None:
    """Weight of one box."""


def total_box_weight(expression: str) -> None:
    """Work out a sum."""


# The second task begins with the same words as the real one, so a model that is too small to choose
# copies its calls. Mixed into one task, the turns make such a model refuse or guess. The tools are
# plainly for doors and boxes, so no other task calls them.
DOOR_TOOLS, UNFIT = toolbox([door_code]), "door_code is only for codes. No match"
ENGLISH = Language(
    rule="",
    guide="Keep to the format, one step at a time. "
    "Use a tool only if it is for just what is asked.",
    new_tools="New task. The tools are now:",
    no_calls=(
        Question("How wide is the door?"),
        Thought(f"The user wants a width. {UNFIT}."),
        Answer("I cannot find that out."),
        Question("Hi! Where is Rome?"),
        Thought(f"The user wants a place. {UNFIT}, but I know this."),
        Answer("Hello! In Italy."),
    ),
    tools=toolbox([total_box_weight, box_weight]),
    calls=(
        Question("What do 4 red and 7 blue boxes weigh?"),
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
    """查一个箱子多重。"""


def total_crate_weight(expression: str) -> None:
    """算出箱子的总重量。"""


CHINESE = Language(
    # Think and answer in Chinese. Copy arguments from the question, and do not translate them.
    rule="用中文思考和回答。工具的参数照抄问题里的中文，不要翻译。",
    guide="按示例的格式，一次一步。工具正好对得上问题才用。",
    new_tools="新任务。现在只能用这些工具：",
    no_calls=(
        Question("门有多宽？"),
        Thought("问的是宽度。door_code 只查密码，对不上，直接回答。"),
        Answer("这个我查不到。"),
        Question("你好！罗马在哪？"),
        Thought("问的是常识，直接回答。"),
        Answer("你好！在意大利。"),
    ),
    tools=toolbox([total_crate_weight, crate_weight]),
    calls=(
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
