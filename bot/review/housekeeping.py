"""What `serve` does in the background for the operators."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from time import monotonic, sleep

from sqlalchemy import func
from sqlmodel import Session, select

from bot.review import figures, queue, suggestions
from bot.review.filing import file_new
from bot.review.grouping import Grouping
from bot.store import retention
from bot.store.inbox import Inbox
from bot.store.marks import is_first_time
from bot.store.schema import Handoff
from bot.wiring import Bot
from core.background import repeating
from retrieval.index import IndexedFile

_DIGEST_HOUR = 8
_FAILURES_LISTED = 20
_SECONDS_WAITED, _WORTH_WAITING_FOR = 1.5, 8


class Housekeeping:
    def __init__(self, bot: Bot) -> None:
        self._bot, self._grouping = bot, Grouping(bot.database, bot.models)
        self._failed: list[IndexedFile] = []

    @contextmanager
    def working(self) -> Iterator[None]:
        chores = [("Filing", 1, self.file), ("Timing handoffs", 0.5, self._time_out), ("Expiry", 3600, self._expire)]
        chores += [("Grouping", 0.5, self._grouping.group_new)]
        if self._bot.settings.operators_chat:
            chores += [("Reporting files", 1, self._report_failures), ("The digest", 60, self.send_digest)]
        with ExitStack() as running:
            for chore in chores:
                running.enter_context(repeating(*chore))
            yield

    def file(self) -> bool:
        return file_new(self._bot.database, limit=200)

    def catch_up(self) -> None:
        """Before a page is shown, so that it has the turn of a moment ago. A backlog is left to the background."""
        file_new(self._bot.database, limit=30)

    def wait_for_groups(self) -> None:
        """Briefly, and only for a few. A page must not run the models itself, since one may have to be fetched."""
        deadline = monotonic() + _SECONDS_WAITED
        while monotonic() < deadline:
            with self._bot.database.read() as session:
                if not 0 < queue.ungrouped(session) + suggestions.ungrouped(session) <= _WORTH_WAITING_FOR:
                    return
            sleep(0.05)

    def send_digest(self, time: datetime | None = None) -> None:
        """Of yesterday, each morning, unless nothing happened."""
        time = time or datetime.now().astimezone()
        if time.hour < _DIGEST_HOUR:
            return
        day, operator_chat = time.date() - timedelta(days=1), self._bot.operator_chat
        with self._bot.database.write() as session:
            total = figures.by_day(session, day, day)[day]
            if total.turns and is_first_time(session, "digest", day.isoformat()):
                counts = {name: total.counts[name] for name in ("conversations", "down")}
                counts |= {"review": queue.open_turns(session), "requests": open_requests(session)}
                text = operator_chat.say(
                    "desk_digest",
                    day=day,
                    answered=total.answered,
                    declined=total.declined + total.counts["closest"],
                    **counts,
                )
                operator_chat.tell_operators(session, text)

    def _time_out(self) -> None:
        with self._bot.database.read() as session:
            is_due = self._bot.operator_chat.overdue(session)
        if is_due:
            with self._bot.database.write() as session:
                self._bot.operator_chat.time_out(session)

    def _report_failures(self) -> None:
        failed, operator_chat = (
            [file for file in self._bot.knowledge.search.files.values() if file.problem],
            self._bot.operator_chat,
        )
        if failed != self._failed:
            with self._bot.database.write() as session:
                new = [file for file in failed if is_first_time(session, f"unread {file.path}", file.stamp)]
                if lines := [f"{file.path}: {file.problem}" for file in new[:_FAILURES_LISTED]]:
                    more = [f"+{len(new) - len(lines)}"] if len(new) > len(lines) else []
                    operator_chat.tell_operators(
                        session, "\n".join([operator_chat.say("desk_not_indexed"), *lines, *more])
                    )
            self._failed = failed

    def _expire(self) -> None:
        Inbox(self._bot.database).prune()
        retention.expire(self._bot.database, self._bot.settings.keep_turns_days, self._bot.settings.keep_media_days)


def open_requests(session: Session) -> int:
    return session.exec(select(func.count()).where(Handoff.state != "closed")).one()
