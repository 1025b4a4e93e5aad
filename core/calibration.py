"""Signals into a probability, by logistic models that benchmarks/calibrate.py fits."""

import json
import math
from collections.abc import Mapping
from functools import cache

import data

WEIGHTS_FILE = data.FOLDER / "calibration.json"
BIAS = "bias"


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def weights(model: str) -> dict[str, float]:
    return _weights()[model]


def probability(model: str, signals: Mapping[str, float]) -> float:
    return logistic(weights(model), signals)


def logistic(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    log_odds = weights[BIAS] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(min(-log_odds, 50)))
