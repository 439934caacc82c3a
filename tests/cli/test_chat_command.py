import pytest

from react_lite.__main__ import main
from tests.mock_server import MockServer, refuses


def said(body):
    return "\n".join(message["content"] for message in body["messages"])


def test_a_chat_remembers_until_it_is_told_to_forget(cli):
    lines = "I am Wei.\n\n/help\nWho am I?\n/new\nWho am I?\n/quit\nNever asked\n"
    with MockServer(*["Final Answer: Hello."] * 3) as server:
        status, out, _ = cli("chat", "--base-url", server.url, stdin=lines.encode())
    assert ["I am Wei." in said(body) for body in server.bodies] == [True, True, False]
    assert (status, out.count("Answer: Hello.")) == (0, 3)


def test_a_chat_goes_on_after_an_error_and_keeps_no_half_turn(cli):
    with MockServer(refuses(402, "Insufficient Balance"), "Final Answer: Yes.") as server:
        status, out, err = cli("chat", "--base-url", server.url, stdin=b"Lost?\nBack?\n")
    assert "out of balance" in err and out.endswith("Answer: Yes.\n")
    assert "Lost?" not in said(server.bodies[1])
    assert status == 1


def test_piped_questions_may_come_from_a_windows_editor(cli):
    question = "我想买2个苹果和3根香蕉，一共需要多少钱？"
    saved = cli("chat", stdin=f"  {question} \r\n\r\n".encode("utf-8-sig"))
    assert saved == cli("chat", stdin=question.encode())
    assert "10.4" in saved.out.splitlines()[-1]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_piped_questions_in_another_encoding_are_refused(cli, encoding):
    question = "How much?" if encoding == "utf-16-le" else "苹果多少钱？"
    status, out, err = cli("chat", stdin=question.encode(encoding))
    assert (status, out) == (1, "")
    assert "Save them again as UTF-8" in err


def test_ctrl_c_at_the_keyboard_stops_one_reply_and_ctrl_d_leaves(monkeypatch, capsys, tmp_path):
    keys = iter([KeyboardInterrupt, "First?", "Second?", EOFError])

    def press(prompt):
        if isinstance(key := next(keys), str):
            return key
        raise key

    (tmp_path / "t.py").write_text("def wait():\n    raise KeyboardInterrupt\n", encoding="utf-8")
    monkeypatch.setattr("builtins.input", press)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    with MockServer("Action: wait\nAction Input: {}", "Final Answer: Done.") as server:
        assert main(["chat", "--tools", "t.py", "--base-url", server.url]) == 0
    assert "First?" in said(server.bodies[1]) and "may have acted" in said(server.bodies[1])
    out, err = capsys.readouterr()
    assert "Answer: Done." in out and "Stopped." in err
