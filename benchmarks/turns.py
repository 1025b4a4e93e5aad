"""Each kind of turn through the terminal and Telegram, on the demo alone and with a large library added.

python -m benchmarks.turns DATA/quac/knowledge
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.peers import ASKWELL, machine, talking_to
from core.text.sentences import sentences
from tests.helpers import demo_copy, serving
from tests.telegram_server import TelegramServer

# No message is repeated, so no cache helps.
TURNS = {
    "small talk": ["hello", "thanks a lot", "good evening", "bye", "ok thanks"],
    "form": [f"book a safety check for {day} March" for day in range(1, 8)],
    "FAQ": ["can i pay monthly", "do you take cards", "student discounts?", "gift vouchers", "any repair courses"],
    "document": [
        "how much does the Ridgeway weigh",
        "when was the co-operative founded",
        "how long does delivery to France take",
        "what is the range of the Tailwind",
        "how much is the deposit for hiring",
        "who runs the workshop",
        "how do i return a bike",
    ],
}
PAUSE_SECONDS = 0.1  # so that the pacing of sends is not what is measured
PASSAGES_PER_FILE = 100
PEAK_MEMORY = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
PEAK_MEMORY += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"


def add_library(folder: Path, source: Path, passages: int) -> None:
    pool = [
        line for path in sorted(source.glob("*.md")) for line in sentences(path.read_text("utf-8")) if line[0] != "#"
    ]
    chance = random.Random(0)
    for number in range(passages // PASSAGES_PER_FILE):
        sections = (f"## Part {part}\n\n{' '.join(chance.sample(pool, 3))}" for part in range(PASSAGES_PER_FILE))
        (folder / f"knowledge/library-{number}.md").write_text("\n\n".join(sections), encoding="utf-8")


def timed(action, *arguments) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def medians(ask) -> str:
    users = count(1)
    for text in ("what colours does the Towpath come in", "can i take one out for a ride", "book me in tomorrow"):
        ask(next(users), text)
    times = {
        kind: [time.sleep(PAUSE_SECONDS) or timed(ask, next(users), text) for text in texts]
        for kind, texts in TURNS.items()
    }
    return ", ".join(f"{kind} {1000 * statistics.median(taken):.0f} ms" for kind, taken in times.items())


def measure(folder: Path) -> None:
    print(f"  first index: {timed(subprocess.check_output, [ASKWELL, 'index', '--bot', folder]):.1f} s")
    once = [ASKWELL, "ask", "--bot", folder, "how much is a full service"]
    start = statistics.median(timed(subprocess.check_output, once) for _ in range(5))
    memory = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *once], text=True).strip()
    print(f"  askwell ask, start to exit: {start:.1f} s, peak {memory} MB")
    with talking_to([ASKWELL, "ask", "--bot", folder, "--jsonl"]) as send:
        print("  --jsonl:", medians(lambda user, text: send(user=user, text=text)))
    telegram = TelegramServer()
    with serving(folder, telegram, ASKWELL_AUDIENCE="everyone"):
        print("  Telegram:", medians(telegram.ask), flush=True)
    telegram.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="Markdown files whose sentences make up the library")
    parser.add_argument("--passages", type=int, default=10_000)
    arguments = parser.parse_args()
    print(machine())
    for size in (0, arguments.passages):
        with tempfile.TemporaryDirectory() as name:
            add_library(demo_copy(Path(name)), arguments.source, size)
            print(f"The demo and {size} more passages")
            measure(Path(name))
