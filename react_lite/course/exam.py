"""What lab 6 of version 0.1.0 imports. Learners still have copies of that notebook."""

from .labs.experiment import KINDS, MAX_TOKENS, METHODS, TEST, TUNING, agent, sit

__all__ = ["KINDS", "MAX_TOKENS", "METHODS", "TEST", "TUNING", "agent", "sit"]
