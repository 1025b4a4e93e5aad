"""Whether one English text follows from another."""

import json
from functools import cached_property

import numpy as np

from core.models.cache import model_folder
from core.models.network import Network


class Judge(Network):
    task = "rank"
    max_tokens = 384

    def weigh(self, evidence: str, claim: str) -> dict[str, float]:
        """The chances of entailment, contradiction and neutral."""
        odds = np.exp(self._run(evidence, claim)[1])
        return {self._labels[str(number)].lower(): float(chance) for number, chance in enumerate(odds / odds.sum())}

    @cached_property
    def _labels(self) -> dict[str, str]:
        return json.loads((model_folder(self.name, self.task) / "config.json").read_bytes())["id2label"]
