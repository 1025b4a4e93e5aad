"""Cutting a file's blocks into passages along its own structure."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import ceil
from pathlib import PurePosixPath

from core.answers import Place
from core.files.blocks import UNRANKED, Block
from core.text import packs
from core.text.sentences import Span, sentence_spans, sentences, split_to_fit
from core.text.words import stems

LONGEST_PASSAGE = 700  # what the models can read at a glance
LONGEST_STEPS = 3000  # steps are of use only together, and this is about what fits in one chat message
_LONGEST_ANSWER = 1200  # under a heading that asks; a longer one is searched and shown in parts

_QUESTION_LABEL = re.compile(rf"(?:{packs.pattern('passages.question').pattern})\s?\d*\s?:\s*", re.IGNORECASE)
_ANSWER_LABEL = re.compile(rf"(?:^|\s)(?:{packs.pattern('passages.answer').pattern})\s?:\s*")
_NUMBER_LABEL = re.compile(r"^\d+[.)]\s+")
_FIGURE, _CAPTION_WORDS = re.compile(r"\W?\d(?!\d*[.)](?: |$))"), 5
_LINK = re.compile(r" \((?:https?://|mailto:)\S+\)")
DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?([0-3]\d))?)?(?!\d)")
_STEP = re.compile(rf"(?:{packs.pattern('passages.step').pattern})\s*\d|\d{{1,2}}[.)]\s", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    text: str
    headings: tuple[str, ...]
    place: Place
    question: str = ""  # set where the text is the operator's answer to it

    @property
    def title(self) -> str:
        return self.question or (self.headings[-1] if self.headings else "")

    @property
    def is_row(self) -> bool:
        return self.place.unit == "row" and not self.question

    @property
    def label(self) -> str:
        """What the text needs to stand alone: its document's title, its headings and its question."""
        return " › ".join(filter(None, (*self.headings, self.question)))

    @cached_property
    def spans(self) -> list[Span]:
        return [
            (start + left, start + right)
            for start, end in sentence_spans(self.text)
            for left, right in split_to_fit(self.text[start:end], LONGEST_PASSAGE)
        ]

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def sentence_stems(self) -> list[frozenset[str]]:
        return [frozenset(stems(sentence)) for sentence in self.sentences]

    @cached_property
    def title_stems(self) -> frozenset[str]:
        return frozenset(stems(self.question or " ".join(self.headings)))

    @cached_property
    def stems(self) -> frozenset[str]:
        return self.title_stems.union(stems(" ".join(self.headings)), *self.sentence_stems)


def without_links(text: str) -> str:
    """To a model an address is only noise, and costs as much as a sentence."""
    return _LINK.sub("", text)


def cut_passages(blocks: Sequence[Block], file: str = "") -> Iterator[Passage]:
    """Each one's first heading is the document's title: the declared one, else its first heading, else its name."""
    declared = next((block.text for block in blocks if block.kind == "title"), "")
    body = [part for block in blocks if block.kind not in ("title", "notice") for part in _promote_question(block)]
    if opening := _opening_heading(body):
        body = [replace(opening, level=-1), *body[1:]]
    body = list(_with_captions_as_items(body))
    title = declared or ("" if opening else re.sub(r"[-_\s]+", " ", DATE.sub("", PurePosixPath(file).stem)).strip())
    # The date in a file's name is often all that tells it from last year's.
    dated = "" if (date := _date_in(file)).split(" ")[-1] in f"{title} {opening and opening.text}" else f" ({date})"
    for passage in _passages(list(_sections(body))):
        if opening and passage.place.unit == "heading":  # the document's title locates nothing in it
            passage = replace(passage, place=Place("heading", passage.place.value.removeprefix(f"{opening.text} › ")))
        first, *others = dict.fromkeys(filter(None, (title, *passage.headings))) or [""]
        yield replace(passage, headings=tuple(filter(None, (first + dated, *others))))


def _date_in(file: str) -> str:
    year, month, day = found.groups() if (found := DATE.search(PurePosixPath(file).name)) else ("", "", "")
    return " ".join(filter(None, [day and day.lstrip("0"), month and calendar.month_name[int(month)], year]))


def _with_captions_as_items(blocks: Sequence[Block]) -> Iterator[Block]:
    """A page's key figures are set as headings, each over a caption: "30", "places". They are lines of one list."""
    position, in_figures = 0, False
    while position < len(blocks):
        block, *below = blocks[position : position + 3]
        is_captioned = block.kind == "heading" and [one.kind for one in below] in (
            ["paragraph", "heading"],
            ["paragraph"],
        )
        is_short = is_captioned and all(
            len(without_links(one.text).split()) <= _CAPTION_WORDS for one in (block, below[0])
        )
        if is_short and (_FIGURE.match(block.text) or (in_figures and not below[0].text.endswith("."))):
            yield from [] if in_figures else [Block("heading", "", block.level)]
            yield Block("item", f"{block.text}: {below[0].text}", place=block.place)
            position, in_figures = position + 2, True
        else:
            yield block
            position, in_figures = position + 1, False


