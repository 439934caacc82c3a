"""Record the vectors that lab 11 lacks. Run it before record.py. It needs the extra `search`.

The model writes some of the queries, so this also records any reply that the lab lacks.
"""

import os

from notebook_runs import ROOT, edited_versions, execute, read
from record import IMPORT_RECORDER

LAB = ROOT / "notebooks" / "11_retrieval_and_context.ipynb"
SET_UP = (
    f"{IMPORT_RECORDER}; recorder.record_misses(); "
    "from react_lite.course.labs import handbook; handbook.embed.record = True"
)


def main() -> None:
    os.environ.update(REACT_LITE_OFFLINE="1", REACT_LITE_STATIC="1")
    notebook = read(LAB)
    for name, version in [("as it stands", notebook), *edited_versions(notebook)]:
        print(f"{LAB.name}: {name}", flush=True)
        execute(version, LAB.parent, {}, SET_UP)


if __name__ == "__main__":
    main()
