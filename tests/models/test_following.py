"""An open model follows the settings, and says where each request goes."""

import sys
from pathlib import Path

import pytest

from react_lite import advice, connect, has_provider
from react_lite.models import watching
from tests.mock_server import refuses
from tests.models.asking import ask, failure, request

pytestmark = pytest.mark.usefixtures("online", "course")


def save(**settings):
    lines = [f"REACT_LITE_{name.upper()}={value}" for name, value in settings.items()]
    Path(".env").write_text("\n".join(lines))


def test_an_open_model_follows_each_change_at_its_next_request(serve):
    server, model = serve(refuses(401, "Bad key."), "Live."), connect(replay_first=True)
    assert failure(model, "new").kind == "miss"
    save(base_url=server.url, api_key="wrong-key")
    assert failure(model, "new").kind == "key"
    save(base_url=server.url, api_key="right-key")
    assert ask(model, "new").source == "live"
    assert server.requests[-1].headers["authorization"] == "Bearer right-key"
    save(base_url=server.url, api_key="right-key", provider="recordings")
    assert failure(model, "new").kind == "miss"
    assert len(server.requests) == 2 and not has_provider()


def test_a_model_whose_code_named_its_server_keeps_it(serve):
    model = connect(base_url=serve("Mine.").url)
    save(provider="recordings")
    assert ask(model).text == "Mine."


def test_the_recordings_can_be_asked_for_by_name(serve):
    save(base_url=(server := serve("Live.")).url)
    assert failure(connect("recordings"), "new").kind == "miss"
    assert not server.requests


@pytest.mark.parametrize("mistake", [{"base_url": "http://127.0.0.1:18743v1"}, {"provider": "x"}])
def test_bad_settings_spare_the_recorded_cells(mistake):
    save(**mistake)
    model = connect(replay_first=True)
    assert ask(model).source == "recorded"
    assert failure(model, "new").kind == "settings"


def test_a_request_is_announced_before_it_is_sent_and_its_route_sends_nothing(serve, capsys):
    save(base_url=(server := serve("Live.")).url)
    model, seen = connect(replay_first=True), []
    assert [model.route(request(text)).source for text in ("hello", "new")] == ["recorded", "live"]
    with watching(lambda sent: seen.append((sent, len(server.requests)))):
        model.client.chat.completions.create(model="any", **request("new"))
    [(sent, requests_by_then)] = seen
    assert (requests_by_then, sent.reply.text) == (0, "Live.")
    assert "goes live to 127.0.0.1" in sent.notice and not capsys.readouterr().err


def test_a_command_is_given_as_this_user_must_type_it(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    monkeypatch.setenv("PATH", "")
    assert advice.command("model").endswith(" -m react_lite model")
    (tmp_path / "course.py").touch()
    assert advice.command("model") == "python course.py model"
    monkeypatch.chdir(tmp_path.parent)
    assert advice.command("model") == f"python {tmp_path / 'course.py'} model"
