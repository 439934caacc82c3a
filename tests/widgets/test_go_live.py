import os

import pytest
from stepping import control, screen, showing

from react_lite.models.settings import find_endpoint
from react_lite.widgets import GoLive

KEY = "not-a-real-key"


@pytest.fixture(autouse=True)
def env(tmp_path, monkeypatch):
    """The `.env` of a course whose notebook is running. No test here sends a request."""
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    for name in list(os.environ):
        if name.startswith("REACT_LITE_") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    return tmp_path / ".env"


def save(provider, key="", model="", base_url=""):
    form = GoLive()
    control(form, "Provider").label = provider
    for label, value in {"API key": key, "Model": model, "Base URL": base_url}.items():
        control(form, label).value = value
    control(form, "Save").click()
    return form


def test_what_is_saved_is_what_connect_finds_and_no_widget_keeps_the_key(env):
    form = save("deepseek", f" {KEY}\t")
    endpoint = find_endpoint()
    assert (endpoint.provider.name, endpoint.key) == ("deepseek", KEY)
    assert type(control(form, "API key")).__name__ == "Password"
    assert KEY not in str([part.get_state() for part in showing(form)])
    assert os.name == "nt" or env.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("key", ["a'b", 'a"b', "a#b", "a\\", "a\\nb", "${HOME}"])
def test_an_awkward_key_is_read_back_as_it_was_pasted(key):
    save("another server", key, "模型", "http://127.0.0.1:8000/v1/")
    assert (find_endpoint().key, find_endpoint().model) == (key, "模型")


def test_other_lines_are_kept_in_a_file_that_windows_saved(env):
    env.write_bytes(
        "# 我的\r\nOTHER=1\r\n\r\nREACT_LITE_PROVIDER=vllm\r\nLAST=2".encode("utf-8-sig")
    )
    save("ollama")
    lines = env.read_text(encoding="utf-8").splitlines()
    assert lines == ["# 我的", "OTHER=1", "", "LAST=2", "REACT_LITE_PROVIDER='ollama'"]


def test_a_key_does_not_follow_to_another_server():
    save("another server", KEY, base_url="http://127.0.0.1:8000/v1")
    save("another server", base_url="http://127.0.0.1:9000/v1")
    assert find_endpoint().key == ""


def test_going_back_to_the_recordings_and_live_again_needs_no_pasting():
    control(save("deepseek", KEY), "Use the recordings").click()
    assert find_endpoint() is None
    save("deepseek")
    assert find_endpoint().key == KEY


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (["deepseek"], "needs an API key"),
        (["deepseek", f"“{KEY}”"], "not ASCII"),
        (["another server", KEY, "", "localhost:8000"], "must begin with http"),
    ],
)
def test_bad_settings_are_named_and_not_saved(env, fields, message):
    assert message in screen(save(*fields))
    assert not env.exists()


def test_a_file_that_is_not_utf8_is_left_alone(env):
    env.write_text("OTHER=1", encoding="utf-16")
    assert "not UTF-8" in screen(save("ollama"))
    assert env.read_text(encoding="utf-16") == "OTHER=1"


def test_a_file_above_the_course_is_not_ours_to_change(env, monkeypatch):
    env.write_text("REACT_LITE_PROVIDER=vllm", encoding="utf-8")
    (notebooks := env.parent / "course" / "notebooks").mkdir(parents=True)
    monkeypatch.chdir(notebooks)
    control(GoLive(), "Use the recordings").click()
    assert find_endpoint() is None
    save("ollama")
    assert find_endpoint().provider.name == "ollama"
    assert env.read_text(encoding="utf-8") == "REACT_LITE_PROVIDER=vllm"


def test_it_warns_when_the_environment_wins(monkeypatch):
    monkeypatch.setenv("REACT_LITE_PROVIDER", "vllm")
    assert "REACT_LITE_PROVIDER is set in the environment" in screen(save("ollama"))
