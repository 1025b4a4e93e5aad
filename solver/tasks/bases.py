import re
import string

from core.text import packs
from solver.frame import INTO, TOO_LARGE, Message, Parameter, Solution, Task, UnsolvableError, latin, said

_NAMES = packs.named_patterns("solver.bases")
_BASE = rf"(?:{'|'.join(name.pattern for name in _NAMES.values())}|{said('base')}\d\d?)\b"
_TARGET = re.compile(rf"\b{said('into')} ({_BASE})(?!.*\b{said('into')} {_BASE})", re.IGNORECASE)
_DIGITS, _MOST_DIGITS = string.digits + string.ascii_uppercase, 64
_WEIGHTS = Message("task_bases_weights")
_DIVISION = Message("task_bases_division")
_UPWARDS = Message("task_bases_upwards")
_FROM_WHICH = Message("task_bases_from_which")
_NO_SUCH = Message("task_bases_no_such")


def _base(name: str) -> int:
    return next((int(base) for base, pattern in _NAMES.items() if pattern.fullmatch(name)), 0) or int(
        re.sub(r"\D", "", name)
    )


def _number(text: str) -> tuple[str, int] | None:
    rest = re.sub(r"\b(?=\w*\d)\w+\b", lambda found: latin(found[0]), _TARGET.sub("", text))
    named = re.search(_BASE, rest, re.IGNORECASE)
    found = re.search(
        rf"\b(?:0([xbo]))?((?=[a-z]*\d)[\da-z]+|(?!{said('not_a_number')})[a-f]+)\b",
        re.sub(_BASE, "", rest, flags=re.IGNORECASE),
        re.IGNORECASE,
    )
    if not found or re.search(r"\d[.,/]\d|-\d", rest):
        return None
    if named or found[1]:
        return found[2].upper(), _base(named[0]) if named else {"x": 16, "b": 2, "o": 8}[found[1].lower()]
    if (target := _TARGET.search(text)) and _base(target[1]) == 10:
        raise UnsolvableError(_FROM_WHICH(number=found[2]))
    return found[2].upper(), 10


def _solve(number: tuple[str, int], into: int) -> Solution:
    digits, base = number
    if len(digits) > _MOST_DIGITS or not 2 <= min(base, into) <= max(base, into) <= len(_DIGITS):
        raise UnsolvableError(TOO_LARGE(limit=_MOST_DIGITS if len(digits) > _MOST_DIGITS else "2–36"))
    if not set(digits) <= set(_DIGITS[:base]):
        raise UnsolvableError(_NO_SUCH(number=digits, base=base))
    value, written = int(digits, base), ""
    terms = " + ".join(f"{_DIGITS.index(digit)}×{base}^{len(digits) - 1 - place}" for place, digit in enumerate(digits))
    steps = [_WEIGHTS(base=base, terms=terms, value=value)] * (base != 10)
    if into == 10:
        return Solution(str(value), steps)
    while value or not written:
        quotient, remainder = divmod(value, into)
        steps.append(_DIVISION(value=value, base=into, quotient=quotient, digit=_DIGITS[remainder]))
        value, written = quotient, _DIGITS[remainder] + written
    return Solution(written, [*steps, _UPWARDS])


TASK = Task(
    rf"^(?!.*\d/\d)(?:.*{said('convert')}.*{_BASE}"
    rf"|\W*{said('asks_for_a_base')}?(?:{_BASE} )?\w+ (?:(?:{said('from')} )?{_BASE} )?{said('into')} {_BASE}\W*$)",
    [
        Parameter("number", _number, Message("task_which_number")),
        Parameter(
            "into",
            lambda text: (found := _TARGET.search(text)) and _base(found[1]),
            Message("task_which_base"),
            INTO,
        ),
    ],
    _solve,
    order=2,
)
