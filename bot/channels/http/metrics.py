"""Prometheus metrics. They come from the database, so they count every worker's turns and outlast a restart."""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.review import figures, queue
from bot.review.housekeeping import open_requests
from bot.store.inbox import Inbox
from bot.store.outbox import Outbox
from bot.wiring import Bot

_BUCKET_MILLISECONDS = [2**power for power in range(2, 16)]
_LARGER_MODEL = {
    "calls": "Calls to the larger model",
    "failures": "Calls to the larger model that gave no usable reply in time",
    "tokens": "Tokens that the larger model read and wrote",
}


class Metrics(Collector):
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def collect(self) -> Iterator[Metric]:
        database, files = self._bot.database, self._bot.knowledge.search.files.values()
        with database.read() as session:
            total = figures.since(session)
            gauges = {
                "inbox_messages": ("Messages that wait for a turn", Inbox(database).waiting()),
                "outbox_messages": ("Replies that wait to be sent", Outbox(database).waiting()),
                "review_turns": ("Turns in the review queue", queue.open_turns(session)),
                "open_handoffs": ("Requests for a person that are not closed", open_requests(session)),
                "unreadable_files": ("Files that could not be indexed", sum(bool(file.problem) for file in files)),
                "thumbs_down": ("Answers that users called wrong", total.counts["down"]),
            }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"askwell_{name}", meaning, value)
        turns = CounterMetricFamily("askwell_turns", "Turns taken", labels=["route", "status"])
        for labels, count in total.turns.items():
            turns.add_metric(labels, count)
        yield turns
        for name, meaning in _LARGER_MODEL.items():
            yield CounterMetricFamily(f"askwell_llm_{name}", meaning, total.counts[f"llm_{name}"])
        waited = total.counts["llm_milliseconds"] / 1000
        yield CounterMetricFamily("askwell_llm_seconds", "The time spent waiting for the larger model", waited)
        times = total.times
        buckets = [(str(top / 1000), sum(n for bound, n in times if bound <= top)) for top in _BUCKET_MILLISECONDS]
        buckets.append(("+Inf", sum(count for _, count in times)))
        yield HistogramMetricFamily(
            "askwell_turn_seconds", "The time of a turn", buckets, total.counts["milliseconds"] / 1000
        )
