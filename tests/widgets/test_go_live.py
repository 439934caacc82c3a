import os

import pytest
from stepping import control, screen, showing, wait_for

from react_lite import has_provider
from react_lite.course.widgets import get_model
from react_lite.local.store import receipt_path
from react_lite.models.settings import find_endpoint
from react_lite.widgets import GoLive

KEY = "not-a-real-key"


@pytest.fixture(autouse=True)
def env(no_settings, tmp_path, monkeypatch):
    """The `.env` of a course whose notebook is running. No test here sends a request."""
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    return tmp_path / ".env"


def save(provider, key="", model="", base_url=""):
    form = GoLive()
    form.choice.value = "A provider"
    control(form, "Provider").label = provider
    for label, value in {"API key": key, "Model": model, "Base URL": base_url}.items():
        control(form, label).value = value
    control(form, "Save").click()
    return form


def test_what_is_saved_is_what_connect_finds_and_no_widget_keeps_the_key(env):
    form = save("deepseek", f" {KEY}\t")
    endpoint = find_endpoint()
    assert (endpoint.provider.name, endpoint.key) == ("deepseek", KEY)
    assert (control(form, "API key").kind, control(form, "API key").value) == ("password", "")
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


def choose(choice):
    form = GoLive()
    form.choice.value = choice
    form.save.click()
    return form


def state(form):
    return str([part.get_state() for part in showing(form)])


def test_a_key_neither_follows_to_another_server_nor_is_lost():
    save("another server", KEY, base_url="http://127.0.0.1:8000/v1")
    form = save("another server", base_url="http://127.0.0.1:9000/v1")
    assert "Not saved" in screen(form)
    assert (find_endpoint().host, find_endpoint().key) == ("127.0.0.1:8000", KEY)
    control(form, "Forget the key").click()
    control(form, "Save").click()
    assert (find_endpoint().host, find_endpoint().key) == ("127.0.0.1:9000", "")


def test_saving_again_keeps_the_key_and_the_model():
    save("another server", KEY, "mine", "http://127.0.0.1:8000/v2")
    save("another server", base_url="http://127.0.0.1:8000/v1")
    endpoint = find_endpoint()
    assert endpoint.base_url == "http://127.0.0.1:8000/v1"
    assert (endpoint.key, endpoint.model) == (KEY, "mine")


def test_a_new_form_shows_what_is_saved_but_no_secret():
    save("vllm", KEY, "mine", "http://127.0.0.1:8001/v1")
    form = GoLive()
    shown = form.choice.value, form.provider.label, form.model.value, form.base_url.value
    assert shown == ("A provider", "vllm", "mine", "http://127.0.0.1:8001/v1")
    assert "mine at 127.0.0.1:8001, with a key" in screen(form)
    save("vllm", base_url="http://me:my-password@127.0.0.1:8001/v1")
    assert KEY not in state(form) and "my-password" not in state(GoLive())
    GoLive().save.click()
    assert "my-password" in find_endpoint().base_url


def test_a_key_can_be_forgotten(env):
    control(save("deepseek", KEY), "Forget the key").click()
    assert KEY not in env.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "detours",
    [["Recordings only"] * 2, ["This computer"], ["This computer", "Recordings only"]],
    ids=str,
)
@pytest.mark.parametrize(
    "fields",
    [
        ["openai", KEY, "mine"],
        ["vllm", KEY, "mine", "http://127.0.0.1:8001/v1"],
        ["another server", KEY, "mine", "http://127.0.0.1:8000/v1"],
    ],
    ids=lambda fields: fields[0],
)
def test_going_away_from_a_provider_and_back_needs_no_typing(fields, detours):
    save(*fields)
    before = find_endpoint()
    for choice in detours:
        choose(choice)
        assert GoLive().choice.value == choice
    choose("A provider")
    assert find_endpoint() == before


def test_each_provider_keeps_its_own_model_and_address_and_so_does_this_computer():
    save("ollama", model="qwen3:8b", base_url="http://127.0.0.1:8001/v1")
    form = GoLive()
    form.choice.value, form.local_model.value = "This computer", "SmolLM3-3B"
    form.save.click()
    save("deepseek", KEY)
    assert find_endpoint().model == "deepseek-flash"
    form = GoLive()
    form.provider.label = "ollama"
    form.save.click()
    assert (find_endpoint().model, find_endpoint().host) == ("qwen3:8b", "127.0.0.1:8001")
    choose("This computer")
    assert find_endpoint().model == "SmolLM3-3B"


def test_a_file_written_by_hand_keeps_its_model_and_its_comment(env):
    env.write_text(f"OPENAI_API_KEY={KEY}\nREACT_LITE_MODEL=mine  # cheap\n", encoding="utf-8")
    choose("Recordings only")
    choose("A provider")
    assert (find_endpoint().provider.name, find_endpoint().model) == ("openai", "mine")
    assert "# cheap" in env.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "fields",
    [
        ["another server", "sk-made-up-0123456789abcdef", "", "nonsense"],
        ["ollama", "", "sk-made-up-0123456789abcdef"],
        ["ollama", "", "", "sk-made-up-0123456789abcdef"],
    ],
    ids=["key", "model", "url"],
)
def test_a_refused_save_leaves_the_key_in_no_widgets_state(env, fields):
    assert "0123456789abcdef" not in state(save(*fields))
    assert not env.exists()


@pytest.mark.parametrize("works", [True, False])
def test_the_button_runs_the_command_and_then_uses_the_model(tmp_path, monkeypatch, works):
    receipt = receipt_path("SmolLM3-3B")
    receipt.parent.mkdir(parents=True)
    script = (
        f"open({str(receipt)!r}, 'w')" if works else "raise SystemExit('react-lite: No <room>.')"
    )
    stand_in = tmp_path / "stand_in.py"
    stand_in.write_text(f"import sys; assert sys.argv[1:] == ['model', 'SmolLM3-3B']; {script}")
    monkeypatch.setattr(get_model, "launcher", lambda: stand_in)
    form = GoLive()
    form.choice.value, form.local_model.value = "This computer", "SmolLM3-3B"
    control(form, "Get the model (6.2 GB)").click()
    wait_for(form, "then SmolLM3-3B on this computer." if works else "No <room>.")
    assert has_provider() == works


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (["deepseek"], "needs an API key"),
        (["deepseek", f"“{KEY}”"], "not ASCII"),
        (["another server", KEY, "", "localhost:8000"], "must begin with http"),
        (["another server", KEY, "", "http://127.0.0.1:18743v1"], "host:port"),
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
    choose("Recordings only")
    assert find_endpoint() is None
    save("ollama")
    assert find_endpoint().provider.name == "ollama"
    assert env.read_text(encoding="utf-8") == "REACT_LITE_PROVIDER=vllm"


def test_it_warns_when_the_environment_wins(monkeypatch):
    monkeypatch.setenv("REACT_LITE_PROVIDER", "vllm")
    assert "REACT_LITE_PROVIDER is set in the environment" in screen(save("ollama"))
