"""Fit the answerers' confidence, and write data/calibration.json.

    python -m benchmarks.calibrate DATA

Each bot's figures come from weights fitted without that bot.
"""

import argparse
import random
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.peers import rows
from bot.evaluation.measures import contains, token_f1
from core import calibration
from core.answers import Candidate, Question
from core.models.registry import Models
from core.scope import PUBLIC
from core.settings import Settings
from core.text.detection import language_of
from nlu.question import analyse
from retrieval import documents, faq
from retrieval.knowledge import Knowledge

BOTS = sorted(path.parent for path in (Path(__file__).parent / "bots").glob("*/cases.jsonl"))
# Cases to sample and the weight of each. The fictional bots weigh 1: they are most like real use.
PUBLIC_SETS = {
    "squad2": (2000, 0.3),
    "xquad-en": (614, 0.15),
    "xquad-ru": (614, 0.1),
    "xquad-zh": (400, 0.1),
    "xquad-vi": (200, 0.1),
    "covid-faq": (116, 1.5),
}
NEAR_MISS_WEIGHT = 0.25
# The direction in which each signal may count. A free fit on so few cases learns some of them backwards.
AGAINST = {
    "rival",
    "crowded",
    "title alone",
    "left over",
    "unmatched",
    "unknown words",
    "words elsewhere",
    "missing name",
    "wrong type",
    "echo",
    "lone negation",
}
EITHER_WAY = {"fragment", "yes or no", "detail", "explanation"}


@dataclass
class Judged:
    bot: str
    weight: float
    answerable: bool
    candidates: list[tuple[str, dict[str, float], bool]]  # calibration model, signals, is right
    made_up: bool = False


def is_right(bot: str, candidate: Candidate, answers: list[str]) -> bool:
    if bot == "squad2":
        return any(token_f1(candidate.values[0], answer) >= 0.5 for answer in answers)
    return any(contains(candidate.sources[0].quote if "xquad" in bot else candidate.text, answer) for answer in answers)


def judge(folder: Path, size: int, weight: float, models: Models, asked: list[dict] | None = None) -> list[Judged]:
    """`asked` are questions in another language, with this folder's answers."""
    cases, group = asked or rows(folder / "cases.jsonl"), folder.name + " from abroad" * bool(asked)
    judged = []
    with tempfile.TemporaryDirectory() as state:
        knowledge = Knowledge(folder / "knowledge", Settings(), Path(state), models)
        knowledge.update()
        answerers = [
            faq.FaqAnswerer(knowledge, models.reranker, may_hurry=False),
            documents.DocumentAnswerer(knowledge, models.reader, models.reranker),
        ]

        def ask(question: Question, answers: list[str]) -> tuple[list[Candidate], list]:
            found = [candidate for answerer in answerers for candidate in answerer.answer(question, lambda _: None)]
            weighed = (candidate for candidate in found if candidate.evidence)
            return found, [(model_of(one), one.evidence, is_right(folder.name, one, answers)) for one in weighed]

        for case in random.Random(1).sample(cases, min(size, len(cases))):
            text = case["question"] if asked else knowledge.search.speller(PUBLIC).correct(case["question"])
            question = analyse(text, language_of(text) or "en")
            knowledge.open_to(question.language)
            candidates, weighed = ask(question, case["answers"])
            if weighed or not candidates:  # a word-for-word match needs no calibration
                judged.append(Judged(group, weight, bool(case["answers"]), weighed))
            holding = {
                found.sources[0].context for found in candidates if is_right(folder.name, found, case["answers"])
            }
            if folder in BOTS and holding:
                # With its answer taken away, a question is the kind of near miss that real bots meet most.
                _, weighed = ask(replace(question, rejected=frozenset(holding)), case["answers"])
                judged.append(Judged(group, weight * NEAR_MISS_WEIGHT, False, weighed, made_up=True))
    return judged


def model_of(candidate: Candidate) -> str:
    module = faq if candidate.route == "faq" else documents
    return module.calibration_for(candidate.evidence)


