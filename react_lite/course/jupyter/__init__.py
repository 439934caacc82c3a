"""An extension of Jupyter's server, so that a saved notebook shows our widgets as pictures.

A widget lives in its kernel. A notebook that still names one opens, the next day, with "Error
displaying widget". Installing the package switches this on, through `server.json`.
"""

from pathlib import Path
from typing import Any

from ..copying import language_of_copy

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
OUR_PICTURE = '<div class="react-lite '


def keep_pictures(model: dict[str, Any], **_: object) -> None:
    """Before a save, take out each widget that has a picture of ours beside it. Others stay."""
    cells = model.get("content", {}).get("cells", ()) if model.get("type") == "notebook" else ()
    for output in (output for cell in cells for output in cell.get("outputs", ())):
        if "".join(output.get("data", {}).get("text/html", "")).startswith(OUR_PICTURE):
            output["data"].pop(WIDGET_VIEW, None)


def follow_language(server: Any) -> None:
    """JupyterLab's default language becomes the course's. One chosen in its menu still wins."""
    root = Path(server.root_dir)  # `jupyter lab NOTEBOOK` starts in a folder within the course
    if "zh" in map(language_of_copy, (root, *root.parents)):
        from jupyterlab_server import settings_utils, translations_handler

        for module in (settings_utils, translations_handler):  # the server translates the menus,
            vars(module)["SYS_LOCALE"] = "zh_CN"
        page = server.web_app.settings.setdefault("page_config_data", {})
        page["serverLocale"] = "zh_CN"  # and the page all the rest


def _load_jupyter_server_extension(server: Any) -> None:
    follow_language(server)
    server.contents_manager.register_pre_save_hook(keep_pictures)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
