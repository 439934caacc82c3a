"""`evaluate` takes a CSV as people save it, or says what is wrong with it."""

import csv
import io

import pytest

from react_lite.evaluation import evaluate

PAIRS = [("5个橙子, how much?", "17.5"), ("How many?", "3")]
ROWS = '"5个橙子, how much?",17.5\r\nHow many?,3\r\n'
HEAD = "question,expected\r\n"


def read(questions):
    return [(result.question, result.expected) for result in evaluate(str, questions).results]


@pytest.fixture(params=["path", "DictReader"])
def opened(request, tmp_path):
    def save(text):
        path = tmp_path / "questions.csv"
        path.write_bytes(text.encode())
        return path if request.param == "path" else csv.DictReader(io.StringIO(text, newline=""))

    return save


@pytest.mark.parametrize(
    "text",
    [
        HEAD + ROWS,
        "\ufeff" + HEAD + ROWS,
        '\ufeff"Question"," Expected "\n' + ROWS,
        HEAD + ",\r\n" + ROWS + " , \r\n\r\n",
        (HEAD + ROWS).replace("\r\n", "\r"),
        (HEAD + ROWS).replace("\r\n", ",,\r\n"),
        HEAD + ROWS.replace("\r\n", ",\r\n"),
        HEAD + ROWS + HEAD,
        "question,expected,note,,\n" + ROWS.replace("\r\n", ",easy,,\n"),
        ',question,expected\n0,"5个橙子, how much?",17.5\n1,How many?,3',
        'note,expected,question\nhard,17.5,"5个橙子, how much?"\n,3,How many?',
    ],
)
def test_a_file_as_people_save_it(opened, text):
    assert read(opened(text)) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + ROWS + "How many?,1,200", "Line 4 has more cells"),
        (HEAD + "If I buy 5, what do I pay?,17.5", "Line 2 has more cells"),
        ("question,expected,,\nHow many?,1,200,", "Line 2 has more cells"),
        ("question,expected,note\nHow many?,1,200,", "Line 2 has more cells"),
        (HEAD + 'How much?,"17,5"', "Line 2 expects '17,5'"),
        (HEAD + ROWS + "How many?", "Line 4 expects ''"),
        (HEAD + ",3", "Line 2 is"),
        ("question,expected,Expected\na,1,2", "once each"),
        ("question,answer\na,1", "`question` and `expected`"),
        (HEAD, "no questions"),
    ],
)
def test_a_file_in_doubt_is_refused(opened, text, message):
    with pytest.raises(ValueError, match=message):
        read(opened(text))


@pytest.mark.parametrize("mark", ";\t")
def test_a_path_may_have_a_title_and_other_separators(tmp_path, mark):
    lines = ["My test", "", *map(mark.join, [("question", "expected"), *PAIRS])]
    (path := tmp_path / "q.csv").write_text("\n".join(lines), encoding="utf-8")
    assert read(str(path)) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((HEAD + ROWS).encode("gbk"), "CSV UTF-8"),
        (b"question;expected\nHow many?;1.200", "two ways"),
        (b'question,expected\na,"1\nb,2\n', "Line 3"),
    ],
)
def test_a_path_in_doubt_is_refused(tmp_path, content, message):
    (path := tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read(path)


def test_rows_that_were_read_elsewhere_are_not_misread():
    assert read(list(csv.DictReader(io.StringIO(HEAD + ROWS)))) == PAIRS
    for rows in csv.DictReader([HEAD, "How many?,1,200"]), csv.reader([HEAD, "How many?,3"]):
        with pytest.raises(ValueError, match="Question 1 is"):
            read(list(rows))


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("$2,400.50", "2400.5 dollars", "2400"),
        (" ￥8.00 ", "8元", "80元"),
        ("-US$3.20", "It is -3.2.", "It is 3.2."),
        ("9.90 €", "9.9 euros", "9"),
        ("CHF 12.00", "12 francs", "13"),
        ("7.5%", "0.075", "0.75"),
        ("7.5%", "7.5 percent", "75%"),
        ("8.00元", "8 yuan", "80 yuan"),
        ("4 Mar 2026", "It is on 2026-03-04.", "It is on 2026-04-03."),
        ("Wednesday, March 4, 2026", "是2026年3月4日。", "是2026年3月14日。"),
        ("2026-03-04 00:00:00", "On 4 March 2026.", "On 4 March 2025."),
        ("Europe 1", "On Europe 1.", "1"),
        ("555-1234", "Ring 555-1234.", "555"),
    ],
)
def test_a_formatted_cell_is_read_by_its_value(opened, cell, right, wrong):
    report = evaluate(str, opened(f'{HEAD}{right},"{cell}"\n{wrong},"{cell}"'))
    assert [result.right for result in report.results] == [True, False]


AMOUNTS = ["($8.00)", "8.00-", " $-   ", "2\u202f400", "2'400.50", "9,90 €", "4.2E+15", "1 1/2"]
DATES = [
    "12/1/2025",
    "1.12.2025",
    "2025/12/1",
    "1-Dec",
    "Dec-25",
    "01.12.25",
    "2:05 PM",
    "14:05:00",
]


@pytest.mark.parametrize(
    "cell", [*AMOUNTS, *DATES, "FALSE", "#DIV/0!", "#N/A", "#NAME?", "#####", "Err:502"]
)
def test_a_cell_that_a_spreadsheet_rewrote_is_refused_with_its_line(opened, cell):
    with pytest.raises(ValueError, match="Line 4 expects"):
        read(opened(f'{HEAD}{ROWS}What?,"{cell}"'))
