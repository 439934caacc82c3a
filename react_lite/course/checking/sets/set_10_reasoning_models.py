"""Checks for lab 10: the code around a model that thinks before it replies."""

from random import Random

from ....i18n import tr
from ..comparing import Cases, in_rounds
from ..inputs import THINGS, TOOL_NAMES, Json, assistant, price, system, user


@in_rounds
def check_split_thinking(random: Random) -> Cases:
    thing = random.choice(THINGS)
    draft, final = f"Is the {thing} {price(random)}?", f"Final Answer: {price(random)}"
    spaces = tr("Remove the white space from both ends of each part.")
    only_first = tr("Only a `<think>` at the very start is a tag. Any other is ordinary text.")
    return [  # text, expected, cause
        (
            f"<think>{draft}</think>{final}",
            (draft, final),
            tr("Return the thinking first and the reply second, without the two tags."),
        ),
        (final, ("", final), tr("A text with no tags is all reply.")),
        ("", ("", ""), tr("A text with no tags is all reply.")),
        (f"<think>{final}", (final, ""), tr("Thinking that was cut off is not a reply.")),
        (f"{draft}</think>{final}", (draft, final), tr("The opening tag may be missing.")),
        (f"<think></think>{final}", ("", final), tr("The thinking may be empty.")),
        (f"<think>{draft}</think>", (draft, ""), tr("The reply may be empty.")),
        (f"<think>\n{draft}\n</think>\n\n{final}\n", (draft, final), spaces),
        (f" {final}\n", ("", final), spaces),
        (f"<think> {draft}\n", (draft, ""), spaces),
        (f"\n<think>{draft}</think>{final}", (draft, final), tr("Allow space before `<think>`.")),
        (f"\n<think>{draft}", (draft, ""), tr("Allow space before `<think>`.")),
        (
            f"<think>{draft}\n\nNo.</think>Thought: So.\n{final}",
            (f"{draft}\n\nNo.", f"Thought: So.\n{final}"),
            tr("A part may have several lines. In a pattern, `.` then needs `re.DOTALL`."),
        ),
        (
            f"<think>the {thing}</think>{final}",
            (f"the {thing}", final),
            tr("Remove the tag as a whole. `lstrip` removes any of its letters."),
        ),
        (
            f"<think>{draft}</think>End it with </think>.",
            (draft, "End it with </think>."),
            tr("Split at the first `</think>`. A later one belongs to the reply."),
        ),
        (f"Put <think> before {thing}.", ("", f"Put <think> before {thing}."), only_first),
        (f"<think>Say <think>?</think>{final}", ("Say <think>?", final), only_first),
    ]


@in_rounds
def check_choose_budget(random: Random) -> Cases:
    many = sorted(random.sample(range(90, 2000), 100))
    a, b, c, d = sorted(random.sample(many, 4))
    exactly = tr("Exactly `percent` is enough. Compare whole numbers, since floats round.")
    at_least = tr("At least `percent` must finish, so round the count up.")
    return [  # lengths, percent, expected, cause
        ([a], 100, a, tr("A reply that is exactly as long as the budget finishes.")),
        ([a, b, d], 100, d, tr("For all of them to finish, the longest must.")),
        ([a, b, c, d], 40, b, tr("Return the smallest budget that is enough. It is a length.")),
        ([a, b, c, d], 1, a, at_least),
        ([a, b, c, d], 51, c, at_least),
        ([a, b, c], 67, c, at_least),
        ([a, b, c, d], 50, b, exactly),
        (many[:25], 28, many[6], exactly),
        (many, 29, many[28], exactly),
        ([d, c, a, b], 70, c, tr("The lengths come in no special order.")),
        ([a, a, a, d], 70, a, tr("Replies of the same length each count.")),
        ([None, a, b, c], 60, c, tr("A reply that was cut off counts as one that did not finish.")),
        ([a, None], 100, None, tr("If too many were cut off, no budget is enough.")),
        ([None], 1, None, tr("If too many were cut off, no budget is enough.")),
    ]


