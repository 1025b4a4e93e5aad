"""Fits the decision of nlu/needs.py, and measures it on messages that were left out of the fit.

python -m benchmarks.needs DATA [--misses]
"""

import random
import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks import fitting
from benchmarks.peers import rows
from core import calibration
from core.models.embedder import as_embedded
from core.models.registry import Models
from core.settings import Settings
from nlu.needs import NEEDS, Examples, NeedRecogniser, decision, labelled

HERE = Path(__file__).parent
SHARE = 0.05  # of messages that have each need, as the fit takes it
FEATURES = ("score", "nearest", "nearest ordinary", *NEEDS)


def questions(folder: Path, pattern: str) -> list[dict]:
    return [case for path in sorted(folder.glob(pattern)) for case in rows(path)]


def ordinary(data: Path, is_english: bool) -> list[str]:
    cases = questions(HERE / "bots", "*/cases.jsonl")
    texts = [case["question"] for case in cases if case["kind"] != "own-status"]
    for name in ("product-questions", "tv-manual", "covid-faq", "xquad-en" if is_english else "xquad-ru"):
        texts += [case["question"] for case in random.Random(0).sample(questions(data / name, "cases.jsonl"), 100)]
    return [text for text in texts if text.isascii() == is_english]


def fit(data: Path, models: Models, is_english: bool) -> dict[str, float]:
    """The packs' examples are scored by a model of the others, and ordinary questions by the whole one."""
    embedder, (texts, kinds) = models.english if is_english else models.multilingual, labelled(is_english)
    vectors, judged = embedder.embed_many(texts), []
    for kept, held in StratifiedKFold(10, shuffle=True, random_state=0).split(texts, kinds):
        examples = Examples([texts[n] for n in kept], [kinds[n] for n in kept], vectors[kept])
        judged += [(examples.signals(texts[n], vectors[n]), kinds[n]) for n in held]
    examples, others = Examples(texts, kinds, vectors), list(map(as_embedded, ordinary(data, is_english)))
    judged += [(examples.signals(*one), len(NEEDS)) for one in zip(others, embedder.embed_many(others), strict=True)]
    counts = np.bincount([kind for _, kind in judged])
    weights = np.array([*[SHARE] * len(NEEDS), 1 - SHARE * len(NEEDS)]) * len(judged) / counts
    table = [(signals[need], kind == n, weights[kind]) for signals, kind in judged for n, need in enumerate(NEEDS)]
    return fitting.fit(table, FEATURES)


def held_out(data: Path) -> dict[str, list[tuple[str, str, str]]]:
    """Each with its language and its need."""
    sets: dict[str, list[tuple[str, str, str]]] = {}
    for case in rows(HERE / "needs_cases.jsonl"):
        sets.setdefault(f"written, {case['language']}, {case['need']}", []).append(tuple(case.values()))
    for language in ("en", "ru"):
        cases = questions(data / f"real-{language}", "*/cases.jsonl")
        sets[f"real-{language}, ordinary"] = [(case["question"], language, "ordinary") for case in cases]
    cases = [case["question"] for case in questions(HERE / "bots", "*/cases.jsonl") if case["kind"] == "own-status"]
    sets["benchmark bots, own_case"] = [(text, "en" if text.isascii() else "ru", "own_case") for text in cases]
    live = questions(data, "hint3-*/cases.jsonl")
    for need, intents in ("human", "CHAT_WITH_"), ("own_case", "ORDER_STATUS"):
        sets[f"HINT3, {need}"] = [(case["text"], "en", need) for case in live if case["intent"].startswith(intents)]
    return sets


def main(data: Path) -> None:
    models = Models(Settings())
    calibration.save("needs", {decision(is_english): fit(data, models, is_english) for is_english in (True, False)})
    recognise = NeedRecogniser(models)
    for name, cases in held_out(data).items():
        misses = []
        for text, language, need in cases:
            chances = vars(recognise(text, language))
            found = [one for one, chance in chances.items() if chance >= 0.5] or ["ordinary"]
            misses += [] if need in found else [f"    {text}: {found[0]}, {max(chances.values()):.2f}"]
        print(f"{name}: {len(cases) - len(misses)} of {len(cases)}", *misses * ("--misses" in sys.argv), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
