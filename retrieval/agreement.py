"""Whether other files say the same as an answer, or something else."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.answers import Candidate, Source, Step
from core.text.answer_types import CALENDAR
from core.text.quantities import quantities
from core.text.words import FUNCTION_WORDS, fold, is_negated, stem, stems
from retrieval.hits import Hit

_SAME_SUBJECT = 0.55
_SAME_CLAIM = 0.72
_SAME_WORDING = 0.85
_COVERAGE_SLACK = 0.2
_LEAST_COVERAGE = 0.65
_TWIN_COVERAGE = 0.6
_ODDS_PER_AGREEING_FILE = 2
_OTHERS_COMPARED = 5
_MINUTES_IN = {
    stem(unit): minutes
    for units, minutes in (
        ("minute минута минут", 1),
        ("hour час", 60),
        ("day день дня дней сутки суток", 60 * 24),
        ("week неделя недель", 60 * 24 * 7),
        ("month месяц месяцев", 60 * 24 * 30),
        ("year год лет", 60 * 24 * 360),
    )
    for unit in units.split()
}
_NAME = re.compile(r"[\w.+-]+@[\w.-]+\w|(?<=[a-zа-я,:] )[A-ZА-Я][^\W\d]+")


def corroborated(candidate: Candidate, hit: Hit, sentence: int, hits: Sequence[Hit]) -> Candidate:
    """`candidate`, which rests on that sentence of `hit`, with the files that agree and those that conflict."""
    agreeing: dict[str, Source] = {}
    conflicting: dict[str, Source] = {}
    for other in hits[:_OTHERS_COMPARED]:
        file = other.entry.file
        if file == hit.entry.file or other.query is not hit.query or file in agreeing | conflicting:
            continue
        closeness = other.sentence_vectors @ hit.sentence_vectors[sentence]
        closest = int(closeness.argmax())
        verdict = _compare(hit, sentence, other, closest, float(closeness[closest]))
        if verdict is not None:
            (agreeing if verdict else conflicting)[file] = other.source(other.passage.sentences[closest])
    raised = candidate.confidence * _ODDS_PER_AGREEING_FILE ** min(len(agreeing), 2)
    steps = [Step("step_agrees", {"file": file}) for file in agreeing]
    steps += [Step("step_conflicts", {"file": file}) for file in conflicting]
    return replace(
        candidate,
        confidence=raised / (raised + 1 - candidate.confidence),
        sources=(*candidate.sources, *agreeing.values()),
        conflicts=tuple(conflicting.values()),
        steps=(*candidate.steps, *steps),
    )


def is_parallel(hit: Hit, other: Hit) -> bool:
    """Whether another passage says the same thing, another file says otherwise, or it is said of another product."""
    if other.passage.text == hit.passage.text or is_twin(hit, other):
        return True
    if other.query is not hit.query or other.entry.file == hit.entry.file:
        return False
    closeness = float(other.sentence_vectors[other.best] @ hit.sentence_vectors[hit.best])
    return _compare(hit, hit.best, other, other.best, closeness) is not None


def is_twin(hit: Hit, other: Hit) -> bool:
    """Whether a passage under another heading has the question's words too: "how long is the warranty?"."""
    return (
        not (hit.passage.question or other.passage.question)
        and other.passage.title != hit.passage.title
        and other.signals["sentence coverage"] >= hit.signals["sentence coverage"] > _TWIN_COVERAGE
        and other.signals["title coverage"] >= hit.signals["title coverage"]
    )


def _compare(hit: Hit, sentence: int, other: Hit, closest: int, closeness: float) -> bool | None:
    """True if the two sentences agree, False if they conflict, None if they are about different things."""
    if hit.passage.question and other.passage.question:  # a bare "30 days" takes its meaning from its question
        same_question = float(hit.title_vector @ other.title_vector) >= _SAME_WORDING
        closeness = max(closeness, _SAME_CLAIM) if same_question else closeness
    # The other sentence must answer the question too, or any two prices would conflict.
    is_relevant = other.coverage[closest] >= max(_LEAST_COVERAGE, hit.coverage[sentence] - _COVERAGE_SLACK)
    is_rewording = closeness >= _SAME_CLAIM and other.coverage[closest] >= hit.coverage[sentence] - _COVERAGE_SLACK
    if closeness < _SAME_SUBJECT or not (is_relevant or is_rewording):
        return None
    ours, theirs = hit.passage.sentences[sentence], other.passage.sentences[closest]
    asked = set(stems(hit.query.question.text))
    our_values, their_values = _values(ours, asked), _values(theirs, asked)
    shared = our_values.keys() & their_values.keys() - ({"name"} if closeness < _SAME_CLAIM else set())
    if any(our_values[unit] - their_values[unit] and their_values[unit] - our_values[unit] for unit in shared):
        return False
    if is_negated(ours) != is_negated(theirs):
        return False if closeness >= _SAME_CLAIM and not shared else None
    has_amounts = (our_values.keys() | their_values.keys()) - {"name"}
    return True if shared - {"name"} or (closeness >= _SAME_WORDING and not has_amounts) else None


def _values(sentence: str, asked: set[str]) -> dict[str, set[float | str]]:
    """What a sentence commits to, by unit: amounts, days and months, names and addresses."""
    values: dict[str, set[float | str]] = defaultdict(set)
    for quantity in quantities(sentence):
        if minutes := _MINUTES_IN.get(quantity.unit):
            values["duration"].add(quantity.value * minutes)
        else:
            values["" if quantity.unit in FUNCTION_WORDS else quantity.unit].add(quantity.value)
    for day in CALENDAR.findall(fold(sentence)):
        values["calendar"].add(stem(day))
    for name in map(fold, _NAME.findall(sentence)):
        if stem(name) not in asked and not CALENDAR.match(name):
            values["name"].add(stem(name))
    return values
