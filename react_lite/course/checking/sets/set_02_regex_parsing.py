"""Checks for lesson 2: reading a reply, and refusing one that cannot be read."""

import copy
import json
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from ....i18n import tr
from ... import gauntlet
from ..comparing import (
    Cases,
    Function,
    Raises,
    crash,
    hidden_crash,
    in_rounds,
    interruption,
    rounds,
    run_cases,
    show,
    what_came_back,
)
from ..guard import run_guarded
from ..inputs import CHINESE_NAMES, THINGS, TOOL_NAMES, Json, price
from ..verdict import Wrong

ENOUGH_RIGHT = 45  # of the written cases in the react dialect, with none silently wrong
TOOLS = {"find": ["item"], "send": ["to", "body"], "now": []}
SILENTLY_WRONG = tr(
    "A silently wrong reading is the worst. Read this reply correctly, or refuse it."
)
NO_REFUSAL = tr("That is not a refusal: the loop is ready only for a `ValueError`.")


@in_rounds
def check_final_answer(random: Random) -> Cases:
    text = f"{random.choice(THINGS)} {price(random)}"
    lines = f"{text}\n\n- {random.choice(THINGS)}"
    return [
        (f"Final Answer: {text} \n", text, tr("Return the text after the label, stripped.")),
        (f"Thought: ok\nFinal Answer: {text}", text, tr("The label can start any line.")),
        (f"Final Answer:{text}", text, tr("Accept a label with no space after it.")),
        (f"Final Answer：{text}", text, tr("That colon is the full-width one, `：`.")),
        (f"Final Answer: {lines}", lines, tr("An answer continues to the end of the reply.")),
        (f"Final Answer:\n{text}", text, tr("The answer can begin on the next line.")),
        (f"Final Answer: at 9:30, {text}", f"at 9:30, {text}", tr("Keep the answer's colons.")),
        (
            f'Final Answer: write "Final Answer:" and then {text}',
            f'write "Final Answer:" and then {text}',
            tr("The answer can hold the label's own words. Remove only the label itself."),
        ),
        (f"Thought: {text} is all I know so far.", None, tr("With no label, return `None`.")),
        (
            "Thought: I am done now.\nFinal Answer: \n",
            None,
            tr("An empty answer is not an answer."),
        ),
        (
            f"Thought: no Final Answer: yet, {text}",
            None,
            tr("The label counts only at the start of a line."),
        ),
    ]


@in_rounds
def check_action_name(random: Random) -> Cases:
    name, chinese = random.choice(TOOL_NAMES), random.choice(CHINESE_NAMES)
    rest = "\nAction Input: {}"
    scripts = tr(
        "A name can be in any script. In Python `\\w` matches those, and `[a-z]` does not."
    )
    return [
        (f"Action: {name}", name, tr("Return the name that follows the label.")),
        (f"Thought: ok\nAction: {name}{rest}", name, tr("The label can start any line.")),
        (f"Action: {chinese}{rest}", chinese, scripts),
        (f"Action: поиск_{name}", f"поиск_{name}", scripts),
        (f"Action:{name}", name, tr("Accept a label with no space after it.")),
        (f"Action：{name}{rest}", name, tr("That colon is the full-width one, `：`.")),
        (f"Action: send-{name}", f"send-{name}", tr("A name can hold a hyphen.")),
        (f"Action: `{name}`{rest}", name, tr("Backticks around the name are not part of it.")),
        (f"**Action:** {name}", name, tr("The label can be bold, with its colon inside.")),
        (f"**Action**: {name}", name, tr("The label can be bold, with its colon outside.")),
        (f"Action: {name}{rest}\nAction: other", name, tr("Of two actions, take the first.")),
        (f"I might use {name}.", None, tr("With no label, return `None`.")),
        (f"Action Input: {name}", None, tr("`Action Input:` is another label.")),
        (f"Thought: no Action: {name}", None, tr("A label counts only at the start of a line.")),
        (
            f"Action:{rest}",
            None,
            tr("The name must be on the label's own line, but `\\s` matches a line break."),
        ),
    ]


