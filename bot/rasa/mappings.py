"""What a slot's mappings find in the message, as Rasa defines them."""

from typing import Any

from bot.rasa.slot_types import expected_entity, named_choices
from bot.rasa.tracker import Tracker
from bot.rasa.wordings import meant
from nlu.entities.builtin import DATE, NUMBER, TIME, builtin_entities, builtin_kind
from nlu.parse import Entity, Moment, Reported
from nlu.rasa.domain import Mapping, Slot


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
    """What the message offers. The kind of value that a form asked for is read more freely."""
    turn, asked = tracker.turn, tracker.domain.slot(tracker.requested or "")
    entities, kind = list(turn.parse.entities), expected_entity(asked)
    if turn.text.startswith("/"):
        return entities
    if kind and not any(isinstance(entity.detail, Moment | Reported) for entity in entities):
        for found in builtin_entities(turn.text, turn.now.date(), language=turn.say.language, expected=kind):
            rivals = [entity for entity in entities if entity.overlaps(found)]
            if found.entity == kind and all(builtin_kind(one.entity) != kind or one.end < found.end for one in rivals):
                entities = [*(entity for entity in entities if entity not in rivals), found]
    return meant(turn.text, sorted(entities, key=lambda entity: entity.start))


def chosen(tracker: Tracker, slot: Slot) -> list[Entity]:
    """The slot's listed values that the message names, and does not rule out."""
    return meant(tracker.turn.text, named_choices(slot, tracker.turn.text)) if slot.type == "categorical" else []


def entities_for(mapping: Mapping, entities: list[Entity]) -> list[Entity]:
    fitting = [entity for entity in entities if (entity.role, entity.group) == (mapping.role, mapping.group)]
    named = [entity for entity in fitting if entity.entity == mapping.entity]
    return named or [entity for entity in fitting if entity.entity == builtin_kind(mapping.entity)]


def value_of(slot: Slot, entities: list[Entity]) -> Any:
    values = [entity.value for entity in entities]
    if slot.type == "list":
        return values or None
    # "Friday or Saturday", "2 adults and 3 children"
    is_unclear = len(set(map(str, values))) > 1 and builtin_kind(entities[0].entity) in (NUMBER, DATE, TIME)
    return values[-1] if values and not is_unclear else None
