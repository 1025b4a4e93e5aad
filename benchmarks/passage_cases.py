"""Questions on documents, each with its library and a test of whether a passage answers it."""

import random
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from benchmarks.peers import rows
from core.files.formats import read_file
from core.settings import Settings
from retrieval.knowledge import Knowledge
from retrieval.library import Library
from retrieval.passages import cut_passages

BOTS = Path(__file__).with_name("bots")
# Cases to sample, and the weight of each. Real bots weigh 1: they are what Askwell is for.
PUBLIC_SETS = {
    "tv-manual": (140, 0.35),
    "product-questions": (150, 0.35),
    "benefit-rules": (80, 0.35),
    "help-chats": (70, 0.35),
    "covid-faq": (116, 0.5),
    "squad2": (260, 0.4),
    "quac": (60, 0.03),
    "xquad-en": (40, 0.15),
    "xquad-ru": (100, 0.2),
    "xquad-zh": (60, 0.2),
    "xquad-vi": (60, 0.2),
}
FICTIONAL = (40, 0.5)
OFF_TOPIC = 15
INTERRUPTED_WEIGHT = 0.5


@dataclass
class Case:
    bot: str
    library: Library
    text: str
    is_right: Callable[[str], bool]
    is_answerable: bool
    weight: float
    earlier: list[str] = field(default_factory=list)
    before: "Case | None" = None  # the turn whose answer the user has just read
    row: dict = field(default_factory=dict)
    is_made_up: bool = False  # fitted on, but in no figure


def folders(data):
    found = {path.parent.name: (path.parent, 1000, 1) for path in sorted(data.glob("real-*/*/cases.jsonl"))}
    found |= {path.parent.name: (path.parent, *FICTIONAL) for path in sorted(BOTS.glob("*/cases.jsonl"))}
    return found | {name: (data / name, *share) for name, share in PUBLIC_SETS.items()}


def cases_of(name, folder, size, weight, models, state):
    every = rows(folder / "cases.jsonl")
    chosen = every[:size] if any("dialogue" in row for row in every) else _sample(every, size)
    chosen += (
        _sample(rows(folder / "foreign_cases.jsonl"), size // 5) if (folder / "foreign_cases.jsonl").exists() else []
    )
    (state / name).mkdir(parents=True, exist_ok=True)
    knowledge = Knowledge(folder / "knowledge", Settings(), state / name, models)
    knowledge.update()
    cases, last = [], {}
    for row in chosen:
        library = _page(row, models) if "passages" in row else knowledge
        before, wanted = last.get(row.get("dialogue")), row.get("evidence", row.get("answers"))
        opening = [f"Tell me about {row['title']}: {row['section']}"] if "section" in row else []
        earlier = [*before.earlier, before.text] if before else row.get("earlier", opening)
        cases.append(Case(name, library, row["question"], _test(row), bool(wanted), weight, earlier, before, row))
        last |= {row["dialogue"]: cases[-1]} if "dialogue" in row else {}
    return cases + (_interrupted(cases) if weight == 1 else [])


def off_topic(cases, data):
    """Questions about the world for the Russian bots, whose own cases have few."""
    bots = {case.bot: case for case in cases if case.bot not in PUBLIC_SETS and case.library.main_language() == "ru"}
    questions = iter(_sample(rows(data / "xquad-ru/cases.jsonl"), OFF_TOPIC * len(bots)))
    return [
        Case(bot, case.library, next(questions)["question"], lambda _: False, False, case.weight, is_made_up=True)
        for bot, case in bots.items()
        for _ in range(OFF_TOPIC)
    ]


def _interrupted(cases):
    """In a real chat most questions follow another that has nothing to do with them."""
    alone = [case for case in cases if not case.earlier]
    pairs = zip(_sample(alone, len(alone) // 2), reversed(alone), strict=False)
    return [
        replace(case, earlier=[other.text], before=other, weight=INTERRUPTED_WEIGHT, is_made_up=True)
        for case, other in ((case, other) for case, other in pairs if case is not other)
    ]


def _sample(every, size):
    return random.Random(1).sample(every, min(size, len(every)))


def _page(row, models):
    sections = (
        f"## {one['title'].rstrip('? ') + '?' if one['title'] else 'About it'}\n\n{one['text']}"
        for one in row["passages"]
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "page.md")).write_text("\n\n".join(sections), encoding="utf-8")
        return Library.in_memory(path.name, list(cut_passages(read_file(path, None), path.name)), models)


def _test(row):
    if "evidence" in row:
        marked = set().union(*map(_trigrams, row["evidence"]))
        return lambda text: 2 * len(_trigrams(text) & marked) >= len(_trigrams(text))
    return partial(holds_an_answer, row)


def holds_an_answer(row, text):
    return any(_letters(answer) in _letters(text) for answer in row["answers"])


def _trigrams(text):
    found = re.findall(r"\w+", text.lower())
    return set(zip(found, found[1:], found[2:], strict=False)) or {tuple(found)}


def _letters(text):
    return re.sub(r"\W", "", text.lower())
