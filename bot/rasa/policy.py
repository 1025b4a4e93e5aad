"""Which action comes next: the rule, or else the story, that best matches the moves so far."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.turn.memory import Played
from nlu.rasa.domain import Domain
from nlu.rasa.flows import ANY_VALUE, Flow, Move, Situation

_MOVES_THAT_PLACE_A_STORY = 4  # this many in a row count even when the story's opening did not happen


@dataclass(frozen=True)
class Prediction:
    action: str | None  # None to listen
    awaits_reply: bool  # the flow goes on with the user's next message
    knows_form: bool  # the flow was written for the form that is active


class Policy:
    def __init__(self, flows: Sequence[Flow], domain: Domain) -> None:
        self._domain = domain
        self._places: dict[tuple[str, str], list[tuple[Flow, int]]] = defaultdict(list)
        for flow in flows:
            for position, move in enumerate(flow.moves):
                self._places[move.kind, move.name].append((flow, position))

    def predict(self, trail: Sequence[Played]) -> Prediction | None:
        matches = []
        for flow, position in self._places.get((trail[-1].kind, trail[-1].name), ()) if trail else ():
            following = flow.moves[position + 1] if position + 1 < len(flow.moves) else None
            length = self._matched_length(flow, position, trail)
            if length and (following or flow.waits_for_user):
                matched = flow.moves[position + 1 - length : position + 1]
                form = trail[-1].form_after
                stated = [flow.before, *(move.after for move in matched)]
                prediction = Prediction(
                    following.name if following and following.kind == "action" else None,
                    awaits_reply=bool(following and following.kind == "intent"),
                    knows_form=bool(form) and any(situation.form == form for situation in stated),
                )
                conditions = sum(len(move.entities) for move in matched) + sum(
                    len(situation.slots) + (situation.form is not ANY_VALUE) for situation in stated
                )
                # A rule outranks a story, but its mere ending does not cut short a story that goes on.
                matches.append(((flow.is_rule and bool(following), length, conditions, bool(following)), prediction))
        return max(matches, key=lambda match: match[0])[1] if matches else self._by_name(trail)

    def _by_name(self, trail: Sequence[Played]) -> Prediction | None:
        """An intent that no flow mentions leads to the form or the response that is named after it."""
        if not trail or trail[-1].kind != "intent" or ("intent", trail[-1].name) in self._places:
            return None
        intent = trail[-1].name
        named = {f"{intent}_form", intent} & self._domain.forms.keys()
        named |= {f"utter_{intent}"} & {name.partition("/")[0] for name in self._domain.responses}
        return Prediction(min(named), awaits_reply=False, knows_form=False) if named else None

    def _matched_length(self, flow: Flow, position: int, trail: Sequence[Played]) -> int:
        length = 0
        for move, played in zip(flow.moves[position::-1], reversed(trail), strict=False):
            if not self._is_same(move, played):
                break
            length += 1
        if length <= position:
            from_the_form = length > 1 and trail[-length].name == trail[-length].form_after
            return length if not flow.is_rule and (from_the_form or length >= _MOVES_THAT_PLACE_A_STORY) else 0
        first = trail[-length]
        form = first.name if first.kind == "action" and first.name == flow.before.form else first.form_before
        # Slots that a message fills are set by the time its rule is chosen.
        slots = first.slots_after if first.kind == "intent" else first.slots_before
        opened = not flow.opens_conversation or not any(played.kind == "intent" for played in trail[:-length])
        return length if opened and self._holds(flow.before, form, slots) else 0

    def _is_same(self, move: Move, played: Played) -> bool:
        return (
            (move.kind, move.name) == (played.kind, played.name)
            and played.entities.keys() >= move.entities.keys()
            and self._holds(move.after, played.form_after, played.slots_after)
        )

    def _holds(self, situation: Situation, form: str | None, slots: dict[str, Any]) -> bool:
        if situation.form is not ANY_VALUE and situation.form != form:
            return False
        return all(self._agrees(name, wanted, slots[name]) for name, wanted in situation.slots.items() if name in slots)

    def _agrees(self, name: str, wanted: Any, value: Any) -> bool:
        """As in Rasa, a text or list slot counts only as filled or empty."""
        if wanted is None or value is None or value == []:
            return wanted is None and value in (None, [])
        by_value = wanted is not ANY_VALUE and self._domain.slot(name).type in ("bool", "categorical", "float")
        return not by_value or wanted == value or str(wanted).casefold() == str(value).casefold()
