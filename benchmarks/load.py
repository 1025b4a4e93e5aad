"""Fifty chats at once with no question repeated, and the memory of a long run.

python -m benchmarks.load DATA
"""

import argparse
import random
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from benchmarks.clients import memory, service, timed
from benchmarks.peers import machine, rows
from tests.helpers import askwell, demo_copy

CHATS, TURNS_A_CHAT = 50, 10
SMALL_TALK = ["hello", "thanks", "hi there", "ok thanks", "bye", "good morning"]  # no model and no cache sees these
SETS = ("squad2", "geoquery", "covid-faq")
_users = count(1)


def mixed_bot(folder: Path, data: Path) -> Path:
    demo_copy(folder)
    for name in SETS:
        (folder / "knowledge" / name).mkdir()
        for file in (data / name / "knowledge").iterdir():
            shutil.copyfile(file, folder / "knowledge" / name / file.name)
    return folder


def messages(data: Path, chance: random.Random) -> list[str]:
    size = CHATS * TURNS_A_CHAT
    shares = dict(zip(SETS, (0.3, 0.2, 0.2), strict=True))
    asked = {name: sorted({case["question"] for case in rows(data / name / "cases.jsonl")}) for name in SETS}
    texts = [text for name, share in shares.items() for text in chance.sample(asked[name], round(share * size))]
    days = [f"{day} {month}" for day in range(1, 29) for month in ("March", "April", "May")]
    texts += [f"book a safety check for {day}" for day in chance.sample(days, round(0.15 * size))]
    texts += chance.choices(SMALL_TALK, k=size - len(texts))
    chance.shuffle(texts)
    return texts


def at_once(connect, texts: list[str], chats: int = CHATS) -> float:
    """Turns a second. Each message has a user of its own, so that none is taken as the reply to a form."""

    def chat(own: list[str]) -> None:
        ask = connect()
        for text in own:
            ask(next(_users), text)

    with ThreadPoolExecutor(chats) as threads:
        return len(texts) / timed(lambda: list(threads.map(chat, [texts[n::chats] for n in range(chats)])))


def long_run(served, turns: int) -> None:
    chance, kinds = (
        random.Random(1),
        ("what is {0} + {1}", "gift vouchers {0}", "thanks", "helmets under £{1}", "/reset"),
    )
    for done in range(2000, turns + 1, 2000):
        texts = [chance.choice(kinds).format(chance.randrange(10**6), chance.randrange(900)) for _ in range(2000)]
        at_once(served.connect, texts, chats=4)
        print(f"  {done} turns: {memory(served.process.pid, 'VmRSS')} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(SETS)}")
    parser.add_argument("--long-run", type=int, default=20_000)
    arguments = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = mixed_bot(Path(name), arguments.data)
        askwell("index", "--bot", folder)
        for interface in ("HTTP", "Telegram"):
            with service(folder) as served:
                connect = served.connect if interface == "HTTP" else lambda: served.by_telegram
                connect()(next(_users), "is the Towpath a city bike")
                print(
                    f"{interface}: {at_once(connect, messages(arguments.data, random.Random(0))):.1f} turns a second",
                    flush=True,
                )
    with tempfile.TemporaryDirectory() as name, service(demo_copy(Path(name))) as served:
        long_run(served, arguments.long_run)
