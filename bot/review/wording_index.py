"""The corrections' wordings, searchable by meaning. They are users' words, so nothing of them is written to disk."""

from collections.abc import Collection, Sequence

import numpy as np

from bot.store.schema import Correction
from core.models.embedder import as_embedded
from core.models.network import Floats
from retrieval.sameness import Sameness, is_english, wording_key, worth_reading

_Entry = tuple[str, Correction]


class WordingIndex:
    def __init__(self, corrections: Sequence[Correction], sameness: Sameness, earlier: "WordingIndex | None") -> None:
        """Of two that match as well, the one for a narrower audience wins, and then the later."""
        ranked = sorted(corrections, key=lambda one: (len(one.scope), one.id or 0), reverse=True)
        self._sameness = sameness
        self._verbatim: dict[str, list[Correction]] = {}
        self._entries: dict[bool, list[_Entry]] = {True: [], False: []}  # in English, and not
        for one in ranked:
            for wording in one.wordings:
                self._verbatim.setdefault(wording_key(wording), []).append(one)
                self._entries[is_english(wording)].append((wording, one))
        known = earlier._vectors if earlier else {}
        self._vectors: dict[str, Floats] = {
            text: known[text] for one in ranked for text in one.wordings if text in known
        }
        self._matrices: dict[bool, Floats] = {}

    def verbatim(self, text: str, scopes: Collection[str]) -> Correction | None:
        return next((one for one in self._verbatim.get(wording_key(text), ()) if one.scope in scopes), None)

    def alike(self, text: str, scopes: Collection[str]) -> tuple[Correction | None, float]:
        """The correction of a question that asks the same, and the chance that it does."""
        if found := self.verbatim(text, scopes):
            return found, 1
        entries = self._entries[english := is_english(text)]
        if not (visible := [position for position, (_, one) in enumerate(entries) if one.scope in scopes]):
            return None, 0
        for nearest in worth_reading((self._matrix(english) @ self._sameness.vector(text))[visible]):
            wording, correction = entries[visible[nearest]]
            if chance := self._sameness.chance(wording, text):
                return correction, chance
        return None, 0

    def _matrix(self, english: bool) -> Floats:
        """Made on first use, so that a model is loaded only for a language that is asked in."""
        if english not in self._matrices:
            texts = [text for text, _ in self._entries[english]]
            if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
                vectors = self._sameness.embedder(english).embed_many(list(map(as_embedded, new)))
                self._vectors.update(zip(new, vectors, strict=True))
            self._matrices[english] = np.stack([self._vectors[text] for text in texts])
        return self._matrices[english]
