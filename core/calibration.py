"""Signals into a probability, by logistic models that the scripts in benchmarks/ fit."""

import json
import math
from collections.abc import Mapping
from functools import cache

import data

_FOLDER = data.FOLDER / "calibration"
BIAS = "bias"


@cache
def every_weight() -> dict[str, dict[str, float]]:
    return {name: fitted for file in _FOLDER.glob("*.json") for name, fitted in json.loads(file.read_bytes()).items()}


def save(file: str, models: Mapping[str, Mapping[str, float]]) -> None:
    (_FOLDER / f"{file}.json").write_text(json.dumps(models, indent=1) + "\n", encoding="utf-8")


def weights(model: str) -> dict[str, float]:
    return every_weight()[model]


def probability(model: str, signals: Mapping[str, float]) -> float:
    return logistic(weights(model), signals)


def logistic(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(min(-log_odds(weights, signals), 50)))


def log_odds(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return weights[BIAS] + sum(weights.get(name, 0) * value for name, value in signals.items())
