"""A form that chooses where replies come from. It writes `.env`, so no key stands in a cell."""

import os
from collections.abc import Callable
from pathlib import Path

import ipywidgets as W

from ...i18n import tr
from ...models import ModelError
from ...models.hiding import hide_keys, is_key
from ...models.local import installed
from ...models.providers import CUSTOM, GENERAL_KEY, LOCAL, PROVIDERS, provider_key
from ...models.settings import read_settings
from ...models.sources import choose_sources
from ...views import runs, style
from ...views.style import Picture, escape, page
from ...widgets.controls import Frame, button, field, open_frames, row, show
from ..model.catalogue import GB, MODELS, find_model
from . import env_file
from .env_file import BASE_URL, MODEL, PROVIDER
from .get_model import Download

RECORDINGS, COMPUTER, HOSTED = tr("Recordings only"), tr("This computer"), tr("A provider")
CHOICES = [RECORDINGS, COMPUTER, HOSTED]
ABOUT = {
    RECORDINGS: tr("Nothing is sent anywhere. A request that is not recorded is a miss."),
    HOSTED: tr("The key is saved in a file named .env, and never in this notebook."),
}
PURPOSE = tr("a form that chooses who answers your own edits: nobody, this computer, or a provider")
STATIC = Picture(
    runs.labelled_card(
        tr("Go live"), style.BLUE, tr("Run this cell to get {form}.").format(form=PURPOSE)
    ),
    tr("Go live: {form}").format(form=PURPOSE),
)
MISTAKES = (ValueError, OSError, ModelError)


