"""The one shape that every format is read into."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.answers import Place

BULLET = "• "
SEVERAL = "\x1f"  # between the values of one cell
UNKNOWN = "#VALUE?"  # a formula that has no value
UNRANKED = 9  # the level of a line that is a heading only by its looks
LABEL = 10  # the level of a tab's or an accordion's label. A heading with no text ends it
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\ufeff\ufffe\x00\x02"))
_OTHER_FORM = re.compile(
    "[\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]|(?<=[\\d\uff10-\uff19])\uff0e"
)  # ligatures, wide letters


@dataclass(frozen=True)
class Sheet:
    """A table of data, as text."""

    name: str
    header: list[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int]  # of the rows in the file, where it has them
    is_exact: bool = False  # it says itself what its rows are, and the first column names them
    place: Place | None = None  # in a document
    copies: Sequence[tuple[int, int]] = ()  # the row and column of each cell that only repeats a merged one


@dataclass(frozen=True)
class Block:
    """A title is one that the file declares apart from its text. A notice is for the operator, and is never served."""

    kind: Literal["title", "notice", "heading", "paragraph", "item", "row", "pair", "table"]
    text: str
    level: int = 0  # of a heading; 1 is the outermost
    place: Place | None = None  # page, slide or row, in formats that have them
    question: str = ""  # of a pair, whose text is the answer
    sheet: Sheet | None = None  # of a table, which has no text


def title(text: str) -> list[Block]:
    return [Block("title", tidy(text))] if text.strip() else []


def notice(text: str) -> Block:
    return Block("notice", text)


def with_link(text: str, link: str) -> str:
    """A link's text, such as "Book here", is no use in a chat without its address."""
    link = link.removeprefix("mailto:")
    is_shown = "." in text and text.strip(" ()").rstrip("/.,") in link
    return f"{text} ({link})" if re.match(r"https?://|[^/]+@", link) and text.strip() and not is_shown else text


def tidy(text: str) -> str:
    """One line, with single spaces and composed letters."""
    text = _OTHER_FORM.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text.translate(_INVISIBLE))
    return unicodedata.normalize("NFC", " ".join(text.split()))
