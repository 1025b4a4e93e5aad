"""Two slots that are the ends of one period, such as `arrival_date` and `departure_date`, and which value is which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any

from bot.rasa.slot_types import expected_entity, is_of_the_past
from bot.rasa.tracker import Tracker
from core.text import packs
from core.text.dates import Day, length_of_stay
from core.text.words import fold
from nlu.entities.builtin import DATE, TIME, builtin_kind, name_in_words
from nlu.parse import Entity
from nlu.rasa.domain import Slot

_ENDS = packs.named_patterns("forms.ends")


@dataclass(frozen=True)
class Period:
    kind: str
    start: Slot
    end: Slot
    is_ordered: bool  # the names say that it is one; `date_1` and `date_2` may come in any order

    def values(self, tracker: Tracker, entities: list[Entity], default: Slot | None) -> dict[str, Any]:
        """By the role that the message gives each, and else in order. One without a role goes to the `default`."""
        text, own = fold(tracker.turn.text), [one for one in entities if builtin_kind(one.entity) == self.kind]
        roles = [self._role(entity, words) for entity, words in zip(own, _clauses(text, own), strict=True)]
        if len(own) == 2:
            is_a_range = not isinstance(own[1].detail, Day) or own[1].detail.closes_range
            if self.is_ordered and roles == [None, None] and not is_a_range and own[1].value < own[0].value:
                roles = [self.end, self.start]
            is_swapped = roles[0] is self.end is not roles[1] or roles[1] is self.start is not roles[0]
            roles = [self.end, self.start] if is_swapped else [self.start, self.end]
        elif len(own) == 1:
            roles = [roles[0] or default]
        given = {slot.name: entity for slot, entity in zip(roles, own, strict=True) if slot and len(own) <= 2}
        values = {name: in_place_of(tracker, tracker.domain.slot(name), entity) for name, entity in given.items()}
        opening, known_end = given.get(self.start.name), as_date(tracker.get(self.end.name))
        if opening and isinstance(opening.detail, Day) and known_end and tracker.get(self.start.name) is None:
            values[self.start.name] = str(opening.detail.before(known_end).first)
        first = as_date(values.get(self.start.name) or tracker.get(self.start.name))
        last = given[self.end.name].detail if self.end.name in given else None
        if first and self.is_ordered and isinstance(last, Day):
            values[self.end.name] = str(last.after(first).first)
        elif first and self.is_ordered and not last and (stay := stay_in(text, own)):
            values[self.end.name] = str(first + stay[0])
        return values

    def is_backwards(self, values: dict[str, Any]) -> bool:
        """Only days: a shift may well run from 22:00 to 06:00."""
        first, last = as_date(values.get(self.start.name)), as_date(values.get(self.end.name))
        return bool(self.is_ordered and first and last and last < first)

    def _role(self, entity: Entity, clause: str) -> Slot | None:
        for slot in (self.start, self.end):
            if entity.role and any(mapping.role == entity.role for mapping in slot.mappings):
                return slot
        # In "leaving from the 12th" the verb says more than the preposition.
        sense = next((sense for sense, cue in _ENDS.items() if cue.search(f" {clause}")), None)
        named = [slot for slot in (self.start, self.end) if sense and _sense(slot) == sense]
        return named[0] if named else {"arrive": self.start, "start": self.start, "end": self.end}.get(sense or "")


def periods(slots: Sequence[Slot]) -> Iterator[Period]:
    """In the form's order, since a guest arrives and then leaves, and a passenger leaves and then arrives."""
    for kind in (DATE, TIME):
        alike = [slot for slot in slots if expected_entity(slot) == kind and slot.type != "list"]
        named = [slot for slot in alike if _sense(slot)]
        pair = named if len(named) == 2 else [slot for slot in alike if not is_of_the_past(slot)]
        if len(pair) == 2:
            is_swapped = _sense(pair[0]) == "end" or _sense(pair[1]) == "start"
            yield Period(kind, pair[is_swapped], pair[not is_swapped], any(map(_sense, pair)))


def stay_in(text: str, entities: list[Entity]) -> tuple[timedelta, int, int] | None:
    """ "For two weeks", but not the date "in two weeks"."""
    stay = length_of_stay(text)
    return stay if stay and not any(one.start < stay[2] and stay[1] < one.end for one in entities) else None


def in_place_of(tracker: Tracker, slot: Slot, entity: Entity) -> Any:
    """An entity's value, with what a date leaves out taken from the one that it replaces."""
    old = as_date(tracker.get(slot.name))
    if old and isinstance(entity.detail, Day) and not is_of_the_past(slot):
        return str(entity.detail.instead_of(old, tracker.turn.now.date()).first)
    return entity.value


def as_date(value: Any) -> date | None:
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        return None


def _clauses(text: str, entities: list[Entity]) -> Iterator[str]:
    """The words that belong to each: those before it, and those after it up to a comma or an "and"."""
    start = 0
    for entity, following in zip_longest(entities, entities[1:]):
        rest = text[entity.end : following.start if following else None]
        pause = packs.pattern("followups.joins").search(rest)
        end = entity.end + (pause.start() if pause else 0 if following else len(rest))
        yield f"{text[start : entity.start]} {text[entity.end : end]}"
        start = end


def _sense(slot: Slot) -> str | None:
    return next((sense for sense, cue in _ENDS.items() if cue.search(name_in_words(slot.name))), None)