@in_rounds
def check_action_input(random: Random) -> Cases:
    flat = {"item": random.choice(THINGS)}
    nested, braced = {"to": flat, "n": random.randrange(99)}, {"note": f"}} {price(random)}"}
    text = json.dumps(flat, ensure_ascii=False)
    label = "Action Input: "
    ends = tr("Only a JSON reader knows which `}` ends the object. Let `raw_decode` find it.")
    follows = tr("Text can follow the object. {cause}").format(cause=ends)
    return [
        (label + text, flat, tr("Read the JSON object that follows the label.")),
        (label + json.dumps(nested, ensure_ascii=False), nested, ends),
        (label + json.dumps(braced), braced, ends),
        (f"{label}{text} (or {{}})", flat, follows),
        (
            f"{label}\n{json.dumps(flat, ensure_ascii=False, indent=1)}",
            flat,
            tr("The object can start on the next line, and can span several."),
        ),
        (f"Thought: {{}}\n{label}{text}", flat, tr("Look after the label, and not before it.")),
        (f"{label}{{}}", {}, tr("An empty object is an object too.")),
        (
            f'{label}{{"new": true, "size": null}}',
            {"new": True, "size": None},
            tr("`true` and `null` are JSON, and not Python. Use a JSON reader."),
        ),
        (
            f'{label}{{"note": "Write {label}first."}}',
            {"note": f"Write {label}first."},
            tr("A JSON string can hold the label's words. Cut at the first label only."),
        ),
        (f"Thought: I might send {text}", Raises(), tr("With no label, raise a `ValueError`.")),
        (f"Action: find\n{label}{text[:-1]}", Raises(), tr("Broken JSON is a `ValueError`.")),
        (
            f"Action: find\n{label}[1, {price(random)}]",
            Raises(),
            tr("That is JSON, but it is not an object. Raise a `ValueError`."),
        ),
        (
            f"Action: find\n{label}[{text}, {text}]",
            Raises(),
            tr("That is a list, though it has objects in it. Raise a `ValueError`."),
        ),
        (
            f"{label}none\nObservation: {text}",
            Raises(),
            tr("The object must come right after the label. A later one is not the input."),
        ),
    ]


@in_rounds
def check_first_step(random: Random) -> Cases:
    (one, two), cost = random.sample(TOOL_NAMES, 2), price(random)
    call, final = f"Action: {one}\nAction Input: {{}}", f"Final Answer: {cost}"
    acts, answers = ("Action", one), ("Final Answer", cost)
    first = tr("Whichever of the two labels comes first in the reply wins.")
    whole = tr("Return all the rest of the label's own line.")
    draft = tr("What comes before `</think>` is a draft. Drop it before you look.")
    unopened = tr("The opening tag can be missing. {cause}").format(cause=draft)
    return [
        (f"Action: {one}", acts, tr("Return the label, and the rest of its line.")),
        (f"Thought: ok\n{final}", answers, tr("Return the label, and the rest of its line.")),
        (f"I might use {one}.", None, tr("With no label, return `None`.")),
        (f"{call}\n{final}", acts, first),
        (f"{final}\n{call}", answers, first),
        (f"{call}\nAction: {two}", acts, tr("Of two actions, the first wins.")),
        (f"<think>\n{final}\n</think>\n{call}", acts, draft),
        (f"{call}\n</think>\n{final}", answers, unopened),
        (
            f"<think>ok</think>\n<think>\n{final}\n</think>\n{call}",
            acts,
            tr("A model can think twice. Drop everything up to the last `</think>`."),
        ),
        (f"{call}\n<think>\n{final}", acts, tr("What comes before `<think>` is not a draft.")),
        ("Final Answer: at 9:30, or later", (answers[0], "at 9:30, or later"), whole),
        (
            f"Thought: ok\nAction:\n{final}",
            ("Action", ""),
            tr("Return all the rest of the label's own line. It can be empty."),
        ),
        (f"Action Input: {{}}\n{final}", answers, tr("`Action Input:` is another label.")),
        (f"<think>\n{call}", None, tr("Thinking that never ends is all draft.")),
        (f"Thought: no Action: {one}", None, tr("A label counts only at the start of a line.")),
    ]


