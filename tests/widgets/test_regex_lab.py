import re

import pytest
from stepping import Page, control, html_of, screen

from react_lite.widgets import RegexLab

REPLIES = {"English": "Action: price\nAction Input: apple", "中文": "Action：地点搜索工具"}


def test_flags_come_from_a_compiled_pattern_and_can_be_changed():
    lab = RegexLab(re.compile("price.Action", re.DOTALL), REPLIES)
    assert "1 match" in screen(lab)
    control(lab, "DOTALL").value = False
    assert "1 match" not in screen(lab)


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
