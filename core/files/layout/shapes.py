"""What kind of thing a cell holds. A header is a row whose cells are of other kinds than those below."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from core.files.blocks import UNKNOWN
from core.files.layout.grid import Row
from core.text.packs import listed, pattern

TEXT, PLAIN, MONEY = "text", "plain", "money"
SAMPLE_ROWS = 30

_DIGITS = r"\d+(?:[ .,'’]\d+)*"
_WORD = r"[^\W\d_]{1,9}\.?"
_SHAPES = {
    PLAIN: re.compile(rf"[-−+(]?(?:{_DIGITS}|[.,]\d+)(?:[eE][-+]?\d+)?[)*]*"),
    "date": re.compile(
        rf"\d{{1,4}}[./-](?:\d\d?|{_WORD})[./-]\d{{1,4}}(?:[ T].*)?|\d\d? {_WORD},? \d{{4}}|{_WORD} \d\d?, \d{{4}}"
    ),
    "time": re.compile(r"\d+:\d\d.{0,16}|\d\d?(?:\.\d\d)? ?[ap]m\b.{0,12}", re.IGNORECASE),
    MONEY: re.compile(rf"(?:{_WORD} ?)?[-−(]?(?:[$€£¥₽₹₴] ?-?\d.{{0,16}}|{_DIGITS} ?[$€£¥₽₹₴].{{0,10}})"),
    "percent": re.compile(rf"[-−+]?{_DIGITS} ?%"),
    "measure": re.compile(rf"[-−+<>~≈]? ?{_DIGITS}(?: ?[-–/x×+] ?{_DIGITS})*\+?(?: ?°?{_WORD}[²³]?(?:/{_WORD})?)?"),
    "address": re.compile(r"\S+@\S+|https?://\S+|\+?[\d ()-]{9,}"),
}
_LONGEST_FIGURE = 80
_YEAR = re.compile(r"(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?")


@lru_cache(100_000)
def shape(cell: str) -> str:
    """Empty for an empty cell, and for one such as "POA" that may stand in any column."""
    if cell == UNKNOWN or not re.search(r"\w", cell) or pattern("layout.placeholder").fullmatch(cell):
        return ""
    if len(cell) > _LONGEST_FIGURE or not re.search(r"[\d@/]", cell):
        return TEXT
    return next((name for name, written in _SHAPES.items() if written.fullmatch(cell)), TEXT)


def is_figure(cell: str) -> bool:
    return shape(cell) not in ("", TEXT)


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def is_prose(cell: str) -> bool:
    return (
        len(cell.split()) > 6 or (" " in cell and cell.endswith((".", "!"))) or bool(pattern("layout.note").match(cell))
    )


@lru_cache(100_000)
def amount(cell: str) -> tuple[float, int] | None:
    """Its value and how many decimals it shows. Three digits after a mark are thousands, in every cell alike."""
    if shape(cell) not in (PLAIN, MONEY, "percent", "measure") or len(numbers := re.findall(_DIGITS, cell)) != 1:
        return None
    decimals = re.search(r"[.,](\d\d?|\d{4,})$|^0[.,](\d+)$", numbers[0])
    places = len(decimals[1] or decimals[2]) if decimals else 0
    value = float(re.sub(r"\D", "", numbers[0])) / 10**places
    return -value if re.match(r"\D*[-−(]", cell) else value, places


def figure_columns(rows: Sequence[Row]) -> dict[int, set[str]]:
    """The columns that mostly hold figures, with the shapes that those have."""
    found = {}
    for column, cells in enumerate(zip(*(row.cells for row in rows[:SAMPLE_ROWS] if not row.is_label), strict=True)):
        shapes = Counter(filter(None, map(shape, cells)))
        if shapes and 2 * shapes[TEXT] <= shapes.total():
            found[column] = set(shapes) - {TEXT}
    return found


def contrast(row: Row, others: Sequence[Row]) -> tuple[int, int]:
    """In how many of the others' columns of figures the row differs from them, and in how many it agrees."""
    agrees = [
        shape(row.cells[column]) in shapes
        for column, shapes in figure_columns(others).items()
        if shape(row.cells[column])
    ]
    return agrees.count(False), agrees.count(True)


def title_share(cells: Sequence[str]) -> float:
    """How many of those that are words are the usual titles of columns, such as "Unit price"."""
    wordy = [
        re.findall(r"[^\W\d_]+", re.sub(r"\(.*\)|, .*", "", cell).casefold()) for cell in cells if shape(cell) == TEXT
    ]
    titles = listed("layout.titles")
    known = [
        words
        for words in wordy
        if 0 < len(words) <= 3 and not titles.isdisjoint({words[0], words[-1], words[-1].removesuffix("s")})
    ]
    return len(known) / len(wordy) if wordy else 0
