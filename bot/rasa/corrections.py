""" "No, Friday" changes the latest filled slot that takes a date, whatever is being asked now."""

from bot.rasa.filling import Filling, checked, fill_by_role
from bot.rasa.mappings import chosen, entities_for, mappings_of, offered_entities
from bot.rasa.periods import in_place_of
from bot.rasa.slot_types import expected_entity, named_choices, takes_any_text
from bot.rasa.tracker import Tracker
from bot.rasa.typed_replies import is_slot_for, name_in
from bot.rasa.wordings import CORRECTING, after_cues, without
from core.text import packs
from core.text.words import content_words, fold, stem
from nlu.entities.builtin import NUMBER, builtin_entities, name_in_words
from nlu.facts import stated_fact
from nlu.parse import Entity
from nlu.rasa.domain import Slot


def correction(tracker: Tracker, slot_names: tuple[str, ...]) -> Filling:
    text, slots = tracker.turn.text, list(map(tracker.domain.slot, slot_names))
    rest = text[len(text) - len(after_cues(text)) :]
    filled = [slot for slot in reversed(slots) if tracker.get(slot.name) is not None]
    entities, filling = _entities(tracker, filled), Filling()
    if fact := stated_fact(_without_old(rest)):
        for slot in (slot for slot in filled if is_slot_for(slot, fact.key)):
            found = _found_for(slot, entities)
            filling.offer(slot, found[-1].value if found else None if expected_entity(slot) else _new(slot, fact.value))
    if filling or not _is_announced(tracker, filled, entities):
        return checked(tracker, slots, filling, entities)
    is_plain = says_nothing_else(tracker, slots)
    # "Sorry, I'll be 10 minutes late" corrects no number.
    usable = [entity for entity in entities if is_plain or entity.entity != NUMBER]
    filling, usable = fill_by_role(tracker, slots, usable, is_correction=True)
    for slot in sorted(filled, key=lambda slot: not _is_mentioned(slot, text)):
        if slot.name not in filling.values and (found := _found_for(slot, usable) or chosen(tracker, slot)):
            usable = [entity for entity in usable if entity is not found[-1]]
            filling.offer(slot, in_place_of(tracker, slot, found[-1]))
    if not filling and not entities:
        filling = _restated(rest, filled)
    return checked(tracker, slots, filling, entities)


def says_nothing_else(tracker: Tracker, slots: list[Slot]) -> bool:
    """But values, the names of slots, and the words that correct."""
    turn = tracker.turn
    values = [*turn.parse.entities, *_entities(tracker, slots)]
    rest = fold(without(turn.text, [*values, *(one for slot in slots for one in named_choices(slot, turn.text))]))
    for cues in (CORRECTING, packs.pattern("forms.proposing"), *packs.named_patterns("forms.ends").values()):
        rest = cues.sub(" ", rest)
    labels = " ".join(f"{name_in_words(slot.name)} {turn.say.label(slot.name)}" for slot in slots)
    neutral = {*map(stem, (*content_words(labels), *packs.listed("forms.around_a_value")))}
    others = [word for word in content_words(rest) if not packs.pattern("forms.replacing").match(f"{word} ")]
    return neutral.issuperset(map(stem, others))


def _entities(tracker: Tracker, slots: list[Slot]) -> list[Entity]:
    """With what is read only where it is expected: the 4 of "sorry, make it 4" is a time if no number is wanted."""
    turn, entities = tracker.turn, offered_entities(tracker)
    kinds = [kind for slot in slots if (kind := expected_entity(slot))]
    if NUMBER in (*kinds, expected_entity(tracker.domain.slot(tracker.requested or ""))):
        return entities
    for kind in kinds:
        for found in builtin_entities(turn.text, turn.now.date(), language=turn.say.language, expected=kind):
            rivals = [entity for entity in turn.parse.entities if entity.overlaps(found)]
            if found.entity == kind and rivals and all(one.entity == NUMBER and one in entities for one in rivals):
                entities = [*(entity for entity in entities if entity not in rivals), found]
    return entities


def _is_announced(tracker: Tracker, filled: list[Slot], entities: list[Entity]) -> bool:
    """While a slot is being asked for, "not Friday, Saturday" and "sorry, Saturday" answer that."""
    text, asked = fold(tracker.turn.text), tracker.domain.slot(tracker.requested or "")
    has_cue = bool(CORRECTING.match(text.lstrip("¿¡")))
    replaces = packs.pattern("forms.replacing").search(text)
    if not tracker.requested or tracker.get(asked.name) is not None:
        return has_cue or bool(replaces)
    is_named = any(_is_mentioned(slot, text) for slot in filled)
    is_an_answer = (_found_for(asked, entities) or chosen(tracker, asked)) and not is_named
    if is_an_answer and not (has_cue and any(expected_entity(slot) == expected_entity(asked) for slot in filled)):
        return False
    return has_cue or bool(replaces and (says_nothing_else(tracker, filled) or not takes_any_text(asked)))


def _found_for(slot: Slot, entities: list[Entity]) -> list[Entity]:
    found = [entity for mapping in mappings_of(slot) for entity in entities_for(mapping, entities)]
    return found or [entity for entity in entities if entity.entity == expected_entity(slot)]


def _is_mentioned(slot: Slot, text: str) -> bool:
    return not {*map(stem, content_words(name_in_words(slot.name)))}.isdisjoint(map(stem, content_words(text)))


def _restated(text: str, filled: list[Slot]) -> Filling:
    """ "It's Smyth" corrects the name, or else the last slot that was filled if that holds text."""
    filling, opening = Filling(), packs.pattern("forms.restated").search(fold(text))
    is_a_name = bool(opening and text[opening.end() :].istitle() and filled and expected_entity(filled[0]))
    named = [slot for slot in filled if is_slot_for(slot, "name") and (is_a_name or _is_mentioned(slot, text))]
    slot = next(iter(named or filled), None)
    if opening and slot and not (expected_entity(slot) or slot.choices or slot.type == "bool" or takes_any_text(slot)):
        is_whole = not opening.start() or _is_mentioned(slot, text)
        filling.offer(slot, _new(slot, text[opening.end() :]) if is_whole else None)
    return filling


def _new(slot: Slot, text: str) -> str | None:
    value = _without_old(text).strip(" .!")
    return name_in(value) if is_slot_for(slot, "name") else value or None


def _without_old(text: str) -> str:
    """The Ann of "Ann, not Anna"."""
    old = packs.pattern("forms.old_value").search(fold(text))
    return text[: old.start() if old else None]
