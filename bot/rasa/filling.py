"""Which slots a message fills."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bot.rasa.mappings import applies, chosen, entities_for, mappings_of, offered_entities, value_of
from bot.rasa.periods import as_date, periods
from bot.rasa.slot_types import expected_entity, is_of_the_past, takes_any_text, typed
from bot.rasa.tracker import Tracker
from bot.rasa.typed_replies import as_value, is_bare
from bot.rasa.wordings import is_as_before
from core.text import packs
from core.text.dates import Day, length_of_stay
from core.text.words import FUNCTION_WORDS, fold, stem, words
from nlu.entities.builtin import EMAIL, MONEY, NUMBER, builtin_kind, name_in_words
from nlu.entities.contacts import emails
from nlu.parse import Entity
from nlu.rasa.domain import Mapping, Slot


@dataclass
class Filling:
    values: dict[str, Any] = field(default_factory=dict)
    invalid: dict[str, str | None] = field(default_factory=dict)  # by slot: the message, if not that of its type
    doubtful: dict[str, str] = field(default_factory=dict)  # by slot: the question that confirms its value

    def __bool__(self) -> bool:
        return bool(self.values or self.invalid)

    def offer(self, slot: Slot, value: Any) -> None:
        if value is not None and (fitted := typed(slot, value)) is not None:
            self.values[slot.name] = fitted
        elif value is not None:
            self.invalid[slot.name] = None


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
    slots, entities = _form_slots(tracker), offered_entities(tracker)
    filling, rest = fill_by_role(tracker, slots, entities)
    _fill_unasked(tracker, filling, rest)
    _fill_listed(tracker, filling)
    for slot in slots:
        triggers = [one.value for one in slot.mappings if one.type == "from_trigger_intent" and applies(tracker, one)]
        filling.offer(slot, next(iter(triggers), None))
    return checked(tracker, slots, filling, entities)


def fill_from_reply(tracker: Tracker, open_entities: frozenset[str], *, as_text: bool) -> Filling:
    """`open_entities` have no list of values, so a bare reply may be a new one, if it may be taken `as_text`."""
    if tracker.intent in tracker.domain.forms[str(tracker.script.form)].ignored_intents:
        return Filling()
    slot, offered = tracker.domain.slot(tracker.requested or ""), offered_entities(tracker)
    if is_as_before(tracker.turn.text) and not (offered or takes_any_text(slot) or chosen(tracker, slot)):
        known = tracker.script.offered
        return Filling(dict(known)) if known else Filling(invalid={slot.name: "form_not_on_record"})
    filling, text = fill_outside_form(tracker, for_forms=False), as_value(tracker.turn, slot) if as_text else None
    others, entities = fill_by_role(tracker, _form_slots(tracker), offered)
    value = others.values.get(slot.name)
    if value is None:
        value = _mapped(tracker, slot, mappings_of(slot), entities, None if slot.type == "float" else text)
    if value is None and not _is_closed_to_replies(tracker, slot):
        value = _direct_answer(tracker, slot, entities, text, open_entities)
    filling.offer(slot, value)
    if value is None and len(_fitting(slot, entities) or chosen(tracker, slot)) > 1 and not others:
        filling.invalid[slot.name] = "invalid_several"
    # What answers the question fills nothing else, and the 7 that answers "what time?" is no number of guests.
    answered_by_entity = any(found.value == value for found in offered)
    if value is None or value != text or answered_by_entity:
        unused = [one for one in entities if one.value != value and (answered_by_entity or one.entity != NUMBER)]
        _fill_unasked(tracker, others, unused)
        _fill_listed(tracker, others)
        filling.values |= others.values
    return checked(tracker, _form_slots(tracker), filling, offered)


def fill_by_role(
    tracker: Tracker, slots: list[Slot], entities: list[Entity], *, is_correction: bool = False
) -> tuple[Filling, list[Entity]]:
    """Values whose place the words beside them tell: "until Friday", "3 children". Also the entities left over."""
    filling, text = Filling(), fold(tracker.turn.text)
    slots = [slot for slot in slots if any(one.entity and applies(tracker, one) for one in mappings_of(slot))]
    asked = tracker.domain.slot(tracker.requested or "")
    for period in periods(slots):
        ends = (period.start, period.end)
        if asked not in ends and expected_entity(asked) == period.kind and not is_correction:
            continue
        filled = [slot for slot in reversed(ends) if tracker.get(slot.name) is not None]
        unasked = period.start if period.is_ordered and not filled else None
        default = next(iter(filled), None) if is_correction else asked if asked in ends else unasked
        if values := period.values(tracker, entities, default):
            filling.values |= values
            entities = [entity for entity in entities if builtin_kind(entity.entity) != period.kind]
    stay = length_of_stay(text)
    for entity in [entity for entity in entities if entity.entity == NUMBER]:
        noun = [stem(word) for word in words(text[entity.end :])[:1] if word not in FUNCTION_WORDS]
        counted = [slot for slot in slots if expected_entity(slot) == NUMBER and _is_named(slot, noun)]
        if len(counted) == 1:
            filling.offer(counted[0], entity.value)
        if len(counted) == 1 or (stay and stay[1] == entity.start and expected_entity(asked) != NUMBER):
            entities = [other for other in entities if other is not entity]
    return filling, entities


def checked(tracker: Tracker, slots: list[Slot], filling: Filling, entities: list[Entity]) -> Filling:
    """Refuses a period that ends before it starts, and marks what the user must confirm."""
    today, text = tracker.turn.now.date(), tracker.turn.text
    ends = {slot.name for period in periods(slots) for slot in (period.start, period.end)}
    for slot in (slot for slot in slots if slot.name in filling.values):
        value = filling.values[slot.name]
        day = next((one.detail for one in entities if one.value == value and isinstance(one.detail, Day)), None)
        if day and is_of_the_past(slot) and slot.name not in ends:
            filling.values[slot.name] = str(day.looking_back(today).first)
        elif day and (as_date(value) or today) < today:
            filling.doubtful[slot.name] = "form_past"
        elif (day and slot.name not in ends and day.has_just_passed(today)) or _may_be_misheard(slot, text):
            filling.doubtful[slot.name] = "form_did_you_mean"
    for period in periods(slots):
        start, end = period.start.name, period.end.name
        if {start, end} & filling.values.keys() and period.is_backwards(tracker.slots() | filling.values):
            filling.invalid[end] = "invalid_order"
            for name in (start, end) if end in filling.values else ():  # either may be the slip
                filling.values.pop(name, None)
                filling.doubtful.pop(name, None)
    return filling


def _may_be_misheard(slot: Slot, text: str) -> bool:
    return expected_entity(slot) == EMAIL and any(one.is_doubtful for one in emails(text, is_expected=True))


def _is_named(slot: Slot, stems: list[str]) -> bool:
    return not set(map(stem, name_in_words(slot.name).split())).isdisjoint(stems)


def _form_slots(tracker: Tracker) -> list[Slot]:
    return list(map(tracker.domain.slot, tracker.required))


def _fill_unasked(tracker: Tracker, filling: Filling, entities: list[Entity]) -> None:
    """An entity that two of a form's slots could take goes to neither, unless one was asked for."""
    slots = _form_slots(tracker)
    wanted_by = Counter(key for slot in slots for key in {(one.entity, one.role) for one in mappings_of(slot)})
    for slot in slots:
        if slot.name != tracker.requested and slot.name not in filling.values:
            mappings = [one for one in mappings_of(slot) if not one.entity or wanted_by[one.entity, one.role] == 1]
            # Only a correction changes a number, since any message may hold one.
            usable = [one for one in entities if one.entity != NUMBER or tracker.get(slot.name) is None]
            filling.offer(slot, _mapped(tracker, slot, tuple(mappings), usable, None))


