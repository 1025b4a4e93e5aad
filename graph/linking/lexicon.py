"""Every cell's text, found by its whole name, by any of its words or by its initials."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from core.packed import Integers, Texts
from core.text.packs import listed
from core.text.words import FUNCTION_WORDS
from graph.linking.tokens import key, keys
from graph.loading.cache import Cache
from graph.tables import Column
from graph.terms import Postings, Term, key_of

_MOST_TERMS = 20_000  # words that fit more cells than this name none, since a count of only some would be wrong
_LARGE = 50_000  # keys; such a column is searched apart, to spare a second copy of it
_PARTS = re.compile(rf"[,;/()]| (?:&|{'|'.join(sorted(listed('queries.and')))}) ")
_SMALL_WORDS = {key(word) for word in FUNCTION_WORDS}
_word_key = lru_cache(maxsize=4096)(key_of)


class Lexicon:
    """Texts are numbered through all the columns."""

    def __init__(self, columns: Sequence[tuple[Column, Column]], cache: Cache) -> None:
        """Each column comes with the one that is asked in its place: itself, or that of the leading version."""
        self._columns = [pair for pair in columns if pair[0].kind in ("text", "number")]
        self._firsts = np.cumsum([0, *(len(column.cells.texts) for column, _ in self._columns)], dtype=np.int32)
        self.weekday_columns = [column for column, asked in self._columns if column is asked and column.is_weekdays]
        words: dict[str, None] = {}
        parts = []
        for (column, _), first in zip(self._columns, self._firsts, strict=False):
            postings, spellings = cache.get(_indexed, column.cells.texts, column.kind == "text")
            parts.append(Postings(postings.keys, postings.numbers + first))
            words |= dict.fromkeys(spellings)
        self.words = list(words)  # those that may be misspelt
        self._parts = [part for part in parts if len(part.keys) > _LARGE]
        if small := [part for part in parts if len(part.keys) <= _LARGE]:
            every = np.concatenate([part.keys for part in small]), np.concatenate([part.numbers for part in small])
            self._parts.append(Postings.of(*every))

    def __contains__(self, word: str) -> bool:
        return bool(len(self._under(word)))

    def named(self, words: Sequence[str]) -> Integers:
        return self._under(f"={' '.join(words)}")

    def holding(self, words: Sequence[str]) -> Integers:
        return reduce(_shared, sorted(map(self._under, words), key=len))

    def with_initials(self, letters: str) -> Integers:
        return self._under(f".{letters}")

    def terms(self, found: Sequence[Integers]) -> dict[Column, tuple[Term, ...]]:
        if not any(map(len, found)):
            return {}
        texts = np.unique(np.concatenate(found))
        places, starts = np.unique(self._firsts.searchsorted(texts, "right") - 1, return_index=True)
        terms: dict[Column, tuple[Term, ...]] = {}
        for place, own in zip(places, np.split(texts, starts[1:]), strict=True):
            column, asked = self._columns[place]
            if len(own) <= _MOST_TERMS:
                held = map(column.cells.term, (own - self._firsts[place]).tolist())
                terms[asked] = tuple(dict.fromkeys([*terms.get(asked, ()), *held]))
        return terms

    def _under(self, name: str) -> Integers:
        found = [numbers for part in self._parts if len(numbers := part.under(_word_key(name)))]
        return found[0] if len(found) == 1 else np.concatenate([np.zeros(0, np.int32), *found])


def _shared(few: Integers, many: Integers) -> Integers:
    return few[np.isin(few, many)] if len(few) else few


def _indexed(texts: Texts, is_text: bool) -> tuple[Postings, Texts]:
    found, numbers, spellings = array("q"), array("i"), dict[str, None]()
    for number, text in enumerate(texts):
        if not (is_text or text[0].isalpha()) or (not is_text and any(map(str.isdigit, text))):  # "Free" is a word too
            continue
        whole = keys(text)
        parts = _PARTS.split(text.lower()) if len(text) < 200 else []
        names = {whole, *map(keys, parts if len(parts) > 1 else ())} - {()}
        initials = (
            "".join(word[0] for word in name if word not in _SMALL_WORDS) for name in names if 1 < len(name) < 5
        )
        filed = {*whole, *(f"={' '.join(name)}" for name in names), *(f".{one}" for one in initials if one.isalpha())}
        found.extend(map(_word_key, filed))
        numbers.extend([number] * len(filed))
        spellings |= dict.fromkeys(word for word in whole if len(word) > 3 and word.isalpha())
    return Postings.of(np.frombuffer(found, np.int64), np.frombuffer(numbers, np.int32)), Texts.of(spellings)
