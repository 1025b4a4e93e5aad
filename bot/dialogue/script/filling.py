"""Which slots a message fills."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bot.dialogue.script.slot_types import expected_entity, typed
from bot.dialogue.script.tracker import Tracker
from core.text.words import FUNCTION_WORDS, words
from nlu.entities.builtin import NUMBER, builtin_kind
from nlu.facts import fact_key, stated_fact
from nlu.parse import Entity
from nlu.rasa.domain import Mapping, Slot

_CORRECTION = re.compile(
    r"(?:no|nope|wait|oops|sorry|actually|i meant?|make (?:it|that)|change|rather|нет|ой|стоп|лучше|точнее|то есть)\b"
    r"|.*\binstead\b",
    re.IGNORECASE,
)
_REFUSED = re.compile(r"\b(?:not|instead of|rather than|не|вместо)(?: on| at| в| на)? $", re.IGNORECASE)
_LONGEST_BARE_VALUE = 3


@dataclass
class Filling:
    values: dict[str, Any] = field(default_factory=dict)
    invalid: list[Slot] = field(default_factory=list)
    is_correction: bool = False

    def offer(self, slot: Slot, value: Any) -> None:
        if value is not None and (fitted := typed(slot, value)) is not None:
            self.values[slot.name] = fitted
        elif value is not None:
            self.invalid.append(slot)


def fill(tracker: Tracker, *, activating: bool = False, open_entities: frozenset[str] = frozenset()) -> Filling:
    """Apply every slot's mappings. `open_entities` have no list of values, so a bare reply may be a new one."""
    form = tracker.domain.forms.get(tracker.script.form or "")
    required = form.slots if form else ()
    if form and not activating and (changed := correction(tracker, required)).is_correction:
        return changed
    if form and tracker.intent in form.ignored_intents:
        return Filling()
    slots = [tracker.domain.slot(name) for name in dict.fromkeys([*required, *tracker.domain.slots])]
    wanted_by = Counter(key for slot in slots if slot.name in required for key in _entity_keys(slot))
    filling = Filling()
    for slot in slots:
        is_requested = slot.name == tracker.requested
        # An entity that two of a form's slots could take goes to the one that was asked for.
        contested = {key for key in _entity_keys(slot) if wanted_by[key] > 1 and not is_requested}
        values = (
            _mapped(tracker, slot, mapping, activating)
            for mapping in _mappings(slot, in_form=slot.name in required)
            if _applies(tracker, mapping) and (mapping.entity, mapping.role, mapping.group) not in contested
        )
        value = next((value for value in values if value is not None), None)
        if value is None and is_requested and not activating:
            value = _direct_answer(tracker, slot, open_entities)
        filling.offer(slot, value)
    return filling


def correction(tracker: Tracker, slot_names: tuple[str, ...]) -> Filling:
    """ "No, Friday" changes the latest filled slot that takes a date, whatever is being asked now."""
    filling, taken = Filling(), set[int]()
    if not _CORRECTION.match(tracker.turn.text):
        return filling
    for slot in map(tracker.domain.slot, reversed(slot_names)):
        if tracker.get(slot.name) is None:
            continue
        found = [
            entity
            for mapping in _mappings(slot, in_form=True)
            for entity in _entities(tracker, mapping)
            if entity.start not in taken
        ]
        if found:
            taken.add(found[-1].start)
            filling.offer(slot, found[-1].value)
        elif slot.type == "categorical" and typed(slot, tracker.turn.text) is not None:
            filling.offer(slot, tracker.turn.text)
    filling.is_correction = bool(filling.values or filling.invalid)
    return filling


def _mappings(slot: Slot, *, in_form: bool) -> tuple[Mapping, ...]:
    """A form's slot with no mappings takes the entity of its name or its type."""
    if slot.mappings or not in_form:
        return slot.mappings
    kind = expected_entity(slot)
    # A bare number could be anything, so it goes only to the slot that was asked for.
    by_type = [Mapping("from_entity", kind)] if kind and kind not in (NUMBER, slot.name) else []
    return (Mapping("from_entity", slot.name), *by_type)


