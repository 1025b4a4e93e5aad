"""What the larger model is shown. It all comes from searches within the asker's own scopes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.skills.table_questions import TableQuestions
from core.answers import Candidate, Question
from core.text.detection import language_of
from core.text.sentences import sentences
from generation.llm.opinions import Option
from retrieval import excerpts, versions
from retrieval.answerer import PassageAnswerer
from retrieval.hits import Hit
from retrieval.passages import without_links

_LONGEST_QUERY, _LONGEST_RESULT = 200, 700  # characters


@dataclass(frozen=True)
class Listed:
    found: Hit | Candidate  # a passage, or one reading of the question against a table, with its result
    option: Option


class Shortlist:
    def __init__(self, tables: TableQuestions, passages: PassageAnswerer, most_passages: int, least: float) -> None:
        self._tables, self._passages, self._most, self._least = tables, passages, most_passages, least

    def first(self, question: Question, readings: Sequence[Candidate], hits: Sequence[Hit]) -> list[Listed]:
        """The ranking sees fewer passages than may be sent, so the search's next best follow its own."""
        sound = {one.values: one for one in self._tables.alternatives(question)}
        own = {one.values: one for one in readings if one.values in sound or one.confidence >= self._least}
        further = self._new(self._passages.hits(question), hits) if len(hits) < self._most else []
        return [*map(_reading, (sound | own).values()), *map(_passage, [*hits, *further][: self._most])]

    def second(self, question: Question, query: str, shown: Sequence[Listed]) -> list[Listed]:
        """The query is the model's, so how well a passage matches it says nothing of the user's question."""
        query = query[:_LONGEST_QUERY]
        language = language_of(query) or question.language
        asked = replace(question, text=query, language=language, background="", thread=(), near=None)
        hits = versions.meant(question, self._passages.hits(asked))
        seen = [one.found for one in shown if isinstance(one.found, Hit)]
        return list(map(_passage, self._new(hits, seen)[: self._most]))

    @staticmethod
    def _new(hits: Sequence[Hit], seen: Sequence[Hit]) -> list[Hit]:
        return [replace(hit, is_verbatim=False) for hit in hits if all(hit.entry != one.entry for one in seen)]


def _passage(hit: Hit) -> Listed:
    """Sentences that are left out keep their places, so that a quote's can be found in the passage."""
    (start, end), passage = excerpts.window(hit), hit.passage
    sent = [without_links(passage.text[left:right]) if start <= left < end else "" for left, right in passage.spans]
    return Listed(hit, Option(passage.label, sent))


def _reading(reading: Candidate) -> Listed:
    return Listed(reading, Option(reading.sources[0].file, [reading.query, *sentences(reading.text[:_LONGEST_RESULT])]))
