"""How `Summary` asks a model to add one turn to a summary."""

from collections.abc import Sequence

from ..dialects.labels import ParseError, visible_span
from ..events import Answer, Event, Question, Reply
from ..models import Model

EXAMPLE_NAMES = ("Ines", "Ghent")  # in the example that Summary shows its model


def summarise(model: Model, summary: str, turn: Sequence[Event]) -> str:
    """The summary with this turn in it, or nothing if the model gave none that can be used."""
    messages = _summary_messages(summary, turn)
    text = _summary_in(model.reply({"messages": messages}))
    if not any(name in text and name not in messages[-1]["content"] for name in EXAMPLE_NAMES):
        return text
    # The model took our example for the conversation. One turn alone is an easier job.
    alone = summary and summarise(model, "", turn)
    return alone and f"{summary} {alone}"


def _summary_in(reply: Reply) -> str:
    """The reply less any thinking, or nothing if it was cut off."""
    try:
        start, end = visible_span(reply.text)
    except ParseError:
        return ""
    return "" if reply.finish_reason == "length" else reply.text[start:end].strip()


def _summary_messages(summary: str, turn: Sequence[Event]) -> list[dict[str, str]]:
    def ask(summary: str, exchange: str) -> dict[str, str]:
        return {"role": "user", "content": f"Summary so far: {summary or '(empty)'}\n\n{exchange}"}

    ends = [event for event in turn if isinstance(event, (Question, Answer))]
    said = "\n".join(f"{type(event).__name__}: {event.text}" for event in ends)
    rule = (
        "You keep a short summary of a conversation. Repeat the summary so far, then add the "
        "facts from the new question and answer. Keep every name and number."
    )
    # The example begins as this summary does, or a small model carries the example's facts over.
    earlier = "The user is called Ines. " if summary else ""
    return [
        {"role": "system", "content": rule},
        ask(earlier.strip(), "Question: When is the last train to Ghent?\nAnswer: It is at 23:10."),
        {"role": "assistant", "content": f"{earlier}The last train to Ghent is at 23:10."},
        ask(summary, said),
    ]
