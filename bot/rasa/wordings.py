"""What the words around a value say of it: that it is ruled out, taken back, only asked about, or no value at all."""

import re
from collections.abc import Iterable
from itertools import pairwise

from bot.rasa.slot_types import takes_any_text
from bot.rasa.tracker import Tracker
from bot.turn.turn import Turn
from core.text import packs
from core.text.words import FUNCTION_WORDS, fold, words
from nlu.builtin import Builtin, plain_words
from nlu.entities.builtin import NUMBER
from nlu.followups.ellipsis import new_part
from nlu.parse import Entity
from nlu.question import is_question

CORRECTING = re.compile(rf"(?:\b(?:{packs.pattern('forms.correcting').pattern})\b[,.!:…\s-]*)+")


def asks(turn: Turn) -> bool:
    """ "Friday?" and "how about Friday?" offer a value; "are you open on Friday?" asks something."""
    rest = after_cues(without(turn.text, turn.parse.entities))
    is_offered = packs.pattern("forms.proposing").match(rest) or packs.listed("forms.around_a_value") >= {*words(rest)}
    follows_up = new_part(turn.text) and turn.state.last_source
    is_a_value = turn.parse.entities and is_offered
    is_a_question = follows_up or is_question(turn.text) or is_question(after_cues(turn.text))
    first, *others = words(turn.text) or [""]
    is_a_name = first in packs.listed("forms.also_names") and FUNCTION_WORDS.isdisjoint(others) and "?" not in turn.text
    return not turn.text.startswith("/") and bool(is_a_question) and not (is_a_value or (is_a_name and len(others) < 3))


def gives_up(tracker: Tracker) -> bool:
    """ "I want to cancel my booking" may also be what a slot for the user's problem is to hold."""
    turn = tracker.turn
    if turn.builtin is Builtin.CANCEL:
        return True
    said = after_cues(" ".join(plain_words(turn.text)))
    is_open = takes_any_text(tracker.domain.slot(tracker.requested or ""))
    return not is_open and bool(packs.pattern("forms.giving_up").fullmatch(said))


def after_cues(text: str) -> str:
    """Folded, and without an opening "no, sorry"."""
    text = fold(text).lstrip("¿¡ ")
    return text[cues.end() :] if (cues := CORRECTING.match(text)) else text


def without(text: str, entities: Iterable[Entity]) -> str:
    """With spaces in place of the entities."""
    for entity in entities:
        text = text[: entity.start] + " " * (entity.end - entity.start) + text[entity.end :]
    return text


def meant(text: str, entities: list[Entity]) -> list[Entity]:
    """All but the Friday of "not Friday", of "Friday doesn't work" and of "Friday, no wait, Saturday"."""
    text = fold(text)
    kept = [entity for entity in entities if not is_ruled_out(text, entity.start, entity.end)]
    if packs.pattern("forms.counts_more").search(text):
        kept = [entity for entity in kept if entity.entity != NUMBER]
    taken_back = [one for one, later in pairwise(kept) if _takes_back(text, one, later)]
    return [one for one in kept if one not in taken_back]


def is_ruled_out(text: str, start: int, end: int) -> bool:
    before, after = packs.pattern("forms.ruled_out_before"), packs.pattern("forms.ruled_out_after")
    return bool(packs.just_before(before, text, start) or after.match(text, end))


def is_as_before(text: str) -> bool:
    return bool(packs.pattern("forms.as_before").search(fold(text)))


def is_stalling(text: str) -> bool:
    return bool(packs.pattern("forms.stalling").fullmatch(after_cues(text).strip(" .!?…") or fold(text).strip(" .!?…")))


def _takes_back(text: str, entity: Entity, later: Entity) -> bool:
    between = text[entity.end : later.start]
    is_of_its_kind = (later.entity, later.role) == (entity.entity, entity.role) and later.start >= entity.end
    rest = words(CORRECTING.sub("", between))
    return is_of_its_kind and bool(CORRECTING.search(between)) and packs.listed("forms.around_a_value") >= {*rest}
