"""Proxies run on 127.0.0.1, and the provider's host is made up, so nothing can leave."""

import socketserver
import threading

import pytest

from react_lite import connect
from tests.models.asking import ask, failure

pytestmark = pytest.mark.usefixtures("online")

HOSTED = "http://provider.invalid/v1"


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
def test_a_hosted_server_is_reached_through_an_http_proxy(serve, monkeypatch, variable):
    proxy = serve("Hi.")
    monkeypatch.setenv(variable, f"http://127.0.0.1:{proxy.port}")
    assert ask(connect(base_url=HOSTED)).text == "Hi."
    assert proxy.requests[0].path == f"{HOSTED}/chat/completions"


def test_https_asks_the_proxy_for_a_tunnel_and_does_not_show_it_the_key(serve, monkeypatch):
    proxy = serve()
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.port}")
    error = failure(connect(base_url="https://provider.invalid/v1", api_key="made-up-key"))
    assert error.kind == "unreachable"  # the mock server speaks no TLS
    assert proxy.requests[0].path == "provider.invalid:443"
    assert "made-up-key" not in str(proxy.requests)


class NotSocks(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.recv(100)
        self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


def test_a_proxy_that_does_not_speak_socks_is_a_model_error(monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), NotSocks) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.005], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        error = failure(connect(base_url=HOSTED))
        proxy.shutdown()
    assert error.kind == "unreachable" and "ProtocolError" in str(error)


def test_a_dead_proxy_is_suspected_and_its_password_is_not_shown(monkeypatch, dead_port):
    monkeypatch.setenv("ALL_PROXY", f"http://me:made-up-password@127.0.0.1:{dead_port}")
    error = str(failure(connect(base_url=HOSTED)))
    assert "proxy" in error and "made-up-password" not in error


def test_a_proxy_address_of_an_unknown_kind_is_explained(monkeypatch, dead_port):
    monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{dead_port}")
    error = failure(connect(base_url=HOSTED))
    assert error.kind == "settings" and "socks5://" in str(error)


@pytest.mark.parametrize("scheme", ["http", "socks5", "nonsense"])
def test_loopback_and_replay_ignore_proxies(serve, monkeypatch, dead_port, scheme):
    for variable in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{dead_port}")
    assert ask(connect(base_url=serve("Hi.").url, record="mine.jsonl")).text == "Hi."
    assert ask(connect(replay="mine.jsonl")).text == "Hi."
