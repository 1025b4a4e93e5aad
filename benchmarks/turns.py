"""Each kind of turn through the terminal, Telegram and HTTP, on the demo alone and with a library added.

python -m benchmarks.turns DATA/quac/knowledge
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from benchmarks.clients import batch, service, timed
from benchmarks.library import add_library
from benchmarks.peers import ASKWELL, machine
from bot.review.search import Filters, find_all
from bot.store.database import Database
from tests.helpers import demo_copy
from tests.media import ball, saved, spoken

# The first of each warms up. Each interface has a process of its own, so no cache helps. "a | b" times only b.
TURNS = {
    "small talk": "hi;hello;thanks a lot;good evening;bye;ok thanks;cheers;goodbye",
    "form": ";".join(f"book a safety check for {day} March" for day in range(1, 9)),
    "FAQ": "any repair courses;can i pay monthly;do you take cards;student discounts?;gift vouchers;"
    "how can i track my parcel;someone stole my bike;can i try a bike first;do you buy old bikes;kids bikes",
    "document": "how heavy is the Towpath;how much does the Ridgeway weigh;when was the co-operative founded;"
    "what is the range of the Tailwind;how much is the deposit for hiring;who runs the workshop;how do i return a bike;"
    "how should i store the battery",
    "follow-up": ";".join(
        f"how much is the {bike} | {asked}"
        for bike in ("Towpath", "Ridgeway", "Tailwind")
        for asked in ("what does it weigh", "what kind of bike is it")
    ),
    "table": "how many locks are there;which helmet is the cheapest;price of the coil lock;lights under £50;"
    "what is the heaviest accessory;which bags are by Pipit;average price of helmets;weight of the saddle pouch",
    "solver": "what is 3 + 4;what is 15% of 540;convert binary 11011 to decimal;calculate (12+30)*7;"
    "convert 255 to hex;what is 2^10",
    "generated": "is the Towpath a city bike;does the Ridgeway have disc brakes;do you repair bikes of any make;"
    "does a full service include cables;does the Towpath have mudguards;is the Ridgeway a gravel bike",
    "voice": "When are you open?;How much is a full service?;Do you give student discounts?;Who runs the workshop?",
    "photo": "white;red;blue;green",
}
PAUSE_SECONDS = 0.1  # so that the pacing of sends is not what is measured
_users = count(1)


def median_of(ask, kind: str) -> float:
    times = []
    for line in TURNS[kind].split(";"):
        user, (*earlier, text) = next(_users), line.split(" | ")
        media = {"voice": spoken(text)} if kind == "voice" else {"image": saved(ball(text))} if kind == "photo" else {}
        for said in earlier:
            ask(user, said)
        time.sleep(PAUSE_SECONDS)
        times.append(timed(ask, user, {"voice": "", "photo": "what colour is the ball"}.get(kind, text), **media))
    return 1000 * statistics.median(times[1:])


def in_models(folder: Path, kind: str) -> float:
    """The median milliseconds inside models, by the traces of the turns just taken."""
    latest = find_all(Database(folder / ".askwell/askwell.db"), Filters())
    traces = [logged.turn.trace for logged in islice(latest, 0, None, 2 if "|" in TURNS[kind] else 1)]
    traces = traces[: TURNS[kind].count(";")]
    return statistics.median(sum(ms for step, ms in one["timings"].items() if "waiting" not in step) for one in traces)


def measure(folder: Path, kinds: list[str]) -> None:
    print(f"  first index: {timed(subprocess.check_output, [ASKWELL, 'index', '--bot', folder]):.1f} s")
    for arguments in (["--help"], ["ask", "--bot", folder, "how much is a full service"]):
        start = statistics.median(timed(subprocess.check_output, [ASKWELL, *arguments]) for _ in range(5))
        print(f"  askwell {arguments[0]}, start to exit: {start:.2f} s")
    with batch(folder) as ask:
        rows = {kind: [median_of(ask, kind), in_models(folder, kind)] for kind in kinds}
    for interface in ("by_telegram", "by_http"):
        with service(folder) as served:
            for kind in kinds:
                rows[kind].append(median_of(getattr(served, interface), kind))
    for kind, (terminal, models, telegram, http) in rows.items():
        times = f"--jsonl {terminal:6.1f}  Telegram {telegram:6.1f}  HTTP {http:6.1f} ms"
        print(f"  {kind:11}{times}; models {models / terminal:.0%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="Markdown files whose sentences make up the library")
    parser.add_argument("--passages", type=int, nargs="+", default=[0, 10_000])
    parser.add_argument("--kinds", nargs="+", default=list(TURNS), choices=list(TURNS))
    arguments = parser.parse_args()
    print(machine())
    for size in arguments.passages:
        with tempfile.TemporaryDirectory() as name:
            add_library(demo_copy(Path(name)), arguments.source, size)
            print(f"The demo and {size} more passages")
            measure(Path(name), arguments.kinds)
