"""Pictures in plain HTML. They need neither Jupyter nor ipywidgets."""

from .charts import prompt_growth, score_bars
from .diagrams import agent_diagram, loop_diagram
from .messages import show_messages, show_parts
from .runs import side_by_side

__all__ = [
    "agent_diagram",
    "loop_diagram",
    "prompt_growth",
    "score_bars",
    "show_messages",
    "show_parts",
    "side_by_side",
]