def _opening_heading(blocks: Sequence[Block]) -> Block | None:
    """The first block, if it heads the whole document and not just its first section."""
    levels = [block.level for block in blocks if block.kind == "heading"]
    if len(blocks) < 2 or blocks[0].kind != "heading" or blocks[0].text.endswith("?"):
        return None
    is_outermost = all(level > levels[0] for level in levels[1:])
    return blocks[0] if is_outermost or (blocks[1].kind == "heading" and levels[1] <= levels[0]) else None


def _passages(sections: list[tuple[tuple[str, ...], list[Block]]]) -> Iterator[Passage]:
    for headings, section in sections:
        title = headings[-1] if headings else ""
        for pair in (block for block in section if block.kind == "pair"):
            yield Passage(pair.text, headings, _place([pair], headings), pair.question)
        groups = _with_lead_ins([block for block in section if block.kind != "pair"])
        whole = "\n\n".join(map(_joined, groups))
        if title.endswith("?") and 0 < len(whole) <= _LONGEST_ANSWER:
            yield Passage(whole, headings[:-1], _place(section, headings), _NUMBER_LABEL.sub("", title))
            continue
        for _, on_page in groupby(groups, key=lambda group: group[0].place):
            yield from _page_passages(list(on_page), headings)


def _promote_question(block: Block) -> Iterator[Block]:
    """A "Q: ..." line, or a question on a line of its own, is a heading in all but its markup."""
    label = _QUESTION_LABEL.match(block.text) if block.kind != "pair" else None
    if label:
        question, *answer = _ANSWER_LABEL.split(block.text[label.end() :], maxsplit=1)
        yield Block("heading", question.strip(" .?") + "?", block.level or UNRANKED, block.place)
        yield from (Block("paragraph", text, place=block.place) for text in answer if text)
    elif block.kind != "paragraph":
        yield block
    elif block.text.endswith("?") and len(block.text) < 200 and len(sentence_spans(block.text)) == 1:
        yield replace(block, kind="heading", level=UNRANKED)
    else:
        answer_label = _ANSWER_LABEL.match(block.text)
        yield replace(block, text=block.text[answer_label.end() :]) if answer_label else block


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    path: list[Block] = []
    section: list[Block] = []
    for block in [*blocks, Block("heading", "")]:
        if block.kind != "heading":
            section += [block] if block.text.strip() else []
            continue
        headings = tuple(heading.text for heading in path if heading.text)
        if section:
            yield headings, section
        elif path and path[-1].level >= block.level and _is_statement(path[-1].text):
            yield headings[:-1], [replace(path[-1], kind="paragraph")]
        path = [*(heading for heading in path if heading.level < block.level), block]
        section = []


def _is_statement(heading: str) -> bool:
    """Of a heading with nothing under it: "Closed on 1 May" is a fact in large type, and "See also" is not."""
    return len(heading.split()) > 2 and not heading.endswith("?")


def _with_lead_ins(blocks: Sequence[Block]) -> list[list[Block]]:
    """Each list or table, with the paragraph before it; every other paragraph alone."""
    groups: list[list[Block]] = []
    for block in blocks:
        listed = block.kind in ("item", "row") or _STEP.match(block.text)
        if groups and (listed or groups[-1][-1].text.endswith(":")):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _page_passages(groups: list[list[Block]], headings: tuple[str, ...]) -> Iterator[Passage]:
    merged: list[tuple[str, list[Block]]] = []
    for text, blocks in (piece for group in groups for piece in _fitted(group)):
        if merged and len(merged[-1][0]) + len(text) <= LONGEST_PASSAGE:
            merged[-1] = (f"{merged[-1][0]}\n\n{text}", merged[-1][1] + blocks)
        else:
            merged.append((text, blocks))
    return (Passage(text, headings, _place(blocks, headings)) for text, blocks in merged)


def _fitted(group: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    """A group that is too long is cut, and each piece of a list repeats its lead-in."""
    text = _joined(group)
    lead_in = sentences(group[0].text)[-1] if len(group) > 1 and group[0].kind == "paragraph" else ""
    lead_in = lead_in if len(lead_in) < LONGEST_PASSAGE / 2 else ""
    longest = LONGEST_STEPS if any(_STEP.match(block.text) for block in group) else LONGEST_PASSAGE
    # Pieces of about one size, so that no last sentence is left on its own.
    size = min(longest, len(text) // ceil(len(text) / longest) + longest // 5)
    for start, end in split_to_fit(text, size if max(map(len, sentences(text))) <= size else longest):
        covered = group if end - start == len(text) else _covered(group, start, end)
        repeats = lead_in and start >= len(group[0].text)
        if repeats or text[start:end] != lead_in:  # alone, it would only promise the list
            yield (f"{lead_in}\n" if repeats else "") + text[start:end], covered


def _covered(group: list[Block], start: int, end: int) -> list[Block]:
    covered, offset = [], 0
    for block in group:
        if offset >= end:
            break
        offset += len(block.text) + 1
        if offset > start:
            covered.append(block)
    return covered


def _joined(group: list[Block]) -> str:
    return "\n".join(block.text for block in group)


def _place(blocks: Sequence[Block], headings: tuple[str, ...]) -> Place:
    first, last = blocks[0].place, blocks[-1].place
    if first and last:
        return first if first == last else Place(first.unit, f"{first.value}–{last.value}")
    return Place("heading", " › ".join(headings[-2:]))
