"""`react-lite course DIR`: write out the notebooks, exercises and docs."""

import argparse
from functools import partial
from pathlib import Path

from .. import i18n
from ..cli.screen import say
from .copying import copy_course, language_of_copy
from .files import course_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    parser.add_argument(
        "--lang", choices=i18n.LANGUAGES, help="zh adds the Chinese edition. It is remembered"
    )


def main(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser()  # Windows shells leave ~ as it is
    outcomes = copy_course(course_folder(), folder, args.lang)
    tr = partial(i18n.tr, into=language_of_copy(folder))
    kinds = list(outcomes.values())
    new = kinds.count("written")
    summary = tr("The course is in {folder} (new files: {new}, already there: {old}).")
    say(summary.format(folder=folder, new=new, old=len(kinds) - new))
    worth_a_list = {
        "updated": tr("Updated, since the original is newer and you had not changed your copy:"),
        "outdated": tr("The original is newer, and your changed copy was kept:"),
        "foreign": tr("Already here and different from the original, so kept:"),
    }
    for kind, heading in worth_a_list.items():
        if kind in kinds:
            say((heading, "bold"))
            say("\n".join(f"  {name}" for name in outcomes if outcomes[name] == kind))
    if "outdated" in kinds or "foreign" in kinds:
        say(tr("To get an original, rename your copy and run this again."))
    return 0
