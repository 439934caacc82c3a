import re

import pytest
from stepping import Page, control, html_of, screen

from react_lite.widgets import RegexLab
from react_lite.widgets.regex_lab import find_matches

REPLIES = {"English": "Action: price\nAction Input: apple", "中文": "Action：地点搜索工具"}


def test_typing_shows_matches_and_groups_at_once():
    lab = RegexLab("nothing", REPLIES)
    assert screen(lab).count("no match") == 2
    control(lab, "Pattern").value = r"Action[:：]\s*(?P<tool>\w+)(!)?"
    for words in ("tool 'price'", "tool '地点搜索工具'", "2 None"):
        assert f"group {words}" in screen(lab)


def test_flags_come_from_a_compiled_pattern_and_can_be_changed():
    lab = RegexLab(re.compile("price.Action", re.DOTALL), REPLIES)
    assert "1 match" in screen(lab)
    control(lab, "DOTALL").value = False
    assert "1 match" not in screen(lab)


@pytest.mark.parametrize("pattern", [r"(\w+)\s*[:：](.*?)$", r"((A)(c))(?=(t))|(x)", r"(?i)\bi\w*"])
def test_matches_are_those_of_re(pattern):
    found = find_matches(pattern, REPLIES, re.MULTILINE)
    for title, text in REPLIES.items():
        expected = [match.regs for match in re.finditer(pattern, text, re.MULTILINE)]
        assert [tuple(match.values()) for match in found[title]] == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(unclosed", "missing )"),
        (r"\p{Han}", "bad escape"),
        ("(a|aa)+$", "Gave up"),
        ("(a{9999}){9999}", "too large"),
    ],
)
def test_a_bad_or_runaway_pattern_shows_why_and_the_lab_goes_on(pattern, message):
    lab = RegexLab(pattern, ["a" * 80 + "!"])
    assert message in screen(lab)
    control(lab, "Pattern").value = "!"
    assert "1 match" in screen(lab)


def test_markup_stays_text():
    lab = RegexLab("<(img)", {"<script>": "<img src=x>"})
    for page in (Page(html_of(lab)), Page(lab._repr_mimebundle_()["text/html"])):
        assert "<img src=x>" in page.text and not page.tags & {"img", "script"}
