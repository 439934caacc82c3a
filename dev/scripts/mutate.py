"""Put every mutant of every solution to its check. See docs/contributing.md.

The exit status is 1 if a mutant passes that is not listed as harmless, or if the list is stale.
"""

import argparse
import sys
import tempfile
import tomllib
import warnings
from collections import Counter
from pathlib import Path
from typing import Any
from weakref import WeakSet

from mutations import mutants

from react_lite.course.checking.sets import AGENT_FILE, CAPSTONE, SETS, checks_of, judge
from react_lite.course.checking.solutions import parts_of, run_alone
from react_lite.course.checking.verdict import Verdict

SURVIVORS = Path(__file__).with_name("survivors.toml")
KINDS = ("equivalent", "wording", "open")
MAX_BYTES = 2 * 1024**3


def stay_at_home() -> None:
    """From now on, this process can reach only the servers that it starts itself."""
    ours: WeakSet[Any] = WeakSet()

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        match event, arguments:
            case "socket.bind", (server, ("127.0.0.1", _)):
                ours.add(server)
            case (("socket.connect" | "socket.sendto"), (_, address)):
                if address not in [each.getsockname() for each in ours if each.fileno() >= 0]:
                    raise PermissionError(f"A mutant may not reach {address}.")
            case (("socket.getaddrinfo" | "socket.gethostbyname"), (host, *_)):
                if host != "127.0.0.1":
                    raise PermissionError(f"A mutant may not look up {host}.")

    sys.addaudithook(watch)


def verdict_on(exercise_set: str, name: str, code: str) -> Verdict:
    if exercise_set == CAPSTONE:
        with tempfile.TemporaryDirectory() as folder:
            (script := Path(folder, AGENT_FILE)).write_text(code, encoding="utf-8")
            return judge(exercise_set, name, script)
    try:
        answer = run_alone(exercise_set, name, code)[name]
    except Exception as error:
        return Verdict(name, "failed", f"Its cell raised {error!r}.")
    return judge(exercise_set, name, answer)


def learners_lines(code: str) -> range | None:
    """In a script, the part that is not handed out. Otherwise None, for all of it."""
    marks = [n for n, line in enumerate(code.splitlines(), 1) if line.startswith("# Your part")]
    return range(*marks) if marks else None


def harmless() -> dict[str, dict[str, str]]:
    """For each exercise, the mutants that may pass, and the kind of reason."""
    listed: dict[str, dict[str, str]] = {}
    for name, groups in tomllib.loads(SURVIVORS.read_text(encoding="utf-8")).items():
        for group in groups:
            if group.get("kind") not in KINDS or not group.get("why"):
                sys.exit(f"In {SURVIVORS.name}, {name} needs a `why`, and a `kind` of {KINDS}.")
            listed.setdefault(name, {}).update(dict.fromkeys(group["mutants"], group["kind"]))
    return listed


def try_mutants(exercise_set: str, name: str, listed: dict[str, str], show: bool) -> Counter[str]:
    """Print what needs attention, and count what became of the mutants."""
    solution, tally = parts_of(exercise_set, name)["answer"], Counter[str]()
    if (verdict := verdict_on(exercise_set, name, solution)).status != "passed":
        sys.exit(f"The solution itself does not pass, so a refusal would mean nothing.\n{verdict}")
    stale = set(listed)
    for change, code in mutants(solution, learners_lines(solution)).items():
        try:
            verdict = verdict_on(exercise_set, name, code)
        except Exception as error:
            error.add_note(f"The check of {name} broke on the mutant {change}")
            raise
        if verdict.status == "passed":
            stale.discard(change)
            tally[listed.get(change, "unexplained")] += 1
            if change not in listed:
                print(f"  passes: {change}")
        else:
            tally["refused"] += 1
            if show:
                print(f"  refused: {change}\n    {verdict.message}")
    for change in sorted(stale):
        print(f"  stale: {change}")
    print(f"{name}: {tally['refused']} of {tally.total()} refused", flush=True)
    return tally + Counter(stale=len(stale))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a set or an exercise")
    parser.add_argument("--verdicts", action="store_true", help="show why each one is refused")
    args = parser.parse_args()
    every = [(each, name) for each in SETS for name in checks_of(each)]
    if unknown := set(args.names).difference(*every):
        parser.error(f"No set or exercise is named {min(unknown)}. The sets: {', '.join(SETS)}.")

    stay_at_home()
    if sys.platform == "linux":  # the checks count steps, but one step can fill the memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    warnings.simplefilter("ignore", SyntaxWarning)  # Python can tell that some mutants are wrong
    listed, tally = harmless(), Counter[str]()
    for name in sorted(listed.keys() - {name for _, name in every}):
        print(f"  stale: there is no exercise {name}")
        tally["stale"] += 1
    for exercise_set, name in every:
        if not args.names or {exercise_set, name} & set(args.names):
            tally += try_mutants(exercise_set, name, listed.get(name, {}), args.verdicts)

    stale = tally.pop("stale", 0)
    share = tally["refused"] / tally.total()
    kinds = ", ".join(f"{tally[kind]} {kind}" for kind in (*KINDS, "unexplained"))
    print(f"\n{tally['refused']} of {tally.total()} refused ({share:.1%}). The rest: {kinds}.")
    if stale or tally["unexplained"]:
        print(f"Strengthen the checks, or bring {SURVIVORS.name} up to date.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
