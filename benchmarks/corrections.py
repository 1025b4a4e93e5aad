"""What corrections cover, and what they spoil. Each is made in one wording only."""

import argparse
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from sqlmodel import select

from benchmarks.peers import rows
from bot.evaluation.cases import read_cases
from bot.evaluation.scoring import run_cases
from bot.folder import DEMO, BotFolder
from bot.review.grouping import Grouping
from bot.store.schema import Correction, ReviewItem
from bot.wiring import build_bot
from core.scope import PUBLIC
from core.settings import Settings
from retrieval.sameness import is_english
from tests.helpers import Person

BOTS = sorted(Path(__file__).with_name("bots").iterdir())
KINDS = ("paraphrases", "near_misses")


@contextmanager
def copy_of(folder: Path, settings: Settings):
    with tempfile.TemporaryDirectory() as copy:
        yield build_bot(BotFolder(Path(shutil.copytree(folder, copy, dirs_exist_ok=True))), settings)


def correct(bot, answers: dict[str, str]) -> None:
    with bot.database.write() as session:
        for asked, answer in answers.items():
            session.add(Correction(kind="answer", question=asked, wordings=[asked], answer=answer, author=""))
    bot.corrections.update()


def entries_of(split: str) -> list[dict]:
    """Model-labelled. Weights and thresholds are chosen on "fit", and "test" is only reported."""
    return [entry for entry in rows(Path(__file__).with_name("correction_cases.jsonl")) if entry["split"] == split]


def grouped(bot, entries: list[dict]) -> dict[str, int]:
    """The group of each text, when all are in the review queue at once and the entries' own questions came first."""
    texts = [entry["question"] for entry in entries] + [
        text for kind in KINDS for entry in entries for text in entry[kind]
    ]
    numbers = {text: Person(bot)("/help").turn_id for text in texts}  # any turn will do to hang an item on
    with bot.database.write() as session:
        session.add_all(ReviewItem(turn_id=number, reason="declined", wording=text) for text, number in numbers.items())
    Grouping(bot.database, bot.models).group_new(len(texts))
    with bot.database.read() as session:
        return dict(session.exec(select(ReviewItem.wording, ReviewItem.group_id)).all())


def coverage(split: str, settings: Settings) -> None:
    entries, counts = entries_of(split), Counter()
    with copy_of(DEMO, settings) as bot:
        groups = grouped(bot, entries)
        correct(bot, {entry["question"]: entry["answer"] for entry in entries})
        cases = [(one, kind, text) for one in entries for kind in KINDS for text in one[kind]]
        for entry, kind, text in cases:
            is_grouped, is_covered = (
                groups[text] == groups[entry["question"]],
                Person(bot)(text).values == [entry["answer"]],
            )
            results = {"all": True, "grouped": is_grouped, "covered": is_covered}
            results |= {"both": is_grouped and is_covered, "either": is_grouped or is_covered}
            language = "English" if is_english(entry["question"]) else "Russian"
            counts.update((kind, one, name) for one in (language, "Together") for name in results if results[name])
    for kind, last in zip(KINDS, ("both", "either"), strict=True):
        for language in ("English", "Russian", "Together"):
            figures = ", ".join(f"{counts[kind, language, name]} {name}" for name in ("grouped", "covered", last))
            print(f"{language}, of {counts[kind, language, 'all']} {kind}: {figures}", flush=True)


def harm(settings: Settings) -> None:
    """Every question that a fictional bot misses is corrected, and those that it got right are asked again."""
    counts = Counter()
    for folder in BOTS:
        with copy_of(folder, settings) as bot:
            before = run_cases(bot.assistant, read_cases(folder / "cases.jsonl"), PUBLIC)
            missed = [result.case for result in before if result.case.answers and not result.is_right]
            correct(bot, {case.question: case.answers[0] for case in missed})
            for name, cases in (("corrected", missed), ("right before", [one.case for one in before if one.is_right])):
                counts[name] += len(cases)
                counts[name, "right"] += sum(result.is_right for result in run_cases(bot.assistant, cases, PUBLIC))
    for name in ("corrected", "right before"):
        print(f"{name}: {counts[name, 'right']} of {counts[name]} are right now")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["test", "fit", "harm"], nargs="?", default="test")
    parser.add_argument("--without-judge", action="store_true")
    arguments = parser.parse_args()
    chosen = Settings(judge="off") if arguments.without_judge else Settings()
    harm(chosen) if arguments.measure == "harm" else coverage(arguments.measure, chosen)
