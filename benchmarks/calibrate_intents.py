"""Fit the chance that a message means its best intent, and write data/calibration/intents.json.

    python -m benchmarks.calibrate_intents DATA

Each set's figures come first from weights fitted without it, and then from those that are written.
"""

import random
import sys
from pathlib import Path
from statistics import fmean

from benchmarks.fitting import fit
from benchmarks.peers import rows
from core import calibration
from core.models.registry import Models
from core.settings import Settings
from nlu.intents import MODEL, IntentClassifier
from nlu.rasa.training import Example

SETS = ("snips", "hint3-sofmattress", "hint3-curekart", "hint3-powerplay11", "banking77", "hwu64", "clinc150")
IN_SCOPE = 600


def judged(folder, embedders):
    """Each message's signals, whether it is in scope, and whether its best intent is right."""
    train = rows(folder / ("train.jsonl" if folder.name.startswith("hint3") else "train10.jsonl"))
    examples = [Example(row["text"], row["intent"]) for row in train if row["intent"] != "oos"]
    classifier, cases = IntentClassifier(examples, embedders), rows(folder / "cases.jsonl")
    inside = [case for case in cases if case["intent"] != "oos"]
    outside = [case for case in cases if case["intent"] == "oos"]
    for case in random.Random(5).sample(inside, min(IN_SCOPE, len(inside))) + outside:
        intent, signals = next(iter(classifier.signals(case["text"], embedders).items()))
        yield signals, case["intent"] != "oos", intent == case["intent"]


def fitted(sets):
    """Messages in and out of scope weigh the same, and so does each set."""
    examples = []
    for kind in (True, False):
        groups = [group for cases in sets if (group := [case for case in cases if case[1] == kind])]
        for group in groups:
            weight = 3000 / len(groups) / len(group)
            examples += [(signals, kind, weight) for signals, _, is_right in group if is_right or not kind]
    return fit(examples, strength=0.01)


def with_rejection(cases, weights):
    outcomes = {}
    for signals, is_inside, is_right in cases:
        is_accepted = calibration.logistic(weights, signals) >= 0.5
        outcomes.setdefault(is_inside, []).append(is_accepted and is_right if is_inside else not is_accepted)
    return 100 * fmean(map(fmean, outcomes.values()))


def main(data, embedders):
    found = {name: list(judged(data / name, embedders)) for name in SETS}
    weights = fitted(found.values())
    for name, own in found.items():
        without = fitted([cases for other, cases in found.items() if other != name])
        print(f"{name:18} {with_rejection(own, without):.1f} {with_rejection(own, weights):.1f}")
    calibration.save("intents", {MODEL: weights})


if __name__ == "__main__":
    models = Models(Settings())
    main(Path(sys.argv[1]), [models.english, models.second_opinion])
