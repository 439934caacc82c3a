"""Checks for project 14: the tools of a coding agent."""

from random import Random

from ....i18n import tr
from ..comparing import Cases, in_rounds
from ..inputs import THINGS, TOOL_NAMES


@in_rounds
def check_safe_path(random: Random) -> Cases:
    folder, file = f"/{random.choice(THINGS)}/app", f"{random.choice(TOOL_NAMES)}.py"
    whole, stays = f"{folder}/{file}", tr("A path that ends up inside the folder is allowed.")
    return [  # folder, name, expected, cause
        (folder, file, whole, tr("Return the folder and the name, joined.")),
        (folder, f"src/{file}", f"{folder}/src/{file}", stays),
        (folder, f"src/../{file}", whole, stays),
        (folder, whole, whole, stays),
        (folder, f"../{file}", None, tr("`..` can lead out of the folder.")),
        (folder, f"/{file}", None, tr("A name that begins with `/` replaces the folder.")),
        (folder, f"/old{whole}", None, tr("A name that begins with `/` replaces the folder.")),
        (folder, f"../app2/{file}", None, tr("Another folder's name can begin in the same way.")),
        (folder, ".", None, tr("The folder itself is not inside the folder.")),
    ]


@in_rounds
def check_same_code(random: Random) -> Cases:
    name, number = random.choice(TOOL_NAMES), random.randrange(2, 99)
    old, looks = f"x = {name}('a b', {number})", tr("Spaces, quotes and comments change nothing.")
    return [  # old, new, expected, cause
        (old, old, True, tr("The same text is the same code.")),
        (old, f"x = {name}('a b', {number + 1})", False, tr("Another value is other code.")),
        (old, f"x={name}('a b',{number})", True, looks),
        (old, f'\nx = {name}("a b", {number})  # fixed', True, looks),
        (old, old.replace("a b", "ab"), False, tr("A space inside a string is part of its value.")),
        (old, old[:-1], False, tr("Return False if the new code is not Python.")),
    ]


@in_rounds
def check_failures(random: Random) -> Cases:
    one, two, three = (f"E   assert {name}(1) == 2" for name in random.sample(TOOL_NAMES, 3))
    only, cut = tr("Keep only the lines that begin with `E `."), tr("Say how many are left out.")
    return [  # output, most, expected, cause
        (f"test.py:3\n{one}\n1 failed", 5, one, only),
        (f"ERROR\n{one}\n  # E is a name", 5, one, only),
        (f"{two}\n\n{one}", 5, f"{two}\n{one}", tr("Keep the lines in their order.")),
        (f"{one}\n\n{two}", 5, f"{one}\n{two}", tr("Keep the lines in their order.")),
        (f"{one}\n{two}\n{one}", 2, f"{one}\n{two}", tr("Keep a repeated line only once.")),
        (f"{one}\n{two}\n{three}", 1, f"{one}\n(2 more)", cut),
        (f"{one}\n{two}\n{three}", 2, f"{one}\n{two}\n(1 more)", cut),
        ("No module named pytest", 5, "No module named pytest", tr("With no such line, keep all.")),
    ]


@in_rounds
def check_replace_function(random: Random) -> Cases:
    name, other = random.sample(TOOL_NAMES, 2)
    old, new = f"def {name}(x):\n    x += 1\n\n    return x", f"def {name}(x):\n    return 2"
    for before, after, cause in (
        ("", "", tr("Replace all the lines of the function.")),
        ("# Prices\nA = 1\n\n", "\n\nB = 2\n", tr("Keep all that is before and after it.")),
        (f"def {other}():\n    pass\n", "\n", tr("Find the function by its name.")),
        (f"def {name}_all():\n    pass\n", "\n", tr("Find the function by its name.")),
        ("@cache\n", "\n", tr("Keep a decorator.")),
        (f'"""\n{old}\n"""\n', "\n", tr("Text inside a string is not a function.")),
    ):
        yield before + old + after, name, new, before + new + after, cause
    yield old, other, new, None, tr("Return None if there is no such function.")
    yield f"class {name}: pass", name, new, None, tr("Return None if there is no such function.")
