"""Tell from a file's path whose it is. When in doubt, two files are two students'."""

import re
from collections import Counter, defaultdict
from itertools import takewhile

from ..checking.sets import AGENT_FILE, SETS
from .unpacking import NOTEBOOK, Parts, is_zip

# Ann Lee_17_assignsubmission_file/NAME, or with no folders Ann Lee_17_assignsubmission_file_NAME
MOODLE = re.compile(r"(?P<who>.+?)_assignsubmission_[a-z]+_?(?P<name>.*)")
# leeann_17_905_NAME, leeann_LATE_17_905_NAME, anon_x7Kq2_905_NAME, leeann_17_text.html
CANVAS = re.compile(
    r"(?P<who>(LATE_)?anon_[A-Za-z0-9]+|.+?_\d+)_"
    r"((?P<upload>[1-9]\d*)_|(?=(text|link)\.html$))(?P<name>.+)"
)
UPLOADED_AGAIN = re.compile(r"-(\d+|[0-9a-f-]{36})(?=\.py$)")  # Canvas adds a number, or a UUID
COURSE_FOLDER = re.compile(r"(^|/)(zh/)?(exercises|notebooks)$")
COURSE_NAME = re.compile("|".join([*SETS, "my_agent"]), re.IGNORECASE)
ENDING = re.compile(r"((-Copy\d+)?\.(ipynb(\.\w+)?|py)|\.zip)$", re.IGNORECASE)

Work = dict[Parts, str]  # each notebook's set of exercises, and AGENT_FILE for a capstone's script
Owner = tuple[str, str]  # the student, and their own name for the file


def owners(paths: list[Parts], work: Work, top: str) -> dict[Parts, Owner]:
    """`top` names whoever owns the work that names nobody."""
    # A class list, or the marks of an earlier run, may lie beside the class's zip.
    levels = zip(*(path[:-1] for path in paths if path[1:] or path in work), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len({*names}) == 1, levels)]
    start = len(shared) if shared and is_zip(shared[0]) else 0
    top = next((_label(name) for name in reversed(shared[:start]) if is_zip(name)), "") or top
    moodle = {path: found for path in paths if (found := _first(MOODLE, path, 0))}
    canvas = _canvas([path for path in paths if path not in moodle], work, start)
    exported = {}
    for path, (at, match) in (moodle | canvas).items():
        name = path[-1] if path[at + 1 :] else match["name"]
        student = "/".join([*map(_unzipped, path[start:at]), _who(match)])
        exported[path] = student, UPLOADED_AGAIN.sub("", name)
    plain = _plain([path for path in paths if path not in exported], work, start)
    return exported | {p: (plain[p] or (top if p in work else ""), p[-1]) for p in plain}


def _first(pattern: re.Pattern[str], path: Parts, start: int) -> tuple[int, re.Match[str]] | None:
    """The outermost name counts, since the student chose those inside it."""
    matches = enumerate(map(pattern.fullmatch, path[start:]), start)
    return next(((at, match) for at, match in matches if match), None)


def _who(match: re.Match[str]) -> str:
    return re.sub(r"(^|(?<=_))LATE_", "", match["who"])


def _canvas(paths: list[Parts], work: Work, start: int) -> dict[Parts, tuple[int, re.Match[str]]]:
    """The names that are Canvas's own, and do not just look so, as class_2026_1001_NAME does."""
    found = {path: each for path in paths if (each := _first(CANVAS, path, start))}
    students = {path: (path[:at], _who(match)) for path, (at, match) in found.items()}
    is_class = len({re.sub(r"_\d+$", "", who) for _, who in students.values()}) > 1
    # In an export, a number is one student's or one upload's, and a student does a set once.
    claims: dict[object, dict[Parts, object]] = defaultdict(dict)
    for path, (at, match) in found.items():
        folder, who = students[path]
        claims[folder, "user", who.rpartition("_")[2]][path] = who
        claims[folder, "upload", match["upload"] or who][path] = _unzipped(path[at])
        if path in work:  # with one student alone, even two different sets leave room for doubt
            claims[folder, who, is_class and work[path]][path] = _folder(path, at), _label(path[-1])
    doubted = {students[p] for each in claims.values() if len({*each.values()}) > 1 for p in each}
    return {path: each for path, each in found.items() if students[path] not in doubted}


def _plain(paths: list[Parts], work: Work, start: int) -> dict[Parts, str]:
    """A folder is a student, unless the names of the work in it differ: then each name is one."""
    inside: dict[Parts, Work] = defaultdict(dict)
    for path in filter(work.__contains__, paths):
        inside[_folder(path, start)][path] = work[path]
    uses = Counter((_label(path[-1]), work[path]) for path in work)
    labels = {folder: _labels(own, uses if folder else Counter()) for folder, own in inside.items()}
    depth = 1 if len({folder[:1] for folder in inside}) == len(inside) else None  # None: in groups
    students = {}
    for path in paths:
        folder = _folder(path, start)
        folder = next(
            (folder[:n] for n in range(len(folder), 0, -1) if folder[:n] in inside), folder
        )
        names = sorted({*labels.get(folder, {}).values()}, key=len, reverse=True)
        label = next((each for each in names if path[-1].startswith(f"{each}_")), "")  # ann_a.py
        if not folder and path[-1].lower().endswith(NOTEBOOK):  # even a lesson, or a damaged one
            label = _label(path[-1])
        elif len(names) == 1 and (folder or path[-1].endswith(".py")):
            label = "" if folder else names[0]
        elif path in work:
            label = labels[folder].get(path, "")
        students[path] = "/".join(filter(None, [*folder[:depth], label]))
    return students


def _labels(own: Work, uses: Counter[tuple[str, str]]) -> dict[Parts, str]:
    """What each name in one folder says of its owner. A lone my_agent.py says nothing."""
    sets = [*own.values()]
    labels = {p: _label(p[-1]) for p in own if p[-1] != AGENT_FILE or sets.count(AGENT_FILE) > 1}
    if len({*sets}) < len(sets):
        return labels
    # With no set here twice, a name that others gave to the same set is the assignment's: week1.
    return {path: "" if uses[label, own[path]] > 1 else label for path, label in labels.items()}


def _folder(path: Parts, start: int) -> Parts:
    """Where a file lies, but for the course's own folders."""
    names = COURSE_FOLDER.sub("", "/".join(path[start:-1])).split("/")
    return tuple(_unzipped(name) for name in names if name)


def _unzipped(name: str) -> str:
    return (_label(name) or ENDING.sub("", name)) if is_zip(name) else name


def _label(name: str) -> str:
    """What a file's name says, but for the course's own words."""
    stem = ENDING.sub("", name)
    rest = " ".join(each.strip("_-. ") for each in COURSE_NAME.split(stem)).strip()
    return stem if rest.startswith("(") else rest  # as in 08_safety (1), a second download
