"""The fault drill at full size, on SQLite and on PostgreSQL with two workers. It needs Linux, for prlimit."""

import argparse
import resource
import signal
import sqlite3
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.drill import Drill
from tests.postgres import Postgres
from tests.telegram_server import TelegramServer

CHATS, MESSAGES_A_CHAT = 100, 20


def lock_the_database(drill: Drill) -> None:
    drill.faults["database locked for 35 s"] += 1
    with closing(sqlite3.connect(drill.folder / ".askwell/askwell.db", timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        time.sleep(35)


def fill_the_disk(drill: Drill) -> None:
    """Every write to a file fails meanwhile, the log's too."""
    drill.faults["no room to write for 5 s"] += 1
    resource.prlimit(drill.processes["serve"].pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    time.sleep(5)
    resource.prlimit(drill.processes["serve"].pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


def on_sqlite(drill: Drill, _postgres: None) -> list:
    kill, stop = (partial(drill.stop_and_start, "serve", how) for how in (signal.SIGKILL, signal.SIGTERM))
    upset = partial(drill.upset_telegram, with_silence=True)
    return [kill, upset, kill, partial(lock_the_database, drill), kill, stop, kill, partial(fill_the_disk, drill), kill]


def on_postgresql(drill: Drill, postgres: Postgres) -> list:
    def restart() -> None:
        drill.faults["database crashed and restarted"] += 1
        postgres.control("restart")

    freeze = partial(drill.freeze, "second worker", until=partial(time.sleep, 16))
    kill_worker, kill_serve = (
        partial(drill.stop_and_start, name, signal.SIGKILL) for name in ("first worker", "serve")
    )
    upset = partial(drill.upset_telegram, with_silence=True)
    return [kill_worker, upset, freeze, restart, kill_worker, kill_serve, freeze, restart]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["sqlite", "postgresql"])
    postgres = Postgres() if parser.parse_args().database == "postgresql" else None
    with (
        tempfile.TemporaryDirectory() as name,
        Drill(Path(name), TelegramServer(), postgres.new_database() if postgres else "") as drill,
    ):
        counts = drill.run(CHATS, MESSAGES_A_CHAT, (on_postgresql if postgres else on_sqlite)(drill, postgres))
    print(dict(drill.faults), counts, sep="\n")
    if postgres:
        postgres.close()
