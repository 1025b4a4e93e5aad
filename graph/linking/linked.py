"""One question, with everything that its words may stand for. Choosing among these is the parser's job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from core.answers import AnswerType
from core.text.packs import pattern
from graph.linking import wordnet
from graph.linking.cues import Cue, find_cues
from graph.linking.literals import find_literals, weekdays_named
from graph.linking.meanings import Meanings
from graph.linking.names import POSSIBLE, SURE, Names
from graph.linking.phrasing import plainly
from graph.linking.tokens import LIGHT, VERB, Span, keys, tokenise
from graph.linking.values import Mention, Values
from graph.query import Filter
from graph.tables import Attribute, Column
from graph.teaching import Annotation
from graph.terms import Term

Earlier = dict[Column, tuple[Term, ...]]
_LONGEST_QUESTION, _MOST_MEANT = 40, 3


class Linked:
    def __init__(
        self,
        text: str,
        expects: AnswerType,
        values: Values,
        names: Names,
        meanings: Meanings,
        taught: Sequence[tuple[Annotation, Column]],
        earlier: Earlier,
        today: date,
    ) -> None:
        text = plainly(text, lambda word: word in values or max(names.by_letters(word).values(), default=0) >= SURE)
        self.text, self.expects, self.names = text, expects, names
        self.tokens = tokens if len(tokens := tokenise(text)) <= _LONGEST_QUESTION else []
        self.cues = find_cues(self.tokens)
        self.literals = find_literals(self.tokens, text, today)
        for n in (cue.end for cue in self.of("count") if cue.end < len(tokens) and tokens[cue.end].is_a("countable")):
            self.tokens[n] = replace(self.tokens[n], weight=1)
        self._by_letters = [
            dict(names.by_letters(token.text)) if token.weight or token.text in names.prepositions else {}
            for token in self.tokens
        ]
        self.mentions = [one for one in map(self._credible, values.mentions(self.tokens, text)) if one.choices]
        for n, token in enumerate(self.tokens):
            if (days := weekdays_named(token, today)) and (choices := values.on_days(days)):
                self.mentions = [
                    one for one in self.mentions if (one.start, one.end) != (n, n + 1) or one.choices.keys() - choices
                ]
                self.mentions.append(Mention(n, n + 1, choices, written=token.text.capitalize()))
        self.conditions: list[tuple[int, int, Filter]] = []
        self.annotations: dict[Column, Annotation] = {}
        for annotation, column in taught:
            self._apply(annotation, column)
        if earlier:
            choices = {column: (terms, 1.0) for column, terms in earlier.items()}
            self.mentions += [Mention(cue.start, cue.end, choices, is_earlier=True) for cue in self.of("earlier")]
        self.mentions += self._kinds(values)
        meant = meanings.mentions(self.tokens, self._unknown(values), self.mentions)
        self.mentions += sorted(meant, key=lambda one: -max(how for _, how in one.choices.values()))[:_MOST_MEANT]
        self.mentions.sort(key=lambda one: one.start - one.end)

    def of(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    @property
    def is_anchored(self) -> bool:
        """Whether any word plainly belongs to a table. Most questions for documents stop here, at no cost."""
        is_measured = any(cue.dimension or cue.kind == "extreme" for cue in self.cues) or bool(self.literals)
        return not pattern("queries.arithmetic").search(self.text) and (
            is_measured
            or any(not one.by_meaning or self._is_asked_about for one in self.mentions)
            or any(
                how >= 0.6
                for token, found in zip(self.tokens, self._by_letters, strict=True)
                if token.weight
                for how in found.values()
            )
        )

    @property
    def _is_asked_about(self) -> bool:
        """Whether it could be a lookup, unlike "why" and "how do I"."""
        return self.expects not in (AnswerType.MANNER, AnswerType.REASON)

    @cached_property
    def affinity(self) -> list[dict[Column, float]]:
        """For each word, how likely it is to name each column."""
        found = [dict(columns) for columns in self._by_letters]
        claimed = {
            n
            for one in self.mentions
            for n in range(one.start, one.end)
            if any(how == 1 for _, how in one.choices.values())
        }
        spoken_for: list[Span] = [*self.literals, *self.of("extreme", "compare", "not", "count", "sum", "avg")]
        claimed |= {n for one in spoken_for for n in range(one.start, one.end)}
        for n in claimed:
            found[n] = {column: how for column, how in found[n].items() if how >= SURE}
        for n, token in enumerate(self.tokens):
            if token.weight and token.text.isalpha() and n not in claimed and max(found[n].values(), default=0) < SURE:
                for column, how in self.names.by_meaning(token.text).items():
                    how = min(how, POSSIBLE - 0.01) if token.weight == LIGHT else how  # a hint, and never a name
                    found[n][column] = max(how, found[n].get(column, 0))
        for cue in self.of("not"):  # "not a member" is in the column "Non-member"
            found[cue.start] |= dict.fromkeys(self.names.denying, 1.0)
        for n in range(1, len(found)):  # in "population density" the second word is the column
            heads = [column for column, how in self._by_letters[n].items() if how >= SURE and column.kind == "number"]
            is_one_title = any(self._by_letters[n - 1].get(column) == 1 for column in heads)
            if (
                n - 1 not in claimed
                and not is_one_title
                and any(how == 1 and column.kind == "number" for column, how in self._by_letters[n - 1].items())
            ):
                found[n - 1] |= {column: max(0.9, found[n - 1].get(column, 0)) for column in heads}
        return found

    def gap(self, start: int, end: int) -> int:
        """The words that matter between two places."""
        return sum(token.weight >= VERB for token in self.tokens[start:end])

    def _unknown(self, values: Values) -> set[int]:
        """The content words that are no cell's, no title's and no operation's."""
        spans: list[Span] = [*(one for one in self.mentions if one.written), *self.literals, *self.cues]
        taken = {n for one in spans for n in range(one.start, one.end)}
        words = (n for n, token in enumerate(self.tokens) if token.weight > LIGHT and token.text.isalpha())
        return {
            n
            for n in words
            if n not in taken
            and self.tokens[n].text not in values
            and max(self._by_letters[n].values(), default=0) < SURE
        }

    def _credible(self, mention: Mention) -> Mention:
        """A word that is a column's title or an operation is not also part of some cell."""
        operations = {n for cue in self.cues if cue.kind != "earlier" for n in range(cue.start, cue.end)}
        if any(cue.start < mention.start and mention.end <= cue.end for cue in self.of("degree", "count")):
            return replace(mention, choices={})
        words = [n for n in range(mention.start, mention.end) if self.tokens[n].weight]
        if words and all(n in operations or 1 in self._by_letters[n].values() for n in words):
            is_a_name = len(words) > 1 or words[0] not in operations
            kept = {
                column: choice
                for column, choice in mention.choices.items()
                if choice[1] == 1 or (is_a_name and len(words) > 1)
            }
            return replace(mention, choices=kept)
        return mention

    def _apply(self, annotation: Annotation, column: Column) -> None:
        for wording in annotation.wordings:
            places = [self._find(keys(part)) for part in wording.split("$x") if keys(part)]
            if places and all(places):
                covered = [n for place in places for n in place]
                self.cues = [cue for cue in self.cues if cue.start not in covered or cue.kind == "asks"]
                if annotation.test:
                    self.conditions.append(
                        (
                            covered[0],
                            max(covered[-1], covered[0] + 1),  # its noun still names the table
                            Filter(Attribute(column), annotation.test, (annotation.bound,)),
                        )
                    )
                    continue
                self.annotations[column] = annotation
                for n in (n for n in covered if self.tokens[n].weight):
                    self._by_letters[n][column] = 1.0

    def _find(self, wanted: tuple[str, ...]) -> range:
        stems = tuple(token.stem for token in self.tokens)
        return next(
            (range(n, n + len(wanted)) for n in range(len(stems)) if stems[n : n + len(wanted)] == wanted), range(0)
        )

    def _kinds(self, values: Values) -> Iterator[Mention]:
        """A sparrow is in no table, but it is a bird, and what is true of birds is in a table that has an "is a"."""
        for n, token in enumerate(self.tokens):
            if (
                token.weight > LIGHT
                and not self._by_letters[n]
                and not any(one.start <= n < one.end for one in self.mentions)
            ):
                for kind in wordnet.kinds_of(token.text) if values.hierarchies else ():
                    if cells := values.in_hierarchies(kind):
                        yield Mention(n, n + 1, {column: (terms, 0.85) for column, terms in cells.items()})
                        break
