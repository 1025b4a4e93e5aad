"""Whether two passages that both answer a question say the same."""

import re
from collections import defaultdict

from core.text.answer_types import CALENDAR
from core.text.durations import minutes
from core.text.quantities import quantities
from core.text.words import FUNCTION_WORDS, fold, is_negated, stem, stems
from retrieval.hits import Hit

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w")


def agree(hit: Hit, other: Hit) -> bool | None:
    """None where they cannot be compared. Only figures, days, addresses and a plain denial make a difference."""
    ours, theirs = (one.passage.sentences[one.best] for one in (hit, other))
    our_values, their_values = _values(ours), _values(theirs)
    shared = our_values.keys() & their_values.keys()
    if any(our_values[unit] - their_values[unit] and their_values[unit] - our_values[unit] for unit in shared):
        return False
    is_same_wording = set(stems(ours)) == set(stems(theirs))
    if is_negated(ours) != is_negated(theirs):  # "no charge" and "free" are no quarrel
        return False if is_same_wording else None
    return True if shared or is_same_wording else None


def _values(sentence: str) -> dict[str, set[float | str]]:
    """What a sentence commits to, by unit."""
    values: dict[str, set[float | str]] = defaultdict(set)
    for quantity in quantities(sentence):
        if length := minutes(quantity):
            values["duration"].add(length)
        elif quantity.unit and quantity.unit not in FUNCTION_WORDS:
            values[quantity.unit].add(quantity.value)
    for kind, pattern in (("calendar", CALENDAR), ("address", _ADDRESS)):
        for found in pattern.findall(fold(sentence)):
            values[kind].add(stem(found))
    return values
