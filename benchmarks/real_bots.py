"""Whole turns on real documents beside Haystack's hybrid search and ranker, message by message in one run.

    python -m benchmarks.real_bots DATA/real-en

A reply is right if its first 1,200 characters hold an answer, or if it declines where there is none.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.clients import memory
from benchmarks.documents import SETTLE_SECONDS
from benchmarks.passage_cases import holds_an_answer
from benchmarks.peers import ASKWELL, environment, machine, rows, talking_to

HAYSTACK = ["torch==2.13.0", "haystack-ai==3.4.1", "sentence-transformers-haystack"]
READ = 1200


def shares(cases, texts):
    """Right and wrong, where an empty text is a refusal."""
    right = [
        holds_an_answer(case, text[:READ]) if text else not case["answers"]
        for case, text in zip(cases, texts, strict=True)
    ]
    wrong = [bool(text) and not is_right for text, is_right in zip(texts, right, strict=True)]
    return 100 * statistics.fmean(right), 100 * statistics.fmean(wrong)


def play(folder, step, peer, replies, times):
    cases = rows(folder / "cases.jsonl")
    names = list(dict.fromkeys(case.get("dialogue") or n for n, case in enumerate(cases)))[::step]
    chosen = [(case.get("dialogue") or n, case) for n, case in enumerate(cases) if (case.get("dialogue") or n) in names]
    with tempfile.TemporaryDirectory() as bot:
        shutil.copytree(folder / "knowledge", Path(bot, "knowledge"), copy_function=shutil.copyfile)
        with (
            talking_to([ASKWELL, "ask", "--bot", bot, "--jsonl"]) as ours,
            talking_to([*peer, folder / "knowledge"]) as theirs,
        ):
            systems = {"Askwell": ours, "Haystack": theirs}
            for ask in systems.values():
                ask(user="warm-up", text=f"Is it true that {chosen[0][1]['question']}")
            for user, case in chosen:
                for name, ask in systems.items():
                    time.sleep(SETTLE_SECONDS)
                    started = time.perf_counter()
                    replies[name].append(ask(user=str(user), text=case["question"]))
                    times[name].append(1000 * (time.perf_counter() - started))
            print(f"{folder.name}: Askwell holds {memory(ours.pid, 'VmRSS')} MB", flush=True)
    return [case for _, case in chosen]


def main(data, step):
    python = environment("haystack-ranker", sys.executable, HAYSTACK) / "python"
    peer, replies, times = (
        [python, Path(__file__).with_name("haystack_ranker_peer.py")],
        defaultdict(list),
        defaultdict(list),
    )
    cases = [
        case for path in sorted(data.glob("*/cases.jsonl")) for case in play(path.parent, step, peer, replies, times)
    ]
    ours = shares(cases, [reply["text"] * (reply["status"] == "answered") for reply in replies["Askwell"]])
    thresholds = [*(reply["score"] for reply in replies["Haystack"]), float("inf")]
    theirs = [
        shares(cases, [one["text"] * (one["score"] >= least) for one in replies["Haystack"]]) for least in thresholds
    ]
    figures = {
        "Askwell": ours,
        "Haystack": max(theirs),
        "Haystack, no more wrong": max(pair for pair in theirs if pair[1] <= ours[1]),
    }
    print(f"{len(cases)} messages; {machine()}")
    for name, (right, wrong) in figures.items():
        taken = times[name.partition(",")[0]]
        median, slow = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{name:24} right {right:.1f}  wrong {wrong:.1f}  median {median:.0f} ms  95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of bots, each with knowledge/ and cases.jsonl")
    parser.add_argument("--step", type=int, default=1, help="take one conversation in this many")
    arguments = parser.parse_args()
    main(arguments.data, arguments.step)
