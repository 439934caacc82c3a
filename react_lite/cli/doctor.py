"""`react-lite doctor`: show each setting with its source, and say what to fix."""

import argparse
import logging
import os
import platform
from importlib.util import find_spec

from ..advice import command
from ..models import ModelError, connect
from ..models.local import installed, not_here
from ..models.providers import LOCAL
from ..models.settings import find_env_file, is_offline, read_env_file, read_settings
from ..models.sources import choose_sources
from . import checkup
from .checkup import SETTINGS, Values
from .screen import say

COURSE_EXTRA = ("ipywidgets", "jupyterlab", "matplotlib", "nbclient", "regex")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--live", action="store_true", help="also send one short request to your provider"
    )


def main(args: argparse.Namespace) -> int:
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # we name the bad lines ourselves
    env_file = find_env_file()
    problems = [*checkup.misnamed_files(env_file), *checkup.misspelt_in_environment()]
    unreadable = checkup.wrong_encoding(env_file) if env_file else None
    in_file = {} if unreadable else read_env_file(env_file)
    environment = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    if env_file:
        problems += [unreadable] if unreadable else checkup.bad_lines(env_file)
    problems += checkup.shadowed(environment, in_file)

    show_row("Python", platform.python_version())
    show_row("Settings file", str(env_file or "no .env here or in any folder above"))
    show_settings(environment, in_file)
    show_row(
        "Local models", ", ".join(installed()), "" if installed() else f"none: {command('model')}"
    )
    if not unreadable:
        problems += check_model(in_file | environment, args.live)
    if missing := [name for name in COURSE_EXTRA if find_spec(name) is None]:
        say(f"\nThe notebooks need {', '.join(missing)}, from the extra named course.")
        say('In the project\'s folder, run `python course.py` or `pip install ".[course]"`.')

    say(("\nTo fix:", "bold red") if problems else ("\nThe settings are in order.", "bold green"))
    for problem in problems:
        say(f"- {problem}")
    return 1 if problems else 0


def show_settings(environment: Values, in_file: Values) -> None:
    settings = {**in_file, **environment}
    for name in SETTINGS:
        if name not in settings:
            show_row(name, "", "not set")
            continue
        is_key = name.endswith("_KEY")
        value = "set" if is_key else checkup.without_secrets(settings[name], settings)
        show_row(name, value, " (from the environment)" if name in environment else " (from .env)")


def check_model(settings: Values, send_request: bool) -> list[str]:
    """Show where `connect()` would get its replies, and return what stands in its way."""
    try:
        sources = choose_sources(read_settings)
        endpoint, places = sources.endpoint, []
        problems = (
            []
            if "REACT_LITE_PROVIDER" in settings
            else list(checkup.unused_without_provider(settings))
        )
        if sources.recordings:
            places.append(f"recordings of {sources.recordings.model}")
        if endpoint and endpoint.provider is LOCAL:
            problems += [] if endpoint.model in installed() else [not_here(endpoint.model)]
            places.append(f"{endpoint.model} on this computer")
        elif endpoint:
            places.append(f"{endpoint.model or 'the loaded model'} at {endpoint.host}")
            problems = list(checkup.retired_model(endpoint))
        show_row("Replies come from", checkup.without_secrets(", then ".join(places), settings))
        if is_offline():
            return ["REACT_LITE_OFFLINE is set, so every setting is ignored. Unset it."]
        if send_request and not problems:
            if endpoint is None:
                return ["--live needs a provider, and none is set."]
            hello = {"messages": [{"role": "user", "content": "Say hello."}]}
            reply = connect(timeout=60, max_tokens=16).reply(hello)
            show_row("A test request", f"answered by {reply.model}")
        return problems
    except (ModelError, ValueError) as error:
        message = str(error)
        for name in checkup.OURS[:3]:
            if value := settings.get(name):
                message = message.replace(value, checkup.without_secrets(value, settings))
        return [message]


def show_row(name: str, value: str, note: str = "") -> None:
    say((f"{name:<21}", "bold"), value, (note, "dim"))
