"""Measure an agent on questions whose answers you know. See docs/evaluation.md."""

from .pictures import compare
from .results import Report, Result
from .running import evaluate
from .scoring import AnyOf, is_right, wilson_interval

__all__ = ["AnyOf", "Report", "Result", "compare", "evaluate", "is_right", "wilson_interval"]
