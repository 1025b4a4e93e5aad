import re
from fractions import Fraction

from core.text.units import convert, unit_named
from solver.frame import NUMBER, Parameter, Solution, Task, UnsolvableError, Words, exact, shown, ungrouped

_UNIT = r"(?:degrees? |градус\w+ (?:по )?|°)?([^\W\d]+)"
_OPENING = (
    r"^\W*(?:(?:can you |please |how (?:do i|to) |как )?(?:convert|what(?:'?s| is)|how much is|переве\w+"
    r"|сколько будет) )?"
)
_GIVEN = re.compile(
    rf"{_OPENING}({NUMBER}) ?{_UNIT}(?: (?:to|in|into|as|в|во) {_UNIT})?(?: please)?\W*$", re.IGNORECASE
)
_HOW_MANY = re.compile(
    rf"^\W*(?:how many|сколько) {_UNIT} (?:are there in|are in|is in|in|is|are|make|в) (?:({NUMBER}) ?|an? |one "
    rf"|одно\w+ )?{_UNIT}\W*$",
    re.IGNORECASE,
)
_FACTOR = Words("1 {unit} = {factor} {into}")
_SCALES = Words(
    "The two scales start at different points: 0 {unit} = {zero} {into}",
    "У шкал разное начало: 0 {unit} = {zero} {into}",
)
_UNLIKE = Words("{unit} and {into} measure different things.", "{unit} и {into} измеряют разные величины.")


def _parts(text: str) -> tuple[str, str, str | None]:
    if re.search(r"[KMG]B\b", text):  # beside MB, Mb is bits
        text = re.sub(r"(?<![A-Za-z])([KMG])b\b", r"\1bit", text)
    text = re.sub(r"\bto (?=(?:в|во|to|in|into) )", "", ungrouped(text))  # the reply to "into which unit?"
    if found := _HOW_MANY.match(text):
        return (found[2] or "1", found[3], found[1]) if unit_named(found[1]) else ("", "", None)
    found = _GIVEN.match(text)
    is_asked = found and (found[3] or re.search("convert|переве", text, re.IGNORECASE))
    return (
        (found[1], found[2], found[3])
        if found and is_asked and (not found[3] or unit_named(found[3]))
        else ("", "", None)
    )


def _amount(text: str) -> tuple[Fraction, str] | None:
    number, unit, _ = _parts(text)
    return (exact(number), unit) if unit_named(unit) else None


def _solve(amount: tuple[Fraction, str], into: str) -> Solution:
    number, unit = amount
    zero, one, result = (
        convert(value, str(unit_named(unit)), str(unit_named(into))) for value in (0, 1, float(number))
    )
    if zero is None or one is None or result is None:
        raise UnsolvableError(_UNLIKE(unit=unit, into=into))
    factor, value = shown(round(one - zero, 10) or one), shown(float(f"{result:.6g}") if result % 1 else result)
    steps = [_SCALES(unit=unit, into=into, zero=shown(zero)) if zero else _FACTOR(unit=unit, into=into, factor=factor)]
    return Solution(
        f"{value} {into}", [*steps, Words(f"{shown(number)} × {factor}{f' + {shown(zero)}' * bool(zero)} = {value}")]
    )


TASK = Task(
    r"\d|how many|сколько",
    [
        Parameter("amount", _amount),
        Parameter("into", lambda text: _parts(text)[2], Words("Into which unit?", "В какие единицы?"), "to"),
    ],
    _solve,
)
