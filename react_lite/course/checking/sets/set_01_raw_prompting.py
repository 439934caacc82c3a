"""Checks for lesson 1: writing a prompt, and telling what the model made up."""

import json
from random import Random
from typing import Any

from ....i18n import tr
from ..comparing import Cases, Function, Such, in_rounds, rounds, run_cases, show
from ..inputs import (
    THINGS,
    TOOL_NAMES,
    Json,
    assistant,
    json_for,
    make_function,
    price,
    system,
    user,
)


@in_rounds
def check_describe_tool(random: Random) -> Cases:
    name, first = random.choice(TOOL_NAMES), random.choice(("item", "city", "名称"))
    says = f"Look up one {random.choice(THINGS)}."
    for parameters, docstring, expected, cause in (
        (first, says, f"({first}): {says}", tr("Give the name, the parameters and the docstring.")),
        (
            f"{first}: str, count: int = 1",
            says,
            f"({first}, count): {says}",
            tr("Give only the parameters' names, with a comma and a space between them."),
        ),
        (
            f"{first}, when",
            f"\n    {says}\n\n    Results are cached.\n    ",
            f"({first}, when): {says}",
            tr("This docstring is indented. Keep only its first line that is not blank."),
        ),
        (
            f"{first}, size",
            None,
            f"({first}, size)",
            tr("This function has no docstring, so its description ends at the `)`."),
        ),
        ("", says, f"(): {says}", tr("Give the name, empty parentheses and the docstring.")),
        (
            f"{first}, where",
            f"{says} Be quick.\nResults are cached.",
            f"({first}, where): {says} Be quick.",
            tr("Keep the docstring's first line, and not its first sentence or paragraph."),
        ),
        (
            f"{first}, *, exact=False",
            says,
            f"({first}, exact): {says}",
            tr("A parameter after `*` is a parameter too. `inspect.signature` gives them all."),
        ),
    ):
        function = make_function(name, parameters, docstring, "(a_local := None)")
        yield function, name + expected, cause


@in_rounds
def check_fill_template(random: Random) -> Cases:
    thing, tool = random.choice(THINGS), random.choice(TOOL_NAMES)
    both = "{tools} Q: {input}"
    once = tr("A value may itself hold braces, which must stay as they are. Fill in one pass.")
    return [
        ("Q: {input}", {"input": thing}, f"Q: {thing}", tr("Put each value in its slot.")),
        (
            "{input}, {input}!",
            {"input": thing},
            f"{thing}, {thing}!",
            tr("A slot can appear more than once. Fill each of them."),
        ),
        (
            'Write {"x": 1}. {input}',
            {"input": thing},
            f'Write {{"x": 1}}. {thing}',
            tr("The braces of JSON are not a slot, though `str.format` treats them as one."),
        ),
        (
            "{input} {later}",
            {"input": thing},
            f"{thing} {{later}}",
            tr("A name that is not among the values stays as it is, with its braces."),
        ),
        (
            "Q: {input}",
            {"input": rf"C:\new\{tool}"},
            rf"Q: C:\new\{tool}",
            tr("`re.sub` reads backslashes in a replacement string. Give it a function."),
        ),
        ("Q: {input}.", {"input": ""}, "Q: .", tr("An empty string is a value too.")),
        (
            'Write {"q": "{input}"}',
            {"input": thing},
            f'Write {{"q": "{thing}"}}',
            tr("A slot can be inside the braces of JSON. Match only a name between braces."),
        ),
        (
            "The input is {问题}",
            {"问题": thing, "input": tool},
            f"The input is {thing}",
            tr("A slot is a name in braces, and the name can be in any script."),
        ),
        (both, {"input": "{tools}?", "tools": tool}, f"{tool} Q: {{tools}}?", once),
        (both, {"tools": "{input}", "input": thing}, f"{{input}} Q: {thing}", once),
    ]


def check_example_turns(answer: Function) -> str:
    cases = []
    for count, random in enumerate(rounds(10)):
        question, total = f"{random.choice(THINGS)}?", price(random)
        steps, turns = [], [user(f"Question: {question}")]
        for thing in random.sample(THINGS, count % 4):
            tool, result = random.choice(TOOL_NAMES), price(random)
            arguments: Json = {"item": thing, "new": True} if count > 4 else {"item": thing}
            steps.append((f"I need {thing}.", tool, arguments, result))
            call = f"Action: {tool}\nAction Input: {json.dumps(arguments, ensure_ascii=False)}"
            turns += [
                assistant(f"Thought: I need {thing}.\n{call}"),
                user(f"Observation: {result}"),
            ]
        turns.append(assistant(f"Final Answer: {total}"))
        cause = tr("Make one message for the question, two for each step, and one for the answer.")
        cases.append((question, steps, total, _these_turns(turns), cause))
    return run_cases(answer, cases)


