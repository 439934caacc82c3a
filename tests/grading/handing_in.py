"""Hand-ins to grade, as files and as zips."""

import csv
import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).parents[2]
RIGHT = "def within_budget(name, done, budget):\n    return done.count(name) < budget.get(name, 0)"


def notebook(*sources, of="08_safety"):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"metadata": {"react_lite": {"exercises": of}}, "cells": cells}).encode()


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def laid_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def rows_of(sheet):
    assert sheet.startswith(b"\xef\xbb\xbf")  # or Excel would garble a Chinese name
    return {row["student"]: row for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}
