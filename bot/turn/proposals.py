"""What a skill offers to do about one part of a message, and the one choice among those offers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Generic, TypeVar

Result = TypeVar("Result")

SURE = 0.85  # a dearer skill would overturn such a proposal too seldom to be worth its time


class Priority(IntEnum):
    """A proposal beats all those of a lower priority, however likely they are."""

    REFUSAL = 0
    CLOSEST = 1  # passages that may help, though none is likely to be the answer
    FALLBACK = 2  # a question back, or the best that a skill can do where no other has an answer
    ORDINARY = 3
    FOCUS = 4  # the message is for the open form, or about the photo in hand
    COMMAND = 5


@dataclass(frozen=True)
class Proposal(Generic[Result]):
    skill: str
    act: Callable[[], Result]  # the only place for side effects
    chance: float = 1  # of being what the user wants
    priority: Priority = Priority.ORDINARY
    evidence: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice(Generic[Result]):
    winner: Proposal[Result] | None
    proposals: Sequence[Proposal[Result]]
    why: str


def choose(offers: Iterable[Proposal[Result]], least: float) -> Choice[Result]:
    """Offers come cheapest first, and are drawn only until one is sure. An ordinary one needs the `least` chance."""
    proposals: list[Proposal[Result]] = []
    for offer in offers:
        proposals.append(offer)
        if offer.priority > Priority.ORDINARY:
            return Choice(offer, proposals, f"{offer.skill} has priority ({offer.priority.name.lower()})")
        if offer.priority is Priority.ORDINARY and offer.chance >= max(SURE, least):
            return Choice(offer, proposals, f"{offer.skill} was sure, so no other skill was asked")
    eligible = [one for one in proposals if one.priority < Priority.ORDINARY or one.chance >= least]
    winner = max(eligible, key=lambda one: (one.priority, one.chance), default=None)
    if winner and winner.priority is Priority.ORDINARY:
        return Choice(winner, proposals, f"{winner.skill} was the likeliest")
    return Choice(winner, proposals, f"nothing reached a chance of {least:g}")
