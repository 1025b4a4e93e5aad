"""Fit how table queries are ranked and how sure their answers are, and score each set with the others' weights."""

import argparse
import re
import time
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import median

import numpy as np
from scipy.optimize import minimize

from benchmarks.peers import rows
from core import calibration
from core.calibration import save
from core.files.formats import read_file
from core.models.registry import Models
from core.settings import Settings
from core.text.detection import language_of
from graph.confidence import CONFIDENCE, doubts, is_complete
from graph.graph import Graph
from graph.loading.filed import Filed
from graph.parsing.draft import RANKING
from graph.teaching import Teaching
from graph.wording import short_answer
from nlu.question import analyse

BOTS = sorted(Path(__file__).with_name("table_bots").iterdir())
# How much one case counts. Realistic bots come first; Wikipedia's tables are asked about in words that they lack.
PUBLIC_SETS = {"geoquery": 0.5, "webquestions-countries": 0.5, "wikitablequestions": 0.35}
# What each signal is worth before any data. Fitting stays near these, so rare signals keep a sensible weight.
PRIOR = """
placed 1, guessed -1.6, title_unsaid -.5, inexact -2, surer_elsewhere -1, absent -.5, many_cells -.1, hop -.3,
unnamed_hop -.3, unclear_hop -1, of_key .3, unlabelled -.1, unlabelled_link -.8, constant 0, label_gap -.5, beside .2,
object .8, backwards -.6, twice -1, unlisted -1.5, alternatives .1, both .2, narrowed .5, excluded .3, flag .2,
has_any -.5, measure_gap -.4, measure_earlier -.4, named_measure .2, unlike_measure -.8, implied_measure 0,
faint_measure -1.5, out_of_range -.8, unit_agrees .3, by_order -.3, all_beyond -.3, by_date 0, listed_by_date -.6,
ranks_its_noun .4, ranks_another_noun -1, most_rows -.6, most_often .6, most_things 0, head_agrees .8,
head_disagrees -.8, echo -2.5, wrong_type -2, typed 1, unnamed_output -.4, unnamed_measure -.5, summed -.5,
most_summed .7, ranks_other_than_output -.5, yes_no_listed -.3, amount_unanswered -1.5, counts .3, counts_rows -.3,
totals .5, summed_unasked -.3, difference 1, yes_no .8, bare_yes_no -.4, whole_row -.8, absorbed .7, repeated -.5,
operation_ignored -2, total_ignored -.4, number_hinted 0, number_ignored -1, padding -.05, value_ignored -1.5,
column_ignored -1.2, verb_unplaced -.2, unplaced -.5, unconditional -.2, central .3, in_document 0, nested -.5,
nested_inside -.4, empty -.8, denied -.1, several -.3, several_figures -.3, one_row_totalled -.3, counted_one -.2,
tied -.6,
padding_fits .5, foreign_output -.2, constant_output -.5, not_as_asked -1, guessed_output -.3, overdetermined -.8,
counts_one_row -1,
as_unit .5, denial_gap -.5, rows_renamed -.1, year_ignored -1, range_echo -1, yes_no_unasked -.2,
most_of_dates -1
"""
PRIORS = {name: float(value) for name, value in re.findall(r"(\w+) (-?[\d.]+)", PRIOR)}


@dataclass
class Case:
    group: str
    weight: float
    question: str
    gold: object
    readings: list
    right: list[bool]
    seconds: float

    @property
    def answerable(self):
        return self.gold is not None


def canonical(items):
    def one(item):
        try:
            return round(float(re.sub("[,£$€]", "", str(item))), 2)
        except ValueError:
            return " ".join(word for word in re.findall(r"\w+", str(item).lower()) if word not in ("a", "an", "the"))

    return set(map(one, items))


def is_right(got, case):
    if "answers_in_tables" in case:  # these labels list only part of the answer
        return canonical(case["answers_in_tables"]) <= canonical(got) and len(got) <= 3 * len(case["answers_in_tables"])
    return case["answers"] is not None and canonical(got) == canonical(case["answers"])


def graph_of(files, models, teaching=None):
    sheets = [Filed(block.sheet, file.name, "") for file in files for block in read_file(file, None) if block.sheet]
    return Graph(sheets, teaching or Teaching(), models)


