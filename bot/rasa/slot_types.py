"""What a slot accepts."""

import re
from typing import Any

from rapidfuzz import fuzz, process

from core.text.words import words
from generation.catalogue import Catalogue
from nlu.builtin import Builtin, builtin_intent
from nlu.entities import builtin
from nlu.rasa.domain import Slot

_COMPLAINTS = {
    builtin.DATE: "invalid_date",
    builtin.TIME: "invalid_time",
    builtin.NUMBER: "invalid_number",
    builtin.MONEY: "invalid_number",
    builtin.EMAIL: "invalid_email",
    builtin.PHONE: "invalid_phone",
}
_OPEN_TEXT = re.compile(
    "question|query|message|problem|issue|descri|comment|feedback|detail|note|reason|complaint|subject|вопрос|сообщен"
)


def expected_entity(slot: Slot) -> str | None:
    """The built-in entity that a slot's type, its mapping or its name calls for."""
    mapped = (builtin.builtin_kind(mapping.entity) for mapping in slot.mappings if mapping.entity)
    by_name = None if slot.mappings or slot.type in ("bool", "categorical") else builtin.builtin_kind(slot.name)
    return next(filter(None, mapped), None) or by_name or (builtin.NUMBER if slot.type == "float" else None)


def takes_any_text(slot: Slot) -> bool:
    """A slot such as `problem`, whose value may well be a question."""
    by_text = not slot.mappings or any(mapping.type == "from_text" for mapping in slot.mappings)
    return by_text and bool(_OPEN_TEXT.search(slot.name.lower()))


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
    said, choices = " ".join(words(text)), {" ".join(words(str(choice))): choice for choice in slot.choices}
    named = [name for name in choices if f" {name} " in f" {said} "]
    named = [name for name in named if not any(name != other and name in other for other in named)]
    if re.search(r"\b(?:not|не)\b", said) and said not in choices:
        return None
    if named:
        return choices[named[0]] if len(named) == 1 else None
    near = process.extractOne(said, list(choices), scorer=fuzz.ratio, score_cutoff=80)
    return choices[near[0]] if near else None


def _in_range(slot: Slot, value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    low, high = -1e15 if slot.low is None else slot.low, 1e15 if slot.high is None else slot.high
    return (int(number) if number.is_integer() else number) if low <= number <= high else None
