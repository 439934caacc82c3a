"""Search with no embedding model. tests/real_model/test_embeddings.py runs the real one."""

import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from react_lite import Agent, Answer, Observation, Question, RecordingMiss, Run
from react_lite.course.labs import handbook
from react_lite.models import ScriptedModel
from react_lite.search import (
    Chunk,
    Index,
    RecordedVectors,
    check_citations,
    embedding,
    read_folder,
    similarity,
    split,
)
from react_lite.search.chunks import MAX_BYTES

PAGE = "# Café\n\n## Hours\n\nIt opens\nat nine.\n\n## 菜单\n\n今天有饺子。\n"
CHUNKS = [
    Chunk("a.md", 5, "Café > Hours", "It opens at nine."),
    Chunk("a.md", 10, "Café > 菜单", "今天有饺子。"),
]


@pytest.fixture(scope="module")
def index():
    return Index(read_folder(handbook.FOLDER), handbook.embed)


def sources(chunks):
    return [chunk.source for chunk in chunks]


# Files


@pytest.mark.parametrize(
    "saved",
    [
        PAGE,
        "\ufeff" + PAGE,
        PAGE.replace("\n", "\r\n"),
        PAGE.replace("\n", "\r"),
        PAGE.replace("\n", " \t\n"),
        PAGE.replace("at nine", "at\xa0nine"),
        PAGE.replace("Hours\n\n", "Hours\n-----\n").replace("## Hours", "Hours"),
        PAGE.replace("Hours", "Hours ##").rstrip(),
        unicodedata.normalize("NFD", PAGE),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "a.md").write_bytes(saved.encode())
    assert read_folder(tmp_path) == read_folder(tmp_path / "a.md") == CHUNKS


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk", "cp1252"])
@pytest.mark.parametrize("text", [PAGE, "Café"])
def test_another_encoding_is_refused_with_the_files_name(encoding, text, tmp_path):
    (tmp_path / "old.txt").write_bytes(text.encode(encoding, errors="replace"))
    with pytest.raises(ValueError, match=r"old\.txt is not UTF-8"):
        read_folder(tmp_path)


def test_folders_are_read_in_one_order_without_hidden_files(tmp_path):
    hidden = [".ipynb_checkpoints/a.md", "._a.md", "~$a.txt", "photo.png"]
    for name in ["b.TXT", "笔记/c d.markdown", "a.md", "Z.md", *hidden]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    found = sources(read_folder(str(tmp_path)))
    assert found == ["Z.md:1", "a.md:1", "b.TXT:1", "笔记/c d.markdown:1"]


def test_what_cannot_be_searched_is_said(tmp_path):
    with pytest.raises(FileNotFoundError, match="typo"):
        read_folder(tmp_path / "typo")
    (tmp_path / "report.pdf").write_bytes(b"%PDF")
    with pytest.raises(ValueError, match="no text"):
        read_folder(tmp_path)
    for name in ("slides.key", "sums.csv", "photo.JPG"):
        (tmp_path / name).touch()
    (tmp_path / "a.md").write_text("words")
    with pytest.warns(UserWarning, match=r"Not searched: report\.pdf, slides\.key, sums\.csv\."):
        assert len(read_folder(tmp_path)) == 1
    (tmp_path / "big.txt").write_bytes(b"x" * 5_000_000)
    with pytest.raises(ValueError, match="limit is 5 MB"):
        read_folder(tmp_path)


# Chunks


def test_headings_nest_and_code_and_front_matter_hold_none():
    text = "---\ntitle: x\n---\nfirst\n# A\n### B\n```\n# comment\n```\n## C\nlast\n\n***"
    assert list(map(str, split(text, "a.md"))) == [
        "[a.md:1] --- title: x --- first",
        "[a.md:7] A > B: ``` # comment ```",
        "[a.md:11] A > C: last",
    ]
    assert split("# not Markdown", "a.txt") == [Chunk("a.txt", 1, "", "# not Markdown")]


@pytest.mark.parametrize("filler", ["---", "***", "```\n```", "> ", "###"])
def test_a_heading_with_no_words_under_it_is_not_lost(filler):
    assert (
        split(f"## No boat today\n\n{filler}\n\n## Other\ntext", "a.md")[0].text == "No boat today"
    )


def test_a_heading_with_nothing_under_it_can_still_be_found():
    assert list(map(str, split("# News\n## No boat today\n## Other\ntext\n# End", "a.md"))) == [
        "[a.md:2] News: No boat today",
        "[a.md:4] News > Other: text",
        "[a.md:5] End",
    ]


@pytest.mark.parametrize("sentence", ["This is sentence {}.", "这是第{}句话，它不长。"])
def test_a_long_paragraph_is_cut_between_sentences_and_each_part_has_its_line(sentence):
    lines = [sentence.format(n) for n in range(1, 100)]
    chunks = split("\n".join(lines), "a.txt")
    assert len(chunks) > 3
    assert all(chunk.text.startswith(lines[chunk.line - 1]) for chunk in chunks)


@given(st.lists(st.sampled_from(["word", " ", "\n", ". ", "菜", "。", "x" * 300, "菜" * 99])))
def test_no_letter_is_lost_and_no_chunk_is_too_long(pieces):
    text = "".join(pieces)
    texts = [chunk.text for chunk in split(text, "a.md")]
    assert list(filter(str.isalnum, "".join(texts))) == list(filter(str.isalnum, text))
    assert all(len(each.encode()) <= MAX_BYTES for each in texts)


# Ranking


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("When does it OPEN?", CHUNKS[:1]),
        ("hours", CHUNKS[:1]),
        ("有饺子吗？", CHUNKS[1:]),
        ('"nine" AND NEAR(* \0', CHUNKS[:1]),
        ("dumplings", []),
        ("?", []),
        (" ", []),
    ],
)
def test_keywords(query, found):
    assert Index(CHUNKS).search(query) == found