def _these_turns(expected: list[Json]) -> Such:
    def fault(turns: Any) -> str | None:
        if len(turns) != len(expected):
            return ""
        for number, (got, wanted) in enumerate(zip(turns, expected, strict=True), 1):
            if got["role"] != wanted["role"]:
                return tr(
                    "Message {number} needs the role `{role}`. Only what the model "
                    "should write itself goes under `assistant`."
                ).format(number=number, role=wanted["role"])
            if "\\u" in got["content"]:
                return tr("The model would copy those `\\u` escapes. Pass `ensure_ascii=False`.")
            if "{'" in got["content"]:
                return tr("Single quotes are Python's, and are not JSON. Use `json.dumps`.")
            text, label, written = got["content"].strip().partition("Action Input: ")
            wanted_text, _, wanted_json = wanted["content"].partition("Action Input: ")
            if text != wanted_text or bool(label) != bool(wanted_json):
                cause = tr(
                    "The text of message {number} differs. Compare its labels and line breaks."
                )
                return cause.format(number=number)
            if label and json_for(json.loads(wanted_json)).fault(written) is not None:
                cause = tr("In message {number}, write the step's arguments with `json.dumps`.")
                return cause.format(number=number)
        return None

    return Such(show(expected), fault)


@in_rounds
def check_cut_at_observation(random: Random) -> Cases:
    step = f"Action: {random.choice(TOOL_NAMES)}"
    made_up = f"\nObservation: {price(random)}"
    mention = f"Thought: wait for the Observation: it has the price.\n{step}"
    return [
        (step, step, tr("A reply with no Observation in it is kept whole.")),
        (
            step + made_up,
            step,
            tr("Keep what comes before the Observation's line, with no white space at its end."),
        ),
        (f"{step} \n{made_up}", step, tr("Leave no white space at the end.")),
        (f"{step}\nObservation:12345", step, tr("Accept a label with no space after it.")),
        (
            f"{step}\nObservations help.",
            f"{step}\nObservations help.",
            tr("The label ends with a colon. Without one, it is just a word."),
        ),
        (
            f"{step}{made_up}\nAction: weigh{made_up}",
            step,
            tr("Cut at the first Observation: all that follows depends on an invention."),
        ),
        (
            mention + made_up,
            mention,
            tr("The label counts only at the start of a line. Elsewhere it is just a word."),
        ),
        (
            f"{made_up.strip()}\nFinal Answer: yes",
            "",
            tr("The very first line can be an Observation, with no line break before it."),
        ),
    ]


@in_rounds
def check_invented_steps(random: Random) -> Cases:
    one, two = random.sample(TOOL_NAMES, 2)
    cost, other = price(random), f"time: {price(random)}"
    call, seen = f"Action: {one}\nAction Input: {{}}", f"Observation: {cost}"
    return [
        (
            [assistant(f"{call}\n{seen}")],
            [(one, cost)],
            tr("Pair the Observation with the tool above it. `Action Input:` names no tool."),
        ),
        (
            [system("Observation: the result"), assistant(call), user(seen)],
            [],
            tr("Only the model can invent. Look at the `assistant` messages alone."),
        ),
        (
            [assistant(f"{call}\nObservation: {other}")],
            [(one, other)],
            tr("A result can hold a colon of its own. Split at the first colon only."),
        ),
        (
            [assistant(f"{call}\n{seen}\nAction: {two}\nObservation: 7")],
            [(one, cost), (two, "7")],
            tr("One reply can invent several steps. List them all, each with its own tool."),
        ),
        (
            [assistant(call), user("Go on."), assistant(seen)],
            [(None, cost)],
            tr("With no Action above it in the same message, the tool is `None`."),
        ),
        (
            [assistant(f"Thought: I will wait for the Observation: soon.\n{call}")],
            [],
            tr("A label counts only at the start of a line."),
        ),
        (
            [assistant(f"{call}\nThought: next comes Action: {two}\n{seen}")],
            [(one, cost)],
            tr("`Action:` also counts only at the start of a line."),
        ),
        (
            [assistant(f"{call}\n{seen}\nThought: good.\nObservation: 7")],
            [(one, cost), (one, "7")],
            tr("An Observation is one line, and two of them can have the same nearest Action."),
        ),
        (
            [assistant(f"{call}\nAction: {two}\nAction Input: {{}}\n{seen}\n{call}")],
            [(two, cost)],
            tr("Of several Actions, take the nearest one above the Observation."),
        ),
        (
            [assistant("Action:convert\nAction Input: {}\nObservation:none is left")],
            [("convert", "none is left")],
            tr(
                "Remove just the label, which may have no space after it. Note that `lstrip` "
                "removes every letter that you give it."
            ),
        ),
    ]
