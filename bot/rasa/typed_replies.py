"""A reply that is taken as it was typed, less what is plainly not the value."""

from bot.rasa.slot_types import takes_any_text
from bot.rasa.wordings import is_as_before, is_stalling
from bot.turn.turn import Turn
from core.text import packs
from core.text.words import FUNCTION_WORDS, fold, words
from nlu.builtin import Builtin
from nlu.entities.builtin import DATE, EMAIL, PHONE, TIME
from nlu.facts import fact_key, stated_fact
from nlu.rasa.domain import Slot

_LONGEST_BARE_VALUE = 4  # words: a full name, or a city


def as_value(turn: Turn, slot: Slot) -> str | None:
    """ "My name is Ada" is not the name, nor is "no idea" or "hold on"."""
    if turn.text.startswith("/"):
        return None
    if takes_any_text(slot) or slot.type == "bool":
        return turn.message.text.strip() or turn.text
    if turn.part.needs.builtin is Builtin.HUMAN:
        return None
    fact = stated_fact(turn.text)
    if fact and is_slot_for(slot, fact.key):
        return fact.value
    if is_slot_for(slot, "name"):
        return None if turn.builtin else name_in(_before_other_values(turn))
    return None if is_stalling(turn.text) else turn.message.text.strip() or turn.text


def name_in(text: str) -> str | None:
    around = [match.span() for match in packs.pattern("forms.around_a_name").finditer(fold(text))]
    name = "".join(letter for n, letter in enumerate(text) if not any(start <= n < end for start, end in around))
    name = name.strip(" ,.!")
    said = words(name)
    # Will, May and Do are names, so only a phrase in small letters is judged by its words.
    small = [word for word in said if word in FUNCTION_WORDS and word not in packs.listed("forms.also_names")]
    is_a_phrase = len(said) > _LONGEST_BARE_VALUE + 1 or (any(len(word) > 1 for word in small) and not name.istitle())
    is_a_name = any(map(str.isalpha, name)) and not (is_a_phrase or is_stalling(name) or is_as_before(name))
    return name if is_a_name else None


def is_bare(text: str) -> bool:
    said = [word for word in words(text) if word not in packs.listed("forms.articles")]
    return 0 < len(said) <= _LONGEST_BARE_VALUE and said[0] not in FUNCTION_WORDS


def is_slot_for(slot: Slot, key: str) -> bool:
    return key == fact_key(slot.name.rpartition("_")[2])


def _before_other_values(turn: Turn) -> str:
    """The Ada of "Ada, 07700 900123". A Friday or a Monday after a first name is a surname."""
    for entity in turn.parse.entities:
        before = turn.text[: entity.start]
        is_apart = not before or not before.rstrip()[-1:].isalpha() or not turn.text[entity.start].isupper()
        if entity.entity in (EMAIL, PHONE) or (entity.entity in (DATE, TIME) and is_apart):
            leading_up = packs.just_before(packs.pattern("forms.before_a_detail"), fold(before), len(before))
            return before[: leading_up.start() if leading_up else None].strip()
    return turn.text
