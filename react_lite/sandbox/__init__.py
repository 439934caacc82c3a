"""Code as an action: the model writes Python that calls the tools, and a sandbox runs it.

`dialect` asks for a block and reads it, `stubs` shows the tools as Python, `replay` runs the
block in pydantic-monty, and `agents` fits that into the one loop. See docs/tools.md.
"""

from .agents import code_agent, run_code
from .dialect import code_action
from .stubs import stubs

__all__ = ["code_action", "code_agent", "run_code", "stubs"]
