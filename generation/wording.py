"""A candidate in words: the answer inside its sentence, and where it is from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.answers import Candidate, Source
from core.text.detection import language_of
from core.text.words import words
from generation.catalogue import Catalogue


@dataclass(frozen=True)
class Part:
    """Style is kept beside the text and never in it, so no text can be taken for markup."""

    text: str
    style: Literal["plain", "strong", "note"] = "plain"


CERTAIN_ENOUGH = 0.65
GAP = Part("\n\n")


def word_answer(candidate: Candidate, question: str, say: Catalogue) -> list[Part]:
    answer = _emphasised(
        candidate.text, candidate.values[0] if len(candidate.values) == 1 else "", candidate.sources[0].quote
    )
    if (
        candidate.route == "faq"
        and candidate.sources[0].place.unit != "annotation"
        and words(title := candidate.sources[0].title) not in ([], words(question))
    ):
        answer = [Part(f"{title}\n", "note"), *answer]  # a "no" must be seen with the question that it answers
    answer = [*_language_note(candidate.sources[0], question, say), *answer]
    cited = "; ".join(dict.fromkeys(citation(source, say) for source in candidate.sources))
    if not candidate.conflicts:
        hedge = [Part(say("unsure"), "note"), GAP] if candidate.confidence < CERTAIN_ENOUGH else []
        note = [Part(f"{candidate.note}\n", "note")] if candidate.note else []
        return [*hedge, *answer, GAP, *note, Part(say("source", citation=cited), "note")]
    parts = [Part(say("conflict")), GAP, *answer, Part(f"\n{cited}", "note")]
    for source in candidate.conflicts:
        parts += [GAP, Part(source.quote), Part(f"\n{citation(source, say)}", "note")]
    return parts


def word_closest(sources: Sequence[Source], question: str, say: Catalogue) -> list[Part]:
    parts = []
    for source in sources:
        title = [Part(f"{source.title}\n", "strong")] if source.title else []
        cited = Part("\n" + say("source", citation=citation(source, say)), "note")
        parts += [GAP, *_language_note(source, question, say), *title, Part(source.quote), cited]
    return parts


def _language_note(source: Source, question: str, say: Catalogue) -> list[Part]:
    if source.language in ("", say.language, language_of(question)):
        return []
    return [Part(say("quoted_in", language=say.label(source.language, "language")) + "\n", "note")]


def word_source(source: Source, say: Catalogue) -> list[Part]:
    passage = _emphasised(source.context or source.quote, source.quote, source.quote)
    return [Part(citation(source, say), "note"), GAP, *passage]


def citation(source: Source, say: Catalogue) -> str:
    if source.place.unit == "correction":
        return say("our_team")
    place = say(f"place_{source.place.unit}", value=source.place.value) if source.place.value else ""
    file = say("your_photo") if source.place.unit == "picture" else source.file
    return f"{file}, {place}" if place else file


def _emphasised(text: str, value: str, quote: str) -> list[Part]:
    """The value as whole words, and where it stands in the quote if it does."""
    pattern = re.compile(rf"(?<![a-z\d]){re.escape(value)}(?![a-z\d])")
    found = pattern.search(text, max(0, text.find(quote))) or pattern.search(text)
    if not (value and found) or value == text:
        return [Part(text)]
    return [Part(text[: found.start()]), Part(value, "strong"), Part(text[found.end() :])]
