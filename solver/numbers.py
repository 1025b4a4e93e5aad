"""Exact arithmetic, within bounds."""

import math
import operator
from fractions import Fraction

from core.text import packs
from solver.expressions import Grammar
from solver.frame import TOO_LARGE, Message, UnsolvableError

_MOST_DIGITS = 100
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "**": "^"} | packs.table("solver.operators")
_BINARY = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}
_FIGURE = r"\d+(?:,\d{3})*(?:[.,]\d+)?"
ARITHMETIC = Grammar(
    _FIGURE, _BINARY, {"-": 3, "√": 5}, _SPELLINGS | dict.fromkeys(packs.listed("solver.times_signs"), "*"), "^", "*"
)
ALGEBRA = Grammar(rf"{_FIGURE}|[a-z](?![a-z])", _BINARY | {"=": 0}, {"-": 3}, _SPELLINGS, "^", "*")

UNDEFINED = Message("task_undefined")
_NOT_REAL = Message("task_not_real")
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}


def apply(symbol: str, *operands: Fraction) -> Fraction:
    if len(operands) == 1:
        return -operands[0] if symbol == "-" else apply("^", operands[0], Fraction(1, 2))
    if symbol == "^" and abs(operands[1]) * _digits(operands[0]) > _MOST_DIGITS:
        raise UnsolvableError(TOO_LARGE(limit=f"10^{_MOST_DIGITS}"))
    try:
        result = _OPERATIONS[symbol](*operands)
    except ZeroDivisionError:
        raise UnsolvableError(UNDEFINED) from None
    if isinstance(result, complex):
        raise UnsolvableError(_NOT_REAL)
    result = Fraction(f"{result:.14g}") if isinstance(result, float) else result
    if _digits(result) > _MOST_DIGITS:
        raise UnsolvableError(TOO_LARGE(limit=f"10^{_MOST_DIGITS}"))
    return result


def _digits(number: Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))
