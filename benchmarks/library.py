"""Made-up libraries of any size, from the sentences of some Markdown files, and questions about them."""

import random
from pathlib import Path

from core.text.sentences import sentences

PASSAGES_PER_FILE = 100


def sentence_pool(source: Path) -> list[str]:
    return [
        line for path in sorted(source.glob("*.md")) for line in sentences(path.read_text("utf-8")) if line[0] != "#"
    ]


def add_library(folder: Path, source: Path, passages: int) -> None:
    pool, chance = sentence_pool(source), random.Random(0)
    (folder / "knowledge").mkdir(parents=True, exist_ok=True)
    for number in range(passages // PASSAGES_PER_FILE):
        sections = (f"## Part {part}\n\n{' '.join(chance.sample(pool, 3))}" for part in range(PASSAGES_PER_FILE))
        (folder / f"knowledge/library-{number}.md").write_text("\n\n".join(sections), encoding="utf-8")
