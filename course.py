"""Set the course up in .venv, the first time, and then:

python course.py [FLAGS]        open the lessons in JupyterLab, which gets the flags
python course.py --lang zh      the same, in Chinese from now on. --lang en goes back
python course.py test [ARGS]    run the tests with pytest, which gets the arguments
python course.py model [NAME]   set up a real model on this computer, to answer your own edits
python course.py extras         add LangChain, the MCP SDK and a sandbox, for labs 6, 9 and 12
python course.py extras search  add what lab 11 needs to search your own documents
python course.py site FOLDER    build the course as a web site that needs nothing installed
python course.py COMMAND ...    run a react-lite command, such as ask, chat, doctor or grade
"""

# This file keeps to syntax that any Python can parse, so that an old one reaches the message.
import sys

if sys.version_info < (3, 11):
    sys.exit(
        "This course needs Python 3.11 or newer, and this is Python {}.{}.\n"
        "Install a newer one from python.org. If you have one, try: python3 course.py "
        "(on Windows: py course.py)".format(*sys.version_info)
    )

import gettext
import hashlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
MY_WORK = ROOT / "my_work"
LANGUAGE = MY_WORK / ".react-lite-language"
FIRST_LESSON = {"en": "notebooks/00_start_here.ipynb", "zh": "zh/notebooks/00_start_here.ipynb"}
LABS, LOCAL, SEARCH, SITE, TEST = (
    "dev/requirements/{}.txt".format(name) for name in ("labs", "local", "search", "site", "test")
)

PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
REACT_LITE = [PYTHON, "-P", "-m", "react_lite"]  # -P: no file of yours can shadow a module
# A notebook's cells share a kernel, so each file stays with one worker.
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
STARTED = "started"  # a step's stamp, from when it begins until it has finished


def tr(message):
    return gettext.translation(
        "react_lite", ROOT / "react_lite" / "locale", [language()], fallback=True
    ).gettext(message)


def language():
    chosen = LANGUAGE.read_text("ascii", "replace").strip() if LANGUAGE.is_file() else ""
    return chosen if chosen in FIRST_LESSON else "en"


def take_language(args):
    """Remember a leading `--lang`, before the set-up, which then speaks it. Gives what is left."""
    if not args or args[0].partition("=")[0] != "--lang":
        return args
    words = args[0].split("=")[1:] + args[1:]
    chosen = "".join(words[:1])
    if chosen not in FIRST_LESSON:
        sys.exit("--lang takes en or zh.")
    MY_WORK.mkdir(exist_ok=True)
    LANGUAGE.write_text(chosen, encoding="ascii")
    return words[1:]


