"""Entities from the operator's lookups, regexes and synonyms."""

import re
from collections.abc import Iterator
from typing import Any

from core.text.words import WORD, fold, is_inflected, stem
from nlu.parse import Entity
from nlu.rasa.training import TrainingData


class ListedEntities:
    def __init__(self, training: TrainingData) -> None:
        self._synonyms = training.synonyms
        self._regexes = [
            (name, re.compile(pattern, re.IGNORECASE))
            for name, patterns in training.regexes.items()
            for pattern in patterns
        ]
        self._values = {_key(value): (name, value) for name, values in training.lookups.items() for value in values}
        self._values |= {
            _key(variant): self._values[_key(str(value))]
            for variant, value in training.synonyms.items()
            if _key(str(value)) in self._values
        }
        self._longest = max(map(len, self._values), default=0)

    def find(self, text: str) -> Iterator[Entity]:
        """Regex matches, then lookups from the longest on."""
        for name, pattern in self._regexes:
            yield from (Entity(name, match[0], *match.span()) for match in pattern.finditer(text) if match[0])
        found, key = list(WORD.finditer(text)), _key(text)
        for length in range(min(self._longest, len(found)), 0, -1):
            for first in range(len(found) - length + 1):
                if listed := self._values.get(key[first : first + length]):
                    yield Entity(*listed, found[first].start(), found[first + length - 1].end())

    def canonical(self, value: Any) -> Any:
        return self._synonyms.get(value.casefold(), value) if isinstance(value, str) else value


def _key(text: str) -> tuple[str, ...]:
    """Names that change their endings, as Russian ones do, are matched by stem."""
    return tuple(stem(word) if is_inflected(word) else word for word in map(fold, WORD.findall(text)))
