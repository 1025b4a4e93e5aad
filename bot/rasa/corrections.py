""" "No, Friday" changes the latest filled slot that takes a date, whatever is being asked now."""

import re

from bot.rasa.filling import Filling, is_slot_for
from bot.rasa.mappings import entities_for, mappings_of, offered_entities
from bot.rasa.slot_types import expected_entity, typed
from bot.rasa.tracker import Tracker
from nlu.facts import stated_fact

_CUES = re.compile(
    r"(?:(?:no|nope|wait|oops|sorry|actually|i meant?|make (?:it|that)|change|rather"
    r"|нет|ой|стоп|лучше|точнее|то есть)\b[,.! ]*)+",
    re.IGNORECASE,
)
_RESTATED = re.compile(r"(?:it['’]?s|it is|это) (?P<value>\w[\w' -]{0,40})", re.IGNORECASE)


def correction(tracker: Tracker, slot_names: tuple[str, ...]) -> Filling:
    text, filling = tracker.turn.text, Filling()
    cues = _CUES.match(text)
    rest = text[cues.end() :] if cues else text
    filled = [tracker.domain.slot(name) for name in reversed(slot_names) if tracker.get(name) is not None]
    if fact := stated_fact(rest):
        for slot in (slot for slot in filled if is_slot_for(slot, fact.key) and not expected_entity(slot)):
            filling.offer(slot, fact.value)
    if filling or not (cues or "instead" in text.lower()):
        return filling
    entities = offered_entities(tracker)
    for slot in filled:
        found = [entity for mapping in mappings_of(slot) for entity in entities_for(mapping, entities)]
        found = found or [entity for entity in entities if entity.entity == expected_entity(slot)]
        if found:
            entities.remove(found[-1])
            filling.offer(slot, found[-1].value)
        elif slot.choices and typed(slot, text) is not None:
            filling.offer(slot, text)
    restated = _RESTATED.fullmatch(rest)
    if restated and not filling and not entities and filled and not expected_entity(filled[0]):
        filling.offer(filled[0], restated["value"])
    return filling
