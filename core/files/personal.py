"""Telling records of people, such as a customer list, from lists of branches or products."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import PurePath

from core.files.blocks import Block, Sheet
from core.text.packs import listed, pattern

_SAMPLE_ROWS = 200
_MOST = 0.5  # of a column's filled cells
_NAMED_SHARE = 0.25  # the packs know only the commonest given names
_FEWEST_LINES = 3
_EMAIL = re.compile(r"[\w.+-]+@([\w-]+)\.[\w.]+")
_PHONE = re.compile(
    r"(?<![\w.,/-])(?:\+\d|\(?0\d|\(\d{3}\)|8[ (-]+\d{3}|[78]9\d\d|\d{3}[.-]\d{3}[.-])(?:[ ().-]*\d){4,}"
)
_PHONE_DIGITS = range(9, 16)
_FIELD_END = re.compile(r"\s*(?:[,;:|\n•–—]|\S+@\S+|\S*\d\S*| - )\s*")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}")


def personal_blocks(blocks: Sequence[Block], file_name: str = "") -> set[int]:
    """The positions of such tables, of the rows that repeat them as text, and of such records written as lines."""
    found: set[int] = set()
    for position, block in enumerate(blocks):
        start = position
        while block.sheet and start and blocks[start - 1].kind == "row":
            start -= 1
        if block.sheet and is_personal(block.sheet, file_name, is_in_document=start < position):
            found.update(range(start, position + 1))
    if any(not blocks[position].place for position in found):  # a spreadsheet, whose notes may be about them too
        found.update(
            n for n, block in enumerate(blocks) if block.kind != "pair" and block.place and block.place.unit == "row"
        )
    return found | set(_listed_people(blocks))


def is_personal(sheet: Sheet, file_name: str, *, is_in_document: bool = False) -> bool:
    """Its rows are about people, and say how to reach them or something private."""
    columns = list(zip(*islice(sheet.rows, _SAMPLE_ROWS), strict=True))
    titles = [re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", title).strip() for title in sheet.header]

    def titled(key: str) -> list[int]:
        return [number for number, title in enumerate(titles) if pattern(f"personal.{key}").search(title)]

    def holding(test: Callable[[str], object], share: float = _MOST) -> list[int]:
        return [number for number, cells in enumerate(columns) if _share(cells, test) >= share]

    private = titled("private") + holding(_IBAN.search)
    contacts = titled("contact") + holding(_EMAIL.search) + holding(_has_phone) + holding(_has_street)
    wordy = set(holding(lambda cell: re.search(r"[^\W\d]{2}", cell))) - {*private, *contacts}
    if not (private or contacts):
        return False
    wordy -= set(holding(pattern("layout.flag").fullmatch))
    name = re.sub(r"[\W_]+", " ", f"{PurePath(file_name).stem} {sheet.name}")
    is_named_so = any(map(pattern("personal.member_of_the_public").search, name.split())) and not is_in_document
    if wordy.intersection(titled("member_of_the_public")) or (is_named_so and wordy and not titled("organisation")):
        return True
    # Names that the packs do not know, each with a mobile or an address of its own.
    is_reached_directly = titled("mobile") or holding(pattern("personal.mobile_number").match)
    unknown = holding(_is_capitalised_pair)[:1] if is_reached_directly or _are_mailed_by_name(columns) else []
    people = wordy.intersection(titled("person") + holding(_is_a_name, _NAMED_SHARE) + unknown).difference(
        titled("organisation")
    )
    if people.difference(titled("role")) and private:
        return True
    # A branch's manager does not make the branch's phone a person's.
    if min(wordy.intersection(titled("organisation")), default=len(titles)) < min(people, default=len(titles)):
        return False
    has_own_mail = bool(holding(_has_own_mail))
    # A handbook's table of whom to ask, and how to reach them at work.
    if is_in_document and titled("role") and not (has_own_mail or holding(_has_street)):
        return False
    others = wordy - people
    is_about_people = people and not (min(others, default=len(titles)) < min(people) and people <= set(titled("role")))
    return bool(is_about_people or has_own_mail or _is_a_mailing_list(columns, wordy))


def _is_a_mailing_list(columns: Sequence[Sequence[str]], wordy: set[int]) -> bool:
    """Addresses with nothing before them to say whose they are."""
    return any(
        _share(cells, _EMAIL.fullmatch) >= _MOST and len(set(cells)) >= _FEWEST_LINES
        for cells in columns[: min(wordy, default=len(columns))]
    )


def _listed_people(blocks: Sequence[Block]) -> Iterator[int]:
    """Text files and scans have no cells."""
    for is_record, group in groupby(range(len(blocks)), key=lambda position: _records_in(blocks[position]) > 0):
        run = list(group)
        if is_record and sum(_records_in(blocks[position]) for position in run) >= _FEWEST_LINES:
            yield from run


def _records_in(block: Block) -> int:
    text = block.text
    mails = len(_EMAIL.findall(text)) if "@" in text else 0
    is_private = (mails and _has_own_mail(text)) or (_has_phone(text) and _has_street(text))
    mobiles = len(pattern("personal.mobile_number").findall(text))
    is_direct = block.kind != "row" and (mobiles or (mails and _has_phone(text)))  # a table is judged as a whole
    if not (is_private or is_direct) or pattern("personal.organisation").search(text):
        return 0
    fields = _FIELD_END.split(text)
    names = sum(map(_is_a_name, fields))
    if is_private:
        return names or int(bool(mails))
    if pattern("personal.role").search(text):  # whom to ask at work
        return 0
    return max(min(names, max(mobiles, mails)), min(mobiles, sum(map(_is_capitalised_pair, fields))))


def _share(cells: Sequence[str], test: Callable[[str], object]) -> float:
    filled = [cell for cell in cells if cell]
    return sum(bool(test(cell)) for cell in filled) / len(filled) if filled else 0


def _is_a_name(cell: str) -> bool:
    words = re.findall(r"[^\W\d]+", cell.casefold())
    is_plain = len(words) <= 4 and not re.search(r"[\d&]|['’]s\b", cell) and not pattern("personal.place").search(cell)
    return is_plain and bool(
        listed("personal.given_names").intersection(words) or pattern("personal.styled_name").search(cell)
    )


def _is_capitalised_pair(cell: str) -> bool:
    return len(cell.split()) in (2, 3) and cell.istitle() and not pattern("personal.place").search(cell)


def _are_mailed_by_name(columns: Sequence[Sequence[str]]) -> bool:
    """As in z.quill@ or zed_quill@."""
    return any(_share(cells, re.compile(r"[^\W\d_]+[._][^\W\d_]+\d*@").match) >= _MOST for cells in columns)


def _has_phone(text: str) -> bool:
    found = [one for one in _PHONE.findall(text) if not re.fullmatch(r"\d{12,}", one)]  # which is a barcode
    return any(sum(map(str.isdecimal, one)) in _PHONE_DIGITS for one in found)


def _has_street(text: str) -> bool:
    return bool(pattern("personal.street").search(text))


def _has_own_mail(text: str) -> bool:
    return not listed("personal.mail_hosts").isdisjoint(_EMAIL.findall(text.casefold()))
