"""Which slots a message fills."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bot.rasa.mappings import applies, entities_for, mappings_of, offered_entities, value_of
from bot.rasa.slot_types import expected_entity, takes_any_text, typed
from bot.rasa.tracker import Tracker
from core.text.words import FUNCTION_WORDS, words
from nlu.entities.builtin import MONEY, NUMBER, TIME, builtin_entities
from nlu.facts import fact_key, stated_fact
from nlu.parse import Entity
from nlu.rasa.domain import Mapping, Slot

_LONGEST_BARE_VALUE = 4
_AROUND_A_NAME = re.compile(
    r"^(?:(?:no|sorry|it.?s|it is|this is|i.?m|i am|under|это|я|на имя),? )+|,? (?:thanks|please|спасибо)\W*$",
    re.IGNORECASE,
)


@dataclass
class Filling:
    values: dict[str, Any] = field(default_factory=dict)
    invalid: list[Slot] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.values or self.invalid)

    def offer(self, slot: Slot, value: Any) -> None:
        if value is not None and (fitted := typed(slot, value)) is not None:
            self.values[slot.name] = fitted
        elif value is not None:
            self.invalid.append(slot)


def fill_outside_form(tracker: Tracker, *, for_forms: bool) -> Filling:
    """`for_forms` is false for a message that is no request: a question about Friday books nothing for Friday."""
    in_forms = {name for form in tracker.domain.forms.values() for name in form.slots}
    filling, entities = Filling(), offered_entities(tracker)
    for slot in tracker.domain.slots.values():
        if slot.name not in tracker.required and (for_forms or slot.name not in in_forms):
            # Rasa would fill a form's text slot from every message, even the one that starts the form.
            text = None if slot.name in in_forms else tracker.turn.message.text
            filling.offer(slot, _mapped(tracker, slot, slot.mappings, entities, text))
    return Filling(filling.values)


def fill_on_activation(tracker: Tracker) -> Filling:
    filling = Filling()
    _fill_unasked(tracker, filling, offered_entities(tracker))
    for slot in _form_slots(tracker):
        triggers = [one.value for one in slot.mappings if one.type == "from_trigger_intent" and applies(tracker, one)]
        filling.offer(slot, next(iter(triggers), None))
    return filling


def fill_from_reply(tracker: Tracker, open_entities: frozenset[str], *, as_text: bool) -> Filling:
    """`open_entities` have no list of values, so a bare reply may be a new one, if it may be taken `as_text`."""
    if tracker.intent in tracker.domain.forms[str(tracker.script.form)].ignored_intents:
        return Filling()
    slot, entities = tracker.domain.slot(tracker.requested or ""), offered_entities(tracker)
    filling, text = fill_outside_form(tracker, for_forms=False), _as_value(tracker, slot) if as_text else None
    value = _mapped(tracker, slot, mappings_of(slot), entities, None if slot.type == "float" else text)
    if value is None and not _is_closed_to_replies(tracker, slot):
        value = _direct_answer(tracker, slot, entities, text, open_entities)
    filling.offer(slot, value)
    # What answers the question fills nothing else, and the 7 that answers "what time?" is no number of guests.
    answered_by_entity = any(found.value == value for found in entities)
    unused = [found for found in entities if found.value != value and (answered_by_entity or found.entity != NUMBER)]
    others = Filling()
    _fill_unasked(tracker, others, [] if value is not None and value == text and not answered_by_entity else unused)
    filling.values |= others.values
    return filling


def _form_slots(tracker: Tracker) -> list[Slot]:
    return list(map(tracker.domain.slot, tracker.required))


def _fill_unasked(tracker: Tracker, filling: Filling, entities: list[Entity]) -> None:
    """An entity that two of a form's slots could take goes to neither, unless one was asked for."""
    slots = _form_slots(tracker)
    wanted_by = Counter(key for slot in slots for key in {(one.entity, one.role) for one in mappings_of(slot)})
    for slot in slots:
        if slot.name != tracker.requested:
            mappings = [one for one in mappings_of(slot) if not one.entity or wanted_by[one.entity, one.role] == 1]
            # Only a correction changes a number, since any message may hold one.
            usable = [one for one in entities if one.entity != NUMBER or tracker.get(slot.name) is None]
            filling.offer(slot, _mapped(tracker, slot, tuple(mappings), usable, None))


def _mapped(
    tracker: Tracker, slot: Slot, mappings: tuple[Mapping, ...], entities: list[Entity], text: str | None
) -> Any:
    for mapping in (mapping for mapping in mappings if applies(tracker, mapping)):
        found = value_of(slot, entities_for(mapping, entities)) if mapping.type == "from_entity" else None
        value = {"from_intent": mapping.value, "from_text": text}.get(mapping.type, found)
        if value is not None:
            return value
    return None


def _is_closed_to_replies(tracker: Tracker, slot: Slot) -> bool:
    by_others = any(one.type == "custom" or tracker.intent in one.not_intents for one in slot.mappings)
    return by_others or tracker.turn.text.startswith("/")


def _direct_answer(
    tracker: Tracker, slot: Slot, entities: list[Entity], text: str | None, open_entities: frozenset[str]
) -> Any:
    """A reply to the question just asked needs no entity of the right role, or none at all."""
    turn, names, kind = tracker.turn, {mapping.entity for mapping in slot.mappings}, expected_entity(slot)
    names |= {NUMBER, MONEY} if kind in (NUMBER, MONEY) else {kind or ""}
    fitting = [entity for entity in entities if entity.entity in names]
    if kind == TIME and not fitting:  # "3" and "half past two" are times when a time was asked for
        fitting = [found for found in builtin_entities(f"at {turn.text}", turn.now.date()) if found.entity == TIME]
    is_for_another = any(entity.role for entity in fitting) and re.match(r"(?:to|from|в|из|до|от) ", turn.text.lower())
    if len(fitting) == 1 and not is_for_another:
        return fitting[0].value
    if slot.type in ("bool", "categorical"):
        return turn.text if typed(slot, turn.text) is not None else None
    said = [word for word in words(turn.text) if word not in ("the", "a")]
    is_bare = 0 < len(said) <= _LONGEST_BARE_VALUE and said[0] not in FUNCTION_WORDS and not fitting
    return text if not kind and (not slot.mappings or (is_bare and names & open_entities)) else None


def _as_value(tracker: Tracker, slot: Slot) -> str | None:
    """The reply as typed, less what is plainly not the value: "my name is Ada" is not the name, nor is "no idea"."""
    turn = tracker.turn
    if turn.text.startswith("/"):
        return None
    if takes_any_text(slot) or slot.type == "bool":
        return turn.message.text.strip()
    fact = stated_fact(turn.text)
    if fact and is_slot_for(slot, fact.key):
        return fact.value
    if not is_slot_for(slot, "name"):
        return turn.message.text.strip()
    name = _AROUND_A_NAME.sub("", turn.text)
    said = words(name)
    # Will and May are names, so only a phrase is judged by its first word.
    is_a_phrase = len(said) > _LONGEST_BARE_VALUE or (
        len(said) > 1 and said[0] in FUNCTION_WORDS and not name.istitle()
    )
    return None if turn.builtin or is_a_phrase or not any(map(str.isalpha, name)) else name


def is_slot_for(slot: Slot, key: str) -> bool:
    return key == fact_key(slot.name.rpartition("_")[2])
