import re
from fractions import Fraction

from solver.frame import NUMBER, Parameter, Solution, Task, UnsolvableError, Words, exact, shown, ungrouped
from solver.numbers import UNDEFINED

_AMOUNT = rf"[£$€₽]?(?P<whole>{NUMBER})(?: ?(?:[£$€₽]|pounds?|quid|dollars?|euros?|руб\w*))?"
_RATE = rf"(?P<rate>{NUMBER}) ?(?:%|per ?cent|процент\w*)(?: (?:vat|tax|tip|discount|ндс))?"
_OPENING = (
    r"^\W*(?:(?:can you |please )?(?:what(?:'?s| is)|how much is|calculate|work out|сколько(?: будет)?|посчитай\w*"
    r"|найди\w*) )?(?:an? )?"
)
_FORMS = [
    (kind, re.compile(rf"{_OPENING}{pattern}(?: please)?\W*$", re.IGNORECASE))
    for kind, pattern in (
        ("of", rf"{_RATE} (?:of|on|от) {_AMOUNT}"),
        ("off", rf"{_RATE} off(?: of)? {_AMOUNT}"),
        ("off", rf"{_AMOUNT} (?:minus|less|-|минус|со скидкой) ?{_RATE}"),
        ("off", rf"{_AMOUNT} with (?:an? )?{_RATE}(?: off|(?<=discount))"),
        ("added", rf"{_AMOUNT} (?:plus|\+|increased by|плюс) ?{_RATE}"),
        ("added", rf"(?:increase|увелич\w+) {_AMOUNT} (?:by|на) {_RATE}"),
        ("off", rf"(?:decrease|reduce|уменьш\w+) {_AMOUNT} (?:by|на) {_RATE}"),
        ("added", rf"add {_RATE} to {_AMOUNT}"),
        ("share", rf"(?:what )?(?:percent(?:age)?|%) (?:is|of) (?P<rate>{NUMBER}) (?:out )?of {_AMOUNT}"),
        ("share", rf"what percent(?:age)? of {_AMOUNT} is (?P<rate>{NUMBER})"),
        (
            "share",
            rf"(?P<rate>{NUMBER}) (?:is what percent(?:age)? of"
            rf"|out of(?=.*percent)) {_AMOUNT}(?: as a percent(?:age)?)?",
        ),
        ("share", rf"процентов (?:составля\w+ )?(?P<rate>{NUMBER}) (?:от|из) {_AMOUNT}"),
    )
]
_PART = Words(
    "{rate}% of {whole} is {whole} × {rate} / 100 = {part}", "{rate}% от {whole}: {whole} × {rate} / 100 = {part}"
)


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


TASK = Task(r"%|per ?cent|процент", [Parameter("terms", _terms)], _solve)
