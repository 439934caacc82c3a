"""What the plots draw, read back from their Axes. The replies are scripted."""

import io
import math
import re
import sys
import warnings
from dataclasses import replace

import matplotlib
import pytest
from matplotlib import font_manager, pyplot
from matplotlib.colors import to_hex
from matplotlib.ft2font import FT2Font

from react_lite import Answer, Question, Run
from react_lite.evaluation import Report, compare, evaluate, plot_prompt_sizes
from react_lite.evaluation.results import OUTCOMES
from react_lite.events import Reply, Usage

WAYS = ["score", "tokens", "outcome"]


@pytest.fixture(autouse=True)
def off_screen():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture
def only_matplotlibs_own_fonts(monkeypatch):
    listed = font_manager.fontManager.ttflist
    own = [font for font in listed if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)


def run_of(answer, tokens=100):
    return Run((Question("?"), Answer(answer, reply=Reply(answer, usage=Usage(tokens, 10)))))


def scored(right, total, tokens=100):
    questions = {str(n): "yes" if n < right else "no" for n in range(total)}
    return evaluate(lambda _: run_of("yes", tokens), questions, progress=False)


def saved(ax):
    """The plot as SVG. A glyph that is missing, and would be a box, is an error."""
    with warnings.catch_warnings(action="error"), pyplot.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(io.BytesIO(), format="png")
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    return svg.getvalue()


def test_a_score_is_a_bar_with_its_interval_and_stands_in_text(capsys):
    report = scored(3, 4)
    ax = report.plot()
    assert [bar.get_width() for bar in ax.patches] == [75]
    (whisker,) = ax.collections[0].get_segments()
    assert whisker[:, 0] / 100 == pytest.approx(report.interval)
    assert capsys.readouterr().out.endswith("score: 75 (30 to 95)\n")


def test_score_is_drawn_against_tokens_on_the_readers_own_axes(capsys):
    _, ax = pyplot.subplots()
    reports = {"cheap": scored(0, 2), "costly": scored(2, 2, tokens=1990)}
    assert compare(reports, by="tokens").plot(ax) is ax
    points = [bars.lines[0].get_xydata().tolist() for bars in ax.containers]
    assert points == [[[110, 0]], [[2000, 100]]]
    assert len(pyplot.get_fignums()) == 1
    printed = capsys.readouterr().out
    assert "100 (34 to 100)" in printed and "1,990 prompt" in printed


@pytest.mark.parametrize("by", ["score", "tokens"])
@pytest.mark.parametrize("report", [evaluate(lambda _: 1 / 0, {"a": 1}), Report((), ("a",))])
def test_a_report_with_no_score_is_named_and_not_drawn_as_zero(report, by, capsys):
    ax = compare({"broken": report}, by=by).plot()
    assert not ax.patches and all(math.isnan(line.get_xdata()[0]) for line in ax.lines)
    assert "No score" in saved(ax)
    assert "broken: " in capsys.readouterr().out


def test_each_outcome_has_its_own_colour_whatever_stands_beside_it():
    def colours(outcomes):
        (result,) = scored(1, 1).results
        report = Report(tuple(replace(result, outcome=outcome) for outcome in outcomes))
        ax = compare({"mine": report}, by="outcome").plot()
        assert [bars[0].get_x() for bars in ax.containers] == list(range(len(outcomes)))
        return {bars.get_label(): to_hex(bars[0].get_facecolor()) for bars in ax.containers}

    every = colours(OUTCOMES)
    assert len(set(every.values())) == len(OUTCOMES)
    assert colours(["tool error", "error"]).items() <= every.items()


def test_prompt_sizes_are_lines(capsys):
    ax = plot_prompt_sizes({"run": run_of("yes", 700), "_counts": [300, 1400]})
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[1, 700]], [[1, 300], [2, 1400]]]
    assert "_counts" in saved(ax)
    assert capsys.readouterr().out == "run: 700\n_counts: 300, 1,400\n"


@pytest.mark.parametrize("by", WAYS)
def test_dollars_stay_text_and_a_name_gives_no_orders_to_a_terminal(by, capsys):
    ax = compare({r"$5 \oops $6": scored(1, 2), "\x1b[2J": scored(1, 2)}, by=by).plot()
    assert r"$5 \oops $6" in saved(ax)
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("by", WAYS)
def test_with_no_chinese_font_a_plot_is_english_and_a_name_is_numbered(
    by, only_matplotlibs_own_fonts, monkeypatch, capsys
):
    monkeypatch.setenv("REACT_LITE_LANG", "zh")
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    svg = saved(compare({"plain": scored(1, 2), "中文": scored(2, 2)}, by=by).plot())
    assert ">plain" in svg and ">#2" in svg
    assert "\n中文: " in capsys.readouterr().out


@pytest.mark.parametrize("by", WAYS)
def test_the_chinese_edition_is_chinese_even_if_its_font_came_after_matplotlib(
    by, only_matplotlibs_own_fonts, monkeypatch, caplog, capsys
):
    if not any(FT2Font(path).get_char_index(ord("中")) for path in font_manager.findSystemFonts()):
        pytest.skip("This computer has no Chinese font.")
    monkeypatch.setenv("REACT_LITE_LANG", "zh")
    svg = saved(compare({"中文": scored(0, 2)}, by=by).plot())
    shown = "".join(re.findall(r">([^<]*)</text>", svg)) + capsys.readouterr().out
    assert "中文" in svg and not re.search("[a-z]", shown)
    assert not caplog.records


@pytest.mark.parametrize("platform", ["linux", "emscripten"])
def test_with_no_matplotlib_the_numbers_are_printed(platform, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "platform", platform)
    assert scored(1, 2).plot() is None
    printed = capsys.readouterr().out
    assert "50 (9 to 91)" in printed and ("pip install" in printed) == (platform == "linux")
