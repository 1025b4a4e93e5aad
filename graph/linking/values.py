"""Which cells a question names: whole, in part, by initials, misspelt or derived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from core.packed import Integers
from core.text.frequency import RARE, zipf
from core.text.packs import listed, pattern
from core.text.words import fold, is_negated
from graph.linking import wordnet
from graph.linking.lexicon import Lexicon
from graph.linking.tokens import LIGHT, VERB, Token, is_inflected, key, keys
from graph.tables import Column
from graph.terms import Term
from graph.weekdays import weekdays_in

_LONGEST_NAME = 8
_PARTLY, _INITIALS, _MISSPELT, _DERIVED = 0.8, 0.85, 0.85, 0.8


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    choices: dict[Column, tuple[tuple[Term, ...], float]]  # the terms in each column, and how surely they are meant
    by_meaning: bool = False
    is_earlier: bool = False
    written: str = ""  # the user's word, where it says more than the cells do


class Values:
    def __init__(self, lexicon: Lexicon, aliases: dict[str, str], hierarchies: Sequence[Column]) -> None:
        self.lexicon, self.hierarchies = lexicon, hierarchies
        self._aliases = {keys(alias): keys(value) for alias, value in aliases.items()}

    def __contains__(self, word: object) -> bool:
        return key(str(word)) in self.lexicon

    def on_days(self, days: frozenset[int]) -> dict[Column, tuple[tuple[Term, ...], float]]:
        """A timetable that leaves out a day says that nothing is on then, so such a column has no terms for it."""
        return {
            column: (tuple(fold(text) for text in column.cells.texts if weekdays_in(text) & days), 1.0)
            for column in self.lexicon.weekday_columns
        }

    def in_hierarchies(self, name: str) -> dict[Column, tuple[Term, ...]]:
        cells = self.lexicon.terms([self.lexicon.named(keys(name))])
        return {column: terms for column, terms in cells.items() if column in self.hierarchies}

    def mentions(self, tokens: Sequence[Token], text: str) -> list[Mention]:
        """The longest first."""
        spelt = [self._spelling(token) for token in tokens]
        found: list[Mention] = []
        for length in range(min(_LONGEST_NAME, len(tokens)), 0, -1):
            for start in range(len(tokens) - length + 1):
                span, words = tokens[start : start + length], tuple(spelt[start : start + length])
                sureness = 1.0 if words == tuple(token.stem for token in span) else _MISSPELT
                before = tokens[start - 1] if start else None
                is_inside = any(one.start <= start and start + length <= one.end for one in found)
                choices: dict[Column, tuple[tuple[Term, ...], float]] = {}
                for texts, how in self._texts(span, words, text, before, is_inside=is_inside):
                    for column, terms in self.lexicon.terms(texts).items():
                        if how < 1 and column.is_remarks:  # "not during pregnancy" is no match for "pregnancy"
                            terms = tuple(term for term in terms if not is_negated(str(term)))
                        if not terms:
                            continue
                        choices.setdefault(column, (terms, sureness * how))
                        if how == _PARTLY and column is not column.table.key and _holds_lists(column):
                            choices[column] = (tuple(dict.fromkeys([*choices[column][0], *terms])), choices[column][1])
                if choices:
                    found.append(Mention(start, start + length, choices))
        return found

    def _texts(
        self, span: Sequence[Token], words: tuple[str, ...], text: str, before: Token | None, *, is_inside: bool
    ) -> Iterator[tuple[list[Integers], float]]:
        """The surest first."""
        first, last, lexicon = span[0], span[-1], self.lexicon
        is_introduced = bool(before and before.is_a("before_a_name") and not first.is_a("article"))
        is_marked = is_introduced or text[first.start : first.end].isupper()
        if any(token.weight for token in span) or (is_marked and first.start) or len(span) > 2:
            yield [lexicon.named(self._aliases.get(words, words))], 1
        if len(span) == 1 and len(first.text) > 1 and (is_marked or zipf(first.text) < 5):
            shortened = [] if first.weight else [lexicon.named((f"{first.text}a",))]
            yield [lexicon.with_initials(first.text), *shortened], _INITIALS
        if not (first.weight and last.weight):
            return
        if len(span) > 1 and is_introduced and all(token.weight >= VERB and token.text.isalpha() for token in span):
            letters = "".join(token.text[0] for token in span)
            yield [lexicon.named((short,)) for short in (letters, f"{letters}a") if zipf(short) < 5.5], _DERIVED
        is_telling = any(token.weight > LIGHT and len(token.text) > 2 for token in span)
        if is_telling and not is_inside and not (len(span) == 1 and first.number is not None):
            yield [lexicon.holding(words)], _PARTLY
        yield [lexicon.named((*words[:-1], root)) for root in self._places(last) if root != words[-1]], _DERIVED

    def _places(self, token: Token) -> list[str]:
        """Those that an adjective such as "Peruvian" may be made from."""
        endings = tuple(listed("queries.place_endings"))
        is_cut = len(token.text) > 4 and any(token.stem + ending in self.lexicon for ending in endings)
        if not (is_cut or pattern("queries.of_a_place").fullmatch(token.text)):
            return []
        near = process.extract(token.text, self.lexicon.words, scorer=OSA.distance, score_cutoff=4, limit=20)
        return [
            word
            for word, _, _ in near
            if Prefix.similarity(word, token.text) >= max(4, len(word) - 1 - word.endswith(endings))
        ]

    def _spelling(self, token: Token) -> str:
        """A real word is left alone: "cheapest" is no slip for "Cheapside"."""
        if token.stem in self.lexicon or len(token.text) < 4 or not token.text.isalpha() or token.weight < 1:
            return token.stem
        # The stemmer sometimes cuts two forms of a word at different places, and in an inflected language often.
        slack, shortest = (2, 3 if len(token.stem) < 6 else 5) if is_inflected(token.text) else (1, 6)
        cuts = [token.stem[:-n] for n in range(1, slack + 1) if len(token.stem) - n >= shortest]
        # Where two senses are in the tables, as a "bike" is a motorcycle and a bicycle, neither is taken for it.
        first, *others = [
            [word for word in map(key, sense) if word in self.lexicon] for sense in wordnet.synonyms(token.text)
        ] or [[]]
        forms = (*cuts, token.text, *(first if all({*other} <= {*first} for other in others) else ()))
        if cut := next((word for word in forms if word in self.lexicon), None):
            return cut
        if zipf(token.text) > RARE:
            return token.stem
        edits = 2 if len(token.text) > 7 else 1
        for written in (token.stem, token.text):
            near = process.extractOne(written, self.lexicon.words, scorer=OSA.distance, score_cutoff=edits)
            if near and near[0][0] == written[0]:
                return near[0]
        return token.stem


def _holds_lists(column: Column) -> bool:
    """Lists and notes, where a word counts wherever it stands."""
    return any(len(text.split()) > 3 for text in column.sample)