@in_rounds
def check_messages_to_send(random: Random) -> Cases:
    first, second, third = (user(f"{thing}?") for thing in random.sample(THINGS, 3))
    function = {"name": random.choice(TOOL_NAMES), "arguments": "{}"}
    calls = [{"id": "a", "type": "function", "function": function}]
    said, called = assistant(price(random)), assistant("") | {"tool_calls": calls}
    result = {"role": "tool", "content": price(random), "tool_call_id": "a"}
    cut_off = _thinking(assistant(""))
    empty = tr("Leave out an assistant message with no content and no calls.")
    unchanged = (
        ([system("Be brief."), first, said, second], tr("With no thinking, nothing changes.")),
        ([first, _thinking(said)], tr("Keep the thinking after the last user message.")),
        ([first, called, result], tr("A message with calls stays, even with no content.")),
        ([first, called | {"content": None}, result], tr("Calls stay when the content is `None`.")),
        ([first, _thinking(called), result], tr("A tool's result does not start a new question.")),
        ([first, called, result | {"content": ""}], tr("Only assistant messages are left out.")),
    )
    changed = (
        (
            [first, _thinking(said), second],
            [first, said, second],
            tr('Leave out the key `"reasoning"` before the last user message.'),
        ),
        (
            [first, _thinking(said), second, _thinking(said), third, _thinking(said)],
            [first, said, second, said, third, _thinking(said)],
            tr("Only the last user message divides old thinking from new."),
        ),
        (
            [first, _thinking(said), first],
            [first, said, first],
            tr("A question can be asked twice. `index` finds only the first."),
        ),
        (
            [first, _thinking(called), result, said, second],
            [first, called, result, said, second],
            tr("An old message loses its thinking, and keeps all its other keys."),
        ),
        ([first, cut_off], [first], empty),
        ([first, cut_off, second], [first, second], empty),
        ([first, cut_off | {"content": None}], [first], tr("The content may be `None`.")),
        ([first, cut_off | {"tool_calls": []}], [first], tr("An empty list holds no calls.")),
        (
            [first, cut_off, cut_off, second, _thinking(said)],
            [first, second, _thinking(said)],
            tr("Positions move when a message is left out. The new thinking must still stay."),
        ),
    )
    yield from [(messages, messages, cause) for messages, cause in unchanged]
    yield from [(messages, expected, cause) for messages, expected, cause in changed]


def _thinking(message: Json) -> Json:
    return message | {"reasoning": "Okay, let me see."}


@in_rounds
def check_next_request(random: Random) -> Cases:
    size = random.randrange(100, 900)
    plain = {"max_tokens": size, "reasoning_effort": random.choice(["low", "high"])}
    stops, warm = plain | {"stop": ["\nObservation:"]}, {"temperature": 0.6}
    cut = {"text": "", "calls": [], "thinking": "Okay, so", "finish_reason": "length"}
    ended = cut | {"finish_reason": "stop"}
    twice, off, roomy = {"max_tokens": 2 * size}, {"reasoning_effort": "none"}, 5 * size
    no_words = tr("With no stop words to remove, switch thinking off.")
    other_end = tr("After any other ending, switch thinking off.")
    others = tr("Keep the request's other keys.")
    return [  # request, reply, ceiling, expected, cause
        (plain, cut, roomy, plain | twice, tr("After `length`, double `max_tokens`.")),
        (stops, ended, roomy, plain, tr('After `stop`, leave out the key `"stop"`.')),
        (stops, ended | {"text": "8"}, roomy, None, tr("A reply with text needs no second try.")),
        (plain, cut | {"text": "It is"}, roomy, None, tr("A reply with text needs no second try.")),
        (
            plain,
            ended | {"calls": ["weigh"]},
            roomy,
            None,
            tr("A call is a reply, even with no text."),
        ),
        (
            plain,
            cut | {"thinking": ""},
            roomy,
            None,
            tr("With no thinking, the cause is different."),
        ),
        (plain, cut | {"text": "\n"}, roomy, plain | twice, tr("White space is not a reply.")),
        (plain, cut, size + 1, plain | {"max_tokens": size + 1}, tr("Never go over the ceiling.")),
        (plain, cut, size, plain | off, tr("At the ceiling, switch thinking off.")),
        (plain, cut, size - 1, plain | off, tr("Past the ceiling, only switch thinking off.")),
        (stops, cut, roomy, stops | twice, tr("After `length`, the stop words stay.")),
        (stops, cut, size, stops | off, tr("After `length`, the stop words stay.")),
        (plain, ended, roomy, plain | off, no_words),
        (plain | {"stop": []}, ended, roomy, plain | {"stop": []} | off, no_words),
        (stops, cut | {"finish_reason": "content_filter"}, roomy, stops | off, other_end),
        (plain | off, cut, size, None, tr("If thinking is off already, nothing is left to try.")),
        (plain | off, cut, roomy, plain | off | twice, tr("Use the first row that fits.")),
        (stops | off, ended, roomy, plain | off, tr("Use the first row that fits.")),
        (plain | warm, cut, roomy, plain | warm | twice, others),
        (plain | warm, cut, size, plain | warm | off, others),
        (stops | warm, ended, roomy, plain | warm, others),
    ]
