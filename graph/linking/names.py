"""Which columns a word may name: by its stem, its root, its dimension, a synonym or its meaning."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from core.models.embedder import Embedder
from core.models.network import Floats
from core.models.registry import Models
from core.text.frequency import RARE, zipf
from core.text.packs import any_of, entries, listed
from core.text.words import FUNCTION_WORDS, fold, words
from graph.linking import wordnet
from graph.linking.dimensions import NOUNS, fit
from graph.linking.tokens import is_inflected, key, keys, keys_listed
from graph.tables import Column
from graph.weekdays import weekdays_in

BY_KIND, SURE, POSSIBLE = 0.9, 0.85, 0.3
_MINOR = keys_listed("minor_titles") | {key(word) for word in FUNCTION_WORDS}
_IN_STOCK, _DENYING = keys_listed("in_stock") | keys_listed("how_many_in_stock"), keys_listed("denying_titles")
_HOURS = keys_listed("hour_nouns")
_ANY_ROW, _NUMBERS, _TOTALS = keys_listed("any_row"), keys_listed("number_titles"), keys_listed("total_titles")
# The cosines at which a word begins to be a column's name, and is as near as meaning alone can bring it.
_ENGLISH_RANGE, _MULTILINGUAL_RANGE = (0.25, 0.75), (0.55, 0.95)
_NAME_ENDING = re.compile(f" {any_of(listed('tables.name_titles'))}$")
_BY_MEANING = 0.8
_SYNONYMS = [set(keys(group)) for pack in entries("queries.synonyms") for group in pack]


def title_of(name: str) -> str:
    return " ".join(words(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)))


class Names:
    def __init__(self, columns: Sequence[Column], models: Models) -> None:
        self._columns, self._models, self.english = columns, models, models.english
        self.titles = {column: self._major_words(column) for column in columns}
        self._words = {column: self._all_words(column) for column in columns}
        self.denying = [column for column in columns if not _DENYING.isdisjoint(keys(column.name))]
        self.prepositions = {fold(one.name) for one in columns} & listed("queries.preposition_titles")
        self._known = {word for known in self._words.values() for word in known}
        self._is_english = not any(is_inflected(column.name) for column in columns)
        self.by_letters = lru_cache(maxsize=4096)(self._by_letters)
        self.by_meaning = lru_cache(maxsize=4096)(self._by_meaning)
        self._vectors = cache(self._embed)

    def __contains__(self, word: object) -> bool:
        return key(str(word)) in self._known

    def prepare(self) -> None:
        self._vectors(self.embedder_for("")[0])
        wordnet.related("word")

    def embedder_for(self, words: str) -> tuple[Embedder, float, float]:
        """With the range of its cosines."""
        if self._is_english and words.isascii():
            return self._models.english, *_ENGLISH_RANGE
        return self._models.multilingual, *_MULTILINGUAL_RANGE

    def _major_words(self, column: Column) -> set[str]:
        title = set(keys(title_of(re.sub(r"\(.*\)", "", column.name))))
        return {word for word in title - _MINOR if word.isalnum()} or title

    def _all_words(self, column: Column) -> dict[str, float]:
        """Its own title, and more faintly the kind of thing that it holds."""
        domain, table = column.domain, column.table
        kinds = (
            {*self._major_words(domain), *keys(title_of(domain.table.name))} if domain is domain.table.key else set()
        )
        if column is not domain and domain is not domain.table.key:
            kinds = set(keys(title_of(domain.table.name)))
        found = dict.fromkeys(_ANY_ROW, 0.6) if column is table.key else {}
        found |= dict.fromkeys(kinds - _MINOR, 1.0 if column is domain else BY_KIND)
        found |= {word: 0.7 for word in keys(title_of(column.name)) if word not in _MINOR or word in _NUMBERS}
        return found | dict.fromkeys(self.titles[column], 1.0)

    def _by_letters(self, word: str) -> dict[Column, float]:
        stem = key(word)
        akin = {other: 0.88 for group in _SYNONYMS if stem in group for other in group & self._known}
        akin |= {other: how for other in self._known if (how := _likeness(word, stem, other))}
        found = {
            column: max(how * akin.get(other, 0) for other, how in known.items())
            for column, known in self._words.items()
            if known
        }
        if max(found.values(), default=0) < SURE:
            related = {key(other) for other in wordnet.related(word)}
            found |= {
                column: 0.7 for column, title in self.titles.items() if title & related and found.get(column, 0) < 0.7
            }
        if days := weekdays_in(word):  # "Saturday" is in the column "Weekend"
            covering = (
                one for one in self._columns if any(days <= weekdays_in(part) for part in (one.name, *words(one.name)))
            )
            found |= {column: max(found.get(column, 0), BY_KIND) for column in covering}
        if stem in _HOURS:
            found |= {
                one: max(found.get(one, 0), fit("time", one) - 0.05) for one in self._columns if one.kind == "time"
            }
        if stem in _IN_STOCK:
            found |= {
                column: max(found.get(column, 0), BY_KIND) for column in self._columns if column is column.table.stock
            }
        if name := NOUNS.get(stem):
            found |= {column: max(found.get(column, 0), 0.95 * fit(name, column)) for column in self._columns}
        return {column: how for column, how in found.items() if how > 0}

    def _by_meaning(self, word: str) -> dict[Column, float]:
        embedder, low, high = self.embedder_for(word)
        cosines = (self._vectors(embedder) @ embedder.embed(word)).max(axis=0)
        nearness = _BY_MEANING * np.clip((cosines - low) / (high - low), 0, 1)
        found = {column: float(how) for column, how in zip(self._columns, nearness, strict=True) if how > 0.1}
        for total in (
            column for column in self._columns if len(self.titles[column]) == 1 and self.titles[column] <= _TOTALS
        ):
            # A word that is as near to several figures as to any one of them means their total.
            parts = sorted(found.get(column, 0) for column in total.table.columns if column.kind == "number")
            found |= {total: parts[-1] + 0.05} if len(parts) > 2 and parts[-2] > parts[-1] - 0.15 > 0 else {}
        return found

    def _embed(self, embedder: Embedder) -> Floats:
        """Each column by its title, and by a few of its values, since "Name" says little."""
        titles = [_NAME_ENDING.sub("", title_of(column.name)) or column.name for column in self._columns]
        samples = [
            ", ".join(text[:30] for text in column.sample[:5]) if column.kind == "text" else title
            for column, title in zip(self._columns, titles, strict=True)
        ]
        tables = [
            title_of(column.table.name) if column is column.table.key is column.domain else title
            for column, title in zip(self._columns, titles, strict=True)
        ]
        vectors = {text: embedder.embed(text) for text in {*titles, *samples, *tables}}
        return np.array([[vectors[text] for text in texts] for texts in (titles, samples, tables)])


def _likeness(word: str, stem: str, other: str) -> float:
    if stem == other:
        return 1
    shared = Prefix.similarity(stem, other)
    if shared >= max(4, 0.75 * min(len(stem), len(other))) and max(len(stem), len(other)) - shared <= 4:
        return SURE if shared > 4 or shared >= min(len(stem), len(other)) else 0.6
    if len(other) > 3 and zipf(word) == RARE and OSA.distance(stem, other, score_cutoff=1) == 1:
        return SURE
    return 0.6 if len(other) == shared == 3 and (zipf(other) < 4 or len(stem) > 6) else 0  # an abbreviation
