"""The `model` command, on a made-up model of a few numbers and a hub on 127.0.0.1."""

import hashlib
import json
import re
import shutil
import threading
from dataclasses import replace
from types import SimpleNamespace

import gguf
import numpy as np
import psutil
import pytest
from filelock import FileLock

from react_lite.course.model import catalogue, conda, setup
from react_lite.course.model.catalogue import Download
from react_lite.local import store
from react_lite.models.local import home, installed
from tests.mock_server import Raw

ROWS = np.arange(4 * 32, dtype=np.float32).reshape(4, 32)  # each is exact as a bfloat16
CONFIG = {"model_type": "llama", "rope_theta": 1e4, "rms_norm_eps": 1e-5, "hidden_size": 32}
CONFIG |= dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads"], 1)
CONFIG |= dict.fromkeys(["max_position_embeddings", "intermediate_size", "vocab_size"], 2)
CONFIG |= {"bos_token_id": 0, "eos_token_id": 1}
TENSOR = {"dtype": "BF16", "shape": ROWS.shape, "data_offsets": [0, ROWS.size * 2]}
HEADER = json.dumps({"model.layers.0.self_attn.q_proj.weight": TENSOR}).encode()
TOKENIZER = {"model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}, "added_tokens": []}
FILES = {
    "config.json": json.dumps(CONFIG, indent=1).encode(),
    "tokenizer.json": json.dumps(TOKENIZER).encode(),
    "model.safetensors": len(HEADER).to_bytes(8, "little")
    + HEADER
    + (ROWS.view("<u4") >> 16).astype("<u2").tobytes(),
}
DOWNLOADS = {name: Download(len(b), hashlib.sha256(b).hexdigest()) for name, b in FILES.items()}
MODEL = replace(catalogue.MODELS[0], files=DOWNLOADS, disk=1000, memory=1000)


def set_up(source=None):
    setup.set_up(MODEL, source, None)


def converted():
    return store.blob_path(store.checksum_of(MODEL.name))


@pytest.fixture
def hub(serve, monkeypatch):
    """Serves FILES, in whole or from a byte on. `spoil` may change what is sent."""
    server = serve()
    server.spoil = lambda content: content

    def answer(request):
        server.requests.append(request)
        start = int(request.headers["range"].removeprefix("bytes=").removesuffix("-"))
        return Raw(server.spoil(FILES[request.path.rpartition("/")[2]][start:]), 206)

    server.answer = answer
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setattr(conda, "is_installed", lambda: True)
    monkeypatch.setattr(setup, "SPARE", 0)
    return server


@pytest.fixture
def folder(hub, tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def test_a_model_is_fetched_and_converted_once_and_only_the_result_stays(hub):
    set_up()
    set_up()
    assert installed() == [MODEL.name] and len(hub.requests) == len(FILES)
    assert not list(home().glob("*.unfinished"))
    [tensor] = gguf.GGUFReader(converted()).tensors
    assert tensor.name == "blk.0.attn_q.weight"
    numbers = gguf.quants.dequantize(tensor.data, tensor.tensor_type)
    assert np.allclose(numbers, ROWS[[0, 2, 1, 3]], atol=0.6)


def test_a_pipe_gets_one_plain_count_for_all_the_files(hub, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as in a notebook's kernel
    set_up()
    shown = capsys.readouterr().err
    percents = [int(each) for each in re.findall(r"^Downloading: (\d+)%$", shown, re.MULTILINE)]
    assert len(percents) == len(FILES) and percents == sorted(percents)
    assert "100%" not in shown and "\x1b" not in shown


def test_a_download_that_keeps_breaking_carries_on_from_where_it_was(hub):
    hub.spoil = lambda content: content[:100]
    set_up()
    assert hub.requests[1].headers["range"] == "bytes=100-" and store.is_whole(MODEL.name)


def test_with_no_network_it_names_the_file_and_the_cure(hub, monkeypatch, dead_port):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{dead_port}")
    with pytest.raises(ValueError, match=r"config\.json from 127.*HF_ENDPOINT"):
        set_up()


@pytest.mark.parametrize("spoil", [bytes.upper, lambda content: content * 2])
def test_a_damaged_file_is_never_used_and_is_replaced(hub, spoil):
    hub.spoil = spoil
    with pytest.raises(ValueError, match="arrived damaged"):
        set_up()
    assert not installed()
    hub.spoil = bytes
    set_up()
    converted().write_bytes(b"damaged later")
    assert not store.is_whole(MODEL.name)
    set_up()
    assert store.is_whole(MODEL.name)


@pytest.mark.parametrize("step", ["convert", "write_whole"])
@pytest.mark.parametrize("mishap", [KeyboardInterrupt, OSError, MemoryError])
def test_a_mishap_leaves_no_half_model_and_costs_no_download(hub, monkeypatch, step, mishap):
    def fail(*arguments):
        raise mishap

    with monkeypatch.context() as broken, pytest.raises((KeyboardInterrupt, ValueError)):
        broken.setattr(setup, step, fail)
        set_up()
    assert not installed()
    set_up()
    assert store.is_whole(MODEL.name) and len(hub.requests) == len(FILES)


def test_too_little_disk_or_memory_is_found_before_any_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(ValueError, match=r"more on the disk.*REACT_LITE_HOME"):
        set_up()
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=10))
    with pytest.raises(ValueError, match="GB of memory, and this computer has"):
        set_up()
    assert not hub.requests


def test_a_second_set_up_waits_for_the_first(hub, monkeypatch):
    is_waiting, second = threading.Event(), threading.Thread(target=set_up)
    monkeypatch.setattr(setup, "remark", lambda text: is_waiting.set())
    with FileLock(home() / "setup.lock"):
        second.start()
        assert is_waiting.wait(30) and not hub.requests
    second.join()
    assert installed()


def test_weights_from_a_folder_are_only_read_even_as_git_on_windows_saves_them(hub, folder):
    (folder / "config.json").write_bytes(FILES["config.json"].replace(b"\n", b"\r\n"))
    set_up(folder)
    setup.remove(MODEL)
    assert not hub.requests and not installed() and not (home() / "store").exists()
    assert all((folder / name).exists() for name in FILES)


def test_a_folder_with_a_wrong_file_is_refused_by_name(folder):
    (folder / "model.safetensors").write_text("version 1\noid sha256:0\n")
    with pytest.raises(ValueError, match=r"model\.safetensors .*LFS pointer"):
        set_up(folder)


@pytest.mark.parametrize(
    "condarc",
    [
        "custom_channels:\n  conda-forge: https://a.example/cloud",
        "channel_alias: https://a.example/cloud/",
        "channels:\n- https://a.example/main\n- https://a.example/cloud/conda-forge/\n- defaults",
        "\ufeffchannels:\r\n- https://a.example/cloud/conda-forge/win-64\r\n- conda-forge",
    ],
)
def test_the_conda_mirror_is_the_flag_or_else_the_one_in_condarc(monkeypatch, tmp_path, condarc):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
    (tmp_path / ".condarc").write_text("channels: [conda-forge, https://a.example/bioconda]")
    assert conda.channel(None) == "conda-forge"
    (tmp_path / ".condarc").write_bytes(condarc.encode())
    assert conda.channel(None) == "https://a.example/cloud/conda-forge"
    assert conda.channel("https://b.example/conda-forge/") == "https://b.example/conda-forge"


def test_a_part_of_a_name_will_do_if_it_fits_one_model():
    for name in ("360m", "HuggingFaceTB/SmolLM2-360M-Instruct"):
        assert catalogue.find_model(name).name == "SmolLM2-360M-Instruct"
    with pytest.raises(ValueError, match="Choose from"):
        catalogue.find_model("SmolLM2")
