"""Which reading of a question to answer with, and how far to trust it."""

import math
from collections.abc import Callable, Iterator, Sequence

from core.calibration import probability
from graph.interpretation import Interpretation

ALONE, JUDGED = "table answer", "judged table answer"
Judge = Callable[[Interpretation], float | None]  # the log-odds that its answer is to the question, where it can tell

_INCOMPLETE = 0.3
_LEAVES_ROOM = 0.75  # for a document that has the very words
_NEEDS_NO_JUDGE, _LIKELY, _WORTH_JUDGING = 0.95, 0.5, 0.4
_MOST_JUDGED, _FURTHEST_BEHIND = 2, 1.2
# With any of these, the query answers some other question, however likely it looks.
_DISQUALIFYING = {*"value_ignored number_ignored operation_ignored echo wrong_type implausible reversed".split()}
_DISQUALIFYING |= {"amount_unanswered", "sibling_ignored", "half_answered", "restriction_ignored"}
_LOOSE_WORDS = {*"padding inexact by_meaning verb_unplaced column_ignored rows_renamed not_as_asked".split()}
_LOOSE_WORDS |= {"whole_row", "bare_yes_no", "only_listed", "unnamed_measure", "year_ignored"}
_A_SYNONYM = 0.15
_DOUBTS = """guessed title_unsaid inexact absent many_cells unclear_hop unlabelled_link twice unlisted
    has_any unlike_measure faint_measure out_of_range by_order all_beyond ranks_another_noun most_rows
    head_disagrees unnamed_output unnamed_measure counts_rows summed_unasked bare_yes_no
    yes_no_listed whole_row repeated total_ignored column_ignored verb_unplaced unconditional nested
    nested_inside empty denied several several_figures counted_one tied padding rows_renamed year_ignored
    not_as_asked guessed_output overdetermined counts_one_row range_echo most_of_dates unplaced by_meaning
    far_meaning better_suited remark unplaced_beside_part value_elsewhere in_prose
    constant_output hop only_listed""".split()


def decided(readings: Sequence[Interpretation], judge: Judge) -> tuple[Interpretation, float]:
    chances = [(reading, _chance(reading, model, signals)) for reading, model, signals in weighed(readings, judge)]
    return max(chances, key=lambda pair: pair[1])


def weighed(readings: Sequence[Interpretation], judge: Judge) -> Iterator[tuple[Interpretation, str, dict[str, float]]]:
    """The best reading, and its nearest rival if the judge doubts it; each with its model and that model's signals."""
    best = readings[0]
    near = [
        one
        for one in _rivals(best, readings)
        if one.draft.score > best.draft.score - _FURTHEST_BEHIND and is_sound(one)
    ]
    for reading in [best, *near][:_MOST_JUDGED]:
        signals = doubts(reading, readings)
        is_plain = reading is best and is_complete(reading)
        is_plain &= _is_word_for_word(reading) or probability(ALONE, signals) >= _NEEDS_NO_JUDGE
        is_hopeless = (
            "blank" in reading.signals or probability(JUDGED, signals | _verdicts(reading, math.inf)) < _WORTH_JUDGING
        )
        verdict = judge(reading) if is_sound(reading) and not (is_plain or is_hopeless) else None
        if verdict is None:
            yield from [(reading, ALONE, signals)] if reading is best else []
            return
        yield reading, JUDGED, (signals := signals | _verdicts(reading, verdict))
        if probability(JUDGED, signals) >= _LIKELY:
            return


def _is_word_for_word(reading: Interpretation) -> bool:
    """Then any doubt is about the query's shape, of which the judge knows less than the parser."""
    signals = reading.signals
    if "remark_fits" in signals:
        return True
    return _LOOSE_WORDS.isdisjoint(signals) and max(signals.get("guessed", 0), 1 - signals.get("typed", 1)) < _A_SYNONYM


def _chance(reading: Interpretation, model: str, signals: dict[str, float]) -> float:
    chance = probability(model, signals)
    if model == JUDGED:
        return chance
    return min(chance * (1 if is_complete(reading) else _INCOMPLETE), _LEAVES_ROOM if is_loose(reading) else 1)


def doubts(reading: Interpretation, readings: Sequence[Interpretation]) -> dict[str, float]:
    signals, rivals = reading.signals, _rivals(reading, readings)
    # "How many trees are there" needs no condition.
    is_of_all = bool(reading.query.aggregate) and signals.get("head_agrees", 0) == 1 and _is_word_for_word(reading)
    lead = reading.draft.score - rivals[0].draft.score if rivals else math.inf
    return {name: min(2, signals.get(name, 0)) for name in _DOUBTS} | {
        "contested": math.exp(-2 * max(0, lead)),
        "unconditional": "unconditional" in signals and not is_of_all,
        "behind": max(0, -lead),
        "any_guess": signals.get("guessed", 0) > 0.35,
        "verb_for_column": "verb_unplaced" in signals and "typed" in signals,
        "little_placed": 1 / (1 + signals.get("placed", 0) + signals.get("absorbed", 0) + signals.get("typed", 0)),
        "faint_type": 1 - min(1, signals["typed"]) if "typed" in signals else 0,
    }


def _verdicts(reading: Interpretation, log_odds: float) -> dict[str, float]:
    """The judge tells whether a sentence is about the right thing. It cannot check a count, so that weighs less."""
    query, doubt = reading.query, min(4, max(0, 4 - log_odds) / 2)
    is_computed = bool(query.aggregate or query.extreme or not reading.result.values)
    is_loosely = not is_complete(reading)
    return {
        "judge_doubts_figure" if is_computed else "judge_doubts": doubt,
        "judge_doubts_loose": doubt * is_loosely,
        "loose_figure": is_computed and is_loosely,
        "loose_verdict": query.aggregate == "exists" and is_loosely,
        "judge_refuses_loose" if is_loosely else "judge_refuses": log_odds < 0,
    }


def _rivals(reading: Interpretation, readings: Sequence[Interpretation]) -> list[Interpretation]:
    return [one for one in readings if set(one.result.values) != set(reading.result.values)]


def is_sound(reading: Interpretation) -> bool:
    """Whether it could be right, if the words that it leaves out turn out not to matter."""
    signals, query = reading.signals, reading.query
    is_mostly_unread = signals.get("unplaced", 0) > sum(
        signals.get(name, 0) for name in ("placed", "absorbed", "typed")
    )
    is_vague = "unplaced" in signals or (signals.get("guessed", 0) > 0.3 and not query.aggregate)
    return (
        _DISQUALIFYING.isdisjoint(signals)
        and not (is_vague and signals.keys() & {"unconditional", "whole_row", "in_prose"})
        and not is_mostly_unread
    )


def is_complete(reading: Interpretation) -> bool:
    """Every content word has a place by its letters, or is a verb between two things that are named."""
    signals, query = reading.signals, reading.query
    is_asked_for = "guessed_output" in signals or max(signals.get("head_agrees", 0), signals.get("typed", 0)) >= 0.5
    is_measured = query.aggregate not in ("", "exists") or bool(query.extreme and query.extreme.measure)
    asks_by_verb = "verb_unplaced" in signals and not (is_asked_for or is_measured)
    return (
        is_sound(reading)
        and signals.keys().isdisjoint({"unplaced", "column_ignored", "far_meaning", "remark"})
        and not asks_by_verb
    )


def is_loose(reading: Interpretation) -> bool:
    signals = reading.signals
    return (
        not is_complete(reading)
        or "verb_unplaced" in signals
        or "not_as_asked" in signals
        or signals.get("guessed", 0) > 0.3
    )
