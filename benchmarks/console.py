"""The console's pages and the export, over a made-up log of a million turns.

python -m benchmarks.console DATA/banking77
"""

import argparse
import re
import statistics
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from sqlalchemy import func, update
from sqlmodel import select

from benchmarks.clients import memory, timed
from benchmarks.peers import ASKWELL, machine, rows
from bot.review.filing import file_new
from bot.store.database import Database
from bot.store.schema import Conversation, Handoff, ReviewItem, Suggestion
from tests.console import console_of
from tests.helpers import demo_copy
from tests.made_up_log import made_up_log

PAGES = "/ /?days=365 /review /review?skip=500 /corrections /handoffs /knowledge /forms /try /team /metrics".split()
PAGES += "/pulse /suggestions /suggestions/import /knowledge/view?path=accessories.csv".split()
PAGES += ["/review/closest?find=my+card+is+lost&group=1"]
SUGGESTIONS, TICKETS = 2000, 200
SEARCHES = [
    *("", "search=card", "search=my+card+is+not+working", "search=zebra", "search=i+the+a+to+my", "user=4242"),
    *("route=faq&status=declined", "feedback=down&confidence=unsure&channel=telegram", "before=5000&search=transfer"),
    *("since=2000-01-01", "since=2000-01-01&until=2999-01-01&route=graph&search=why"),
    *("outcome=answered&since=2000-01-01", "source=faq.csv", "search=07700+900123", "user=@ada"),
]


def fill(folder: Path, size: int, texts: list[str]) -> None:
    (folder / ".askwell").mkdir()
    database = Database(folder / ".askwell/askwell.db")
    made_up_log(database, size, texts, days=365)
    print(f"filing: {timed(lambda: all(iter(lambda: file_new(database, 5000), False))):.0f} s", flush=True)
    with database.write() as session:  # a group for each wording, which is the most that there can be
        firsts = dict(
            session.exec(select(ReviewItem.wording, func.min(ReviewItem.turn_id)).group_by(ReviewItem.wording)).all()
        )
        items = session.exec(select(ReviewItem.turn_id, ReviewItem.wording)).all()
        session.exec(update(ReviewItem), params=[{"turn_id": key, "group_id": firsts[text]} for key, text in items])
        for number, text in enumerate(texts[:SUGGESTIONS], 1):
            session.add(Suggestion(origin="export", wording=text, answer=f"About {text}", group_id=number))
        for conversation in session.exec(select(Conversation.id).limit(TICKETS)).all():
            session.add(Handoff(conversation_id=conversation, state="ticket"))
    database.close()


def export_memory(folder: Path, limit: int) -> int:
    command = [ASKWELL, "logs", "--bot", folder, "--format", "csv", "--limit", str(limit)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as export:
        peak = 0
        while export.stdout.read(2**16):
            with suppress(IndexError):  # it has ended
                peak = memory(export.pid)
    return peak


def measure(folder: Path, size: int) -> None:
    with console_of(folder) as site:
        group = re.search(r"/review/\d+", site.operator.read("/review"))[0]
        for path in [*PAGES, group, f"/turns/{size // 2}", *(f"/conversations?{query}" for query in SEARCHES)]:
            times = [1000 * timed(site.operator.read, path) for _ in range(3)]
            print(f"{statistics.median(times):5.0f} ms, at worst {max(times):4.0f}  {path}", flush=True)
    for limit in (10_000, size):
        print(f"export of {limit} turns: peak {export_memory(folder, limit)} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder whose cases.jsonl has the messages")
    parser.add_argument("--turns", type=int, default=1_000_000)
    arguments = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        fill(demo_copy(Path(name)), arguments.turns, [case["text"] for case in rows(arguments.data / "cases.jsonl")])
        measure(Path(name), arguments.turns)
