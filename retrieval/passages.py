"""Cutting a file's blocks into passages along its own structure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from core.answers import Place
from core.files.blocks import UNRANKED, Block
from core.text.sentences import Span, sentence_spans, split_to_fit
from core.text.words import stems

LONGEST_PARAGRAPH = 1500
LONGEST_LIST = 3000  # about what fits in one chat message
SHORT_SECTION = 450
_LONGEST_SENTENCE = 700

_QUESTION_LABEL = re.compile(r"(?:q|question|в|вопрос)\s?\d*\s?:\s*", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"(?:^|\s)(?:A|Answer|О|Ответ)\s?:\s*")
_NUMBER_LABEL = re.compile(r"^\d+[.)]\s+")
_STEP = re.compile(r"(?:(?:step|шаг)\s*\d|\d{1,2}[.)]\s)", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    text: str
    headings: tuple[str, ...]
    place: Place
    question: str = ""  # set where the text is the operator's answer to it

    @property
    def title(self) -> str:
        return self.question or (self.headings[-1] if self.headings else "")

    @cached_property
    def spans(self) -> list[Span]:
        return [
            (start + left, start + right)
            for start, end in sentence_spans(self.text)
            for left, right in split_to_fit(self.text[start:end], _LONGEST_SENTENCE)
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


def cut_passages(blocks: Sequence[Block]) -> Iterator[Passage]:
    sections = list(
        _sections(
            [part for block in blocks if block.kind not in ("title", "notice") for part in _promote_question(block)]
        )
    )
    outermost = {headings[0] for headings, _ in sections if headings}
    for passage in _passages(sections):
        if len(outermost) == 1 and passage.place.unit == "heading":  # the document's title locates nothing in it
            short = passage.place.value.removeprefix(f"{next(iter(outermost))} › ")
            passage = replace(passage, place=Place("heading", short))
        yield passage


def _passages(sections: list[tuple[tuple[str, ...], list[Block]]]) -> Iterator[Passage]:
    for headings, section in sections:
        title = headings[-1] if headings else ""
        for pair in (block for block in section if block.kind == "pair"):
            yield Passage(pair.text, headings, _place([pair], headings), pair.question)
        groups = _with_lead_ins([block for block in section if block.kind != "pair"])
        whole = "\n\n".join(map(_joined, groups))
        if title.endswith("?") and 0 < len(whole) <= LONGEST_LIST:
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
        if merged and len(merged[-1][0]) + len(text) <= SHORT_SECTION:
            merged[-1] = (f"{merged[-1][0]}\n\n{text}", merged[-1][1] + blocks)
        else:
            merged.append((text, blocks))
    return (Passage(text, headings, _place(blocks, headings)) for text, blocks in merged)


def _fitted(group: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    """A group that is too long is cut, and each piece of a list repeats its lead-in."""
    text = _joined(group)
    lead_in = group[0].text if len(group) > 1 and group[0].text.endswith(":") and len(group[0].text) < 300 else ""
    for start, end in split_to_fit(text, LONGEST_LIST if len(group) > 1 else LONGEST_PARAGRAPH):
        covered = group if end - start == len(text) else _covered(group, start, end)
        yield (f"{lead_in}\n" if start and lead_in else "") + text[start:end], covered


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
