"""The four text dialects. Each only says how a step is written: one reader reads them all."""

import re

from ..events import Action
from ..tools import Toolbox
from .base import to_json
from .calls import NOTHING
from .text import TextDialect

REACT = TextDialect(
    name="react",
    rules="""\
Work one step at a time. To use a tool, reply:
Thought: what you know and what you still need
Action: the tool's name
Action Input: its arguments as a JSON object
Then wait for the Observation. When you can answer, reply:
Thought: what you found
Final Answer: the answer""",
    write_action=lambda action, _: f"{action.tool}\nAction Input: {to_json(action.arguments)}",
)


def _block(name: str, value: object) -> str:
    return f"\n```json\n{to_json({'action': name, 'action_input': value})}\n```"


STRUCTURED = TextDialect(  # as in LangChain's structured chat
    name="structured",
    # Shown an object with placeholders in it, a small model copies the placeholders.
    rules="""\
Work one step at a time. Reply:
Thought: what you know and what you still need
Action: a JSON object in a code block, with a tool's name under "action" and its arguments \
under "action_input"
Then wait for the Observation. When you can answer, the action is "Final Answer" and the \
action_input is the answer.""",
    write_action=lambda action, _: _block(action.tool, action.arguments),
    write_answer=lambda text, action_label: action_label.rstrip() + _block("Final Answer", text),
)


def _in_order(action: Action, tools: Toolbox) -> str:
    names = list(tools[action.tool].parameters["properties"] if action.tool in tools else ())
    given = names[: len(action.arguments)]
    skips = set(given) != set(action.arguments)  # which a list cannot, so the names stay
    params = action.arguments if skips else [action.arguments[name] for name in given]
    return to_json({"function_name": action.tool, "function_params": params})


JSON_ACTION = TextDialect(  # with full-width colons, as many Chinese tutorials write it
    name="json_action",
    rules="""\
Work one step at a time. To use a tool, reply:
Thought：what you know and what you still need
Action：{"function_name": "the tool's name", "function_params": [its arguments, in order]}
Then wait for the Observation. When you can answer, reply:
Thought：what you found
Answer: the answer""",
    write_action=_in_order,
    write_answer=lambda text, _: f"Answer: {text}",
    label="{kind}：",
    stop=("\nObservation：", "\nObservation:", "\nThought：", "\nThought:"),
)
# Words that read back the same with no quotes around them.
PLAIN = re.compile(rf"(?!{NOTHING}\)*\Z)\w(?:[\w ,.'?!*/+()-]*[\w.?!)])?\Z")


def _in_brackets(action: Action, tools: Toolbox) -> str:
    names = list(tools[action.tool].parameters["properties"] if action.tool in tools else ())
    lone = action.arguments[names[0]] if len(names) == 1 and names == [*action.arguments] else None
    as_json = to_json(action.arguments) if action.arguments else ""
    return f"{action.tool}[{lone if isinstance(lone, str) and PLAIN.match(lone) else as_json}]"


PAPER = TextDialect(  # as in the ReAct paper (Yao et al., arXiv 2210.03629)
    name="paper",
    rules="""\
Work one step at a time, and number the steps. Reply:
Thought 1: what you know and what you still need
Action 1: the tool's name[its input]
Then wait for the Observation. When you can answer, the action is Finish[the answer].""",
    write_action=_in_brackets,
    write_answer=lambda text, act: f"{act}Finish[{text if PLAIN.match(text) else to_json(text)}]",
    label="{kind} {number}: ",
    stop=("\nObservation", "\nThought"),
)
