"""Fit the choice between an operator's intent and the knowledge, and write data/calibration/requests.json.

    python -m benchmarks.calibrate_requests

Only messages that the intent classifier accepts reach this choice.
Each bot's figures come from weights fitted without it.
"""

import re
import shutil
import tempfile
import tomllib
from pathlib import Path

from benchmarks.fitting import fit
from benchmarks.peers import rows
from bot.folder import BotFolder
from bot.skills.requests import MODEL, signals
from bot.wiring import build_bot
from core import calibration
from core.settings import Settings
from core.text.detection import language_of
from nlu.question import analyse

HERE = Path(__file__).parent
REQUEST_WEIGHT = 2  # the cases hold about twice as many questions


def listed(text):
    return re.split(r"[|\n]", text)


def examples(name, cases):
    [source] = HERE.glob(f"*bots/{name}")
    questions = [*listed(cases["questions"]), *(row["question"] for row in rows(source / "cases.jsonl"))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source / "knowledge", Path(scratch, "knowledge"))).parent
        intents = (
            f"- intent: {intent}\n  examples: |\n" + "".join(f"    - {one}\n" for one in listed(own))
            for intent, own in cases["intents"].items()
        )
        (folder / "domain.yml").write_text("nlu:\n" + "".join(intents), encoding="utf-8")
        bot = build_bot(BotFolder(folder), Settings())
        for is_request, texts in ((True, listed(cases["requests"])), (False, questions)):
            for text in texts:
                if (parse := bot.parser.parse(text)).intent:
                    question = analyse(text, language_of(text) or "en")
                    yield signals(question, parse, bot.knowledge), is_request, REQUEST_WEIGHT if is_request else 1
        bot.database.close()


if __name__ == "__main__":
    bots = tomllib.loads((HERE / "request_cases.toml").read_text(encoding="utf-8"))
    found = {name: list(examples(name, cases)) for name, cases in bots.items()}
    for name, own in found.items():
        weights = fit([example for other, theirs in found.items() if other != name for example in theirs])
        taken = [(calibration.logistic(weights, seen) >= 0.5, is_request) for seen, is_request, _ in own]
        requests, questions = ([said for said, truth in taken if truth == kind] for kind in (True, False))
        print(f"{name:16} requests taken {sum(requests)}/{len(requests)}; questions {sum(questions)}/{len(questions)}")
    calibration.save("requests", {MODEL: fit([example for own in found.values() for example in own])})
