import re
import string

from solver.frame import TOO_LARGE, Parameter, Solution, Task, UnsolvableError, Words

_NAMES = {
    "binary|двоичн\\w+": 2,
    "ternary|троичн\\w+": 3,
    "octal|восьмеричн\\w+": 8,
    "decimal|denary|десятичн\\w+": 10,
    "hex(?:adecimal)?|шестнадцатеричн\\w+": 16,
}
_BASE = rf"(?:{'|'.join(_NAMES)}|(?:base[ -]?|основани\w+ )\d\d?)\b"
_TARGET = re.compile(
    rf"\b(?:to|into|in|as|в) (?:систем\w+ с )?({_BASE})(?!.*\b(?:to|into|in|as|в) {_BASE})", re.IGNORECASE
)
_DIGITS, _MOST_DIGITS = string.digits + string.ascii_uppercase, 64
_WEIGHTS = Words(
    "Each digit counts a power of {base}: {terms} = {value}", "Каждая цифра — степень числа {base}: {terms} = {value}"
)
_DIVISION = Words("{value} ÷ {base} = {quotient}, remainder {digit}", "{value} ÷ {base} = {quotient}, остаток {digit}")
_UPWARDS = Words("Read the remainders from the bottom up.", "Читаем остатки снизу вверх.")
_LATIN = str.maketrans("АВСЕ", "ABCE")
_FROM_WHICH = Words(
    "Say which base it is in, as in “convert binary {number} to decimal”.",
    "Укажите исходную систему, например: «переведи {number} из двоичной в десятичную».",
)
_NO_SUCH = Words("{number} is not a number in base {base}.", "{number} — не число в системе с основанием {base}.")


def _base(name: str) -> int:
    return next((base for pattern, base in _NAMES.items() if re.fullmatch(pattern, name, re.IGNORECASE)), 0) or int(
        re.sub(r"\D", "", name)
    )


def _number(text: str) -> tuple[str, int] | None:
    rest = re.sub(
        r"\b(?=\w*\d)[\dА-Еа-еСсA-Fa-f]+\b", lambda found: found[0].upper().translate(_LATIN), _TARGET.sub("", text)
    )
    named = re.search(_BASE, rest, re.IGNORECASE)
    found = re.search(
        r"\b(?:0([xbo]))?((?=[a-z]*\d)[\da-z]+|(?!add|be|face|a\b)[a-f]+)\b",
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
    rf"(?:convert|переве\w+|перевод|запиши).*{_BASE}|^\W*(?:what(?:'?s| is) |write )?(?:{_BASE} )?\w+ (?:(?:in "
    rf"|from )?{_BASE} )?(?:to|in|в) {_BASE}\W*$",
    [
        Parameter("number", _number, Words("Which whole number?", "Какое целое число?")),
        Parameter(
            "into",
            lambda text: (found := _TARGET.search(text)) and _base(found[1]),
            Words("Into which base? For example: decimal, or base 3.", "В какую систему? Например: десятичную."),
            "to",
        ),
    ],
    _solve,
    order=2,
)
