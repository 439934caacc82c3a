import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stepping import LOOK_UP, Page, Shop

from react_lite import Action, Observation, Question
from react_lite.events import Reply
from react_lite.run import Run
from react_lite.views.replies import MARKS, raw_reply
from react_lite.views.runs import REASONS
from react_lite.widgets import (
    agent_diagram,
    loop_diagram,
    prompt_growth,
    score_bars,
    show_messages,
    show_parts,
    side_by_side,
)

MARKUP = '<img src=x onerror="alert(1)"> $x$ &lt; 苹果'
PICTURES = {
    "run": Run((Question(MARKUP), Action(MARKUP, {"x": MARKUP}), Observation(MARKUP))),
    "messages": show_messages([{"role": MARKUP, "content": MARKUP, MARKUP: [MARKUP]}]),
    "parts": show_parts([("tool", MARKUP)]),
    "growth": prompt_growth({MARKUP: [1, 2]}),
    "bars": score_bars({MARKUP: 1}),
    "stacked bars": score_bars({MARKUP: {MARKUP: 1}}),
    "columns": side_by_side({MARKUP: MARKUP}),
}


def widths(picture):
    return [float(width) for width in re.findall(r"width:([\d.]+)%", picture.html)]


def marked(html, kind):
    return re.findall(f'<span style="{re.escape(MARKS[kind])}">([^&].*?)</span>', html, re.DOTALL)


@pytest.mark.parametrize("name", PICTURES)
def test_markup_stays_text(name):
    page = Page(PICTURES[name]._repr_html_())
    assert MARKUP in page.text and "img" not in page.tags


def test_pictures_use_only_what_an_untrusted_notebook_keeps():
    for picture in [*PICTURES.values(), loop_diagram(), agent_diagram()]:
        html = picture._repr_html_()
        assert Page(html).tags <= {"div", "span", "b", "br", "details", "summary"}
        assert "var(" not in html and "0x" not in repr(picture)


def test_a_100_kb_observation_is_folded_and_loses_nothing():
    text = "plum " * 20_000
    head, rest = Run((Observation(text),))._repr_html_().split("<details>")
    assert len(Page(head).text) < 1000
    assert (head + rest).count("plum") == 20_000


def test_half_a_character_can_be_sent_to_the_browser():
    assert b"a?b" in Run((Observation("a\ud83db"),))._repr_html_().encode()


def test_in_chinese_a_stop_is_explained_and_its_own_text_is_kept(monkeypatch):
    run = Shop(max_steps=1).agent.run("How much?")
    english = Page(run._repr_html_()).text
    monkeypatch.setenv("REACT_LITE_LANG", "zh")
    monkeypatch.setitem(REASONS, "step_limit", "步数已用完")  # it was translated at import
    assert f"步数已用完{run.events[-1].text}" in Page(run._repr_html_()).text
    assert f"Stopped{run.events[-1].text}" in english


def test_a_correction_shows_the_reply_that_caused_it():
    run = Shop(["about three yuan", "Final Answer: 3"]).agent.run("How much?")
    assert "The reply was: about three yuan" in Page(run._repr_html_()).text


def test_a_raw_reply_marks_what_was_read_and_strikes_out_inventions():
    invented = "Observation: 9.9\nFinal Answer: 9.9"
    html = raw_reply(Reply(f"{LOOK_UP}\n{invented}"), Shop().agent.tools)
    assert [text.strip() for text in marked(html, "thought")] == ["Thought: I need the price."]
    assert marked(html, "action") == ['Action: price\nAction Input: {"fruit": "apple"}']
    assert [text.strip() for text in marked(html, "invented, so dropped")] == [invented]


TOOLS = Shop().agent.tools
PIECES = ["Thought: a", "Action: price", "Action Input: x", "Observation: 1", "Final Answer: b"]
PIECES += ["<think>", "</think>", "\n", "\n", "```", "{", "**", " "]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join), st.booleans())
def test_marking_a_raw_reply_never_changes_its_text(text, native):
    html = raw_reply(Reply(text), TOOLS, native)
    assert Page(html).text.partition("Read as")[0] == text


def test_score_bars_share_one_scale():
    picture = score_bars({"v1": {"right": 1, "wrong": 1}, "v2": {"wrong": 1, "right": 3}})
    assert widths(picture) == [25, 25, 75, 25]
    assert repr(picture) == "v1: 1 right · 1 wrong\nv2: 3 right · 1 wrong"


@pytest.mark.parametrize("row", [0.4, {"right": 0.4}])
def test_an_interval_is_a_whisker_on_the_bars_scale(row):
    picture = score_bars({"ReAct": row}, intervals={"ReAct": (0.2, 0.8)})
    assert widths(picture) == [50, 75] and "margin-left:25.0%" in picture.html
    assert repr(picture).endswith("(0.2 to 0.8)")


def test_empty_and_zero_charts_are_drawn():
    assert widths(score_bars({})) == widths(score_bars({"none": 0})) == []
    assert "no tokens were counted" in prompt_growth(Run(())).html


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: score_bars({"a": -1}), "0 or more"),
        (lambda: score_bars({"a": 1}, {"b": (0, 1)}), "needs a row"),
        (lambda: show_parts([("robot", "hi")]), "Unknown author"),
    ],
)
def test_bad_data_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()


@pytest.mark.parametrize(("scale", "width"), [(0, "100.0%"), (100, "40.0%"), (20, "100.0%")])
def test_a_scale_sets_the_full_width_unless_a_bar_is_longer(scale, width):
    assert f"width:{width};height:16px" in score_bars({"mine": 40}, scale=scale).html
