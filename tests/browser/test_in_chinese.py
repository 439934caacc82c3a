"""The Chinese edition, from a wheel in an environment of its own, in real JupyterLab."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect
from real_lab import ROOT, open_lab

CLIPPED = """all => all
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"""


@pytest.fixture(scope="module")
def installed(chromium, tmp_path_factory):
    """The environment's Python, and a course that it wrote. It borrows our other packages."""
    top = tmp_path_factory.mktemp("installed")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(top), versions=["standard"])
    venv.create(top / "venv")
    paths = sysconfig.get_paths("venv", {"base": top / "venv", "platbase": top / "venv"})
    python = Path(paths["scripts"], "python")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        patch.setenv("JUPYTERLAB_DIR", str(Path(sys.prefix, "share/jupyter/lab")))
        patch.setenv("JUPYTER_PATH", str(Path(sys.prefix, "share/jupyter")))
        patch.setenv("PATH", paths["scripts"], prepend=os.pathsep)
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-index"]
        subprocess.run([*pip, "--no-deps", "--quiet", wheel], check=True)
        Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        subprocess.run(["react-lite", "course", top / "course", "--lang", "zh"], check=True)
        yield python, top / "course"


@pytest.mark.parametrize(
    ("start_in", "name"),
    [(".", "zh/notebooks/00_start_here.ipynb"), ("zh/notebooks", "00_start_here.ipynb")],
)
def test_jupyterlab_and_the_widgets_are_chinese_and_no_label_is_clipped(installed, start_in, name):
    python, course = installed
    with open_lab(course / start_in, {"REACT_LITE_STATIC": "0"}, python=python) as lab:
        page = lab.open(name)
        expect(page.get_by_role("menuitem", name="文件")).to_be_visible()
        expect(page.locator("#jp-main-statusbar")).to_contain_text("空闲")
        stepper = lab.run_cell("chinese_agent").locator(".react-lite-stepper")
        stepper.get_by_role("button", name="运行", exact=True).click()
        expect(stepper.get_by_role("region", name="事件列表")).to_contain_text("一共需要10.4元")
        form = lab.run_cell("GoLive()").locator(".react-lite-go-live")
        form.get_by_label("模型服务商").check()
        expect(form.get_by_label("API 密钥")).to_be_visible()
        controls = page.locator(".react-lite-frame :is(button, label):visible")
        assert controls.count() > 10 and controls.evaluate_all(CLIPPED) == []
        lab.restart_kernel()
        expect(form.get_by_text("内核已停止或重启")).to_be_visible()
