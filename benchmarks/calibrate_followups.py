"""Fit the choice of the words that a follow-up leaves unsaid, and write data/calibration/followups.json.

    python -m benchmarks.calibrate_followups DATA/cast2019

The figure is the F1 of the chosen words against those that a person added, on dialogues left out of the fit.
"""

import sys
from itertools import groupby
from pathlib import Path

from benchmarks.fitting import fit
from benchmarks.peers import rows
from bot.evaluation.measures import f1
from core import calibration
from core.text.words import content_words, fold
from nlu.followups.subject import LIKELY, MODEL, candidates

FOLDS = 5


def turns(cases):
    for dialogue, (_, own) in enumerate(groupby(cases, key=lambda case: case["dialogue"])):
        thread = []
        for case in own:
            added = set(content_words(case["rewrite"])) - set(content_words(case["question"]))
            yield dialogue % FOLDS, case["id"], added, candidates(case["question"], thread)
            thread.append(case["question"])


def fitted(examples):
    return fit([(signals, fold(word) in added, 1) for _, _, added, found in examples for word, signals in found])


if __name__ == "__main__":
    every = list(turns(rows(Path(sys.argv[1]) / "cases.jsonl")))
    without = [fitted([turn for turn in every if turn[0] != part]) for part in range(FOLDS)]
    chosen = [
        (name, fold(word))
        for part, name, _, found in every
        for word, signals in found
        if calibration.logistic(without[part], signals) > LIKELY
    ]
    print(f"F1 {100 * f1(chosen, [(name, word) for _, name, added, _ in every for word in added]):.1f}")
    calibration.save("followups", {MODEL: fitted(every)})
