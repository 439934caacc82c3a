"""Made-up inputs for the checks, and descriptions of the results that they accept."""

import json
import re
from collections.abc import Callable
from random import Random
from typing import Any

from ...i18n import tr
from .comparing import Such

Json = dict[str, Any]
THINGS = ("fig", "kite", "lamp", "oboe", "quince", "rope", "tulip", "雨伞", "荔枝", "风筝")
TOOL_NAMES = ("get_price", "find_stock", "look_up", "weigh", "get_size2")
CHINESE_NAMES = ("查价格", "库存工具", "天气查询")
CTRL_C = tr("Ctrl-C is the user's, and must get through. Catch `Exception` and nothing wider.")
OWN_ERROR = tr("Nothing is wrong with this call, so that error comes from your own code.")


def price(random: Random) -> str:
    return f"{random.randrange(11, 990) / 10}"


def make_function(
    name: str,
    parameters: str,
    docstring: str | None = None,
    result: str = "None",
    returns: str = "",
) -> Callable[..., Any]:
    """A real function, so that every way of inspecting one works on it."""
    namespace: Json = {}
    code = f"def {name}({parameters}){returns and ' -> '}{returns}: return {result}"
    exec(compile(code, __file__, "exec"), namespace)
    function: Callable[..., Any] = namespace[name]
    function.__doc__ = docstring
    return function


def mentions(*words: str) -> Such:
    """Any text with these words in it, since the wording is the learner's own."""

    def fault(text: str) -> str | None:
        patterns = (rf"(?a)(?<!\w){re.escape(word)}(?!\w)" for word in words)
        return None if isinstance(text, str) and all(re.search(p, text) for p in patterns) else ""

    listed = tr(" and ").join(map(repr, words))
    description = tr("any text with {words} in it") if words else tr("any text")
    return Such(description.format(words=listed), fault)


def json_for(value: Any, before: str = "") -> Such:
    """The value as JSON, with its Chinese readable, and with any spacing."""

    def fault(text: str) -> str | None:
        try:
            same = json.dumps(json.loads(text.removeprefix(before)), sort_keys=True) == wanted
        except ValueError:
            return ""
        return None if same and text.startswith(before) and "\\u" not in text else ""

    wanted = json.dumps(value, sort_keys=True)
    return Such(repr(before + json.dumps(value, ensure_ascii=False)), fault)


def interrupted() -> None:
    """A tool during which the user presses Ctrl-C."""
    raise KeyboardInterrupt


def system(text: str) -> Json:
    return {"role": "system", "content": text}


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def assistant(text: str) -> Json:
    return {"role": "assistant", "content": text}