def collect(folder, weight, models, teaching=None):
    graphs = {}
    for case in rows(folder / "cases.jsonl"):
        pattern, text = case.get("source", "*"), case["question"]
        if pattern not in graphs:
            graphs[pattern] = graph_of(sorted(folder.glob(f"knowledge/{pattern}")), models, teaching)
        started, expects = time.perf_counter(), analyse(text, language_of(text) or "en").expects
        readings = graphs[pattern].readings(text, expects, {}, date(2027, 1, 1), most=12)
        right = [is_right(short_answer(reading.query, reading.result), case) for reading in readings]
        yield Case(folder.name, weight, text, case["answers"], readings, right, time.perf_counter() - started)


def fit_ranking(cases):
    names, prior = list(PRIORS), np.array(list(PRIORS.values()))
    useful = [case for case in cases if any(case.right) and not all(case.right)]
    tables = [
        np.array([[signals.get(name, 0) for name in names] for signals in (r.signals for r in case.readings)])
        for case in useful
    ]

    def loss(weights):
        total, slope = 4 * ((weights - prior) ** 2).sum(), 8 * (weights - prior)
        for case, table in zip(useful, tables, strict=True):
            every = np.exp(2 * (table @ weights - (table @ weights).max())) + 1e-12
            good = every * case.right
            total += case.weight * np.log(every.sum() / good.sum())
            slope += 2 * case.weight * (every / every.sum() - good / good.sum()) @ table
        return total, slope

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}


def fit_confidence(cases):
    """Every signal is a doubt, so none may raise the confidence."""
    judged = [case for case in cases if case.readings and is_complete(case.readings[0])]
    signals = [doubts(case.readings) for case in judged]
    names = sorted(signals[0])
    table = np.array([[1, *(one[name] for name in names)] for one in signals], float)
    labels, shares = np.array([case.right[0] for case in judged]), np.array([case.weight for case in judged])
    prior = np.array([3, *[-1] * len(names)])

    def loss(weights):
        odds = table @ weights
        total = shares @ (np.logaddexp(0, odds) - labels * odds) + 0.3 * ((weights - prior) ** 2).sum()
        return total, (shares * (1 / (1 + np.exp(-odds)) - labels)) @ table + 0.6 * (weights - prior)

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(None, None), *[(None, 0)] * len(names)]).x
    return {name: round(float(value), 2) for name, value in zip([calibration.BIAS, *names], fitted, strict=True)}


def confidence(case, weights):
    return (
        calibration.logistic(weights, doubts(case.readings)) if case.readings and is_complete(case.readings[0]) else 0
    )


def report(name, cases, weights):
    said = [confidence(case, weights) >= 0.5 for case in cases]
    right = sum(case.right[0] if spoke else not case.answerable for case, spoke in zip(cases, said, strict=True))
    wrong = sum(spoke and not case.right[0] for case, spoke in zip(cases, said, strict=True))
    first, found = (
        sum(any(case.right[:most]) for case in cases) / sum(case.answerable for case in cases) for most in (1, None)
    )
    print(
        f"{name:24} right {right / len(cases):6.1%}  wrong {wrong / len(cases):6.1%}  first query right {first:6.1%}"
        f"  any {found:6.1%}  median {1000 * median(case.seconds for case in cases):.0f} ms"
    )


def collect_all(data):
    models = Models(Settings())
    sets = [(bot, 1.0) for bot in BOTS] + [(data / name, weight) for name, weight in PUBLIC_SETS.items()]
    return [case for folder, weight in sets for case in collect(folder, weight, models)]


def main(data):
    # The weights steer the search, so the candidates are gathered again under the new ones.
    calibration.weights(RANKING).update(fit_ranking(collect_all(data)))
    cases = collect_all(data)
    for group in dict.fromkeys(case.group for case in cases):
        report(
            group,
            [case for case in cases if case.group == group],
            fit_confidence([case for case in cases if case.group != group]),
        )
    save("tables", {RANKING: calibration.weights(RANKING), CONFIDENCE: fit_confidence(cases)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(PUBLIC_SETS)}")
    main(parser.parse_args().data)