def _entity_keys(slot: Slot) -> set[tuple[str, str | None, str | None]]:
    return {
        (mapping.entity, mapping.role, mapping.group) for mapping in _mappings(slot, in_form=True) if mapping.entity
    }


def _applies(tracker: Tracker, mapping: Mapping) -> bool:
    intent = (tracker.intent or "").partition("/")[0]
    if intent in mapping.not_intents or (mapping.intents and intent not in mapping.intents):
        return False
    return not mapping.conditions or any(
        form == tracker.script.form and slot in (None, tracker.requested) for form, slot in mapping.conditions
    )


def _mapped(tracker: Tracker, slot: Slot, mapping: Mapping, activating: bool) -> Any:
    if mapping.type == "from_entity":
        values = [entity.value for entity in _entities(tracker, mapping)]
        return None if not values else values if slot.type == "list" else values[-1]
    if mapping.type == "from_intent" or (mapping.type == "from_trigger_intent" and activating):
        return mapping.value
    # Rasa would fill a form's text slot from every message, even the one that starts the form.
    in_a_form = any(slot.name in form.slots for form in tracker.domain.forms.values())
    if mapping.type == "from_text" and (slot.name == tracker.requested or not in_a_form):
        return _direct_value(tracker, slot) if slot.type == "float" else _text(tracker, slot)
    return None


def _entities(tracker: Tracker, mapping: Mapping) -> list[Entity]:
    names = {mapping.entity, builtin_kind(mapping.entity)}
    turn = tracker.turn
    found = [
        entity
        for entity in turn.parse.entities
        if entity.entity in names
        and (entity.role, entity.group) == (mapping.role, mapping.group)
        and not _REFUSED.search(turn.text[: entity.start])
    ]
    return [entity for entity in found if entity.entity == mapping.entity] or found


def _direct_answer(tracker: Tracker, slot: Slot, open_entities: frozenset[str]) -> Any:
    """A reply to the question just asked needs no entity of the right name or role."""
    if any(mapping.type == "custom" for mapping in slot.mappings) or tracker.turn.text.startswith("/"):
        return None
    if any(tracker.intent in mapping.not_intents for mapping in slot.mappings):
        return None
    entities = {mapping.entity for mapping in slot.mappings}
    roleless = [found.value for found in tracker.turn.parse.entities if found.entity in entities and not found.role]
    if roleless:
        return roleless[-1]
    if slot.type in ("bool", "categorical"):
        return tracker.turn.text if typed(slot, tracker.turn.text) is not None else None
    if expected_entity(slot):
        return _direct_value(tracker, slot)
    said = words(tracker.turn.text)
    is_bare = 0 < len(said) <= _LONGEST_BARE_VALUE and said[0] not in FUNCTION_WORDS and not tracker.turn.builtin
    is_new_value = is_bare and entities & open_entities and not tracker.turn.parse.entities
    return _text(tracker, slot) if not slot.mappings or is_new_value else None


def _direct_value(tracker: Tracker, slot: Slot) -> Any:
    kinds = {expected_entity(slot)} | (
        {NUMBER, "amount-of-money"} if expected_entity(slot) in (NUMBER, "amount-of-money") else set()
    )
    values = [entity.value for entity in tracker.turn.parse.entities if entity.entity in kinds]
    return values[0] if len(values) == 1 else None


def _text(tracker: Tracker, slot: Slot) -> str | None:
    turn = tracker.turn
    if turn.text.startswith("/"):
        return None
    fact = stated_fact(turn.text)
    if fact and fact.key == fact_key(slot.name.rpartition("_")[2]):  # "my name is Ada" is not the name
        return fact.value
    return turn.message.text.strip()
