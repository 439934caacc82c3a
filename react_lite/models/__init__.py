"""Models: a provider, recordings of one, or a script. Importing this does not import openai."""

from .base import Model, OnToken, Sent, watching
from .client import connect
from .errors import ModelError, RecordingMiss
from .scripted import ScriptedModel
from .sources import has_provider

__all__ = [
    "Model",
    "ModelError",
    "OnToken",
    "RecordingMiss",
    "ScriptedModel",
    "Sent",
    "connect",
    "has_provider",
    "watching",
]
