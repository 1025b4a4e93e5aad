"""What a slot's mappings find in the message, as Rasa defines them."""

import re
from typing import Any

from bot.rasa.slot_types import expected_entity
from bot.rasa.tracker import Tracker
from nlu.entities.builtin import NUMBER, builtin_kind
from nlu.parse import Entity
from nlu.rasa.domain import Mapping, Slot

_RULED_OUT = re.compile(
    r"\b(?:not|except|(?:any\w*|day|time) but|instead of|rather than|не|кроме|вместо)(?: on| at| в| на)? $",
    re.IGNORECASE,
)


def mappings_of(slot: Slot) -> tuple[Mapping, ...]:
    """For a form's slot. One with no mappings takes the entity of its name or its type."""
    if slot.mappings:
        return slot.mappings
    kind = expected_entity(slot)
    # A bare number could be anything, so it goes only to the slot that was asked for.
    by_type = [Mapping("from_entity", kind)] if kind and kind not in (NUMBER, slot.name) else []
    return (Mapping("from_entity", slot.name), *by_type)


def applies(tracker: Tracker, mapping: Mapping) -> bool:
    intent = (tracker.intent or "").partition("/")[0]
    if intent in mapping.not_intents or (mapping.intents and intent not in mapping.intents):
        return False
    return not mapping.conditions or any(
        form == tracker.script.form and slot in (None, tracker.requested) for form, slot in mapping.conditions
    )


def offered_entities(tracker: Tracker) -> list[Entity]:
    """All but the Friday of "not Friday"."""
    turn = tracker.turn
    return [entity for entity in turn.parse.entities if not _RULED_OUT.search(turn.text[: entity.start])]


def entities_for(mapping: Mapping, entities: list[Entity]) -> list[Entity]:
    fitting = [entity for entity in entities if (entity.role, entity.group) == (mapping.role, mapping.group)]
    named = [entity for entity in fitting if entity.entity == mapping.entity]
    return named or [entity for entity in fitting if entity.entity == builtin_kind(mapping.entity)]


def value_of(slot: Slot, entities: list[Entity]) -> Any:
    values = [entity.value for entity in entities]
    if slot.type == "list":
        return values or None
    is_unclear = len(values) > 1 and entities[0].entity == NUMBER  # "2 adults and 3 children"
    return values[-1] if values and not is_unclear else None
