"""Measure an agent on questions whose answers you know. See docs/evaluation.md."""

from .plots import plot_prompt_sizes as plot_prompt_sizes
from .reports import Report as Report
from .reports import compare as compare
from .reports import wilson_interval as wilson_interval
from .results import Result as Result
from .running import evaluate as evaluate
from .scoring import AnyOf as AnyOf
from .scoring import is_right as is_right
from .scoring import is_strictly_right as is_strictly_right
