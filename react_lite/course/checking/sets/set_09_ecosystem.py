"""Checks for lab 9: the parts of an MCP adapter."""

import copy
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from ....i18n import tr
from ..comparing import Cases, Function, Raises, in_rounds, rounds, run_cases
from ..inputs import THINGS, TOOL_NAMES, Json, json_for, price


@in_rounds
def check_as_observation(random: Random) -> Cases:
    thing, cost = random.choice(THINGS), price(random)
    one, two = ({"type": "text", "text": text} for text in (thing, cost))
    kind, data = (
        random.choice(["image", "audio", "resource"]),
        {"structuredContent": {"梨": cost}},
    )
    return [
        ({"content": [one]}, thing, tr("A text block gives its text.")),
        ({"content": []}, "", tr("With no blocks and no `structuredContent`, the text is empty.")),
        ({"content": [one, two]}, f"{thing}\n{cost}", tr("Join every block, with line breaks.")),
        ({"content": [{"type": kind}]}, f"[{kind}]", tr("Name any other block by its type.")),
        ({"content": [one], "isError": True}, f"Error: {thing}", tr("Mark an error as one.")),
        ({"content": [one], "isError": False}, thing, tr("`isError` can be there, and false.")),
        ({"content": [], **data}, json_for({"梨": cost}), tr("Write JSON, with Chinese readable.")),
        ({"content": [], "structuredContent": {}}, "{}", tr("An empty object is still a result.")),
        ({"content": [one], **data}, thing, tr("Use `structuredContent` only with no blocks.")),
        (
            {"content": [{"type": "text", "text": ""}], **data},
            "",
            tr("An empty text is still a block. Use `structuredContent` only with no blocks."),
        ),
        ({"content": [{"type": kind}, one]}, f"[{kind}]\n{thing}", tr("Keep the blocks in order.")),
        (
            {"content": [one, two], "isError": True},
            f"Error: {thing}\n{cost}",
            tr("Mark it just once."),
        ),
        (
            {"content": [], "isError": True, **data},
            json_for({"梨": cost}, before="Error: "),
            tr("`structuredContent` can be an error too. Mark it as one."),
        ),
    ]


@dataclass(frozen=True, repr=False)
class Pages:
    """A scripted server's `list_page`."""

    by_cursor: dict[str | None, Json]

    def __call__(self, cursor: str | None) -> Json:
        return copy.deepcopy(self.by_cursor[cursor])

    def __repr__(self) -> str:
        return f"{self.by_cursor}.get"


def check_all_tools(answer: Function) -> str:
    def page(tools: list[str], cursor: str | None) -> Json:
        return {"tools": tools, "nextCursor": cursor}

    cases = []
    for random in rounds():
        a, b, c = random.sample(TOOL_NAMES, 3)
        x, y = random.sample("pqrstuv", 2)
        last = {"tools": [c]}
        circle = tr("Raise a `ValueError` when a cursor appears a second time.")
        rows: list[tuple[dict[str | None, Json], object, str]] = [
            (
                {None: page([a, b], None)},
                [a, b],
                tr("Return the tools once `nextCursor` is `None`."),
            ),
            ({None: last}, [c], tr("The last page may have no `nextCursor` at all.")),
            ({None: page([a], x), x: page([b], y), y: last}, [a, b, c], tr("Read every page.")),
            ({None: page([], x), x: last}, [c], tr("An empty page does not end the list.")),
            ({None: page([a], ""), "": last}, [a, c], tr("An empty string is a cursor too.")),
            ({None: page([], x), x: page([], x)}, Raises(), circle),
            ({None: page([], x), x: page([], y), y: page([], x)}, Raises(), circle),
        ]
        cases += [(Pages(pages), expected, cause) for pages, expected, cause in rows]
    cursors = [None, *map(str, range(1, 30)), None]
    long = {here: page([f"t{here}"], there) for here, there in pairwise(cursors)}
    every = [f"t{here}" for here in long]
    cases.append((Pages(long), every, tr("There can be any number of pages.")))
    return run_cases(answer, cases)
