"""An extension of Jupyter's server, so that a saved notebook shows our widgets as pictures.

A widget lives in its kernel. A notebook that still names one opens, the next day, with "Error
displaying widget". Installing the package switches this on, through `server.json`.
"""

from pathlib import Path
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
OUR_PICTURE = '<div class="react-lite '


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Take out each widget that has a picture of ours beside it. Other widgets stay."""
    for output in (each for cell in notebook.get("cells", ()) for each in cell.get("outputs", ())):
        if "".join(output.get("data", {}).get("text/html", "")).startswith(OUR_PICTURE):
            output["data"].pop(WIDGET_VIEW, None)


def follow_language(root: Path) -> None:
    """JupyterLab's default language becomes the course's. One chosen in its menu still wins."""
    from ..copying import language_of_copy

    if language_of_copy(root) == "zh":
        from jupyterlab_server import settings_utils, translations_handler

        for module in (settings_utils, translations_handler):
            vars(module)["SYS_LOCALE"] = "zh_CN"


def _load_jupyter_server_extension(server: Any) -> None:
    follow_language(Path(server.root_dir))
    files = server.contents_manager
    check_trust = files.mark_trusted_cells

    def before_saving(model: dict[str, Any], **_: object) -> None:
        if model.get("type") == "notebook":
            keep_pictures(model.get("content", {}))

    def after_reading(notebook: dict[str, Any], path: str = "") -> None:
        check_trust(notebook, path)  # first, since the signature covers the widgets too
        keep_pictures(notebook)

    files.register_pre_save_hook(before_saving)
    # For notebooks that were saved without us. Reading has no hook, but it always checks trust.
    files.mark_trusted_cells = after_reading


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