@in_rounds
def check_read_blob(random: Random) -> Cases:
    def blob(action: str, given: Any, fence: str = "json") -> str:
        fields = json.dumps({"action": action, "action_input": given}, ensure_ascii=False)
        return f"Action:\n```{fence}\n{fields}\n```"

    name, cost = random.choice(TOOL_NAMES + CHINESE_NAMES), price(random)
    arguments = {"item": random.choice(THINGS)}
    lacks = tr("A blob that lacks either key is a `ValueError`, which the loop expects.")
    step, code = {"tool": name, "arguments": arguments}, f"```{cost}```"
    return [
        (blob(name, arguments), step, tr("`action` is the tool, `action_input` its arguments.")),
        (blob(name, arguments, ""), step, tr("The fence does not have to say `json`.")),
        (blob("Final Answer", cost), {"answer": cost}, tr("The action `Final Answer` is special.")),
        (
            blob("Final Answer", code),
            {"answer": code},
            tr("Backticks in a JSON string do not close the fence. `raw_decode` knows that."),
        ),
        (
            f"Thought: {{x}}\n{blob(name, arguments)}",
            step,
            tr("The thought can hold braces. Start looking at the fence."),
        ),
        (
            blob(name, {}),
            {"tool": name, "arguments": {}},
            tr("Empty arguments are still arguments. Test for the key, and not for its value."),
        ),
        (
            blob(name, arguments).replace("json\n", "json"),
            step,
            tr("The object can follow the fence with no white space between."),
        ),
        (
            blob(name, arguments).replace("\n{", "\n\n  {"),
            step,
            tr("Any amount of white space can come between the fence and the object."),
        ),
        (f"{blob(name, arguments)}\n{blob('f', {})}", step, tr("The first blob wins.")),
        (
            f"Thought: I am still thinking about whether {name} would be of any help here.",
            Raises(),
            tr("With no blob, raise a `ValueError`."),
        ),
        (blob(name, arguments).replace("action_input", "parameters"), Raises(), lacks),
        (blob(name, arguments).replace('"action"', '"tool"'), Raises(), lacks),
        (blob("Final Answer", cost).replace("action_input", "answer"), Raises(), lacks),
        (
            blob(name, arguments).replace("```", ""),
            Raises(),
            tr("An object with no fence is not a blob. Raise a `ValueError`."),
        ),
    ]


@in_rounds
def check_read_input(random: Random) -> Cases:
    thing, number = random.choice(THINGS), random.randrange(10, 99)
    whole = json.dumps({"n": number})
    only_brace = tr("Only text that starts with `{` is JSON. Anything else is a bare string.")
    unfinished = tr("Unfinished JSON is a `ValueError`. Never complete it, or call it a string.")
    return [
        (f" {thing} ", "stop", thing, tr("A bare string is its first line, stripped.")),
        (f"{thing}\nNow I wait.", "stop", thing, tr("A bare string ends with its line.")),
        (f" {whole}", "stop", {"n": number}, tr("Text that starts with `{` is JSON.")),
        (whole[:-1], "length", Raises(), unfinished),
        (whole[:-1], "stop", Raises(), unfinished),
        (f'{{"to": {whole}', "length", Raises(), unfinished),
        (
            json.dumps({"n": number}, indent=1),
            "stop",
            {"n": number},
            tr("An object can run over several lines."),
        ),
        (f"{number}", "stop", f"{number}", only_brace),
        (f"the {{{thing}}} sign", "stop", f"the {{{thing}}} sign", only_brace),
        (
            f" a ripe {thing}\n",
            "length",
            f"a ripe {thing}",
            tr("The line ended before the cut. Look for its line break before you strip it."),
        ),
        (f" {thing}", "length", Raises(), tr("The cut came in this line: it may be unfinished.")),
        (
            f"{whole} Now I",
            "length",
            {"n": number},
            tr("The object closed before the cut, so it is whole."),
        ),
        (f"{thing}\nNow I", "length", thing, tr("The line ended before the cut, so it is whole.")),
    ]


def check_parse_reply(answer: Function) -> str:
    # Made-up replies come first, so that a table of the gauntlet's own replies cannot pass.
    run_cases(answer, _plain_replies())
    score = _run_the_gauntlet(answer)
    for reply, right in _tricky_replies():
        got = _reading(answer, reply, TOOLS)
        if not isinstance(got, ValueError) and got != right:
            either = tr("{reading}, or a ValueError").format(reading=show(right))
            expected = show(Raises()) if right is None else either
            rows = [(tr("Tools"), show(TOOLS)), (tr("Reply"), reply), (tr("Expected"), expected)]
            raise Wrong(SILENTLY_WRONG, [*rows, (tr("Got"), show(got))])
    return tr("On the gauntlet: {score}.").format(score=score)


