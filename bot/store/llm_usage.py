"""What the larger model has cost, by day. In the database, one limit holds across workers and restarts."""

from dataclasses import asdict

from bot.store.database import Database
from bot.store.schema import DailyCount, now
from bot.store.term_counts import day_of
from generation.llm.endpoint import Usage


class DailyUsage:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, usage: Usage) -> None:
        counts = sorted(asdict(usage).items())
        rows = [{"day": day_of(now()), "name": f"llm_{name}", "count": int(n)} for name, n in counts if n]
        added = self._database.insert(DailyCount)
        summed = {"count": added.table.c["count"] + added.excluded["count"]}
        with self._database.write() as session:
            session.connection().execute(added.on_conflict_do_update(index_elements=["day", "name"], set_=summed), rows)

    def tokens_today(self) -> int:
        with self._database.read() as session:
            found = session.get(DailyCount, (day_of(now()), "llm_tokens"))
            return found.count if found else 0
