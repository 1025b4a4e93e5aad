"""What is learned from the operator's examples, kept on disk until they change."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

import data
from core.models.embedder import Embedder
from nlu.builtin import Builtin, builtin_intent
from nlu.entities.tagger import EntityTagger
from nlu.intents import IntentClassifier
from nlu.question import is_refusal
from nlu.rasa.training import Example


@dataclass(frozen=True)
class Trained:
    classifier: IntentClassifier
    tagger: EntityTagger | None
    stand_ins: dict[Builtin, set[str]]  # the operator's intents that cover a built-in one
    refusals: frozenset[str]  # the intents that have one among their examples


def load_or_train(examples: Sequence[Example], embedders: Sequence[Embedder], folder: Path) -> Trained:
    """The file is a pickle: it is in the bot's own state folder, and only this function writes it."""
    # The code and the packs' words are part of the key, so no upgrade can meet a model that older ones made.
    sources = (*Path(__file__).parent.rglob("*.py"), *data.FOLDER.glob("languages/*/*.toml"))
    code = b"".join(path.read_bytes() for path in sorted(sources))
    digest = hashlib.sha256(code + repr((examples, [embedder.name for embedder in embedders])).encode()).hexdigest()
    path = folder / f"nlu-{digest[:16]}.pickle"
    with FileLock(folder / "nlu.lock"):
        if path.exists():
            return pickle.loads(path.read_bytes())
        trained = train(examples, embedders)
        for outdated in folder.glob("nlu-*"):
            outdated.unlink()
        path.with_suffix(".unfinished").write_bytes(pickle.dumps(trained))
        path.with_suffix(".unfinished").rename(path)
        return trained


def train(examples: Sequence[Example], embedders: Sequence[Embedder]) -> Trained:
    stand_ins: dict[Builtin, set[str]] = {}
    for example in examples:
        if builtin := builtin_intent(example.text):
            stand_ins.setdefault(builtin, set()).add(example.intent)
    return Trained(
        IntentClassifier(examples, embedders),
        EntityTagger(examples, embedders[0]) if any(example.entities for example in examples) else None,
        stand_ins,
        frozenset(example.intent for example in examples if is_refusal(example.text)),
    )
