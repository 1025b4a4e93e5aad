"""Fit the chance that a passage answers a question, and write data/calibration/passages.json.

    python -m benchmarks.calibrate DATA STATE

STATE keeps the indexes and the models' outputs, so that a second run takes a minute and not half an hour. Each bot's
figures come from weights fitted without it, and are scored on the passages that were chosen.
"""

import argparse
import pickle
import sqlite3
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.fitting import fit
from benchmarks.passage_cases import PUBLIC_SETS, cases_of, folders, off_topic
from bot.skills.questions import NEAR
from core import calibration
from core.models.registry import Models
from core.scope import PUBLIC
from core.settings import Settings
from core.text.detection import language_of
from nlu.followups.clauses import question_and_background
from nlu.followups.subject import dependence, may_follow
from nlu.question import analyse
from retrieval import versions
from retrieval.ranking import (
    COMPARED_ENTRY,
    HOPELESS,
    JUDGED,
    JUDGED_ENTRY,
    MOST_JUDGED,
    MULTILINGUAL,
    READ,
    RERANKED,
    Ranking,
)

SEARCHED = [
    *(f"{name}{kind}" for name in ("search", "rerank", "rerank in context") for kind in ("", " gap", " share")),
    *("meaning", "sentence", "title", "coverage", "unknown words", "entry", "entry title", "entry title gap"),
    *("dependence", "gain from history", "gain, dependent", "unknown, with history"),
    *("background", "same section", "question length", "passage length"),
]
READER = ["read, covered", "read, impersonal", "margin", "margin, covered", "margin, impersonal", "sign, covered"]
JUDGE = ["judge", "judge, covered", "yes or no", "settles it"]
SIGNALS = {
    RERANKED: SEARCHED,
    MULTILINGUAL: [*SEARCHED, "other language"],
    READ: [*SEARCHED, *READER],
    JUDGED: [*SEARCHED, "read", *READER, *JUDGE],
    # Too few entries reach the judge to weigh each signal of the search again.
    COMPARED_ENTRY: ["reranked", "entry title gap", "same question"],
    JUDGED_ENTRY: ["reranked", "entry title gap", "same question", *JUDGE],
}
# A later stage sees only the survivors of the first, among which a free fit learns some signals backwards.
EITHER_WAY = {"entry", "background", "dependence", "gain from history", "question length", "passage length"}
EITHER_WAY |= {"other language", "read", "read, covered", "read, impersonal", "yes or no"}
SIGNS = {name: -1 if "unknown" in name else 1 for names in SIGNALS.values() for name in names if name not in EITHER_WAY}
POOR_PLACES = slice(5, 20, 10)
PENALTY = 10  # many of the signals say nearly the same


def remembering(models, path):
    """Has every model look its input up first."""
    memory = sqlite3.connect(path, isolation_level=None, timeout=600)
    memory.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        "CREATE TABLE IF NOT EXISTS calls (call TEXT PRIMARY KEY, result)"
    )

    def call(name, method, *inputs):
        key = repr((name, inputs))
        if found := memory.execute("SELECT result FROM calls WHERE call = ?", (key,)).fetchone():
            return pickle.loads(found[0])
        result = method(*inputs)
        memory.execute("INSERT OR IGNORE INTO calls VALUES (?, ?)", (key, pickle.dumps(result)))
        return result

    for model in models.fetchable():
        for method in {"embed", "relevance", "read", "first_words"}.intersection(dir(model)):
            setattr(model, method, partial(call, model.name, getattr(model, method)))
    return models


def search(case):
    language = language_of(case.text) or "en"
    case.library.open_to(language)
    asked, background = question_and_background(case.library.search.vocabulary(PUBLIC).mended(case.text))
    last = [hit for hit in case.before.hits if hit.is_right] if case.before else []
    thread = case.earlier if may_follow(asked) else []
    near = last[0].source("") if last and thread else None
    case.question = replace(
        analyse(asked, language),
        background=background,
        thread=tuple(thread),
        near=near,
        dependence=dependence(asked, thread),
    )
    return versions.meant(case.question, case.library.search.hits(case.question))


def collect(cases, ranking):
    for case in cases:
        case.hits = examined(case, search(case), ranking)
    return cases


def examined(case, hits, ranking):
    """With every signal of the likeliest, and none of the short cuts that a turn takes."""
    hits = ranking.reranked(case.question, hits)
    for place, hit in enumerate(hits):
        hit.is_right, hit.seen_by = case.is_right(hit.passage.text), [RERANKED if hit.is_english else MULTILINGUAL]
        if place < MOST_JUDGED - (case.bot in PUBLIC_SETS) and hit.chance >= HOPELESS:
            hit.seen_by += ranking.stages(case.question, hit)
    return hits


def in_a_tiny_library(case, ranking):
    """The same question where only a passage or two exist, and none answers. The best of few is not thereby good."""
    poor = [hit for hit in search(case) if not case.is_right(hit.passage.text)][POOR_PLACES]
    tiny = replace(case, weight=case.weight / 4, is_made_up=True)
    tiny.hits = examined(case, poor, ranking)
    return tiny


def fitted(cases):
    def examples(model):
        return [(hit.signals, hit.is_right, case.weight) for case in cases for hit in case.hits if model in hit.seen_by]

    first = fit(examples(RERANKED), SIGNALS[RERANKED], PENALTY, SIGNS)
    for signals, _, _ in examples(RERANKED):
        signals["reranked"] = calibration.log_odds(first, signals)
    return {model: fit(examples(model), names, PENALTY, SIGNS) for model, names in SIGNALS.items()}


def outcome(case, ranking):
    hits, least = ranking.ranked(case.question, search(case)), Settings.model_fields["min_confidence"].default
    right = [case.is_right(hit.passage.text) for hit in hits[:2]]
    if hits and hits[0].chance >= least:
        return {"right": right[0], "wrong": not right[0], "helped": right[0]}
    return {
        "right": not case.is_answerable,
        "wrong": False,
        "helped": any(right) and sum(hit.chance for hit in hits[:2]) >= NEAR,
    }


def report(cases, rankings):
    for bot in dict.fromkeys(case.bot for case in cases if case.bot not in PUBLIC_SETS):
        own = [case for case in cases if case.bot == bot and not case.is_made_up]
        with patch.dict(calibration.every_weight(), fitted([case for case in cases if case.bot != bot])):
            figures = []
            for name, ranking in rankings.items():
                found = [outcome(case, ranking) for case in own]
                helped = fmean(one["helped"] for one, case in zip(found, own, strict=True) if case.is_answerable)
                shares = (f"{key} {fmean(one[key] for one in found):5.1%}" for key in ("right", "wrong"))
                figures.append(f"{name}: {', '.join(shares)}, helped {helped:5.1%}")
        print(f"{bot:21} {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("state", type=Path)
    arguments = parser.parse_args()
    arguments.state.mkdir(parents=True, exist_ok=True)
    full, small = (
        remembering(Models(settings), arguments.state / "calls.db") for settings in (Settings(), Settings(judge="off"))
    )
    every = [
        case
        for name, source in folders(arguments.data).items()
        for case in collect(cases_of(name, *source, full, arguments.state), Ranking(full))
    ]
    every += collect(off_topic(every, arguments.data), Ranking(full))
    every += [in_a_tiny_library(case, Ranking(full)) for case in every if case.bot not in PUBLIC_SETS]
    calibration.save("passages", fitted(every))
    report(every, {"with the judge": Ranking(full), "without": Ranking(small)})
