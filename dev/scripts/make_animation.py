"""Make docs/images/stepper.gif by clicking through a recorded run in real JupyterLab.

It needs Chromium, and no model: python dev/scripts/make_animation.py
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Locator, expect

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "browser"))

from real_lab import open_lab  # noqa: E402

TARGET = ROOT / "docs" / "images" / "stepper.gif"
CELL = """\
from react_lite import Observation, connect
from react_lite.widgets import Edit, Stepper
from react_lite.worlds.fruit import ENGLISH

edit = Edit("Make apples cost 5 yuan", 3, Observation("apple: 5.0 yuan each"))
Stepper(ENGLISH.agent(connect()), ENGLISH.tasks[0].question, suggestions=[edit])"""
THOUGHT, ACTION, OBSERVATION = "Next reads on", "has not run yet", "Next asks the model"
POINTER = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]


class Film:
    def __init__(self, stepper: Locator) -> None:
        self.stepper = stepper
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def click(self, label: str, until: str, seconds: float) -> None:
        button = self.stepper.get_by_role("button", name=label, exact=True)
        button.click()
        expect(self.stepper).to_contain_text(until)
        # A screenshot has no mouse pointer, so one is drawn on the button.
        frame = Image.open(io.BytesIO(self.stepper.screenshot())).convert("RGB")
        outer, inner = self.stepper.bounding_box(), button.bounding_box()
        left = inner["x"] - outer["x"] + inner["width"] - 14
        top = inner["y"] - outer["y"] + inner["height"] - 12
        ImageDraw.Draw(frame).polygon([(left + x, top + y) for x, y in POINTER], "black", "white")
        self.frames.append(frame)
        self.milliseconds.append(round(seconds * 1000))

    def save(self, path: Path) -> None:
        """The frames share one palette, so nothing flickers and only changes are stored."""
        width, height = self.frames[0].size
        strip = Image.new("RGB", (width, height * len(self.frames)))
        for number, frame in enumerate(self.frames):
            strip.paste(frame, (0, height * number))
        strip = strip.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        tops = range(0, strip.height, height)
        first, *rest = [strip.crop((0, top, width, top + height)) for top in tops]
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def perform(film: Film) -> None:
    film.click("Next", THOUGHT, 1.4)
    film.click("Next", ACTION, 1.4)
    film.click("Next", OBSERVATION, 1.4)
    for _ in range(2):
        for status in (THOUGHT, ACTION, OBSERVATION):
            film.click("Next", status, 0.8)
    film.click("Run", "Answered", 2.5)
    film.click("Make apples cost 5 yuan", "edited by you", 2.0)
    film.click("Next", THOUGHT, 1.6)
    film.click("Run", "Answered", 1.6)
    film.click("Compare", "and then they differ", 4.0)


def main() -> None:
    settings = {"REACT_LITE_OFFLINE": "1", "REACT_LITE_STATIC": "0"}
    with tempfile.TemporaryDirectory() as folder, open_lab(folder, settings) as lab:
        lab.write("stepper.ipynb", CELL)
        page = lab.open("stepper.ipynb")
        page.set_viewport_size({"width": 1180, "height": 1000})
        lab.run_all()
        film = Film(page.locator(".react-lite-stepper"))
        perform(film)
    film.save(TARGET)
    print(f"{TARGET.name}: {len(film.frames)} frames, {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
