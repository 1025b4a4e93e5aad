import re
from bisect import bisect
from dataclasses import replace

from core.answers import AnswerType, Ask, Candidate, Question, Step
from core.calibration import probability
from core.models.reader import Reader
from core.models.reranker import Reranker
from core.text.answer_types import could_be
from core.text.quantities import quantities
from core.text.sentences import Span
from core.text.words import is_negated, stems
from retrieval import excerpts
from retrieval.agreement import corroborated, is_twin
from retrieval.hits import Hit
from retrieval.library import Library
from retrieval.rows import cell_asked_for
from retrieval.signals import common_signals, is_casual, shortlist

_SURE = 0.7
_HEADING_CONFIDENCE = 0.9
_SECTION_SHOWN = 1200
_MOST_READ = 3
_SURE_MARGIN, _LEAST_HOPE = 12, 0.5
_CHARACTERS_READ = 900
_CHARACTERS_RANKED = 350
_TRUSTED_MARGIN = -4  # below it the reader's span is noise, and the sentence is found by search alone


class DocumentAnswerer:
    """Reads the best passage, and the next ones only while in doubt."""

    def __init__(self, library: Library, reader: Reader, reranker: Reranker) -> None:
        self._library, self._reader, self._reranker = library, reader, reranker

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        if question.about_own_case:
            return []
        hits = self._library.search.hits(question)
        if titled := [hit for hit in hits if hit.is_verbatim and not hit.passage.question]:
            return [self._whole_section(titled[0], hits)]
        candidates = []
        near = shortlist(hits, pairs=False, limit=_MOST_READ)
        for hit in near:
            if not _is_worth_reading(hit, hits):
                candidates += [_unread(hit)] if hit is near[0] else []
                continue
            candidates.append(self._judge(hit, hits))
            if candidates[-1].confidence >= _SURE and not any(is_twin(hit, other) for other in near[len(candidates) :]):
                break
        return sorted(candidates, key=lambda candidate: -candidate.confidence)

    def _whole_section(self, hit: Hit, hits: list[Hit]) -> Candidate:
        """For a question that is a heading, word for word."""
        first, *rest = [entry.passage for entry in self._library.around(hit.source(""), hit.query.question.scopes)] or [
            hit.passage
        ]
        text = first.text
        for passage in rest:
            if len(text) + len(passage.text) > _SECTION_SHOWN or passage.place != first.place:
                break
            text += f"\n\n{passage.text}"
        source = replace(hit.source(first.text), place=first.place, context=first.text)
        steps = (Step("step_passage", {"file": source.file}),)
        return corroborated(
            Candidate("documents", _HEADING_CONFIDENCE, text, (text,), (source,), steps=steps), hit, hit.best, hits
        )

    def _judge(self, hit: Hit, hits: list[Hit]) -> Candidate:
        text, question = hit.passage.text, hit.query.question
        has_short_answer = _has_short_answer(question)
        line = excerpts.one_line(hit) if has_short_answer else None
        span, margin = cell_asked_for(hit, line) if line else None, None
        if not span and hit.query.english and has_short_answer:
            span, margin = self._read(hit, line)
        quote = excerpts.quote(hit, span)
        start, end = span or _narrowed(hit)
        signals = common_signals(hit, hits, text[start:end])
        if hit.query.english and (margin is None or is_casual(hit)):  # it adds nothing to a reading of a full question
            signals["relevance"] = self._relevance(hit)
        if margin is not None:
            signals |= _reading_signals(hit, margin, text[start:end], text[slice(*quote)])
        source = hit.source(text[slice(*quote)])
        candidate = Candidate(
            "documents",
            probability(calibration_for(signals), signals),
            excerpts.shown(hit, quote),
            (text[start:end],),
            (source,),
            steps=(Step("step_passage", {"file": source.file}), Step("step_quote", {"quote": source.quote})),
            evidence=signals,
        )
        sentence = max(0, bisect([left for left, _ in hit.passage.spans], start) - 1)
        return corroborated(candidate, hit, sentence, hits)

    def _read(self, hit: Hit, line: Span | None) -> tuple[Span | None, float]:
        start, end = line or excerpts.window(hit, _CHARACTERS_READ)
        text = re.sub(r"\s", " ", hit.passage.text[start:end])
        # Headings distract the reader, unless the question leans on one.
        only_in_title = hit.passage.title_stems.difference(*hit.passage.sentence_stems)
        preface = _preface(hit) if hit.query.share_near(only_in_title) else ""
        readings = self._reader.read(_as_written_question(hit.query.question.text), text, preface)
        reading = next((one for one in readings if could_be(hit.query.question, text[one.start : one.end])), None)
        if reading is None:
            return None, min([_TRUSTED_MARGIN, *(one.margin for one in readings)])
        span = (start + reading.start, start + reading.end)
        return span if reading.margin > _TRUSTED_MARGIN else None, reading.margin

    def _relevance(self, hit: Hit) -> float:
        start, end = excerpts.window(hit, _CHARACTERS_RANKED)
        return self._reranker.relevance(hit.query.question.text, _preface(hit) + hit.passage.text[start:end]) / 10