def _fill_listed(tracker: Tracker, filling: Filling) -> None:
    """ "Book a massage" chooses the service. A value that is a number or a small word could mean anything."""
    named = {slot.name: chosen(tracker, slot) for slot in _form_slots(tracker)}
    for slot in _form_slots(tracker):
        own = [one for one in named[slot.name] if not all(map(_is_vague, words(str(one.value))))]
        is_shared = any(
            one.overlaps(other) for one in own for name in named.keys() - {slot.name} for other in named[name]
        )
        is_open = any(one.type in ("from_entity", "from_text") and applies(tracker, one) for one in mappings_of(slot))
        is_empty = tracker.get(slot.name) is None and slot.name not in filling.values
        if len({one.value for one in own}) == 1 and is_open and is_empty and not is_shared:
            filling.offer(slot, own[0].value)
            filling.invalid.pop(slot.name, None)


def _is_vague(word: str) -> bool:
    return len(word) == 1 or word.isdecimal() or word in FUNCTION_WORDS or word in packs.listed("forms.vague_choices")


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


def _fitting(slot: Slot, entities: list[Entity]) -> list[Entity]:
    names, kind = {mapping.entity for mapping in slot.mappings}, expected_entity(slot)
    names |= {NUMBER, MONEY} if kind in (NUMBER, MONEY) else {kind or ""}
    return [entity for entity in entities if entity.entity in names]


def _direct_answer(
    tracker: Tracker, slot: Slot, entities: list[Entity], text: str | None, open_entities: frozenset[str]
) -> Any:
    """A reply to the question just asked needs no entity of the right role, or none at all."""
    turn, fitting = tracker.turn, _fitting(slot, entities)
    is_for_another = any(entity.role for entity in fitting) and packs.pattern("forms.of_a_place").match(turn.text)
    if len(fitting) == 1 and not is_for_another:
        return fitting[0].value
    if len(named := {one.value for one in chosen(tracker, slot)}) == 1:
        return named.pop()
    if slot.type in ("bool", "categorical"):
        return turn.text if typed(slot, turn.text) is not None else None
    is_new = is_bare(turn.text) and not fitting and open_entities & {mapping.entity for mapping in slot.mappings}
    return text if not expected_entity(slot) and (not slot.mappings or is_new) else None
