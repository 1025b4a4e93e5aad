from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Encoding

from core.models.budget import Budget
from core.models.network import Floats, Network

_TOKENS_PER_BATCH = 320  # some milliseconds, so that a waiting question is not held up


class Embedder(Network):
    task = "embed"
    max_tokens = 224

    def __init__(self, name: str, budget: Budget) -> None:
        super().__init__(name, budget)
        # Intents, entities, FAQ and documents all embed the same message.
        self._cached_run = lru_cache(maxsize=64)(self._run)
        self._cached_vector = lru_cache(maxsize=256)(self._vector)

    def tokens(self, text: str) -> tuple[Encoding, Floats]:
        """A vector for each token, in its context."""
        return self._cached_run(text)

    def embed(self, text: str) -> Floats:
        return self._cached_vector(text)

    def _vector(self, text: str) -> Floats:
        return unit(self.tokens(text)[1].sum(axis=0))

    def embed_many(self, texts: Sequence[str]) -> Floats:
        """Several times as fast on very short texts, but each vector varies a little with its neighbours."""
        encodings = self.load()[0].encode_batch_fast(list(texts))
        by_length = defaultdict(list)
        vectors: dict[int, Floats] = {}
        for number, encoding in enumerate(encodings):
            by_length[len(encoding)].append(number)
        for length, numbers in by_length.items():
            size = max(1, _TOKENS_PER_BATCH // length)
            for batch in (numbers[n : n + size] for n in range(0, len(numbers), size)):
                vectors.update(zip(batch, self._run_batch([encodings[n] for n in batch]).mean(axis=1), strict=True))
        return unit(np.stack([vectors[number] for number in range(len(texts))]))


def as_embedded(message: str) -> str:
    """Intents and search both embed this form of a message, so the model runs once for the two."""
    return message.rstrip("? ").lower()


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
