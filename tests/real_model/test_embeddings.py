"""The real embedding model. The first run downloads it, which is 480 MB."""

import pytest

from react_lite.course.labs import handbook
from react_lite.search import Index, embed, embedding, read_folder, similarity


@pytest.fixture(autouse=True)
def real_model(request, monkeypatch):
    if request.config.getoption("--real-model") is None:
        pytest.skip(
            "downloads an embedding model. Run `python course.py extras search`, then "
            "`python course.py test tests/real_model/test_embeddings.py --real-model=360M`"
        )
    assert embedding.is_installed(), embedding.how_to_install()
    monkeypatch.delenv("REACT_LITE_OFFLINE")


def test_every_recorded_vector_is_what_the_model_gives():
    assert len(handbook.embed.vectors) > len(read_folder(handbook.FOLDER))
    for text, recorded in handbook.embed.vectors.items():
        # Another processor may round a number the other way.
        assert embed(text) == pytest.approx(recorded, abs=1), text


def test_a_text_that_the_lab_lacks_goes_to_the_model_and_is_not_stored():
    before = handbook.embed.path.read_bytes()
    index = Index(read_folder(handbook.FOLDER), handbook.embed)
    assert index.search("May I keep a kitten here?", by="meaning")[0].heading == "Rules > Animals"
    assert handbook.embed.path.read_bytes() == before


@pytest.mark.parametrize("text", ["", "half a character \ud800", "word " * 2000], ids=len)
def test_any_text_gets_a_vector(text):
    assert len(vector := embed(text)) == embedding.SIZE
    assert max(map(abs, vector)) == 127


def test_words_after_the_128th_token_still_count():
    start = "The sea is calm. " * 30
    assert (
        similarity(embed(start + "Pay the rent. " * 30), embed(start + "Bake bread. " * 30)) < 0.99
    )