class GoLive(Frame):
    """Choose recordings only, a model on this computer, or a provider. Saving sends nothing."""

    def __init__(self) -> None:
        self._path = env_file.env_path()
        self._download: Download | None = None
        self._now, self._about, self.message = W.HTML(), W.HTML(), W.HTML()
        self.choice = field(W.RadioButtons, tr("What is not recorded goes to"), options=CHOICES)
        self.local_model = field(
            W.Dropdown, tr("Local model"), options=[each.name for each in MODELS]
        )
        providers = [*PROVIDERS.items(), (tr("another server"), CUSTOM)]
        self.provider = field(W.Dropdown, tr("Provider"), options=providers)
        self.key = field(W.Password, tr("API key"))
        self.model = field(W.Text, tr("Model"))
        self.base_url = field(W.Text, tr("Base URL"))
        self.save = button(tr("Save"), tr("Write this choice to .env"), self._save, "main")
        self.get = button(
            tr("Get the model"), tr("Download it, and then use it"), self._get, "main"
        )
        self.stop = button(tr("Stop"), tr("Stop the download, and keep what has come"), self._stop)
        self.forget = button(tr("Forget the key"), tr("Take the key out of .env"), self._forget)
        self._provider_fields = [self.provider, self.key, self.model, self.base_url]
        self._show_saved()
        for control in (self.choice, self.local_model):
            control.observe(lambda _: self._on_choice(), "value")
        self.provider.observe(lambda _: self._fill_provider(), "value")
        buttons = row(self.save, self.get, self.stop, self.forget)
        children = [self._now, self.choice, self.local_model, *self._provider_fields, self._about]
        super().__init__([*children, buttons, self.message], STATIC, "react-lite-go-live")

    # What the form shows

    def _saved(self) -> dict[str, str]:
        try:
            return env_file.read(self._path)
        except MISTAKES:
            return {}  # the line at the top says why

    def _show_saved(self) -> None:
        saved = self._saved()
        try:
            endpoint = choose_sources(read_settings).endpoint
            is_local = endpoint is not None and endpoint.provider is LOCAL
            self.choice.value = COMPUTER if is_local else HOSTED if endpoint else RECORDINGS
            if endpoint and is_local:
                self.local_model.value = endpoint.model
        except MISTAKES:
            self.choice.value = HOSTED
        self.provider.value = env_file.saved_provider(saved) or self.provider.value
        self._fill_provider()

    def _fill_provider(self) -> None:
        saved, provider = self._saved(), self.provider.value
        is_saved = provider is env_file.saved_provider(saved)
        has_model = is_saved and provider_key(saved.get(PROVIDER, "")) != LOCAL.name
        model = saved.get(MODEL, "") if has_model else ""
        self.model.value = "" if is_key(model) else model
        self.model.placeholder = self.model.value or provider.model or tr("the name on your server")
        url = saved.get(BASE_URL, "") if is_saved else ""
        self._secret_url = url if _holds_a_secret(url) else ""  # a widget's state can be saved
        self.base_url.value = "" if self._secret_url else url
        usual = provider.base_url or "http://localhost:8000/v1"
        self.base_url.placeholder = tr("saved, and hidden") if self._secret_url else usual
        self._draw()

    def _on_choice(self) -> None:
        self.key.value = ""
        if self._download is None:
            self.message.value = ""
        self._draw()

    def _draw(self) -> None:
        choice, model = self.choice.value, find_model(self.local_model.value)
        is_busy, is_here = self._download is not None, model.name in installed()
        has_key = bool(self._key_names())
        now = f"<b>{tr('Now:')}</b> {escape(_describe_settings())}"
        self._now.value = page(now, "margin-bottom:6px")
        needs = tr("It needs {sizes}, and no key.").format(sizes=model.sizes)
        state = tr("It is on this computer.") if is_here else needs
        purpose = tr("This is {purpose}. ").format(purpose=model.purpose)
        about = ABOUT.get(choice, purpose + state)
        self._about.value = page(escape(about), "margin:6px 0")
        wanted = tr("paste it here") if self.provider.value.hosted else tr("optional")
        self.key.placeholder = tr("saved: leave this empty to keep it") if has_key else wanted
        self.get.description = f"{tr('Get the model')} ({model.download_size / GB:.1f} GB)"
        self.choice.disabled = self.local_model.disabled = is_busy
        for control in self._provider_fields:
            show(control, choice == HOSTED)
        show(self.local_model, choice == COMPUTER)
        show(self.save, not is_busy and (choice != COMPUTER or is_here))
        show(self.get, not is_busy and choice == COMPUTER and not is_here)
        show(self.stop, is_busy)
        show(self.forget, has_key and not is_busy)

    def _key_names(self) -> list[str]:
        saved, provider = self._saved(), self.provider.value
        url = saved.get(BASE_URL, "") if provider is env_file.saved_provider(saved) else ""
        try:
            return env_file.key_names(saved, provider, url)
        except ValueError:  # the saved URL is not one
            return [name for name in (GENERAL_KEY,) if name in saved]

    def _say(self, label: str, colour: style.Colour, text: str) -> None:
        self.message.value = page(runs.labelled_card(label, colour, escape(text)))

    # The buttons

    def _save(self) -> None:
        url = self.base_url.value or self._secret_url
        typed = self.provider.value, self.key.value, self.model.value, url
        changes: dict[str, Callable[[Path], None]] = {
            RECORDINGS: env_file.use_recordings,
            COMPUTER: lambda path: env_file.use_local(path, self.local_model.value),
            HOSTED: lambda path: env_file.use_provider(path, *typed),
        }
        news = tr("Open agents and steppers follow this from their next request.")
        self._write(changes[self.choice.value], news)

    def _forget(self) -> None:
        changes = dict.fromkeys(self._key_names(), "")
        typed_url = self.base_url.value
        self._write(
            lambda path: env_file.update(path, changes), tr("The key is no longer in .env.")
        )
        self.base_url.value = typed_url

    def _write(self, change: Callable[[Path], None], news: str) -> None:
        # Saved or not, no key stays in a field, since a notebook can save its widgets' state.
        key, self.key.value = self.key.value.strip(), ""
        if is_key(self.model.value.strip(), key):
            self.model.value = ""
        if _holds_a_secret(self.base_url.value, key):
            self.base_url.value = ""
        try:
            change(self._path)
        except MISTAKES as error:
            again = tr(" The key field was emptied, so paste the key again.") if key else ""
            self._say(tr("Not saved"), style.RED, f"{error}{again}")
            return
        lines = [news, tr("Settings file: {path}").format(path=self._path)]
        own_key = self.provider.value.key_variable or GENERAL_KEY
        for name in (PROVIDER, MODEL, BASE_URL, "REACT_LITE_OFFLINE", own_key):
            if os.environ.get(name):
                warning = tr("But {name} is set in the environment, which wins over .env.")
                lines.append(warning.format(name=name))
        self._fill_provider()
        self._say(tr("Saved"), style.GREEN, "\n".join(lines))
        for frame in open_frames():
            frame.on_new_settings()

    def _get(self) -> None:
        def on_line(line: str) -> None:
            meanwhile = tr("You can go on with the lesson meanwhile.")
            self._say(tr("Getting it"), style.BLUE, f"{line}\n{meanwhile}")

        def on_end(failure: str) -> None:
            self._download = None
            self._say(tr("Not set up"), style.RED, failure) if failure else self._save()
            self._draw()

        if self._download is None:
            on_line(tr("Starting"))
            self._download = Download(self.local_model.value, on_line, on_end)
            self._draw()

    def _stop(self) -> None:
        if download := self._download:
            download.stop()


def _describe_settings() -> str:
    try:
        endpoint = choose_sources(read_settings).endpoint
    except MISTAKES as error:
        return tr("only the recordings work. {error}").format(error=error)
    if endpoint is None:
        return tr("recordings only.")
    if endpoint.provider is LOCAL:
        missing = "" if endpoint.model in installed() else tr(", but it is not set up")
        words = tr("the recordings, and then {model} on this computer{missing}.")
        return words.format(model=endpoint.model, missing=missing)
    return tr("the recordings, and then {model} at {host}, with {key}.").format(
        model=endpoint.hide(endpoint.model) or tr("the model"),
        host=endpoint.host,
        key=tr("a key") if endpoint.key else tr("no key"),
    )


def _holds_a_secret(url: str, key: str = "") -> bool:
    return "@" in url or "?" in url or hide_keys(url, key) != url
