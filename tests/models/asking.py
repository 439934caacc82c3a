"""The shortest ways to put a request to a model."""

import pytest

from react_lite import ModelError


def request(text="hello"):
    return {"messages": [{"role": "user", "content": text}]}


def ask(model, text="hello", on_token=None):
    return model.reply(request(text), on_token)


def failure(model, text="hello", on_token=None):
    with pytest.raises(ModelError) as caught:
        ask(model, text, on_token)
    return caught.value
