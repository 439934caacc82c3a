"""`Action:` names the tool, and `Action Input:` holds its arguments."""

from .base import to_json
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
    write_answer=lambda text, _: f"Final Answer: {text}",
)
