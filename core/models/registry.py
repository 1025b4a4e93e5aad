from typing import Any

from core.models.budget import Budget
from core.models.embedder import Embedder
from core.models.entailment import Entailment
from core.models.lazy import Model
from core.models.ocr import Ocr
from core.models.reader import Reader
from core.models.reranker import Reranker
from core.models.speaker import Speaker, can_speak
from core.models.t5 import T5
from core.models.tagger import NameTagger
from core.models.viewer import Viewer
from core.models.whisper import Recogniser
from core.settings import Settings


class Models:
    """The models that the settings name, sharing one CPU budget. None is loaded until it is used."""

    def __init__(self, settings: Settings) -> None:
        self.budget = budget = Budget(settings.threads, may_use_gpu=settings.gpu)
        self.english = Embedder(settings.english_embedder, budget)
        self.multilingual = Embedder(settings.multilingual_embedder, budget)
        self.second_opinion = Embedder(settings.intent_embedder, budget)
        self.reader = Reader(settings.reader, budget)
        self.reranker = Reranker(settings.reranker, budget)
        self.multilingual_reranker = Reranker(settings.multilingual_reranker, budget)
        self.recogniser = Recogniser(settings.recogniser, budget)
        self.viewer = Viewer(settings.viewer, budget)
        self.tagger = NameTagger(settings.name_tagger, budget)
        self.judge = None if settings.judge == "off" else T5(settings.judge, budget)
        self.writer = T5(settings.writer, budget) if settings.writer else self.judge
        self.comparer = Entailment(settings.comparer, budget)
        self.ocr = Ocr(budget)
        self.speakers = {language: Speaker(name, budget) for language, name in settings.voices.items()}

    def fetchable(self) -> list[Model[Any]]:
        voices = self.speakers.values() if can_speak() else ()
        return [*dict.fromkeys(model for model in vars(self).values() if isinstance(model, Model)), *voices]
