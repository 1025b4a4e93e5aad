"""Which cells a question names: whole, in part, by initials, misspelt or derived."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from core.text.frequency import RARE, zipf
from core.text.words import FUNCTION_WORDS
from graph.linking import wordnet
from graph.linking.tokens import Token, key, keys
from graph.tables import Column, Term

_LONGEST_NAME = 8
_MOST_TERMS = 2000
_PARTS = re.compile(r"[,;/()]| & | and ")
_PARTLY, _INITIALS, _MISSPELT, _DERIVED = 0.8, 0.85, 0.85, 0.8
_ADJECTIVE = re.compile(r"\w{3,}(?:ans?|ese|ish|i)$")
_SMALL_WORDS = {key(word) for word in FUNCTION_WORDS}

Cells = dict[Column, list[Term]]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    choices: dict[Column, tuple[tuple[Term, ...], float]]  # the terms in each column, and how surely they are meant


class Values:
    def __init__(self, columns: Sequence[Column], aliases: dict[str, str], hierarchies: Sequence[Column]) -> None:
        self.hierarchies = hierarchies
        self._whole: dict[tuple[str, ...], list[tuple[Column, Term]]] = defaultdict(list)
        self._holding: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        self._initials: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for column in columns:
            for term, text in column.shown.items():
                if not (isinstance(term, str) or (text.isalpha() and column.kind == "number")):  # "Free" is a word too
                    continue
                parts = _PARTS.split(text.lower()) if len(text) < 200 else []
                for name in {keys(part) for part in (text, *parts)} - {()}:
                    self._whole[name].append((column, term))
        for name in self._whole:
            for word in set(name):
                self._holding[word].append(name)
            if 1 < len(name) < 5:
                self._initials["".join(word[0] for word in name if word not in _SMALL_WORDS)].append(name)
        self._words = [word for word in self._holding if len(word) > 3 and word.isalpha()]
        self._aliases = {keys(alias): keys(value) for alias, value in aliases.items()}

    def __contains__(self, word: object) -> bool:
        return key(str(word)) in self._holding

    def in_hierarchies(self, name: str) -> Cells:
        return {column: terms for column, terms in self._cells([keys(name)]).items() if column in self.hierarchies}

    def mentions(self, tokens: Sequence[Token], text: str) -> list[Mention]:
        """The longest first."""
        spelt = [self._spelling(token) for token in tokens]
        found: list[Mention] = []
        for length in range(min(_LONGEST_NAME, len(tokens)), 0, -1):
            for start in range(len(tokens) - length + 1):
                span, words = tokens[start : start + length], tuple(spelt[start : start + length])
                sureness = (
                    1.0 if all(token.stem == word for token, word in zip(span, words, strict=True)) else _MISSPELT
                )
                before = tokens[start - 1].text if start else ""
                is_inside = any(one.start <= start and start + length <= one.end for one in found)
                choices: dict[Column, tuple[tuple[Term, ...], float]] = {}
                for names, how in self._names(span, words, text, before, is_inside=is_inside):
                    for column, terms in self._cells(names).items():
                        choices.setdefault(column, (tuple(dict.fromkeys(terms))[:_MOST_TERMS], sureness * how))
                        if how == _PARTLY and column is not column.table.key and _is_prose(column):
                            choices[column] = (tuple(dict.fromkeys([*choices[column][0], *terms])), choices[column][1])
                if choices:
                    found.append(Mention(start, start + length, choices))
        return found

    def _names(
        self, span: Sequence[Token], words: tuple[str, ...], text: str, before: str, *, is_inside: bool
    ) -> Iterator[tuple[list[tuple[str, ...]], float]]:
        """The surest first."""
        first, last = span[0], span[-1]
        is_marked = text[first.start : first.end].isupper() or (before in ("the", "in", "of") and first.text != "the")
        if any(token.weight for token in span) or (is_marked and first.start) or len(span) > 2:
            yield [self._aliases.get(words, words)], 1
        if len(span) == 1 and len(first.text) > 1 and (is_marked or zipf(first.text) < 5):
            shortened = [name for name in self._holding.get(first.text + "a", []) if len(name) == 1]
            yield self._initials.get(first.text, []) + shortened * (not first.weight), _INITIALS
        if not (first.weight and last.weight):
            return
        letters = "".join(token.text[0] for token in span if token.weight)
        if (
            len(span) > 1
            and all(token.weight >= 0.5 and token.text.isalpha() for token in span)
            and before in ("the", "in")
        ):
            yield [(short,) for short in (letters, f"{letters}a") if len(short) > 1 and zipf(short) < 5.5], _DERIVED
        if (
            not is_inside
            and any(token.weight > 0.1 and len(token.text) > 2 for token in span)
            and not (len(span) == 1 and first.number is not None)
        ):
            content = [word for token, word in zip(span, words, strict=True) if token.weight]
            fewest = min((self._holding.get(word, []) for word in content), key=len)
            is_tight = len(span) - len(content) < 2
            yield (
                [
                    name
                    for name in fewest
                    if set(content if is_tight and len(content) == len(span) else words) <= set(name)
                ],
                _PARTLY,
            )
        if _ADJECTIVE.match(last.text) or (len(last.text) > 4 and last.stem + "ia" in self._holding):
            near = process.extract(last.text, self._words, scorer=OSA.distance, score_cutoff=4, limit=20)
            roots = [
                word
                for word, _, _ in near
                if Prefix.similarity(word, last.text) >= max(4, len(word) - 1 - word.endswith("ia"))
            ]
            yield [(*words[:-1], root) for root in roots if root != words[-1]], _DERIVED

    def _cells(self, names: list[tuple[str, ...]]) -> Cells:
        cells: Cells = defaultdict(list)
        for name in names:
            for column, term in self._whole.get(name, ()):
                cells[column].append(term)
        return cells

    def _spelling(self, token: Token) -> str:
        """A real word is left alone: "cheapest" is no slip for "Cheapside"."""
        if token.stem in self._holding or len(token.text) < 4 or not token.text.isalpha() or token.weight < 1:
            return token.stem
        # The stemmer sometimes cuts two forms of a word at different places, and in Russian often.
        slack, shortest = (1, 6) if token.text.isascii() else (2, 3 if len(token.stem) < 6 else 5)
        cuts = [token.stem[:-n] for n in range(1, slack + 1) if len(token.stem) - n >= shortest]
        if cut := next(
            (word for word in (*cuts, token.text, *map(key, wordnet.synonyms(token.text))) if word in self._holding),
            None,
        ):
            return cut
        if zipf(token.text) > RARE:
            return token.stem
        edits = 2 if len(token.text) > 7 else 1
        for written in (token.stem, token.text):
            near = process.extractOne(written, self._words, scorer=OSA.distance, score_cutoff=edits)
            if near and near[0][0] == written[0]:
                return near[0]
        return token.stem


def _is_prose(column: Column) -> bool:
    """Lists and notes, where a word counts wherever it stands."""
    return any(len(text.split()) > 3 for text, _ in zip(column.shown.values(), range(30), strict=False))
