"""Passages that say the same thing of different years, places or plans, and which of them a question means."""

from collections.abc import Sequence

from core.answers import Question
from core.text import packs
from core.text.words import stems
from retrieval.hits import Hit
from retrieval.passages import DATE

_PARALLEL = 0.55  # the cosine between two sentences that differ only in their subject and its figures
_MOST_COMPARED = 20


def meant(question: Question, hits: Sequence[Hit]) -> list[Hit]:
    """Without those that are about another year, or about a place or plan other than the one that the user names."""
    said, hits = f"{question.background} {question.text}", hits[:_MOST_COMPARED]
    if years := _years(said):
        hits = [
            hit
            for hit in hits
            if not _dates(hit) or years & _years(f"{hit.entry.file} {hit.passage.label} {hit.passage.text}")
        ]
    if question.near and packs.pattern("followups.other_one").search(question.text):
        hits = [hit for hit in hits if not hit.is_in_section_of(question.near)]
    # What the message names counts before the profile, and that before the conversation.
    namings = [set(stems(said)), set(question.hints), *(set(stems(one)) for one in reversed(question.thread))]
    return [hit for hit in hits if not any(_supersedes(other, hit, namings) for other in hits)]


def are_parallel(hit: Hit, other: Hit) -> bool:
    """Whether they stand in the same place under different titles, and their best sentences run alike."""
    ours, theirs = hit.passage.headings, other.passage.headings
    return (
        len(ours) == len(theirs)
        and sum(one != another for one, another in zip(ours, theirs, strict=True)) <= 1
        and (hit.entry.file, ours) != (other.entry.file, theirs)
        and closeness(hit, other) >= _PARALLEL
    )


def closeness(hit: Hit, other: Hit) -> float:
    if hit.is_english != other.is_english:  # their vectors are of different models
        return 0
    return float(hit.sentence_vectors[hit.best] @ other.sentence_vectors[other.best])


def _supersedes(hit: Hit, other: Hit, namings: list[set[str]]) -> bool:
    if not are_parallel(hit, other):
        return False
    ours, theirs = _name(hit) - _name(other), _name(other) - _name(hit)
    is_a_version = bool(_dates(hit) and _dates(other)) and _undated(hit) == _undated(other)
    for named in namings if ours and theirs else ():
        if theirs & named:
            return False
        if ours & named if is_a_version else ours <= named:  # "March" is enough of a date
            return ours.isdisjoint(other.passage.stems) or is_a_version
    return is_a_version and max(_dates(hit)) > max(_dates(other))


def _years(text: str) -> set[str]:
    return {year for year, _, _ in DATE.findall(text)}


def _name(hit: Hit) -> set[str]:
    return set(stems(" ".join(hit.passage.headings)))


def _dates(hit: Hit) -> list[tuple[str, ...]]:
    """Each a year, and a month and day where they are given."""
    return DATE.findall(" ".join([hit.entry.file, *hit.passage.headings[:1]]))


def _undated(hit: Hit) -> str:
    return DATE.sub("", hit.entry.file)
