"""Cut a conversation into runs, one for each question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, cast

from ..events import Answer, Event, Observation, Reply
from ..run import Run
from ..transcripts import Numbered, Result, events_of, questions_in
from .formats import ACCEPTED

LOST = Observation("[The trace holds no result for this call.]", error=True)


def runs_of(messages: Iterable[Numbered]) -> list[Run]:
    events = tuple(events_of(_with_typed_answers(messages), LOST))
    return [  # each run recalls all that came before it, so only a short past is copied
        Run(events[start:end], events[:start] if start < 1000 else cast(Any, Prefix(events, start)))
        for start, end in pairwise([*questions_in(events), len(events)])
    ]


def _with_typed_answers(messages: Iterable[Numbered]) -> list[Numbered]:
    """A call that was accepted as the answer is no call. It comes after the other results."""
    kept: list[Numbered] = []
    places: dict[str, int] = {}  # of the replies in `kept`, by the ids of their calls
    answers: list[Numbered] = []
    for number, said in messages:
        if not isinstance(said, Result):
            kept += answers
            answers = []
        elif said.observation.text.startswith(ACCEPTED) and said.call_id in places:
            at, reply = cast(tuple[int, Reply], kept[place := places.pop(said.call_id)])
            answers += [(at, Answer(it.arguments)) for it in reply.calls if it.id == said.call_id]
            others = tuple(call for call in reply.calls if call.id != said.call_id)
            kept[place] = at, replace(reply, calls=others)
            continue
        if isinstance(said, Reply):
            places |= {call.id: len(kept) for call in said.calls}
        kept.append((number, said))
    return kept + answers


@dataclass(frozen=True, eq=False)
class Prefix(Sequence[Event]):
    """`events[:end]`, with no copy."""

    events: tuple[Event, ...]
    end: int

    def __len__(self) -> int:
        return self.end

    def __getitem__(self, at: Any) -> Any:
        return self.events[range(self.end)[at]] if type(at) is int else self.events[: self.end][at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self[:] == other[:]
