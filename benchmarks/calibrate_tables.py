"""Fit how table queries are ranked and how sure their answers are, and score each set with the others' weights."""

import argparse
import re
import shelve
import tempfile
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.peers import rows
from bot.evaluation.measures import contains
from core import calibration
from core.files.formats import read_file
from core.models.registry import Models
from core.settings import Settings
from core.text.detection import language_of
from generation.catalogue import Catalogue, own_messages
from graph.answerer import candidate_of
from graph.confidence import ALONE, JUDGED, decided, doubts, is_complete, weighed
from graph.graph import Graph
from graph.judging import judging_with
from graph.loading.filed import Filed
from graph.parsing.draft import RANKING
from graph.teaching import Teaching
from graph.wording import short_answer
from nlu.question import analyse

BOTS = sorted(Path(__file__).with_name("table_bots").iterdir())
# These have documents too, so most of their questions are not the tables' to answer.
MIXED = sorted(Path(__file__).resolve().with_name("mixed").iterdir())
ENGLISH = Catalogue(own_messages())
# How much one case counts. Realistic bots come first; Wikipedia's tables are asked about in words that they lack.
PUBLIC_SETS = {"geoquery": 0.5, "webquestions-countries": 0.5, "wikitablequestions": 0.35}
# Against a refusal, after which the row may still be found as a passage.
COST_OF_A_WRONG_ANSWER = 1.8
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
tied -.6, padding_fits .5, foreign_output -.2, constant_output -.5, not_as_asked -1, guessed_output -.3,
overdetermined -.8, counts_one_row -1, as_unit .5, denial_gap -.5, rows_renamed -.1, year_ignored -1, range_echo -1,
yes_no_unasked -.2, most_of_dates -1, by_meaning -.8, far_meaning -3, part_beside_whole -.5, better_suited -.8,
reversed -2, sibling_ignored -2, remark -.2, left_to_remark .5, asks_if_any .5, implausible -1, unplaced_beside_part 0,
value_elsewhere -.8, in_stock -.2, half_answered -.5, vacuous -1, during -.6, no_such_start .8,
preposition 1, in_prose -.3, only_listed -.4,
remark_fits 1, describes_the_rows -1.5, implied_difference 1
"""
PRIORS = {name: float(value) for name, value in re.findall(r"(\w+) (-?[\d.]+)", PRIOR)}


@dataclass
class Case:
    group: str
    weight: float
    labels: dict
    readings: list
    known: dict = field(default_factory=dict)  # by result, since each fit asks again

    def is_right(self, reading):
        if id(reading.result) not in self.known:
            self.known[id(reading.result)] = is_right(short_answer(reading.query, reading.result), self.labels)
        return self.known[id(reading.result)]


def canonical(items):
    def one(item):
        try:
            return round(float(re.sub("[,£$€]", "", str(item))), 2)
        except ValueError:
            return " ".join(word for word in re.findall(r"\w+", str(item).lower()) if word not in ("a", "an", "the"))

    return set(map(one, items))


def is_right(got, case):
    """`also` lists other forms of the right answer, such as "yes" for a list of what there is."""
    if "held" in case:
        return any(contains(" ".join(got), answer) for answer in case["held"])
    if "answers_in_tables" in case:  # these labels list only part of the answer
        return canonical(case["answers_in_tables"]) <= canonical(got) and len(got) <= 3 * len(case["answers_in_tables"])
    return case["answers"] is not None and canonical(got) in map(canonical, [case["answers"], *case.get("also", [])])


def collect(folder, weight, models):
    graphs = {}
    for case in rows(folder / "cases.jsonl"):
        if folder.resolve() in MIXED:
            case |= {"held": case["answers"], "answers": case["answers"] if case["kind"] == "graph" else None}
        pattern, text = case.get("source", "*"), case["question"]
        if pattern not in graphs:
            files = sorted(folder.glob(f"knowledge/{pattern}"))
            sheets = [Filed(one.sheet, file.name, "") for file in files for one in read_file(file, None) if one.sheet]
            graphs[pattern] = Graph(sheets, Teaching(), models)
        expects = analyse(text, language_of(text) or "en").expects
        yield Case(folder.name, weight, case, graphs[pattern].readings(text, expects, {}, date(2027, 1, 1), most=12))


def fit_ranking(cases):
    names, prior = list(PRIORS), np.array(list(PRIORS.values()))
    useful = [
        (case.weight, right, np.array([[one.signals.get(name, 0) for name in names] for one in case.readings]))
        for case in cases
        if 0 < sum(right := [case.is_right(one) for one in case.readings]) < len(right)
    ]

    def loss(weights):
        total, slope = 4 * ((weights - prior) ** 2).sum(), 8 * (weights - prior)
        for share, right, table in useful:
            every = np.exp(2 * (table @ weights - (table @ weights).max())) + 1e-12
            good = every * right
            total += share * np.log(every.sum() / good.sum())
            slope += 2 * share * (every / every.sum() - good / good.sum()) @ table
        return total, slope

    return rounded(names, minimize(loss, prior, jac=True, method="L-BFGS-B").x)


def fit_doubts(examples):
    """Every signal is a doubt, so none may raise the confidence."""
    names = sorted({name for _, _, signals in examples for name in signals})
    table = np.array([[1, *(signals.get(name, 0) for name in names)] for _, _, signals in examples], float)
    labels = np.array([case.is_right(reading) for case, reading, _ in examples])
    shares, prior = (
        np.array([case.weight for case, _, _ in examples]) * np.where(labels, 1, COST_OF_A_WRONG_ANSWER),
        np.array([3, *[-1] * len(names)]),
    )

    def loss(weights):
        odds = table @ weights
        total = shares @ (np.logaddexp(0, odds) - labels * odds) + 0.3 * ((weights - prior) ** 2).sum()
        return total, (shares * (1 / (1 + np.exp(-odds)) - labels)) @ table + 0.6 * (weights - prior)

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(None, None), *[(None, 0)] * len(names)]).x
    return rounded([calibration.BIAS, *names], fitted)


def rounded(names, values):
    return {name: round(float(value), 2) for name, value in zip(names, values, strict=True)}


def reranked(case):
    """Under the weights now in use."""
    weights = calibration.weights(RANKING)
    scores = [sum(weights.get(name, 0) * value for name, value in one.signals.items()) for one in case.readings]
    readings = [
        replace(one, draft=replace(one.draft, score=score)) for one, score in zip(case.readings, scores, strict=True)
    ]
    return replace(case, readings=sorted(readings, key=lambda one: -one.draft.score))


def fit(cases, judge):
    """Put weights fitted on these cases into use."""
    calibration.weights(RANKING).update(fit_ranking(cases))
    read = [case for case in map(reranked, cases) if case.readings and "blank" not in case.readings[0].signals]
    complete = [(case, case.readings[0]) for case in read if is_complete(case.readings[0])]
    calibration.weights(ALONE).update(
        fit_doubts([(case, best, doubts(best, case.readings)) for case, best in complete])
    )
    judged = [
        (case, one, signals)
        for case in read
        for one, model, signals in weighed(case.readings, judge)
        if model == JUDGED
    ]
    calibration.weights(JUDGED).update(fit_doubts(judged))


def outcome(case, judge):
    """Whether it was answered, and whether that was right."""
    readings = reranked(case).readings
    found = readings and candidate_of(*decided(readings, judge), None, ENGLISH)
    if found and found.confidence >= Settings().min_confidence:
        return True, is_right(found.values, case.labels)
    return False, case.labels["answers"] is None


def report(name, cases, judge):
    figures = []
    for one in (judge, judging_with(None, ENGLISH)):
        said, right = np.array([outcome(case, one) for case in cases]).T
        figures.append(f"right {right.mean():6.1%}  wrong {(said & ~right).mean():6.1%}")
    print(f"{name:24} {figures[0]}    without the judge: {figures[1]}", flush=True)


def remembering(models, verdicts):
    def log_odds(prompt):
        if prompt not in verdicts:
            verdicts[prompt] = models.judge.log_odds(prompt)
        return verdicts[prompt]

    judge, judged = judging_with(log_odds, ENGLISH), {}

    def once(reading):
        if id(reading.result) not in judged:
            judged[id(reading.result)] = reading.result, judge(reading)
        return judged[id(reading.result)][1]

    return once


def main(data, verdicts):
    models = Models(Settings())
    judge = remembering(models, verdicts)
    sets = [(bot, 1.0) for bot in BOTS + MIXED] + [(data / name, weight) for name, weight in PUBLIC_SETS.items()]
    # The weights steer the search, so the readings are gathered under those that no set has touched.
    calibration.weights(RANKING).update(PRIORS)
    cases = [case for folder, weight in sets for case in collect(folder, weight, models)]
    for group in dict.fromkeys(case.group for case in cases):
        fit([case for case in cases if case.group != group], judge)
        report(group, [case for case in cases if case.group == group], judge)
    fit(cases, judge)
    calibration.save("tables", {model: calibration.weights(model) for model in (RANKING, ALONE, JUDGED)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(PUBLIC_SETS)}")
    parser.add_argument("--verdicts", type=Path, help="a file that keeps the judge's verdicts between runs")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        shelve.open(str(arguments.verdicts or Path(scratch, "verdicts"))) as kept,
    ):
        main(arguments.data, kept)