@pytest.mark.parametrize("by", ["keywords", "meaning", "both"])
def test_a_tie_goes_to_the_earlier_chunk(by):
    twins = [Chunk(name, 1, "", "same words") for name in "cab"]
    assert Index(twins, lambda text: [1, 2]).search("words", by=by) == twins


def test_both_puts_first_what_the_two_searches_agree_on():
    vectors = {"fig": [1, 0], "fig fig": [0, 1], "fig tree": [3, 1], "plum": [9, 1], "x": [1, 1]}
    chunks = [Chunk("a.txt", 1, "", text) for text in ("fig fig", "fig tree", "plum", "x")]
    index = Index(chunks, vectors.__getitem__)
    best = [index.search("fig", 1, by)[0].text for by in ("keywords", "meaning", None)]
    assert best == ["fig fig", "plum", "fig tree"]


def test_threads_can_share_an_index(index):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda query: sources(index.search(query, 1)), ["E17"] * 20))
    assert found == [["faults.txt:1"]] * 20


def test_similarity():
    assert [similarity([3, 4], b) for b in ([6, 8], [4, -3], [-3, -4], [0, 0])] == [1, 0, -1, 0]
    with pytest.raises(ValueError, match="different models"):
        similarity([1], [1, 2])


@pytest.mark.parametrize(
    ("options", "words"),
    [({"by": "meaning"}, "embed"), ({"by": "words"}, "words"), ({"limit": 0}, "limit")],
)
def test_bad_options_are_refused_before_a_run(options, words):
    with pytest.raises(ValueError, match=words):
        Index(CHUNKS).as_tool(**options)


# Recorded vectors


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("near", ["when is breakfast?", "When is breakfast", "When is breakfast? "])
def test_a_near_match_is_a_miss_that_names_the_extra(near, installed, monkeypatch):
    monkeypatch.setattr(embedding, "is_installed", lambda: installed)
    assert len(handbook.embed("When is breakfast?")) == 384
    with pytest.raises(RecordingMiss, match=r"(?s)No vector is recorded.*extra `search`"):
        handbook.embed(near)


