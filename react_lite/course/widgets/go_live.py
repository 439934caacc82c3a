"""A form that chooses where replies come from. It writes `.env`, so no key stands in a cell."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ipywidgets as W

from ...i18n import joined, tr
from ...models import ModelError
from ...models.local import installed
from ...models.providers import CUSTOM, GENERAL_KEY, LOCAL, PROVIDERS
from ...models.settings import read_settings
from ...models.sources import choose_sources
from ...views import runs, style
from ...views.style import Picture, escape, page
from ...widgets.controls import Frame, button, field, open_frames, row, show
from ..model.catalogue import GB, MODELS, find_model
from . import env_file
from .env_file import BASE_URL, MODEL, PROVIDER
from .get_model import Download
from .private_text import PrivateText

RECORDINGS, COMPUTER, HOSTED = tr("Recordings only"), tr("This computer"), tr("A provider")
CHOICES = [RECORDINGS, COMPUTER, HOSTED]
ABOUT = {
    RECORDINGS: tr("Nothing is sent anywhere. A request that is not recorded is a miss."),
    HOSTED: tr("The key is saved in a file named .env, and never in this notebook."),
}
PURPOSE = tr("a form that chooses who answers your own edits: nobody, this computer, or a provider")
INVITATION = tr("Run this cell to get {form}.").format(form=PURPOSE)
WORDS = tr("Go live: {form}").format(form=PURPOSE)
STATIC = Picture(runs.labelled_card(tr("Go live"), style.BLUE, INVITATION), WORDS)
KEPT = tr("saved: leave this empty to keep it")
MISTAKES = (ValueError, OSError, ModelError)


class GoLive(Frame):
    """Choose recordings only, a model on this computer, or a provider. Saving sends nothing."""

    def __init__(self) -> None:
        self._path = env_file.env_path()
        self._now, self._about, self._message = W.HTML(), W.HTML(), W.HTML()
        self.choice = field(W.RadioButtons, tr("What is not recorded goes to"), options=CHOICES)
        self.local_model = field(W.Dropdown, tr("Local model"), options=[m.name for m in MODELS])
        providers = [*PROVIDERS.items(), (tr("another server"), CUSTOM)]
        self.provider = field(W.Dropdown, tr("Provider"), options=providers)
        self.key = PrivateText(tr("API key"), "password")
        self.model, self.base_url = PrivateText(tr("Model")), PrivateText(tr("Base URL"))
        self._hosted = W.VBox([self.provider, self.key, self.model, self.base_url])
        self.save = button(tr("Save"), tr("Write this choice to .env"), self._save, "main")
        self.get = button("", tr("Download it, and then use it"), self._get, "main")
        self.stop = button(tr("Stop"), tr("Stop, and keep what has come"), Download.stop)
        self.forget = button(tr("Forget the key"), tr("Take the key out of .env"), self._forget)
        self.choice.value, model, _ = _settings_now()
        model = model or env_file.saved_for(self._saved(), LOCAL)[0]
        self.local_model.value = model if model in self.local_model.options else MODELS[0].name
        self.provider.value = env_file.saved_provider(self._saved()) or self.provider.value
        self._fill()
        self.provider.observe(lambda _: self._fill(), "value")
        for control in (self.choice, self.local_model):
            control.observe(lambda _: self._draw(), "value")
        buttons = row(self.save, self.get, self.stop, self.forget)
        parts = [self._now, self.choice, self.local_model, self._hosted, self._about, buttons]
        super().__init__([*parts, self._message], STATIC, "react-lite-go-live")

    def _saved(self) -> dict[str, str]:
        with suppress(*MISTAKES):  # the line at the top says why
            return env_file.read(self._path)
        return {}

    def _fill(self) -> None:
        model, url = env_file.saved_for(self._saved(), self.provider.value)
        self.model.fill(model)
        self.base_url.fill(url)
        self._draw()

    def _draw(self, news: str = "") -> None:
        if download := Download.running:
            self.choice.value, self.local_model.value = COMPUTER, download.model
            meanwhile = tr("You can go on with the lesson meanwhile.")
            news = _card(tr("Getting it"), style.BLUE, download.lines[-1], meanwhile)
        self._message.value = news
        choice, provider = self.choice.value, self.provider.value
        model = env_file.saved_for(self._saved(), provider)[0]
        local = find_model(self.local_model.value)
        is_here, has_key = local.name in installed(), bool(self._key_names())
        self._now.value = page(joined(f"<b>{tr('Now:')}</b>", escape(_settings_now()[2])))
        needs = tr("It needs {sizes}, and no key.").format(sizes=local.sizes)
        about = tr("This is {purpose}. ").format(purpose=local.purpose)
        about += tr("It is on this computer.") if is_here else needs
        self._about.value = page(escape(ABOUT.get(choice, about)), "margin:6px 0")
        wanted = tr("paste it here") if provider.hosted else tr("optional")
        self.key.placeholder = KEPT if has_key else wanted
        self.model.placeholder = KEPT if model else provider.model or tr("the name on your server")
        self.base_url.placeholder = provider.base_url or "http://localhost:8000/v1"
        self.get.description = f"{tr('Get the model')} ({local.download_size / GB:.1f} GB)"
        self.choice.disabled = self.local_model.disabled = download is not None
        show(self._hosted, choice == HOSTED)
        show(self.local_model, choice == COMPUTER)
        show(self.save, not download and (choice != COMPUTER or is_here))
        show(self.get, not download and choice == COMPUTER and not is_here)
        show(self.stop, download is not None)
        show(self.forget, has_key and not download)

    def _key_names(self) -> list[str]:
        saved, provider = self._saved(), self.provider.value
        return env_file.key_names(saved, provider, env_file.saved_for(saved, provider)[1])

    def _save(self) -> None:
        typed = self.provider.value, self.key.value, self.model.value, self.base_url.value
        changes: dict[str, Callable[[Path], None]] = {
            RECORDINGS: env_file.use_recordings,
            COMPUTER: lambda path: env_file.use_local(path, self.local_model.value),
            HOSTED: lambda path: env_file.use_provider(path, *typed),
        }
        self._write(changes[self.choice.value])

    def _forget(self) -> None:
        self._write(lambda path: env_file.update(path, dict.fromkeys(self._key_names(), "")))

    def _write(self, change: Callable[[Path], None]) -> None:
        try:
            change(self._path)
        except MISTAKES as error:
            return self._draw(_card(tr("Not saved"), style.RED, str(error)))
        self.key.fill("")
        news = tr("Open agents and steppers follow this from their next request.")
        names = (PROVIDER, MODEL, BASE_URL, "REACT_LITE_OFFLINE", self.provider.value.key_variable)
        warning = tr("But {name} is set in the environment, which wins over .env.")
        warnings = [warning.format(name=n) for n in (*names, GENERAL_KEY) if os.environ.get(n)]
        place = tr("Settings file: {path}").format(path=self._path)
        _draw_all(_card(tr("Saved"), style.GREEN, news, place, *warnings))
        for frame in open_frames():
            frame.on_new_settings()

    def _get(self) -> None:
        if not Download.running:
            Download(self.local_model.value, _draw_all, self._got)

    def _got(self, failure: str) -> None:
        again = tr("The same button continues from here.")
        _draw_all(_card(tr("Not set up"), style.RED, failure, again)) if failure else self._save()


def _draw_all(news: str = "") -> None:
    for frame in open_frames():
        if isinstance(frame, GoLive):
            frame._draw(news)


def _card(label: str, colour: style.Colour, *lines: str) -> str:
    return page(runs.labelled_card(label, colour, escape("\n".join(lines))))


def _settings_now() -> tuple[str, str, str]:
    """The choice that is in force, its model if that is a local one, and the same in words."""
    try:
        endpoint = choose_sources(read_settings).endpoint
    except MISTAKES as error:
        return HOSTED, "", tr("only the recordings work. {error}").format(error=error)
    if endpoint is None:
        return RECORDINGS, "", tr("recordings only.")
    model = endpoint.hide(endpoint.model) or tr("the model")
    if endpoint.provider is LOCAL:
        missing = "" if model in installed() else tr(", but it is not set up")
        words = tr("the recordings, and then {model} on this computer{missing}.")
        return COMPUTER, model, words.format(model=model, missing=missing)
    words = tr("the recordings, and then {model} at {host}, with {key}.")
    key = tr("a key") if endpoint.key else tr("no key")
    return HOSTED, "", words.format(model=model, host=endpoint.host, key=key)
