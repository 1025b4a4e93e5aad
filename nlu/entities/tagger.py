"""Learned entities: a conditional random field for each intent, over words and their vectors in context."""

import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pycrfsuite

from core.models.embedder import Embedder
from core.models.network import Floats
from core.text.frequency import zipf
from core.text.words import fold
from nlu.parse import Entity
from nlu.rasa.training import Example

_TOKEN = re.compile(r"\w+|[^\w\s]")
_OUTSIDE = "O"
_EXAMPLES_WANTED = 200  # for each intent; fewer are made up to this by swapping values
# Training time grows with examples times dimensions, and with many examples the words themselves tell enough.
_MANY_EXAMPLES = 3000
_DIMENSIONS_FOR_FEW, _DIMENSIONS_FOR_MANY = 96, 24
_VECTOR_SCALE = 0.3  # so that a word's vector weighs about as much as its other features
_LOWER_CASE_SHARE = 0.15  # of the made-up examples, since people leave out capitals
# c2 is the penalty on weights: light, since ten examples must be enough to learn from.
_TRAINING = {"c2": 0.05, "max_iterations": 60, "feature.possible_transitions": True, "feature.minfreq": -1e9}


class EntityTagger:
    def __init__(self, examples: Sequence[Example], embedder: Embedder) -> None:
        by_intent = defaultdict(list)
        for example in examples:
            by_intent[example.intent].append(example)
        values = defaultdict(list)
        for example in examples:
            for entity in example.entities:
                values[entity.entity].append(example.text[entity.start : entity.end])
        groups = {
            intent: list(_with_variations(group, values))
            for intent, group in by_intent.items()
            if any(example.entities for example in group)
        }
        pooled = [example for group in groups.values() for example in group]
        vectors = {example.text: _word_vectors(example.text, embedder) for example in pooled}
        stacked = np.vstack(list(vectors.values()))
        dimensions = _DIMENSIONS_FOR_FEW if len(pooled) < _MANY_EXAMPLES else _DIMENSIONS_FOR_MANY
        self._projection = _VECTOR_SCALE * np.linalg.eigh(stacked.T @ stacked)[1][:, -dimensions:]
        self._models = {intent: self._train(group, vectors) for intent, group in groups.items()}

    def find(self, text: str, ranking: Sequence[str], embedder: Embedder, least_chance: float) -> list[Entity]:
        """By the model of the first intent in `ranking` that has one."""
        model, tokens = next((self._models[name] for name in ranking if name in self._models), None), _tokens(text)
        if model is None or not tokens:
            return []
        tagger = pycrfsuite.Tagger()  # not thread-safe, and quick to open
        tagger.open_inmemory(model)
        entities: list[Entity] = []
        previous = _OUTSIDE
        labels = tagger.tag(self._features(text, _word_vectors(text, embedder)))
        for token, label in zip(tokens, labels, strict=True):
            if label[0] == "I" and label[1:] == previous[1:]:
                entities[-1] = replace(entities[-1], value=text[entities[-1].start : token.end()], end=token.end())
            elif label != _OUTSIDE:
                name, role, group = label[1:].split("\t")
                entities.append(Entity(name, token[0], *token.span(), role or None, group or None))
            previous = label
        return entities if entities and tagger.probability(labels) >= least_chance else []

    def _train(self, examples: Sequence[Example], vectors: dict[str, Floats]) -> bytes:
        trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
        for example in examples:
            trainer.append(self._features(example.text, vectors[example.text]), list(_labels(example)))
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder) / "model"))
            return (Path(folder) / "model").read_bytes()

    def _features(self, text: str, vectors: Floats) -> list[dict[str, float]]:
        written = ["", "", *(token[0] for token in _tokens(text)), "", ""]
        low, shapes = list(map(fold, written)), list(map(_shape, written))
        rows = []
        for n, projected in enumerate(np.einsum("td,dk->tk", vectors, self._projection).tolist(), 2):
            facts = [
                *(f"word{offset} {low[n + offset]}" for offset in (-2, -1, 0, 1, 2)),
                *(f"pair{offset} {low[n + offset]} {low[n + offset + 1]}" for offset in (-2, -1, 0)),
                *(f"shape{offset} {shapes[n + offset]}" for offset in (-1, 0, 1)),
                *(f"starts {low[n][:3]}", f"ends {low[n][-3:]}", f"frequency {int(zipf(low[n]))}", "bias"),
            ]
            rows.append(dict.fromkeys(facts, 1.0) | {str(k): value for k, value in enumerate(projected)})
        return rows


def _tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text))


def _word_vectors(text: str, embedder: Embedder) -> Floats:
    """Each word's first piece, less the sentence's mean, which says more of the intent than of the word."""
    encoding, vectors = embedder.tokens(text)
    return vectors[[encoding.char_to_token(token.start()) or 0 for token in _tokens(text)]] - vectors.mean(axis=0)


def _shape(word: str) -> str:
    kinds = "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", kinds)


def _labels(example: Example) -> Iterator[str]:
    previous = None
    for token in _tokens(example.text):
        entity = next(
            (found for found in example.entities if found.start < token.end() and token.start() < found.end), None
        )
        yield (
            f"{'I' if entity is previous else 'B'}{entity.entity}\t{entity.role or ''}\t{entity.group or ''}"
            if entity
            else _OUTSIDE
        )
        previous = entity


def _with_variations(examples: Sequence[Example], values: dict[str, list[str]]) -> Iterator[Example]:
    """The examples, and copies with other values, some in lower case: the tagger must learn places, not words."""
    yield from examples
    chance = random.Random(0)
    for number in range(_EXAMPLES_WANTED - len(examples)):
        example, text, entities, position = examples[number % len(examples)], "", [], 0
        for entity in example.entities:
            if entity.start >= position:
                text += example.text[position : entity.start]
                value, position = chance.choice(values[entity.entity]), entity.end
                entities.append(replace(entity, start=len(text), end=len(text) + len(value)))
                text += value
        text += example.text[position:]
        yield Example(fold(text) if chance.random() < _LOWER_CASE_SHARE else text, example.intent, tuple(entities))
