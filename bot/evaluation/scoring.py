"""Running cases through the bot's ordinary turn, and the figures that come of it."""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from bot.evaluation.cases import OUT_OF_SCOPE, Case
from bot.evaluation.measures import contains, f1, token_f1, tokens
from bot.store.conversations import Address
from bot.turn.assistant import Assistant
from bot.turn.exchange import Message, Reply
from nlu.builtin import Builtin

_CONFUSIONS_LISTED = 5


@dataclass(frozen=True)
class Result:
    case: Case
    reply: Reply
    files: list[str]  # of every candidate, best first
    seconds: float
    calls: Sequence[dict[str, Any]] = ()  # to the larger model, as in the trace

    @property
    def answered(self) -> bool:
        return self.reply.status == "answered"

    @property
    def value(self) -> str:
        return self.reply.values[0] if self.answered and self.reply.values else ""

    @property
    def is_right(self) -> bool:
        """The reply, less its citation, holds one of the answers; or there is none, and the bot gave none."""
        return not self.forbidden and (self.answered and self.has_helped if self.case.answers else not self.answered)

    @property
    def has_helped(self) -> bool:
        """An answer is shown, as the answer or in one of the closest passages."""
        said = "".join(part.text for part in self.reply.parts if part.style != "note")
        return not self.forbidden and any(contains(said, answer) for answer in self.case.answers or ())

    @property
    def forbidden(self) -> list[str]:
        return [text for text in self.case.never if text.casefold() in self.reply.text.casefold()]

    @property
    def intent(self) -> str:
        """A built-in intent is none of the operator's."""
        is_theirs = self.reply.intent and not (
            isinstance(self.reply.intent, Builtin) and self.case.intent == OUT_OF_SCOPE
        )
        return str(self.reply.intent) if is_theirs else OUT_OF_SCOPE

    @property
    def source_rank(self) -> int | None:
        wanted = self.case.source or ""
        return next(
            (rank for rank, file in enumerate(self.files, 1) if wanted in (file, PurePosixPath(file).name)), None
        )

    def miss(self) -> str | None:
        case = self.case
        if self.forbidden:
            return f"said {self.forbidden[0]!r}"
        if case.intent and case.intent != self.intent:
            return f"wanted the intent {case.intent}, got {self.intent}"
        if case.entities is not None and not set(self.spans()[1]) <= set(self.spans()[0]):
            return f"missed entities: {sorted(set(self.spans()[1]) - set(self.spans()[0]))}"
        if case.answers is not None and not self.is_right:
            got = repr(self.value[:100] or self.reply.text[:100]) if self.answered else self.reply.status
            return f"wanted {case.answers[0][:100]!r}, got {got}" if case.answers else f"wanted no answer, got {got}"
        return None

    def spans(self) -> tuple[list[tuple[str, int, int]], list[tuple[str, int, int]]]:
        found = [(entity["entity"], entity["start"], entity["end"]) for entity in self.reply.entities]
        return found, [(span.entity, span.start, span.end) for span in self.case.entities or []]


def run_cases(assistant: Assistant, cases: Iterable[Case], scopes: frozenset[str]) -> list[Result]:
    results, run = [], uuid4().hex
    for number, case in enumerate(cases):
        user = f"{run}-dialogue-{case.dialogue}" if case.dialogue else f"{run}-{number}"
        started = time.perf_counter()
        reply, turn = assistant.take_turn(
            Message(address=Address("eval", user, user), text=case.question, scopes=scopes)
        )
        seconds = time.perf_counter() - started
        files = [source.file for source in reply.sources] + [
            found["file"] for found in turn.trace.get("candidates", [])
        ]
        results.append(Result(case, reply, list(dict.fromkeys(files)), seconds, turn.trace.get("llm", [])))
    return results


def answer_figures(results: Sequence[Result]) -> dict[str, float]:
    """Percentages, but for MRR."""
    asked = [result for result in results if result.case.answers is not None]
    if not asked:
        return {}
    wanted = [(result.value, result.case.answers or [""]) for result in asked]
    figures = {
        "right": _percent(result.is_right for result in asked),
        "wrong answers": _percent(
            (result.answered or bool(result.forbidden)) and not result.is_right for result in asked
        ),
        "declined": _percent(not result.answered for result in asked),
        "exact match": _percent(tokens(value) in map(tokens, answers) for value, answers in wanted),
        "F1": _percent(max(token_f1(value, answer) for answer in answers) for value, answers in wanted),
    }
    if answerable := [result for result in asked if result.case.answers]:
        figures["helped"] = _percent(result.has_helped for result in answerable)
    if ranks := [result.source_rank for result in asked if result.case.source and result.case.answers]:
        figures["source MRR"] = statistics.fmean(1 / rank if rank else 0 for rank in ranks)
    return figures


def intent_figures(results: Sequence[Result]) -> dict[str, float]:
    figures = {}
    if labelled := [result for result in results if result.case.intent]:
        figures["intent accuracy"] = _percent(result.intent == result.case.intent for result in labelled)
    spans = [result.spans() for result in results if result.case.entities is not None]
    wanted = [(number, *span) for number, (_, listed) in enumerate(spans) for span in listed]
    if labels := {span[1] for span in wanted}:
        found = [(number, *span) for number, (listed, _) in enumerate(spans) for span in listed if span[0] in labels]
        figures["slot F1"] = 100 * f1(found, wanted)
    return figures


def latency_figures(results: Sequence[Result]) -> dict[str, float]:
    times = sorted(1000 * result.seconds for result in results)
    return {"median ms": statistics.median(times), "95th percentile ms": times[int(0.95 * len(times))]} if times else {}


def usage_figures(results: Sequence[Result]) -> dict[str, float]:
    calls = [call for result in results for call in result.calls]
    return {
        "model calls": len(calls),
        "failed calls": sum(call["outcome"] != "replied" for call in calls),
        "tokens": sum(call["tokens"] for call in calls),
    }


def confusions(results: Sequence[Result]) -> list[tuple[tuple[str, str], int]]:
    pairs = ((result.case.intent, result.intent) for result in results)
    return Counter((wanted, got) for wanted, got in pairs if wanted and wanted != got).most_common(_CONFUSIONS_LISTED)


def _percent(scores: Iterable[float]) -> float:
    return 100 * statistics.fmean(scores)
