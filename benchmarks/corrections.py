"""What corrections cover, and what they spoil. Each is made in one wording only."""

import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from benchmarks.calibrate import BOTS
from benchmarks.peers import rows
from bot.evaluation.cases import Case, read_cases
from bot.evaluation.scoring import run_cases
from bot.folder import DEMO, BotFolder
from bot.store.schema import Correction
from bot.wiring import build_bot
from core.scope import PUBLIC
from core.settings import Settings


@contextmanager
def copy_of(folder: Path):
    with tempfile.TemporaryDirectory() as copy:
        yield build_bot(BotFolder(Path(shutil.copytree(folder, copy, dirs_exist_ok=True))), Settings())


def correct(bot, answers: dict[str, str]) -> None:
    with bot.database.write() as session:
        for asked, answer in answers.items():
            session.add(Correction(kind="answer", question=asked, wordings=[asked], answer=answer, author=""))
    bot.corrections.update()


def entries_of(split: str) -> list[dict]:
    """Model-labelled. Weights and thresholds are chosen on "fit", and "test" is only reported."""
    return [entry for entry in rows(Path(__file__).with_name("correction_cases.jsonl")) if entry["split"] == split]


def coverage(split: str) -> None:
    entries = entries_of(split)
    with copy_of(DEMO) as bot:
        correct(bot, {entry["question"]: entry["answer"] for entry in entries})
        for kind in ("paraphrases", "near_misses"):
            cases = [Case(question=text, answers=[entry["answer"]]) for entry in entries for text in entry[kind]]
            given = sum(result.is_right for result in run_cases(bot.assistant, cases, PUBLIC))
            print(f"{split}, {kind}: {given} of {len(cases)} get the correction")


def harm() -> None:
    """Every question that a fictional bot misses is corrected, and those that it got right are asked again."""
    counts = Counter()
    for folder in BOTS:
        with copy_of(folder) as bot:
            before = run_cases(bot.assistant, read_cases(folder / "cases.jsonl"), PUBLIC)
            missed = [result.case for result in before if result.case.answers and not result.is_right]
            correct(bot, {case.question: case.answers[0] for case in missed})
            for name, cases in (("corrected", missed), ("right before", [one.case for one in before if one.is_right])):
                counts[name] += len(cases)
                counts[name, "right"] += sum(result.is_right for result in run_cases(bot.assistant, cases, PUBLIC))
    for name in ("corrected", "right before"):
        print(f"{name}: {counts[name, 'right']} of {counts[name]} are right now")


if __name__ == "__main__":
    for split in ("fit", "test"):
        coverage(split)
    harm()
