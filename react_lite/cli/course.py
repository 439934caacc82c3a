"""`react-lite course DIR`: write out the notebooks, exercises and docs."""

import argparse
from pathlib import Path

from ..course.copying import copy_course
from ..course.files import course_folder
from .screen import say

WORTH_A_LIST = {
    "updated": "Updated, since the original is newer and you had not changed your copy:",
    "outdated": "The original is newer, and your changed copy was kept:",
    "foreign": "Already here and different from the original, so kept:",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")


def main(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser()  # Windows shells leave ~ as it is
    outcomes = copy_course(course_folder(), folder)
    kinds = list(outcomes.values())
    new = kinds.count("written")
    say(f"The course is in {folder} (new files: {new}, already there: {len(kinds) - new}).")
    for kind, heading in WORTH_A_LIST.items():
        if kind in kinds:
            say((heading, "bold"))
            say("\n".join(f"  {name}" for name in outcomes if outcomes[name] == kind))
    if "outdated" in kinds or "foreign" in kinds:
        say("To get an original, rename your copy and run this again.")
    return 0
