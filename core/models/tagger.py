"""The names of people, places and organisations in a text."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

from core.errors import AskwellError
from core.models.cache import model_folder
from core.models.network import Network
from core.text.detection import language_of
from core.text.sentences import split_to_fit

KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation", "MISC": "name"}
_CHARACTERS_TAGGED = 600


@dataclass(frozen=True)
class Name:
    kind: str
    start: int
    end: int


class NameTagger(Network):
    task = "tag"
    max_tokens = 384

    def names(self, text: str) -> list[Name]:
        if language_of(text) == "ru":
            return [Name(KINDS[span.type], span.start, span.stop) for span in _russian()(text).spans]
        pieces = split_to_fit(text, _CHARACTERS_TAGGED) if text.strip() else ()
        return [
            Name(one.kind, start + one.start, start + one.end)
            for start, end in pieces
            for one in self._tagged(text[start:end])
        ]

    def _tagged(self, text: str) -> list[Name]:
        encoding, logits = self._run(text)
        labels = json.loads((model_folder(self.name, self.task) / "config.json").read_bytes())["id2label"]
        found: list[Name] = []
        is_open, previous = False, None
        for word, (start, end), best in zip(encoding.word_ids, encoding.offsets, logits.argmax(axis=1), strict=True):
            place, _, kind = labels[str(best)].partition("-")
            if word is None:
                continue
            # A word is what its first piece is.
            if is_open and (word == previous or (place == "I" and KINDS.get(kind) == found[-1].kind)):
                found[-1] = Name(found[-1].kind, found[-1].start, end)
            elif word != previous and (is_open := kind in KINDS):
                found.append(Name(KINDS[kind], start, end))
            previous = word
        return found


@cache
def _russian() -> Any:
    if not find_spec("natasha"):
        raise AskwellError('Names in Russian need an extra: pip install ".[russian-names]"')
    from natasha import NewsEmbedding, NewsNERTagger

    return NewsNERTagger(NewsEmbedding())