def _is_worth_reading(hit: Hit, hits: list[Hit]) -> bool:
    """The reader is most of a turn's time, and is spared a passage that even a sure reading could not save."""
    question = hit.query.question
    if not (hit.query.english and _has_short_answer(question)) or question.near or question.rejected:
        return True
    signals = common_signals(hit, hits, hit.passage.text)
    signals |= _reading_signals(hit, _SURE_MARGIN, "", hit.passage.text) | {"relevance": _SURE_MARGIN / 10}
    return probability(calibration_for(signals), signals) >= _LEAST_HOPE


def _unread(hit: Hit) -> Candidate:
    """So that the log has a best guess."""
    sentence = hit.passage.sentences[hit.best]
    return Candidate("documents", 0, sentence, (sentence,), (hit.source(sentence),))


def _has_short_answer(question: Question) -> bool:
    return question.expects not in (AnswerType.TOPIC, AnswerType.YES_NO)


def calibration_for(signals: dict[str, float]) -> str:
    if signals["foreign"]:
        return "foreign passage"
    if "margin" in signals:
        return "casual reading" if signals["casual"] else "reading"
    return "passage" if "relevance" in signals else "multilingual passage"


def _reading_signals(hit: Hit, margin: float, answer: str, quote: str) -> dict[str, float]:
    question = hit.query.question
    answer_stems = set(stems(answer))
    return {
        "casual": is_casual(hit),
        "margin": max(-15, min(15, margin)) / 10,
        "near margin": max(-4, min(4, margin)) / 4,
        "quote coverage": hit.query.share_in({*stems(quote), *hit.passage.title_stems}),
        "echo": len(answer_stems & set(stems(question.text))) / (len(answer_stems) or 1),
        "lone negation": is_negated(question.text) and not is_negated(quote),
        "explanation": question.expects in (AnswerType.MANNER, AnswerType.REASON),
    }


def _narrowed(hit: Hit) -> Span:
    """The best sentence, or its only number where a number was asked for."""
    start, end = hit.passage.spans[hit.best]
    found = quantities(hit.passage.text[start:end]) if hit.query.question.expects is AnswerType.QUANTITY else []
    return (start + found[0].start, start + found[0].end) if len(found) == 1 else (start, end)


def _preface(hit: Hit) -> str:
    return "".join(f"{heading}. " for heading in hit.passage.headings[-2:])


def _as_written_question(text: str) -> str:
    """The reader has only ever seen questions with a capital letter and a question mark."""
    text = re.sub(r"\bi\b", "I", text.strip(" ?!."))
    return f"{text[:1].upper()}{text[1:]}?"
