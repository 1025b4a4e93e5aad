"""Whether a message that resembles one of the operator's intents is really meant for something else."""

import re

from bot.skills.finder import Finder
from bot.turn.turn import Turn
from nlu.entities.builtin import DATE, TIME
from nlu.facts import stated_fact, stated_preference
from nlu.followups.ellipsis import is_elliptical
from nlu.question import is_question, mood

# Cosines between a message and an intent's example or a sentence of the knowledge.
_LIKE_AN_EXAMPLE, _NEARLY_AN_EXAMPLE, _LIKE_A_REQUEST, _RELATED = 0.9, 0.85, 0.72, 0.35
# How much further from the knowledge than from an example a question may be, and still be for the knowledge.
_ALLOWANCE = {"request": 0.0, "yes/no question": 0.15, "open question": 0.25}
_SURE_OF_AN_ENTRY, _ENTRY_ALLOWANCE = 0.85, 0.1
_REQUEST = re.compile(r"\b(?:can|could|may|would|will|any chance|possible|мож\w+|могу)\b", re.IGNORECASE)
_LATE_QUESTION = re.compile(r"\b(?:how|what|who|where|when|why) (?:do|can|should) (?:i|we)\b", re.IGNORECASE)


class Arbiter:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder

    def overrules_intent(self, turn: Turn) -> bool:
        about_the_user = stated_preference(turn.text) or (stated_fact(turn.text) and not turn.parse.entities)
        return bool(about_the_user and turn.parse.likeness < _NEARLY_AN_EXAMPLE) or self._is_for_the_knowledge(turn)

    def _is_for_the_knowledge(self, turn: Turn) -> bool:
        finder, likeness, said_as = self._finder, turn.parse.likeness, _said_as(turn.text)
        if turn.builtin or likeness >= _LIKE_AN_EXAMPLE:
            return False
        if is_elliptical(turn.text) and turn.state.last_source:
            return finder.can_answer(turn)
        if likeness < _LIKE_A_REQUEST + 0.1 * is_question(turn.text) and finder.is_for_tables(turn):
            return True
        rival = finder.likeness(turn, turn.text)
        if said_as not in _ALLOWANCE:
            return rival > likeness and finder.can_answer(turn)
        if rival <= max(_RELATED, likeness - _ALLOWANCE[said_as]):
            return rival > likeness - _ENTRY_ALLOWANCE and self._has_an_entry(turn)
        names_a_time = said_as != "open question" and any(one.entity in (DATE, TIME) for one in turn.parse.entities)
        # A question on the knowledge's ground is declined rather than taken for a request that it only resembles.
        return (likeness < _LIKE_A_REQUEST and not names_a_time) or finder.can_answer(turn)

    def _has_an_entry(self, turn: Turn) -> bool:
        best = self._finder.best_attempt(turn, turn.text).accepted[:1]
        return any(one.route == "faq" and one.confidence >= _SURE_OF_AN_ENTRY for one in best)


def _said_as(text: str) -> str:
    if _LATE_QUESTION.search(text):
        return "open question"
    return "request" if mood(text) == "yes/no question" and _REQUEST.search(text) else mood(text)