def _plain_replies() -> Cases:
    for random in rounds(3):
        thing = random.choice(THINGS)
        call = f'Action: find\nAction Input: {{"item": "{thing}"}}'
        step = {"tool": "find", "arguments": {"item": thing}}
        cause = tr("Get the plain replies right first. Check the shape of the dict.")
        yield f"Final Answer: {thing}", TOOLS, {"answer": thing}, cause
        yield call, TOOLS, step, cause
        yield (
            call.replace("find", "find_out"),
            TOOLS,
            Raises(),
            tr("Refuse a tool that is not in `tools`, with a `ValueError`."),
        )


def _tricky_replies() -> Iterator[tuple[str, Json | None]]:
    """Faults of the gauntlet's kinds, in other places. Each has its right reading, if any."""
    fig = {"tool": "find", "arguments": {"item": "fig"}}
    bare = ("`fig`", "`fig` \n", "'fig' \nNow I wait.", "fig \nNow I wait.")
    fenced = ("```\nfig\n```", '```json\n{"item": "fig"}\n```', "```\nfig\n```\nNow I wait.")
    for written in (*bare, *fenced):
        yield f"Action: find\nAction Input: {written}", fig
    yield 'Action: find\nAction Input:```json\n{"item": "fig"}\n```', fig
    yield "```\nAction: find\nAction Input: fig\n```\nNow I wait.", fig
    ripe_fig = {"tool": "find", "arguments": {"item": "ripe fig"}}
    yield "Action: find\nAction Input: ```ripe fig\n```", ripe_fig
    yield "Action: find\nAction Input: ```json\n\n```", None
    code = {"tool": "find", "arguments": {"item": "```py\nfig\n```"}}
    yield 'Action: find\nAction Input: {"item": "```py\nfig\n```"}', code
    yield 'Thought: I must not write "Final Answer:" before I know the price.', None
    yield "Thought: this is easy.\n:)", None
    yield "**Action:** find\n**Action Input:** fig", fig
    yield "Thought: it is too soon for Final Answer: 3.\nAction: find\nAction Input: fig", fig
    yield "Action: find\nAction Input:", None
    yield "Action: find", None
    yield "Action: now\nAction Input: Oslo", None
    yield "Action: now\nAction Input: ```\nOslo\n```", None
    yield "Action：find\nAction Input：fig\nFinal Answer: 3 figs", fig
    yield "action: find\naction input: fig\nFinal Answer: 3 figs", fig
    yield 'Action: send\nAction Input: {"to": "Ann", "body": {"type": "string"}}', None
    yield "**Final Answer:** 3 figs \n", {"answer": "3 figs"}
    for language in ("", "text"):
        yield f"```{language}\nFinal Answer: 3 figs\n```\n\n", {"answer": "3 figs"}


def _reading(parser: Function, reply: str, tools: dict[str, list[str]]) -> Any:
    """The parser's step, or its refusal. Anything else is a fault, and never counts as refusing."""
    outcome = run_guarded(partial(parser, reply, copy.deepcopy(tools)))
    if isinstance(outcome.error, ValueError):
        cause = hidden_crash(outcome, outcome.error)
    elif outcome.error is None and outcome.value is None:
        cause = tr("Your function returned None. {cause}").format(cause=NO_REFUSAL)
    else:
        cause = crash(outcome, NO_REFUSAL)
    if cause := interruption(outcome) or cause:
        raise Wrong(cause, [(tr("Reply"), reply), *what_came_back(outcome)])
    return outcome.error or outcome.value


def _run_the_gauntlet(parser: Function) -> gauntlet.Score:
    def read_already(reply: str) -> Any:
        if isinstance(readings[reply], ValueError):
            raise readings[reply]
        return readings[reply]

    cases = sorted(gauntlet.written("react"), key=lambda case: len(case.reply))
    readings = {
        case.reply: _reading(parser, case.reply, gauntlet.parameters(case.tools)) for case in cases
    }
    score = gauntlet.score(read_already, cases)
    if not score.wrong and len(score.right) >= ENOUGH_RIGHT:
        return score
    result = (score.wrong or score.refused)[0]
    too_few = tr("You need {count} right. This is the shortest reply that you still refuse.")
    cause = SILENTLY_WRONG if score.wrong else too_few.format(count=ENOUGH_RIGHT)
    expected = show(Raises() if "error" in result.case.expect else result.case.expect)
    rows = [(tr("Score"), str(score)), (tr("Reply"), result.case.reply), (tr("Expected"), expected)]
    raise Wrong(cause, [*rows, (tr("Got"), show(result.got))])