def main(args):
    args = take_language(args)
    if args[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    set_up()
    extras = {
        LABS: tr("Installing the extras: LangChain, the MCP SDK and a sandbox for code."),
        SEARCH: tr("Installing the packages that run an embedding model."),
        LOCAL: tr("Installing the packages that set a model up."),
        SITE: tr("Installing the packages that build the site."),
        TEST: tr("Installing the packages that run the tests."),
    }
    for extra, message in extras.items():
        # Once an extra is in, it is kept in step with the rest.
        if extra in extras_for(args) or read_stamp(extra) not in (None, STARTED):
            install(extra, ["-r", extra], message)
    if args[:1] == ["extras"]:
        say(tr("The extras are installed. If a notebook is open, restart its kernel."))
        return 0
    if args[:1] == ["test"]:
        return hand_over([PYTHON, "-m", "pytest"] + (args[1:] or IN_PARALLEL), ROOT)
    if args[:1] == ["site"]:
        return hand_over([PYTHON, ROOT / "dev/site/build.py"] + args[1:], Path.cwd())
    if args and not args[0].startswith("-"):
        return hand_over(REACT_LITE + args, Path.cwd())
    run(REACT_LITE + ["course", MY_WORK], tr("The lessons could not be copied to my_work."))
    return hand_over(jupyterlab(args), MY_WORK)


def extras_for(args):
    if {"--list", "--help", "-h"} & set(args):
        return []
    if args[:2] == ["extras", "search"]:
        return [SEARCH]
    needs = {"extras": [LABS], "model": [LOCAL], "site": [SITE], "test": [LABS, LOCAL, TEST]}
    return needs.get("".join(args[:1]), [])


def jupyterlab(flags):
    command = [PYTHON, "-P", "-m", "jupyterlab"]
    # JupyterLab refuses a setting that is given twice, so ours give way.
    if not any("root_dir" in flag or "notebook-dir" in flag for flag in flags):
        command.append("--ServerApp.root_dir={}".format(MY_WORK))
        if not any("default_url" in flag for flag in flags):
            command.append("--LabApp.default_url=/lab/tree/" + FIRST_LESSON[language()])
    return command + flags


def set_up():
    make_environment()
    install(
        "requirements.txt",
        ["-r", "requirements.txt"],
        tr("[2/3] Installing JupyterLab and the rest. This takes a few minutes."),
    )
    install(
        "pyproject.toml",
        ["--no-deps", "--no-build-isolation", "-e", "."],
        tr("[3/3] Installing react_lite."),
    )


def make_environment():
    here = digest(os.fsencode(ROOT))  # an environment stops working when its folder moves
    made_for = read_stamp("environment")
    if made_for == here and works(""):
        return
    is_ours = made_for == STARTED or read_stamp("made")
    if not is_ours and VENV.exists() and (VENV.is_file() or os.listdir(VENV)):
        if not works(""):
            sys.exit(
                tr(
                    "{} has no working Python 3.11 or newer. It may be yours, so this script "
                    "leaves it alone. Move it away or delete it, and try again."
                ).format(VENV)
            )
        say(tr("[1/3] Using the .venv that is already here."))
        if not works("import pip"):  # uv, for one, leaves it out
            run([PYTHON, "-m", "ensurepip"], tr("This .venv has no pip. Delete it, and try again."))
        if made_for is not None:  # it has moved, and react_lite points to the old place
            write_stamp("pyproject.toml", "moved")
    else:
        say(tr("[1/3] Making a Python environment in .venv."))
        if is_ours:
            shutil.rmtree(VENV)
        write_stamp("made", "by course.py")
        write_stamp("environment", STARTED)
        run(
            [getattr(sys, "_base_executable", sys.executable), "-m", "venv", VENV],
            tr("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv"),
        )
    write_stamp("environment", here)


def works(code):
    """Whether the Python in .venv starts, is new enough, and can run this code."""
    check = "import sys; assert sys.version_info >= (3, 11); " + code
    try:
        return subprocess.run([PYTHON, "-I", "-c", check], capture_output=True).returncode == 0
    except OSError:
        return False


def install(source, arguments, message):
    """Run pip, unless it has already finished for this version of the source file."""
    wanted, found = digest((ROOT / source).read_bytes()), read_stamp(source)
    if found == wanted:
        return
    say(message)
    # An interrupted pip can leave half a package that it would take for a whole one.
    repair = ["--ignore-installed"] if found == STARTED else []
    write_stamp(source, STARTED)
    run(
        PIP_INSTALL + repair + arguments,
        tr(
            "The install failed, and pip says why above. If it could not connect, check the "
            "network or set PIP_INDEX_URL to a mirror near you. Then run the same command again.\n"
            "If it keeps failing, delete the folder .venv to start again. Your work is not in it."
        ),
    )
    write_stamp(source, wanted)


def digest(content):
    return hashlib.sha256(content).hexdigest()


def stamp(step):
    return VENV / (step.removeprefix("dev/").replace("/", "-") + ".stamp")


def read_stamp(step):
    path = stamp(step)
    return path.read_text(encoding="ascii") if path.is_file() else None


def write_stamp(step, text):
    VENV.mkdir(exist_ok=True)
    stamp(step).write_text(text, encoding="ascii")


def say(message):
    sys.stderr.write(message + "\n")  # stdout belongs to the command, such as `ask --json`


def run(command, if_it_fails):
    finished = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if finished.returncode != 0:
        sys.exit("\n" + if_it_fails)


def hand_over(command, folder):
    """Run the command as if .venv were activated. From here on, Ctrl-C is its business."""
    os.environ["VIRTUAL_ENV"] = str(VENV)
    os.environ["PATH"] = str(PYTHON.parent) + os.pathsep + os.environ.get("PATH", os.defpath)
    os.chdir(folder)
    if WINDOWS:  # where exec would give the prompt back while the command still runs
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.run(command).returncode
    return os.execv(command[0], command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say(tr("\nInterrupted. Run the same command again to continue."))
        sys.exit(130)
    except OSError as error:
        sys.exit(tr("The set-up failed: {}").format(error))
