"""Who a receipt, an invoice or a letter is from. Nothing labels the name and address, so their position must tell."""

import re
from collections.abc import Sequence

from core.media.layout import Row
from core.text import packs
from core.text.shapes import DATE, MONEY

_HEAD_ROWS = 14
_LONGEST_ADDRESS = 5
_OTHER_DETAIL = re.compile(rf"{packs.pattern('receipts.other_detail').pattern}|@\w+\.|\.com\b", re.IGNORECASE)
_REGISTRATION = re.compile(r"\(?[A-Z]{0,3} ?\d[\d -]{4,}-? ?[A-Z]?\)?$")
_STREET = re.compile(rf"{packs.pattern('receipts.street').pattern}|^\d+[\w/-]*[,.] ?\w|^\d+-\w+ |\d,$", re.IGNORECASE)
_POSTCODE = re.compile(r"(?<![\w-])\d{5,6}(?![\w-])|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_TRADE, _LEGAL_FORM = packs.pattern("receipts.trade"), packs.pattern("receipts.legal_form")


def address(rows: Sequence[Row]) -> str:
    lines = _head(rows)
    return " ".join(_before_details(line) for line in lines[_address_lines(lines)])


def issuer(rows: Sequence[Row]) -> str:
    lines = _head(rows)
    above = lines[: _address_lines(lines).start] or lines[:3]
    names = [
        (number, name)
        for number, line in enumerate(above)
        if _is_name(name := _REGISTRATION.sub("", line).strip()) and not _OTHER_DETAIL.search(line)
    ]
    if not names:
        return ""
    number, name = next((found for found in names if _LEGAL_FORM.search(found[1])), names[-1])
    # A long name runs over several lines, and then its last line is short.
    earlier = dict(names)
    while number - 1 in earlier and (
        len(_LEGAL_FORM.sub("", name)) < 12 or name.count(")") > name.count("(") or _TRADE.match(name)
    ):
        number -= 1
        name = f"{earlier[number]} {name}"
    return name


def _head(rows: Sequence[Row]) -> list[str]:
    """Specks and logos read as scraps of a letter or two."""
    lines = [" ".join(piece.text for piece in row.pieces if len(piece.text) > 2 or len(row.pieces) > 1) for row in rows]
    return [line for line in lines if line][:_HEAD_ROWS]


def _address_lines(lines: list[str]) -> slice:
    for start, line in enumerate(lines):
        begins = _STREET.search(line) or (start and _POSTCODE.search(line) and _is_name(line))
        if begins and _before_details(line) and not (_LEGAL_FORM.search(line) or _is_other(line)):
            end = start + 1
            while end < min(len(lines), start + _LONGEST_ADDRESS) and _continues(lines[end - 1], lines[end]):
                end += 1
            return slice(start, end)
    return slice(0, 0)


def _continues(previous: str, line: str) -> bool:
    is_wordless = not (_is_name(line) or _POSTCODE.fullmatch(line) or line.endswith(","))
    return (
        _before_details(previous) == previous and bool(_before_details(line)) and not (is_wordless or _is_other(line))
    )


def _is_other(line: str) -> bool:
    plain = packs.pattern("receipts.house_number").sub("", _before_details(line))
    return bool(DATE.search(line) or MONEY.search(line) or re.search(r"\d{7}|:", plain))


def _before_details(line: str) -> str:
    """An address may share its last line with a telephone number."""
    detail = _OTHER_DETAIL.search(line)
    return line if not detail else line[: detail.start()].strip() if detail.start() > 15 else ""


def _is_name(line: str) -> bool:
    return (
        sum(map(str.isalpha, line)) > max(3, len(line) / 3)
        and not DATE.search(line)
        and not re.fullmatch(r"\(.*\)", line)
    )