def fit(cases: list[Judged]) -> dict[str, dict[str, float]]:
    weights = {}
    for model in [*sorted({row[0] for case in cases for row in case.candidates}), faq.QUICK]:
        judged_by = "faq" if model == faq.QUICK else model
        examples = [(*row[1:], case.weight) for case in cases for row in case.candidates if row[0] == judged_by]
        signals, labels, sample_weights = zip(*examples, strict=True)
        names = sorted(signals[0].keys() - {"casual", "foreign", "english"})
        names = [name for name in names if model != faq.QUICK or "relevance" not in name]
        while True:
            table = [[row[name] for name in names] for row in signals]
            fitted = LogisticRegression(C=10, max_iter=1000).fit(table, labels, np.array(sample_weights))
            found = dict(zip(names, fitted.coef_[0], strict=True))
            backwards = [name for name in names if name not in EITHER_WAY and (found[name] > 0) == (name in AGAINST)]
            if not backwards:
                break
            names.remove(max(backwards, key=lambda name: abs(found[name])))
        weights[model] = {name: round(float(value), 2) for name, value in found.items()}
        weights[model][calibration.BIAS] = round(float(fitted.intercept_[0]), 2)
    return weights


def outcomes(cases: list[Judged], weights: dict[str, dict[str, float]]) -> np.ndarray:
    """For each case: the best confidence, whether that candidate is right, and whether there is an answer."""

    def best(case: Judged) -> tuple[float, bool]:
        scored = [(calibration.logistic(weights[model], signals), right) for model, signals, right in case.candidates]
        return max(scored, default=(0, False))

    return np.array([(*best(case), case.answerable) for case in cases], float)


def report(cases: list[Judged]) -> None:
    held_out = {}
    for bot in dict.fromkeys(case.bot for case in cases):
        own = [case for case in cases if case.bot == bot and not case.made_up]
        # No other set is like a public one, so those are fitted on one half and scored on the other.
        folds = [own[::2], own[1::2]] if bot in PUBLIC_SETS else [own]
        rest = [case for case in cases if case.bot != bot]
        others = [rest + folds[1], rest + folds[0]] if bot in PUBLIC_SETS else [rest]
        held_out[bot] = np.vstack([outcomes(fold, fit(train)) for fold, train in zip(folds, others, strict=True)])
    held_out["fictional bots"] = np.vstack([held_out[bot.name] for bot in BOTS])
    for bot, table in held_out.items():
        confidence, right, answerable = table.T
        said = confidence >= Settings().min_confidence
        good, wrong = np.where(said, right, 1 - answerable).mean(), (said * (1 - right)).mean()
        print(f"{bot:22} right {good:6.1%}  wrong {wrong:6.1%}  missed {(~said * answerable).mean():6.1%}")
    confidence, right, _ = held_out["fictional bots"].T
    for low in (0, 0.25, 0.5, 0.75):
        band = (confidence >= low) & (confidence < low + 0.25)
        print(f"confidence {confidence[band].mean():.0%} on {band.sum()} cases: {right[band].mean():.0%} right")


def collect(data: Path) -> list[Judged]:
    models = Models(Settings())
    sets = [(bot, 1000, 1.0) for bot in BOTS] + [(data / name, *share) for name, share in PUBLIC_SETS.items()]
    cases = [case for folder, size, weight in sets for case in judge(folder, size, weight, models)]
    for bot in (bot for bot in BOTS if (bot / "foreign_cases.jsonl").exists()):
        cases += judge(bot, 1000, 1.0, models, rows(bot / "foreign_cases.jsonl"))
    for questions, answers in (("ru", "en"), ("zh", "en"), ("en", "ru")):
        theirs = {case["id"]: case["question"] for case in rows(data / f"xquad-{questions}/cases.jsonl")}
        asked = [case | {"question": theirs[case["id"]]} for case in rows(data / f"xquad-{answers}/cases.jsonl")]
        cases += judge(data / f"xquad-{answers}", 200, 0.2, models, asked)
    return cases


def save(weights: dict[str, dict[str, float]]) -> None:
    calibration.save("tables", weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(PUBLIC_SETS)}")
    collected = collect(parser.parse_args().data)
    report(collected)
    save(fit(collected))
