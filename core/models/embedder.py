from functools import lru_cache

import numpy as np

from core.models.budget import Budget
from core.models.network import Floats, Network


class Embedder(Network):
    task = "embed"
    max_tokens = 160

    def __init__(self, name: str, budget: Budget) -> None:
        super().__init__(name, budget)
        # Intents, FAQ and documents all embed the same message.
        self.embed = lru_cache(maxsize=256)(self._embed)

    def _embed(self, text: str) -> Floats:
        """A unit vector: the mean of the token vectors."""
        mean = self._run(text)[1].mean(axis=0)
        return mean / np.linalg.norm(mean)
