"""Fits the weights of retrieval/sameness.py on the "fit" split of correction_cases.jsonl, and cross-validates them."""

from collections import defaultdict

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.corrections import entries_of
from core import calibration
from core.models.registry import Models
from core.settings import Settings
from retrieval.sameness import BY_ENTAILMENT, BY_JUDGE, LEAST, Sameness, is_english, worth_reading


def pairs(sameness: Sameness):
    """A question with its paraphrases and near misses, and with the other entries' wordings that are nearest to it."""
    entries = entries_of("fit")
    for entry in entries:
        known = entry["question"]
        others = [
            text
            for one in entries
            if one is not entry
            for text in one["paraphrases"]
            if is_english(text) == is_english(known)
        ]
        cosines = np.array([sameness.vector(text) @ sameness.vector(known) for text in others])
        yield from ((known, text, True) for text in entry["paraphrases"])
        yield from (
            (known, text, False) for text in [*entry["near_misses"], *[others[n] for n in worth_reading(cosines)][:2]]
        )


def main() -> None:
    judged, unjudged = Sameness(Models(Settings())), Sameness(Models(Settings(judge="off")))
    examples = defaultdict(list)
    for known, asked, is_same in pairs(judged):
        for sameness in (judged, unjudged) if is_english(asked) else (unjudged,):
            model, signals = sameness.signals(known, asked)
            examples[model].append((signals, is_same, known))
    fitted = {}
    for model in (BY_JUDGE, BY_ENTAILMENT):
        signals, labels, questions = map(np.array, zip(*examples[model], strict=True))
        table, learner = [list(row.values()) for row in signals], LogisticRegression(C=10, max_iter=1000)
        chances = cross_val_predict(learner, table, labels, groups=questions, cv=GroupKFold(5), method="predict_proba")
        english = np.array(list(map(is_english, questions)))
        for name, rows in (("English", english), ("Russian", ~english)):
            if rows.any():
                same, other = (chances[rows & wanted, 1] >= LEAST[model] for wanted in (labels, ~labels))
                print(f"{model}, {name}: {same.sum()} of {len(same)} paraphrases, {other.sum()} of {len(other)} others")
        learner.fit(table, labels)
        weights = zip([*signals[0], calibration.BIAS], [*learner.coef_[0], *learner.intercept_], strict=True)
        fitted[model] = {name: round(float(weight), 2) for name, weight in weights}
    calibration.save("sameness", fitted)


if __name__ == "__main__":
    main()
