"""A real embedding model, on this computer. Only `embed` needs the extra `search`."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..advice import command, launcher
from ..i18n import tr
from ..models.errors import ModelError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SIZE = 384  # numbers in a vector
MAX_TOKENS = 512
GRAPH = Path(__file__).with_name("encoder.onnx")  # see dev/scripts/make_encoder.py
PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")


class EmbeddingError(ModelError):
    """The embedding model cannot run. As a ModelError, it gets out of a tool to the caller."""

    def _render_traceback_(self) -> list[str]:
        return [f"EmbeddingError: {self}"]


def embed(text: str) -> tuple[int, ...]:
    """The text's meaning, as 384 whole numbers, which are small to store and exact to compare."""
    tokenizer, session, weights = _load()
    tokens = tokenizer.encode(text.encode(errors="replace").decode()).ids
    (vector,) = session.run(None, {"tokens": tokens, **weights})
    return tuple(round(float(number)) for number in vector * 127 / abs(vector).max())


def is_installed() -> bool:
    return all(map(find_spec, PACKAGES))


def how_to_install() -> str:
    if sys.platform == "emscripten":
        return tr("Install the course on your computer: a browser cannot run the embedding model.")
    how = command("extras search") if launcher() else f"pip install {' '.join(PACKAGES)}"
    return tr("Install the extra `search`, which runs the embedding model: {how}").format(how=how)


@cache
def _load() -> tuple[Any, Any, dict[str, Any]]:
    if not is_installed():
        raise EmbeddingError(how_to_install(), "settings")
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_download("tokenizer.json"))
    tokenizer.truncation = Truncation(MAX_TOKENS)
    session = InferenceSession(GRAPH.read_bytes(), providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs() if each.name != "tokens"]
    return tokenizer.compile(), session, _weights(_download("model.safetensors"), names)


def _download(name: str) -> str:
    """The file's path. Once it is in Hugging Face's cache, this needs no network."""
    from httpx2 import HTTPError
    from huggingface_hub import hf_hub_download

    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"  # also if it is empty
    try:
        return hf_hub_download(MODEL, name, revision=REVISION, endpoint=endpoint)
    except (OSError, HTTPError) as error:
        advice = "Check the network and that 500 MB are free, or set HF_ENDPOINT to a mirror."
        message = f"Cannot download {name} of {MODEL} ({type(error).__name__}). {advice}"
        raise EmbeddingError(message, "unreachable") from error


def _weights(path: str, names: list[str]) -> dict[str, Any]:
    """Most of the file is a row for each known token. It is mapped, so unused rows stay on disk."""
    import numpy as np
    from huggingface_hub import parse_local_safetensors_file_metadata

    tensors = parse_local_safetensors_file_metadata(path).tensors
    file = np.memmap(path, mode="r")
    data = file[8 + int.from_bytes(file[:8].tobytes(), "little") :]  # after the header
    return {
        name: data[slice(*tensors[name].data_offsets)].view("<f4").reshape(tensors[name].shape)
        for name in names
    }
