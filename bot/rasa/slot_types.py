"""What a slot accepts."""

from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.text import packs
from core.text.calendar import leftmost
from core.text.words import WORD, fold, is_negated, stem, words
from generation.catalogue import Catalogue
from nlu.builtin import Builtin, builtin_intent
from nlu.entities import builtin
from nlu.parse import Entity
from nlu.rasa.domain import Slot

_COMPLAINTS = {
    builtin.DATE: "invalid_date",
    builtin.TIME: "invalid_time",
    builtin.NUMBER: "invalid_number",
    builtin.MONEY: "invalid_number",
    builtin.EMAIL: "invalid_email",
    builtin.PHONE: "invalid_phone",
}


def expected_entity(slot: Slot) -> str | None:
    """The built-in entity that a slot's type, its mapping or its name calls for."""
    mapped = (builtin.builtin_kind(mapping.entity) for mapping in slot.mappings if mapping.entity)
    by_name = None if slot.mappings or slot.type in ("bool", "categorical") else builtin.builtin_kind(slot.name)
    return next(filter(None, mapped), None) or by_name or (builtin.NUMBER if slot.type == "float" else None)


def takes_any_text(slot: Slot) -> bool:
    """A slot such as `problem`, whose value may well be a question."""
    by_text = not slot.mappings or any(mapping.type == "from_text" for mapping in slot.mappings)
    return by_text and bool(packs.pattern("slots.open_text").search(builtin.name_in_words(slot.name)))


def is_of_the_past(slot: Slot) -> bool:
    """A slot such as `purchase_date`."""
    return bool(packs.pattern("slots.past").search(builtin.name_in_words(slot.name)))


def named_choices(slot: Slot, text: str) -> list[Entity]:
    """Where a text names a listed value, in any inflection. Of "gel" and "gel nails" only the longer counts."""
    said = list(WORD.finditer(fold(text)))
    stems, found = [stem(word[0]) for word in said], []
    for choice in slot.choices:
        wanted = list(map(stem, words(str(choice))))
        places = (n for n in range(len(said)) if wanted and stems[n : n + len(wanted)] == wanted)
        found += [Entity(slot.name, choice, said[n].start(), said[n + len(wanted) - 1].end()) for n in places]
    # "Train" and "training" have one stem, so the value that was written as it is listed comes first.
    return leftmost(sorted(found, key=lambda one: words(text[one.start : one.end]) != words(str(one.value))))


def typed(slot: Slot, value: Any) -> Any:
    """The value in the slot's type, or None if it does not fit."""
    if slot.type == "bool":
        said = {Builtin.AFFIRM: True, Builtin.DENY: False}.get(builtin_intent(str(value)) or Builtin.HELP)
        return {"true": True, "false": False}.get(str(value).lower(), said)
    if slot.type == "categorical":
        return _choice(slot, str(value))
    if slot.type == "float":
        return _in_range(slot, value)
    return [value] if slot.type == "list" and not isinstance(value, list) else value


def complaint(slot: Slot, say: Catalogue) -> str:
    if slot.type == "categorical":
        return say("invalid_choice", choices=", ".join(map(str, slot.choices)))
    if slot.type == "bool":
        return say("invalid_bool")
    if slot.low is not None and slot.high is not None:
        return say("invalid_range", low=slot.low, high=slot.high)
    return say(_COMPLAINTS.get(expected_entity(slot) or "", "form_unclear"))


def _choice(slot: Slot, text: str) -> Any:
    """The value itself, or one with a slip of the finger."""
    said, choices = " ".join(words(text)), {"".join(words(str(choice))): choice for choice in slot.choices}
    exact = next((choice for choice in slot.choices if str(choice) == text), choices.get(said.replace(" ", "")))
    if exact is not None:
        return exact
    if len(named := {one.value for one in named_choices(slot, text)}) == 1 and not is_negated(text):
        return named.pop()
    is_a_slip = said.replace(" ", "").isalpha() and len(said) > 3  # "size 42" is not "size 43", nor "XS" "XL"
    near = process.extract(said.replace(" ", ""), list(choices), scorer=OSA.distance, score_cutoff=1 + len(said) // 8)
    return choices[near[0][0]] if is_a_slip and len(near) == 1 else None


def _in_range(slot: Slot, value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    low, high = -1e15 if slot.low is None else slot.low, 1e15 if slot.high is None else slot.high
    return (int(number) if number.is_integer() else number) if low <= number <= high else None
