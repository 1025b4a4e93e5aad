"""A bill's total, among the several lines that call themselves one."""

import re
from collections.abc import Sequence

from core.media.layout import Row
from core.text import packs
from core.text.quantities import number_value
from core.text.shapes import MONEY

_TOTAL, _FINAL, _PARTIAL, _TAX, _INCLUDED_TAX, _TENDERED, _CHANGE = (
    packs.pattern(f"receipts.{key}")
    for key in ("total", "final", "partial", "tax", "included_tax", "tendered", "change")
)
_ROUNDING = 0.051  # to the nearest five or ten cents


def total(rows: Sequence[Row]) -> tuple[str, Row] | None:
    amounts = [(row, found[-1]) for row in rows if (found := MONEY.findall(row.text))]
    tendered = [_value(amount) for row, amount in amounts if _TENDERED.search(row.text)]
    change = [_value(amount) for row, amount in amounts if _CHANGE.search(row.text)][:1] or [0]
    paid = {round(given - change[0], 2) for given in tendered}

    def likelihood(option: tuple[Row, str]) -> tuple[bool, bool, bool]:
        text = option[0].text
        is_part = bool(_PARTIAL.search(text)) or (bool(_TAX.search(text)) and not _FINAL.search(text))
        return _value(option[1]) in paid, not is_part and len(MONEY.findall(text)) == 1, bool(_FINAL.search(text))

    totals = [
        (row, amount)
        for row, amount in amounts
        if _TOTAL.search(row.text)
        and _value(amount)
        and not (_CHANGE.search(row.text) or _INCLUDED_TAX.search(row.text))
        and not (_TENDERED.search(row.text) and change[0])
    ]
    best = max(reversed(totals), key=likelihood, default=None)  # a later line has the tax or the rounding in it
    if not (best and any(likelihood(best)[:2])) or re.match(r"0\d", best[1]):  # a leading nought is a misread digit
        return None
    # Where small coins are gone, the total is rounded on a later line, which may have no label.
    later = amounts[amounts.index(best) + 1 :]
    rounded = [(row, amount) for row, amount in later if 0 < abs(_value(amount) - _value(best[1])) < _ROUNDING]
    row, amount = rounded[0] if rounded and _value(best[1]) not in paid else best
    return amount, row


def _value(amount: str) -> float:
    return number_value(amount.strip("$£€₽¥ ").rstrip(","))