def test_a_miss_in_the_tool_reaches_the_caller(index):
    agent = Agent(ScriptedModel(["Action: search\nAction Input: zebra"]), [index.as_tool()])
    with pytest.raises(RecordingMiss, match="zebra"):
        agent.run("Is there a zebra?")


def test_a_vector_is_written_only_when_recording_and_only_once(tmp_path, monkeypatch):
    scripted = tuple(n % 255 - 127 for n in range(384))
    asked, path = [], tmp_path / "new" / "vectors.jsonl"
    monkeypatch.setattr(embedding, "is_installed", lambda: True)
    monkeypatch.setattr(embedding, "embed", lambda text: asked.append(text) or scripted)
    monkeypatch.delenv("REACT_LITE_OFFLINE")
    recording = RecordedVectors(path, record=True)
    assert recording("菜") == recording("菜") == RecordedVectors(path)("菜") == scripted
    assert RecordedVectors(path)("other") == scripted
    assert asked == ["菜", "other"]
    assert list(RecordedVectors(path).vectors) == ["菜"]


@pytest.mark.parametrize("change", [{"model": "other"}, {"vector": "AAAA"}, {"vector": None}])
def test_a_damaged_line_is_named(change, tmp_path):
    good = handbook.embed.path.read_text(encoding="utf-8").splitlines()[0]
    (path := tmp_path / "v.jsonl").write_text(f"{good}\n\n{json.dumps(json.loads(good) | change)}")
    with pytest.raises(ValueError, match="Line 3 of"):
        RecordedVectors(path)


# Citations


@pytest.mark.parametrize(
    ("answer", "cited"),
    [
        ("Nine.", {}),
        ("Nine [a.md:15].", {"a.md:15": True}),
        ("九点，见a.md:15。", {"a.md:15": True}),
        ("Nine (a.md:1, a.md:15, a.md:150)", {"a.md:1": False, "a.md:15": True, "a.md:150": False}),
        ("[data.md:15] [old/a.md:15]", {"data.md:15": False, "old/a.md:15": False}),
        ("[my [old] 笔记.TXT:2]", {"my [old] 笔记.TXT:2": True}),
        ("【食堂.md:5】", {"食堂.md:5": False}),
        ("[b.md:3]", {"b.md:3": False}),
    ],
)
@pytest.mark.parametrize("kind", [Observation, Question])
def test_citations(answer, cited, kind):
    shown = kind("Passages:\n[a.md:15] See [b.md:3] too.\n[my [old] 笔记.TXT:2] Words.")
    assert check_citations(Run((Question("When?"), shown, Answer(answer)))) == cited


def test_a_helper_passes_on_what_it_read_and_not_what_a_model_wrote():
    found = Run((Question("[asked.md:1] When?"), Observation("[a.md:5] At nine."), Answer("Nine")))
    report = Observation("[made_up.md:2] Nine.", run=found)
    run = Run((Question("When?"), report, Answer("asked.md:1, a.md:5, made_up.md:2")))
    assert check_citations(run) == {"asked.md:1": False, "a.md:5": True, "made_up.md:2": False}


# The lab's questions


def test_each_of_the_labs_questions_has_one_passage_with_its_answer(index):
    wanted = [words for group in handbook.QUERIES.values() for words in group.values()]
    for words in [*wanted, *handbook.TUNING.values(), *handbook.TWO_HOPS.values()]:
        assert sum(str(words) in chunk.text for chunk in index.chunks) == 1, words
    assert not {*handbook.TUNING.values()} & {*handbook.TWO_HOPS.values()}


@pytest.mark.parametrize("mirror", ["", "http://127.0.0.1:9"])
def test_an_empty_mirror_means_the_usual_address(mirror, monkeypatch):
    def download(*_, endpoint, **__):
        raise LookupError(endpoint)

    monkeypatch.setattr(pytest.importorskip("huggingface_hub"), "hf_hub_download", download)
    monkeypatch.setenv("HF_ENDPOINT", mirror)
    with pytest.raises(LookupError, match=mirror or "https://"):
        embedding._download("tokenizer.json")
