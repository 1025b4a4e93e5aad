"""Intents beside Rasa's default pipeline in one run, and the `rasa_server` setting against that Rasa's server.

python -m benchmarks.intents DATA/hwu64 --python python3.10
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from itertools import groupby
from pathlib import Path

from benchmarks.peers import ASKWELL, NO_TELEMETRY, environment, machine, rows, talking_to
from core.models.registry import Models
from core.settings import Settings
from nlu.parser import LocalParser
from nlu.rasa.project import read_project

RASA = ["rasa==3.6.21"]
DEFAULT_PIPELINE = "recipe: default.v1\nassistant_id: benchmark\nlanguage: en\npipeline:\n"
BLOCK = 100  # messages that each system parses in turn


def write_examples(folder: Path, examples: list[dict]) -> None:
    def annotated(example: dict) -> str:
        text = "".join(" " if character in "[]{}\n" else character for character in example["text"])
        for span in sorted(example.get("entities", []), key=lambda span: -span["start"]):
            text = (
                f"{text[: span['start']]}[{text[span['start'] : span['end']]}]({span['entity']}){text[span['end'] :]}"
            )
        return f"    - {text.strip()}\n"

    groups = groupby(sorted(examples, key=lambda example: example["intent"]), key=lambda example: example["intent"])
    items = (f"- intent: {json.dumps(name)}\n  examples: |\n{''.join(map(annotated, group))}" for name, group in groups)
    (folder / "data").mkdir()
    (folder / "data/nlu.yml").write_text('version: "3.1"\nnlu:\n' + "".join(items), encoding="utf-8")


def seconds_for(command: list, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | NO_TELEMETRY, check=True, capture_output=True)
    return time.perf_counter() - started


def agreement_through_server(rasa: Path, folder: Path, cases: list[dict], theirs: list[dict]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [rasa / "rasa", "run", "--enable-api", "--interface", "127.0.0.1", "--port", str(port)]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | NO_TELEMETRY}
    (folder / "askwell.toml").write_text(f'rasa_server = "http://127.0.0.1:{port}"')
    with (
        subprocess.Popen(command, cwd=folder, **options) as server,
        talking_to([ASKWELL, "ask", "--bot", folder, "--jsonl"]) as ask,
    ):
        try:
            for _ in range(60):
                time.sleep(3)
                if ask(user="waiting", text=cases[0]["text"])["intent_ranking"]:
                    break
            rankings = [ask(user=number, text=case["text"])["intent_ranking"] for number, case in enumerate(cases)]
        finally:
            server.kill()
    return 100 * statistics.fmean(
        their["intent"] in ranking[:1] for ranking, their in zip(rankings, theirs, strict=False)
    )


def main(data: Path, python: str) -> None:
    rasa, cases, models = environment("rasa", python, RASA), rows(data / "cases.jsonl"), Models(Settings())
    models.english.load()
    models.second_opinion.load()  # fetching a model is no part of training
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_examples(folder, rows(data / "train10.jsonl"))
        training = {"Askwell": seconds_for([ASKWELL, "index", "--bot", folder], folder)}
        (folder / "config.yml").write_text(DEFAULT_PIPELINE)
        training["Rasa"] = seconds_for([rasa / "rasa", "train", "nlu"], folder)
        parser = LocalParser(read_project(folder), models, folder / ".askwell")

        def parse(text: str) -> dict:
            started = time.perf_counter()
            intent = parser.parse(text).ranking[0][0]
            return {"intent": intent, "seconds": time.perf_counter() - started}

        results = {"Askwell": [], "Rasa": []}
        with talking_to([rasa / "python", Path(__file__).with_name("rasa_peer.py"), folder / "models"]) as peer:
            peer(text="warming up")
            for block in (cases[start : start + BLOCK] for start in range(0, len(cases), BLOCK)):
                results["Askwell"] += [parse(case["text"]) for case in block]
                results["Rasa"] += [peer(text=case["text"]) for case in block]
        print(f"{len(cases)} messages; {machine()}")
        for system, parsed in results.items():
            errors = 100 * statistics.fmean(
                got["intent"] != case["intent"] for got, case in zip(parsed, cases, strict=True)
            )
            times = [1000 * got["seconds"] for got in parsed]
            speed = f"median {statistics.median(times):.1f} ms  mean {statistics.fmean(times):.1f} ms"
            print(f"{system:8} errors {errors:.1f}%  training {training[system]:.1f} s  {speed}", flush=True)
        agreed = agreement_through_server(rasa, folder, cases[:BLOCK], results["Rasa"])
        print(f"Through rasa_server, Askwell reports Rasa's top intent for {agreed:.0f}% of {BLOCK} messages")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="a folder with train10.jsonl and cases.jsonl")
    arguments.add_argument("--python", default="python3.10", help="for Rasa's environment")
    given = arguments.parse_args()
    main(given.data, given.python)
