"""How far to trust the best reading of a question."""

import math
from collections.abc import Sequence

from core.calibration import probability
from graph.interpretation import Interpretation

CONFIDENCE = "table answer"
_INCOMPLETE = 0.3
_LEAVES_ROOM = 0.75  # for a document that has the very words
_DISQUALIFYING = {
    "unplaced",
    "value_ignored",
    "number_ignored",
    "operation_ignored",
    "echo",
    "wrong_type",
    "implausible",
}
_DOUBTS = """guessed title_unsaid inexact absent many_cells unclear_hop unlabelled_link twice unlisted
    has_any unlike_measure faint_measure out_of_range by_order all_beyond ranks_another_noun most_rows
    head_disagrees unnamed_output unnamed_measure amount_unanswered counts_rows summed_unasked bare_yes_no
    yes_no_listed whole_row repeated total_ignored column_ignored verb_unplaced unconditional nested
    nested_inside empty denied several several_figures counted_one tied padding rows_renamed year_ignored
    not_as_asked guessed_output overdetermined counts_one_row range_echo most_of_dates""".split()


def doubts(readings: Sequence[Interpretation]) -> dict[str, float]:
    best, signals = readings[0], readings[0].signals
    rivals = [one for one in readings[1:] if set(one.result.values) != set(best.result.values)]
    found = {name: min(2, signals.get(name, 0)) for name in _DOUBTS}
    return found | {
        "contested": math.exp(2 * (rivals[0].draft.score - best.draft.score)) if rivals else 0,
        "any_guess": signals.get("guessed", 0) > 0.35,
        "verb_for_column": "verb_unplaced" in signals and "typed" in signals,
        "little_placed": 1 / (1 + signals.get("placed", 0) + signals.get("absorbed", 0) + signals.get("typed", 0)),
        "faint_type": 1 - min(1, signals["typed"]) if "typed" in signals else 0,
    }


def is_complete(reading: Interpretation) -> bool:
    """Every content word has a place. If not, the query answers some other question, however likely it looks."""
    signals = reading.signals.keys()
    # A verb may be the link between two things that are named. With no column named, it is the question.
    asks_by_verb = (
        "verb_unplaced" in signals and "guessed_output" not in signals and reading.signals.get("head_agrees", 0) < 0.5
    )
    query = reading.query
    is_measured = query.aggregate not in ("", "exists") or (query.extreme and query.extreme.measure)
    lists_by_guess = "unconditional" in signals and reading.signals.get("guessed", 0) > 0.3 and not query.aggregate
    return _DISQUALIFYING.isdisjoint(signals) and not (asks_by_verb and not is_measured) and not lists_by_guess


def confidence(readings: Sequence[Interpretation]) -> float:
    chance = probability(CONFIDENCE, doubts(readings)) * (1 if is_complete(readings[0]) else _INCOMPLETE)
    return min(chance, _LEAVES_ROOM) if is_loose(readings[0]) else chance


def is_loose(reading: Interpretation) -> bool:
    signals = reading.signals
    return (
        "verb_unplaced" in signals
        or "unplaced" in signals
        or "operation_ignored" in signals
        or "not_as_asked" in signals
        or not is_complete(reading)
        or signals.get("guessed", 0) > 0.3
    )
