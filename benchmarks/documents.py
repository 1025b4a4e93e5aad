"""A whole Askwell turn beside Haystack's pipeline, question by question in one run.

python -m benchmarks.documents DATA/squad2
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.peers import ASKWELL, environment, machine, rows, talking_to
from bot.evaluation.measures import token_f1

HAYSTACK = ["torch==2.13.0", "haystack-ai==3.4.1", "transformers-haystack==2.0.0"]
SETTLE_SECONDS = 0.03  # the last system's threads spin for a moment, and would be charged to the next


def f1(cases: list[dict], answers: list[str]) -> float:
    pairs = zip(cases, answers, strict=True)
    return 100 * statistics.fmean(max(token_f1(got, gold) for gold in case["answers"] or [""]) for case, got in pairs)


def best_f1(cases: list[dict], replies: list[dict]) -> float:
    """At the threshold that suits these very cases best, which flatters the peer."""
    thresholds = (n / 200 for n in range(200))
    return max(f1(cases, [reply["answer"] * (reply["score"] >= least) for reply in replies]) for least in thresholds)


def main(data: Path, size: int) -> None:
    cases = random.Random(2).sample(rows(data / "cases.jsonl"), size)
    peer = [environment("haystack", sys.executable, HAYSTACK) / "python", Path(__file__).with_name("haystack_peer.py")]
    replies, times = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as bot:
        shutil.copytree(data / "knowledge", Path(bot) / "knowledge", copy_function=shutil.copyfile)
        with (
            talking_to([ASKWELL, "ask", "--bot", bot, "--jsonl"]) as ours,
            talking_to([*peer, data / "knowledge"]) as theirs,
        ):
            systems = {
                "Askwell": lambda case: ours(user=case["id"], text=case["question"]),
                "Haystack, top 1": lambda case: theirs(text=case["question"], passages=1),
                "Haystack, top 3": lambda case: theirs(text=case["question"], passages=3),
            }
            for ask in systems.values():
                ask({"id": "warm-up", "question": "When was the first treaty signed?"})
            for case in cases:
                for name, ask in systems.items():
                    time.sleep(SETTLE_SECONDS)
                    started = time.perf_counter()
                    replies[name].append(ask(case))
                    times[name].append(1000 * (time.perf_counter() - started))
    print(f"{size} questions; {machine()}")
    for name, taken in times.items():
        if name == "Askwell":
            score = f1(cases, [reply["values"][0] if reply["values"] else "" for reply in replies[name]])
        else:
            score = best_f1(cases, replies[name])
        median, ratio = statistics.median(taken), statistics.median(taken) / statistics.median(times["Askwell"])
        print(f"{name:16} F1 {score:.1f}  median {median:.0f} ms ({ratio:.1f}x)  mean {statistics.fmean(taken):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with knowledge/ and cases.jsonl")
    parser.add_argument("-n", type=int, default=400)
    arguments = parser.parse_args()
    main(arguments.data, arguments.n)
