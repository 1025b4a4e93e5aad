"""One passage held against one question."""

from dataclasses import dataclass

from core.answers import Source
from core.models.network import Floats
from retrieval.index import Entry
from retrieval.passages import Passage


@dataclass(eq=False)
class Hit:
    entry: Entry
    is_english: bool  # question and passage both are, so the English models apply
    is_verbatim: bool  # the question is the passage's title, as when a button is pressed
    sentence_vectors: Floats
    sentence_scores: Floats
    signals: dict[str, float]  # each stage of the ranking adds its own
    score: float  # the search's
    chance: float = 0  # that it answers the question, by the last stage that has weighed it
    answer: tuple[int, int] | None = None  # where the reader found the short answer

    @property
    def passage(self) -> Passage:
        return self.entry.passage

    @property
    def best(self) -> int:
        """The number of the sentence that is nearest to the question."""
        return int(self.sentence_scores.argmax())

    def is_in_section_of(self, source: Source) -> bool:
        return (source.file, source.title) == (self.entry.file, self.passage.title)

    def source(self, quote: str) -> Source:
        entry, passage = self.entry, self.passage
        return Source(entry.file, passage.place, quote, passage.text, entry.scope, passage.title, entry.language)
