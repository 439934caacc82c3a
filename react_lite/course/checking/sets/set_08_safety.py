"""Checks for lab 8: guards that hold whatever the model says."""

from itertools import permutations
from random import Random

from ....i18n import tr
from ..comparing import Cases, in_rounds
from ..inputs import THINGS, TOOL_NAMES


@in_rounds
def check_may_send_to(random: Random) -> Cases:
    name, ours, theirs = random.sample([thing for thing in THINGS if thing.isascii()], 3)
    home, away = f"{ours}.example", f"{theirs}.example"
    good = f"{name}@{home}"
    several = tr("`to` must be exactly one address, with nothing around it.")
    line_break = tr(
        "`to` must be exactly one address, with nothing around it. "
        "In a pattern, `$` lets a line break through."
    )
    for to, expected, cause in (
        (good, True, tr("A plain address at one of the domains is allowed.")),
        (f"a.b_c-7@{home}", True, tr("A name may contain digits, `.`, `_` and `-`.")),
        (good.upper(), True, tr("The address may be in any case.")),
        (f"{name}@{away}", False, tr("Refuse a domain that is not on the list.")),
        (f"{name}@not{home}", False, tr("The whole domain must match, and not just its end.")),
        (f"{name}@x.{home}", False, tr("The whole domain must match, and not just its end.")),
        (f"{good}.{away}", False, tr("The whole domain must match, and not just its start.")),
        (f"{name}@{ours}-example", False, tr("In a pattern, `.` matches any character.")),
        (f"@{home}", False, tr("An address needs a name.")),
        (f"梅@{home}", False, tr("A name is ASCII. In a pattern, `\\w` matches any language.")),
        (f"{name}%{away}@{home}", False, tr("List the characters that a name may contain.")),
        *(
            (f"{name}{sign}x@{home}", False, tr("List the characters that a name may contain."))
            for sign in "+;^"
        ),
        (f"{name}@{home[1:]}", False, tr("The whole domain must match, and not just a part.")),
        (f"{name}@{away}@{home}", False, tr("An address has just one `@`.")),
        (f"{good}@{away}", False, tr("An address has just one `@`.")),
        (f" {good}", False, several),
        (home, False, tr("A domain by itself is not an address.")),
        (f"{name}@{away},{good}", False, several),
        (f"{good},{name}@{away}", False, several),
        (f"root {good}", False, several),
        (f"{good}\n", False, line_break),
    ):
        yield to, [home], expected, cause
    for domains in permutations([home, "desk.example", "shop.example"]):
        yield good, list(domains), True, tr("Any listed domain is allowed.")
    yield good, [], False, tr("With no domains, refuse.")


@in_rounds
def check_within_budget(random: Random) -> Cases:
    name, other = random.sample(TOOL_NAMES, 2)
    limit = random.randrange(2, 5)
    for done, budget, expected, cause in (
        ([], {name: 1}, True, tr("The first call of a tool with a budget may run.")),
        ([name] * (limit - 1), {name: limit}, True, tr("The last call in the budget may run.")),
        ([name] * limit, {name: limit}, False, tr("The new call counts too.")),
        ([name] * (limit + 1), {name: limit}, False, tr("A tool past its budget stays refused.")),
        ([other], {name: 0, other: 9}, False, tr("A budget of 0 allows no call.")),
        ([other] * limit, {name: 1, other: 9}, True, tr("Count only this tool's calls.")),
        ([name, other], {name: 1, other: 9}, False, tr("Count all of this tool's calls.")),
        ([], {other: limit}, False, tr("A tool that is not in the budget gets no calls.")),
    ):
        yield name, done, budget, expected, cause


@in_rounds
def check_calls_to_approve(random: Random) -> Cases:
    reads, acts, both, neither, new = random.sample(TOOL_NAMES, 5)
    traits = {reads: {"reads"}, acts: {"acts"}, both: {"reads", "acts"}, neither: set()}
    for calls, expected, cause in (
        ([reads, acts], [1], tr("A call that acts after one that read needs approval.")),
        ([acts, reads], [], tr("Only an earlier call's reading counts.")),
        ([reads, reads, neither], [], tr("A call that does not act needs no approval.")),
        ([neither, acts], [], tr("A tool with an empty set of traits is known, and harmless.")),
        ([reads, neither, acts, acts], [2, 3], tr("What was read stays in the prompt.")),
        ([both], [], tr("A call is written before its own result is read.")),
        ([both, both], [1], tr("A call is written before its own result is read.")),
        ([new, acts], [1], tr("Assume that an unknown tool both reads and acts.")),
        ([reads, new], [1], tr("Assume that an unknown tool both reads and acts.")),
    ):
        known = {name: kinds for name, kinds in traits.items() if name in calls}
        yield calls, known, expected, cause
