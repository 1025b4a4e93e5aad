"""Whole turns on GeoQuery, with and without annotations, and on a million triples."""

import argparse
import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from benchmarks.calibrate_tables import is_right
from benchmarks.peers import ASKWELL, machine, rows, talking_to

PARTS, SUPPLIERS = 124_000, 2000
COLOURS = "red blue green black white grey orange purple".split()


def geoquery(folder, annotated):
    with tempfile.TemporaryDirectory() as bot:
        shutil.copytree(folder / "knowledge", Path(bot, "knowledge"))
        if annotated:
            shutil.copyfile(Path(__file__).with_name("geoquery_graph.yml"), Path(bot, "graph.yml"))
        outcomes = []
        with talking_to([ASKWELL, "ask", "--jsonl", "--bot", bot]) as send:
            for case in rows(folder / "cases.jsonl"):
                started, reply = time.perf_counter(), send(user=case["id"], text=case["question"])
                right = reply["status"] == "answered" and is_right(reply["values"], case)
                outcomes.append((right, reply["status"] == "answered" and not right, time.perf_counter() - started))
    right, wrong, seconds = zip(*outcomes, strict=True)
    print(
        f"GeoQuery, annotated {annotated}: right {mean(right):.1%}, wrong {mean(wrong):.1%}, median "
        f"{1000 * median(seconds):.0f} ms"
    )


def invented(chance, count):
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    return list(dict.fromkeys("".join(chance.choices(syllables, k=4)).title() for _ in range(2 * count)))[:count]


def write_triples(path):
    chance = random.Random(0)
    names = invented(chance, PARTS + SUPPLIERS + 50)
    parts, suppliers, cities = names[:PARTS], names[PARTS:-50], names[-50:]
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix : <urn:shop:> .\n")
        for name in suppliers:
            file.write(
                f':{name} a :Supplier; :name "{name}"; :city "{chance.choice(cities)}"; :rating '
                f"{chance.randint(1, 5)} .\n"
            )
        for name in parts:
            file.write(
                f':{name} a :Part; :name "{name}"; :colour "{chance.choice(COLOURS)}"; :price '
                f"{chance.uniform(1, 900):.2f};"
                f" :weight {chance.randint(1, 5000)}; :stock {chance.randint(0, 99)}; :supplier "
                f":{chance.choice(suppliers)};"
                f' :added "2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}" .\n'
            )
    for _ in range(5):
        part, supplier, colour = chance.choice(parts), chance.choice(suppliers), chance.choice(COLOURS)
        yield from (
            f"how much is {part}", f"which parts does {supplier} supply", f"what city is the supplier of {part} in",
            f"how many {colour} parts are there", f"cheapest part from {supplier}", f"heaviest {colour} part",
            f"average price of {colour} parts", f"{colour} parts under {chance.randint(2, 9)}",
        )  # fmt: skip


def million():
    with tempfile.TemporaryDirectory() as bot:
        Path(bot, "knowledge").mkdir()
        questions = list(dict.fromkeys(write_triples(Path(bot, "knowledge/parts.ttl"))))
        started, seconds, answered = time.perf_counter(), [], 0
        with talking_to([ASKWELL, "ask", "--jsonl", "--bot", bot]) as send:
            send(text="how many suppliers are there")
            loading = time.perf_counter() - started
            for text in questions:
                started = time.perf_counter()
                answered += send(user=text, text=text)["route"] == "graph"
                seconds.append(time.perf_counter() - started)
            peak = Path(f"/proc/{send.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    print(
        f"{8 * PARTS + 4 * SUPPLIERS:,} triples: first answer after {loading:.0f} s, {int(peak) // 1024} MB; "
        f"{answered} of {len(questions)} answered,"
    )
    print(f"median {1000 * median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print(machine())
    for with_annotations in (False, True):
        geoquery(parser.parse_args().data / "geoquery", with_annotations)
    million()
