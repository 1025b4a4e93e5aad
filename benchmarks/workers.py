"""Document questions through one worker and through two, each held to one core.

python -m benchmarks.workers DATA/squad2
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from benchmarks.clients import UNLIMITED
from benchmarks.peers import machine, rows
from tests.helpers import serving
from tests.postgres import Postgres
from tests.telegram_server import TelegramServer

QUESTIONS, WARMING = 200, 16


def throughput(telegram: TelegramServer, questions: list[str], users: count) -> float:
    started, chats = time.perf_counter(), [telegram.say(next(users), text)["chat"]["id"] for text in questions]
    for chat in chats:
        telegram.reply_in(chat)
    return len(questions) / (time.perf_counter() - started)


def main(data: Path) -> None:
    questions = [case["question"] for case in random.Random(4).sample(rows(data / "cases.jsonl"), QUESTIONS + WARMING)]
    postgres, telegram, users, rates = Postgres(), TelegramServer(), count(1), []
    variables = UNLIMITED | {"ASKWELL_DATABASE_URL": postgres.new_database(), "ASKWELL_THREADS": "1"}
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(data / "knowledge", Path(name, "knowledge"), copy_function=shutil.copyfile)
        with serving(Path(name), telegram, ("serve", "--no-worker"), **variables):
            for cores in (sorted(os.sched_getaffinity(0))[:size] for size in (1, 2)):
                with ExitStack() as workers:
                    for core in cores:
                        worker = workers.enter_context(serving(Path(name), telegram, ("worker",), **variables))
                        for thread in Path(f"/proc/{worker.pid}/task").iterdir():
                            os.sched_setaffinity(int(thread.name), {core})
                    throughput(telegram, questions[:WARMING], users)
                    rates.append(throughput(telegram, questions[WARMING:], users))
    postgres.close()
    print(f"{machine()}\none worker {rates[0]:.1f} turns a second, two {rates[1]:.1f}: {rates[1] / rates[0]:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with knowledge/ and cases.jsonl")
    main(parser.parse_args().data)
