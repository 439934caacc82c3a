"""Arguments in a list, and full-width colons, as many Chinese tutorials write it."""

from ..events import Action
from ..tools import Toolbox
from .base import to_json
from .text import TextDialect


def _write_action(action: Action, tools: Toolbox) -> str:
    names = list(tools[action.tool].parameters["properties"] if action.tool in tools else ())
    given = names[: len(action.arguments)]
    # A list cannot skip a parameter, so such a call keeps its names.
    in_order = set(given) == set(action.arguments)
    params = [action.arguments[name] for name in given] if in_order else action.arguments
    return to_json({"function_name": action.tool, "function_params": params})


JSON_ACTION = TextDialect(
    name="json_action",
    rules="""\
Work one step at a time. To use a tool, reply:
Thought：what you know and what you still need
Action：{"function_name": "the tool's name", "function_params": [its arguments, in order]}
Then wait for the Observation. When you can answer, reply:
Thought：what you found
Answer: the answer""",
    write_action=_write_action,
    write_answer=lambda text, _: f"Answer: {text}",
    label="{kind}：",
    stop=("\nObservation：", "\nObservation:", "\nThought：", "\nThought:"),
)
