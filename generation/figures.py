"""A figure that the user states, held against the one in a rule. The arithmetic is done here, and by no model."""

from dataclasses import dataclass

from core.text import packs
from core.text.durations import minutes
from core.text.quantities import Quantity, quantities
from core.text.words import FUNCTION_WORDS
from generation.catalogue import Catalogue

_TOO_CLOSE = 0.1  # between different units: "a month" may or may not be within "30 days"


@dataclass(frozen=True)
class Comparison:
    stated: str
    limit: str
    side: str  # "below" or "above"
    meeting: str  # if the figure meets the rule: the message with the rule's words, "within 30 days" for "three weeks"
    falls_short: bool  # the rule names a side, and the figure is on the other

    def worded(self, say: Catalogue) -> str:
        return say(f"figure_{self.side}", stated=self.stated, limit=self.limit)


def compared(message: str, rule: str) -> Comparison | None:
    """Only where exactly one figure on each side is of the same kind, and they plainly differ."""
    pairs = [(own, other) for own in quantities(message) for other in quantities(rule) if _are_alike(own, other)]
    if len(pairs) != 1:
        return None
    [(own, other)] = pairs
    stated, limit = message[own.start : own.end], rule[other.start : other.end]
    ours, theirs = (minutes(one) or one.value for one in (own, other))
    margin = 0 if own.unit == other.unit else _TOO_CLOSE * theirs
    kinds = [bool(packs.pattern("numerals.before_a_unit").search(one)) for one in (stated, limit)]  # "working days"
    if abs(ours - theirs) <= margin or kinds[0] != kinds[1] or _bound(message[: own.start]):
        return None
    side, (wanted, words) = "below" if ours < theirs else "above", _bound(rule[: other.start]) or (None, "")
    meeting = f"{message[: own.start]}{words}{limit}{message[own.end :]}"
    return Comparison(stated, limit, side, meeting if side == wanted else "", wanted not in (None, side))


def _bound(before: str) -> tuple[str, str] | None:
    found = ((side, pattern.search(before)) for side, pattern in packs.named_patterns("wording.bounds").items())
    return next(((side, match[0]) for side, match in found if match), None)


def _are_alike(own: Quantity, other: Quantity) -> bool:
    is_a_unit = own.unit not in ("", "clock", *FUNCTION_WORDS)
    return bool(minutes(own) and minutes(other)) or (is_a_unit and own.unit == other.unit)
