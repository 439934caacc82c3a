"""Every step is one JSON object in a code block, as in LangChain's structured chat."""

from .base import to_json
from .text import TextDialect


def _blob(name: str, value: object) -> str:
    return f"\n```json\n{to_json({'action': name, 'action_input': value})}\n```"


STRUCTURED = TextDialect(
    name="structured",
    # Shown a blob with placeholders in it, a small model copies the placeholders.
    rules="""\
Work one step at a time. Reply:
Thought: what you know and what you still need
Action: a JSON object in a code block, with a tool's name under "action" and its arguments \
under "action_input"
Then wait for the Observation. When you can answer, the action is "Final Answer" and the \
action_input is the answer.""",
    write_action=lambda action, _: _blob(action.tool, action.arguments),
    write_answer=lambda text, action_label: action_label.rstrip() + _blob("Final Answer", text),
)
