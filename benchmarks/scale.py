"""A served bot that is given libraries of growing size: how soon it answers, and how fast, during indexing and after.

python -m benchmarks.scale DATA/squad2 DATA/quac/knowledge
"""

import argparse
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from functools import cache
from itertools import count
from pathlib import Path

from benchmarks.clients import memory, service, timed
from benchmarks.library import add_library
from benchmarks.peers import machine, rows
from core.models.registry import Models
from core.settings import Settings
from retrieval.knowledge import Knowledge
from tests.helpers import eventually, write

QUESTIONS, PAUSE_SECONDS, RATE_SECONDS = 80, 0.1, 30
_users = count(1)


def embedded(folder: Path) -> int:
    [index] = folder.glob(".askwell/index-*.db")
    with closing(sqlite3.connect(index)) as database:
        return database.execute("SELECT max(number) FROM vectors").fetchone()[0] or 0


def finish_embedding(folder: Path) -> None:
    """The made-up passages share their sentences, so remembering each gives the same vectors in far less time."""
    models = Models(Settings())
    models.english.embed = cache(models.english.embed)
    Knowledge(folder / "knowledge", Settings(), folder / ".askwell", models).update()


def latencies(ask, questions: list[str]) -> str:
    times = [time.sleep(PAUSE_SECONDS) or 1000 * timed(ask, next(_users), question) for question in questions]
    return f"median {statistics.median(times):.0f} ms, 95% {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def change(folder: Path, ask, price: int) -> float:
    """The seconds until a changed file is answered from."""
    write(folder, {"knowledge/zymurgy.md": f"# Zymurgy class\n\nThe zymurgy class costs £{price}."})
    return timed(eventually, lambda: f"£{price}" in ask(next(_users), "how much is the zymurgy class")["text"])


def measure(folder: Path, questions: list[str], size: int) -> None:
    write(folder, {"knowledge/zymurgy.md": "# Zymurgy class\n\nThe zymurgy class costs £1."})
    started = time.perf_counter()
    with service(folder) as served:
        ask = served.by_http
        assert "£1" in ask(0, "how much is the zymurgy class")["text"]
        print(f"  first answer after {time.perf_counter() - started:.0f} s")
        if embedded(folder) < size:
            print(f"  meanwhile: {latencies(ask, questions)}; a change is live in {change(folder, ask, 2):.1f} s")
            before = embedded(folder)
            time.sleep(RATE_SECONDS)
            print(f"  {(embedded(folder) - before) / RATE_SECONDS:.0f} passages are embedded a second")
    finish_embedding(folder)
    with service(folder) as served:
        ask = served.by_http
        ask(0, "when was the zymurgy class founded")
        print(f"  afterwards: {latencies(ask, questions)}; a change is live in {change(folder, ask, 3):.1f} s")
        time.sleep(2)
        print(f"  peak memory {memory(served.process.pid)} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with knowledge/ and cases.jsonl")
    parser.add_argument("filler", type=Path, help="Markdown files whose sentences make up the rest of the library")
    parser.add_argument("--passages", type=int, nargs="+", default=[1000, 10_000, 100_000])
    arguments = parser.parse_args()
    asked = [case["question"] for case in random.Random(3).sample(rows(arguments.data / "cases.jsonl"), QUESTIONS)]
    print(machine())
    for size in arguments.passages:
        with tempfile.TemporaryDirectory() as name:
            shutil.copytree(arguments.data / "knowledge", Path(name, "knowledge"), copy_function=shutil.copyfile)
            Path(name, "knowledge").chmod(0o755)
            add_library(Path(name), arguments.filler, size)
            print(f"{size} made-up passages")
            measure(Path(name), asked, size)
