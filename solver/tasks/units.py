"""Conversions and sums of amounts, which may mix units: 5 ft 10 in, 2 kg + 500 g, 180 cm in feet and inches."""

import re
from fractions import Fraction

from core.text import packs
from core.text.units import convert, unit_named
from solver.frame import (
    INTO,
    NUMBER,
    Message,
    Parameter,
    Say,
    Solution,
    Task,
    UnsolvableError,
    Words,
    exact,
    said,
    shown,
    ungrouped,
)
from solver.numbers import apply
from solver.written_fractions import in_figures

_SIGNS = {word: sign for word, sign in packs.table("solver.operators").items() if sign in "+-"} | {"+": "+", "-": "-"}
_UNIT = rf"(?:{said('degrees')}|°)?(?:[^\W\d]+|['\"])"
_FIGURE = rf"(?:\d+ )?\d+/\d+|{NUMBER}"
_TERM = re.compile(
    rf" ?(?:(?P<sign>{packs.any_of(map(re.escape, _SIGNS))}) ?|{said('and')} |, )??"
    rf"(?P<figure>{_FIGURE}) ?(?P<unit>{_UNIT})",
    re.IGNORECASE,
)
_TARGETS = rf"(?P<into>{_UNIT}(?: {said('and')} {_UNIT})?)"
_END = rf"(?: {said('please')})?[ ?.!]*$"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{said('how_many')} {_TARGETS} {said('are_in')} (?:{said('a_single')} )?(?P<given>.+?){_END}",
        rf"(?:{said('polite')}?{said('asks_to_convert')} )?(?P<given>-?\d.*?)(?: {said('into')} {_TARGETS})?{_END}",
    )
]
_MOST_TERMS = 10
_SCALES, _UNLIKE = Message("task_units_scales"), Message("task_units_unlike")
_EQUALS = Words("{left} = {right}")

Amounts = list[tuple[Fraction, str]]  # each with the user's word for its unit


class _Amount(Words):
    """A figure and its unit, in the form that the language gives the unit after that figure."""

    def in_(self, say: Say) -> str:
        word, figure = self._text.split()[-1], str(self._values["figure"])
        forms = packs.table("solver.unit_forms", say.language).get(_unit(word), "").split()
        if forms and (len(word) > 3 or word in forms):  # an abbreviation stays as the user wrote it
            fitting = [
                bool(one.fullmatch(figure.lstrip("-") or "1")) for one in packs.patterns("solver.plural", say.language)
            ]
            word = forms[min(fitting.index(True), len(forms) - 1)]
        return f"{figure} {word}".strip()


def _unit(word: str) -> str:
    word = "".join(word.split()[-1:])
    return unit_named(word) or packs.table("solver.unit_abbreviations").get(word.lower(), "")


def _parts(text: str) -> tuple[Amounts, list[str]] | None:
    if re.search(r"[KMG]B\b", text):  # beside MB, Mb is bits
        text = re.sub(r"(?<![A-Za-z])([KMG])b\b", r"\1bit", text)
    # The reply to "into which unit?" may bring its own preposition.
    text = re.sub(rf"\b{INTO} (?={said('into')} )", "", in_figures(ungrouped(text))).strip()
    text = re.sub(rf"(/\d+) (?:{said('of')} )?{said('a_single')} ", r"\1 ", text)  # half an hour
    for found in filter(None, (form.match(text) for form in _FORMS)):
        amounts = _amounts(found["given"] if re.match(r"-?\d", found["given"]) else f"1 {found['given']}")
        targets = re.split(f" {said('and')} ", found["into"]) if found["into"] else []
        is_a_sum = amounts[1:] and any(term["sign"] for term in _TERM.finditer(found["given"]))
        if (
            amounts
            and all(map(_unit, targets))
            and (targets or is_a_sum or re.search(said("convert"), text, re.IGNORECASE))
        ):
            return amounts, targets or [amounts[0][1]] * bool(is_a_sum)
    return None


def _amounts(text: str) -> Amounts:
    """None at all unless the whole text is amounts. A minus holds until the next sign: 2 h - 1 h 15 min."""
    amounts: Amounts = []
    position, sign = 0, 1
    while (term := _TERM.match(text, position)) and _unit(term["unit"]) and len(amounts) < _MOST_TERMS:
        sign = sign if not term["sign"] else -1 if _SIGNS[term["sign"].lower()] == "-" else 1
        figures = (apply("/", *map(exact, f"{part}/1".split("/")[:2])) for part in term["figure"].split())
        amounts.append((sign * sum(figures, Fraction(0)), term["unit"]))
        position = term.end()
    return amounts if position == len(text) else []


def _converted(value: Fraction | float, unit: str, into: str) -> float:
    if (result := convert(float(value), _unit(unit), _unit(into))) is None:
        raise UnsolvableError(_UNLIKE(unit=_Amount(unit, figure=""), into=_Amount(into, figure="")))
    return result


def _rounded(value: float) -> str:
    return shown(float(f"{value:.6g}") if value % 1 else value)


def _solve(amounts: Amounts, into: list[str]) -> Solution:
    *larger, smallest = sorted(into, key=lambda word: -_converted(1, word, into[0]))
    steps: list[Words] = []
    parts = [_converted(number, unit, smallest) for number, unit in amounts]
    for (number, unit), part in zip(amounts, parts, strict=True):
        zero, one = _converted(0, unit, smallest), _converted(1, unit, smallest)
        factor = shown(round(one - zero, 10) or one)
        if zero and amounts[1:]:  # temperatures on two scales do not add up
            raise UnsolvableError(_UNLIKE(unit=_Amount(unit, figure=""), into=_Amount(smallest, figure="")))
        if zero:
            steps.append(_SCALES(unit=_Amount(unit, figure=0), into=_Amount(smallest, figure=shown(zero))))
        elif one != 1:
            steps.append(_EQUALS(left=_Amount(unit, figure=1), right=_Amount(smallest, figure=factor)))
        if one != 1 or zero:
            steps.append(Words(f"{shown(number)} × {factor}{f' + {shown(zero)}' * bool(zero)} = {_rounded(part)}"))
    total = round(sum(parts), 9) or sum(parts)
    if parts[1:]:
        steps.append(Words(f"{' + '.join(map(_rounded, parts)).replace('+ -', '- ')} = {_rounded(total)}"))
    if not larger:
        return Solution(_Amount(smallest, figure=_rounded(total)), steps)
    size = _converted(1, larger[0], smallest)
    whole = int(round(total / size, 9))
    rest = shown(round(abs(total - whole * size), 2))
    steps.append(Words(f"{_rounded(total)} = {whole} × {shown(size)} + {rest}"))
    return Solution(
        Words("{whole} {rest}", whole=_Amount(larger[0], figure=whole), rest=_Amount(smallest, figure=rest)), steps
    )


TASK = Task(
    rf"[\d¼-¾]|{said('how_many')}",
    [
        Parameter("amounts", lambda text: (found := _parts(text)) and found[0]),
        Parameter(
            "into", lambda text: ((found := _parts(text)) and found[1]) or None, Message("task_which_unit"), INTO
        ),
    ],
    _solve,
)
