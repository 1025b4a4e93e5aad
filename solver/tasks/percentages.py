import re
from fractions import Fraction

from core.text import packs
from solver.frame import (
    NUMBER,
    Message,
    Parameter,
    Solution,
    Task,
    UnsolvableError,
    Words,
    exact,
    said,
    shown,
    ungrouped,
)
from solver.numbers import UNDEFINED

_BLANKS = {
    "amount": rf"[£$€₽]?(?P<whole>{NUMBER})(?: ?(?:[£$€₽]|{said('money')}))?",
    "rate": rf"(?P<rate>{NUMBER}) ?(?:%|{said('per_cent')})(?: {said('of_a_rate')})?",
    "part": rf"(?P<rate>{NUMBER})",
}
_OPENING = rf"^\W*?(?:{said('polite')}?{said('asks_for_a_part')} )?"
_FORMS = [
    (kind, re.compile(rf"{_OPENING}{form.pattern}(?: {said('please')})?\W*$", re.IGNORECASE))
    for kind in ("of", "off", "added", "share")
    for form in packs.patterns(f"solver.part_{kind}", **_BLANKS)
]
_PART = Message("task_percentages_part")


def _terms(text: str) -> tuple[str, Fraction, Fraction] | None:
    found = ((kind, match) for kind, pattern in _FORMS if (match := pattern.match(ungrouped(text))))
    return next(((kind, exact(match["rate"]), exact(match["whole"])) for kind, match in found), None)


def _solve(terms: tuple[str, Fraction, Fraction]) -> Solution:
    kind, rate, whole = terms
    if kind == "share":
        if not whole:
            raise UnsolvableError(UNDEFINED)
        share = shown(round(100 * rate / whole, 4))
        return Solution(f"{share}%", [Words(f"{shown(rate)} / {shown(whole)} × 100 = {share}")])
    part = whole * rate / 100
    steps = [_PART(rate=shown(rate), whole=shown(whole), part=shown(part))]
    if kind == "of":
        return Solution(shown(part), steps)
    result = whole - part if kind == "off" else whole + part
    return Solution(
        shown(result),
        [*steps, Words(f"{shown(whole)} {'-' if kind == 'off' else '+'} {shown(part)} = {shown(result)}")],
    )


TASK = Task(f"%|{said('per_cent')}", [Parameter("terms", _terms)], _solve)
