"""`react-lite doctor`: show each setting with its source, and say what to fix. No key is shown."""

import argparse
import difflib
import logging
import os
import platform
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from ..advice import command
from ..models import ModelError, connect, local
from ..models.hiding import hide_keys
from ..models.providers import LOCAL, PROVIDERS, RETIRED
from ..models.settings import find_env_file, is_offline, read_env_file, read_settings
from ..models.sources import choose_sources
from .screen import say

OURS = ("REACT_LITE_PROVIDER", "REACT_LITE_MODEL", "REACT_LITE_BASE_URL", "REACT_LITE_API_KEY")
KEYS = {each.key_variable: each.name for each in PROVIDERS.values() if each.key_variable}
SETTINGS = (*OURS, *KEYS)
NOT_FOR_THE_FILE = ("REACT_LITE_HOME", "REACT_LITE_LANG", "REACT_LITE_OFFLINE")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--live", action="store_true", help="also send one short request")


def main(args: argparse.Namespace) -> int:
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # we name the bad lines ourselves
    env_file = find_env_file()
    environment = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    problems, settings = list(misnamed(environment)), environment
    show_row("Python", platform.python_version())
    show_row("Settings file", str(env_file or "no .env here or in any folder above"))
    show_row("Local models", ", ".join(local.installed()) or f"none: {command('model')}")
    try:
        settings = read_env_file(env_file) | environment
        for name in SETTINGS:
            value = "set" if name.endswith("_KEY") else hidden(settings.get(name, ""), settings)
            source = "the environment" if name in environment else ".env"
            show_row(name, f"{value} (from {source})" if name in settings else "not set")
        problems += bad_lines(env_file, environment) if env_file else ()
        problems += check_model(settings, args.live)
    except (ModelError, ValueError) as error:
        problems.append(hidden(str(error), settings))
    say(("\nTo fix:", "bold red") if problems else ("\nThe settings are in order.", "bold green"))
    for problem in problems:
        say(f"- {problem}")
    return 1 if problems else 0


def misnamed(environment: Mapping[str, str]) -> Iterator[str]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        for path in filter(Path.is_file, [folder / ".env.txt", folder / "env.txt"]):
            yield f"{path} is never read. Put its lines in .env (Windows may hide the .txt)."
        if (folder / ".env").is_file():
            break
    for name in environment:  # the rest belong to other programs, whose names may be close to ours
        if name.upper().startswith("REACT") and (meant := meant_by(name)):
            yield f"The environment sets {hide_keys(name)}. Did you mean {meant}?"


def bad_lines(env_file: Path, environment: Mapping[str, str]) -> Iterator[str]:
    """Lines are named by number and never quoted, since any of them may hold a key."""
    with env_file.open(encoding="utf-8-sig") as file:
        lines = [line for line in parse_stream(file) if line.key or line.error]
    last = {line.key: line.value for line in lines}
    for name, value, original, _ in lines:
        blank_lines = original.string.removesuffix(original.string.lstrip()).count("\n")
        place = f"Line {original.line + blank_lines} of {env_file}"
        if value is None or not (name and re.fullmatch(r"[\w.-]+", name)):
            yield f"{place} cannot be read. Write NAME=value in UTF-8, and close any quotes."
        elif name in NOT_FOR_THE_FILE:
            yield f"{place} sets {name}, which works only in the environment."
        elif name not in SETTINGS:
            if (meant := meant_by(name)) or name.startswith(("REACT_LITE_", *KEYS)):
                yield f"{place} names no setting. Did you mean {meant or ' or '.join(OURS)}?"
        elif value and value != last[name]:
            yield f"{place} sets {name}, which is set a second time below. Remove one."
        elif value and environment.get(name, value.strip()) != value.strip():
            yield f"{place} sets {name}, but the environment wins. Unset it there to use this."


def meant_by(name: str) -> str | None:
    if name in (*SETTINGS, *NOT_FOR_THE_FILE) or name.startswith(("OLLAMA", "AZURE")):
        return None
    return next(iter(difflib.get_close_matches(name.upper(), SETTINGS, cutoff=0.85)), None)


def check_model(settings: Mapping[str, str], send_request: bool) -> Iterator[str]:
    """Show where `connect()` would get its replies, and yield what stands in its way."""
    sources = choose_sources(read_settings)
    endpoint = sources.endpoint
    places = [f"recordings of {sources.recordings.model}"] if sources.recordings else []
    if endpoint:
        where = "on this computer" if endpoint.provider is LOCAL else f"at {endpoint.host}"
        places.append(f"{endpoint.model or 'the loaded model'} {where}")
    show_row("Replies come from", hidden(", then ".join(places), settings))

    if is_offline():
        yield "REACT_LITE_OFFLINE is set, so every setting is ignored. Unset it."
    elif sources.recordings and "REACT_LITE_PROVIDER" not in settings:
        for name in filter(settings.get, SETTINGS):
            cure = f"REACT_LITE_PROVIDER={KEYS.get(name, '...')}"
            yield f"{name} is set, but no provider is. To go live: {cure}"
    elif endpoint and endpoint.provider is LOCAL and endpoint.model not in local.installed():
        yield local.not_here(endpoint.model)
    elif (
        endpoint and endpoint.provider.owns(endpoint.base_url) and RETIRED.fullmatch(endpoint.model)
    ):
        yield f"{endpoint.model} is retired. Set REACT_LITE_MODEL={endpoint.provider.model}"
    if send_request and not endpoint:
        yield "--live needs a provider, and none is set."
    elif send_request:
        hello = {"messages": [{"role": "user", "content": "Say hello."}]}
        reply = connect(timeout=60, max_tokens=16).reply(hello)
        show_row("A test request", f"answered by {reply.model}")


def hidden(text: str, settings: Mapping[str, str]) -> str:
    """Text that is safe to show, even if a key was pasted into the wrong setting."""
    text = re.sub(r"^[^/\s]*@|(?<=//)[^/]*@|(?<=\?)\S+", "***", text)  # a URL's password or query
    return hide_keys(text, *(settings.get(name, "") for name in ("REACT_LITE_API_KEY", *KEYS)))


def show_row(name: str, value: str) -> None:
    say((f"{name:<21}", "bold"), value)
