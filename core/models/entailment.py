"""Whether one text follows from another, or contradicts it, in any of about a hundred languages."""

import json
from functools import cached_property

import numpy as np

from core.models.cache import model_folder
from core.models.network import Network


class Entailment(Network):
    task = "compare"
    max_tokens = 160

    def log_chances(self, premise: str, hypothesis: str) -> dict[str, float]:
        """Of entailment, neutral and contradiction."""
        logits = self._run(premise, hypothesis)[1]
        chances = logits - np.logaddexp.reduce(logits)
        return {self._labels[str(number)].lower(): float(chance) for number, chance in enumerate(chances)}

    @cached_property
    def _labels(self) -> dict[str, str]:
        return json.loads((model_folder(self.name, self.task) / "config.json").read_bytes())["id2label"]
