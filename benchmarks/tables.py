"""Whole turns on GeoQuery, with and without annotations, and on large and numerous tables."""

import argparse
import random
import shutil
import tempfile
import time
from functools import partial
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


def write_orders(path, count, first=0):
    """Eight columns, of which two are different in every row."""
    chance = random.Random(first)
    customers, products = invented(chance, min(count, 50_000)), invented(random.Random(0), 200)
    with path.open("w", encoding="utf-8") as file:
        file.write("Order no,Date,Customer,Product,Colour,Quantity,Amount,Reference\n")
        for n in range(first, first + count):
            file.write(
                f"W{n:07},2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02},{chance.choice(customers)},"
                f"{chance.choice(products)},{chance.choice(COLOURS)},{chance.randint(1, 9)},"
                f"£{chance.uniform(1, 900):.2f},{chance.getrandbits(40):X}\n"
            )
    for _ in range(3):
        product, colour = chance.choice(products), chance.choice(COLOURS)
        yield from (
            f"what is the amount of W{chance.randrange(first, first + count):07}", f"total amount for {product}",
            f"how many {colour} orders are there", f"average amount of {colour} orders in July",
            f"which {colour} order has the highest amount", "total amount", "which product has the most orders",
        )  # fmt: skip


def triples(knowledge):
    return write_triples(knowledge / "parts.ttl")


def one_file(knowledge, count):
    return write_orders(knowledge / "orders.csv", count)


def many_files(knowledge, count):
    return [text for n in range(count) for text in write_orders(knowledge / f"orders-{n}.csv", 10, 10 * n)][:21]


def measure(name, write):
    with tempfile.TemporaryDirectory() as bot:
        Path(bot, "knowledge").mkdir()
        questions = list(dict.fromkeys(write(Path(bot, "knowledge"))))
        for start in ("first start", "restart"):
            started, seconds, answered = time.perf_counter(), [], 0
            with talking_to([ASKWELL, "ask", "--jsonl", "--bot", bot]) as send:
                send(text=questions[0])
                loading = time.perf_counter() - started
                for text in questions:
                    started = time.perf_counter()
                    answered += send(user=text, text=text)["route"] == "graph"
                    seconds.append(time.perf_counter() - started)
                peak = Path(f"/proc/{send.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
            print(
                f"{name}, {start}: first answer after {loading:.0f} s, {int(peak) // 1024} MB; {answered} of "
                f"{len(questions)} answered, median {1000 * median(seconds):.0f} ms, "
                f"slowest {1000 * max(seconds):.0f} ms",
                flush=True,
            )


SIZES = {
    "200,000 rows": partial(one_file, count=200_000),
    "999,000 rows": partial(one_file, count=999_000),
    "300 files": partial(many_files, count=300),
    "3,000 files": partial(many_files, count=3000),
    "a million triples": triples,
}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print(machine())
    for with_annotations in (False, True):
        geoquery(parser.parse_args().data / "geoquery", with_annotations)
    for name, write in SIZES.items():
        measure(name, write)
