"""A model earns its say on a few cases with known answers. Its opinions then weigh what they proved to be worth."""

import json
import logging
import os
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from core.answers import Question
from core.text import packs
from core.text.sentences import sentences
from core.web import ServerError
from generation.llm import opinions
from generation.llm.endpoint import Endpoint, Prompt
from generation.llm.opinions import Option, Said

log = logging.getLogger(__name__)

_WORTH_ASKING = 3  # a weaker pick seldom changes a reply, so it would only cost time
# The ranking's chances for passages far down are tiny, though it misses mostly by ranking the answer there.
_LEAST_PRIOR = 0.15


@dataclass(frozen=True)
class Record:
    """How the model did. Each ratio is smoothed by one success and one failure."""

    cases: int
    answerable: int
    found: int  # answerable cases in which it picked the answer
    missed: int  # and those in which it passed the answer over
    misled: int  # cases in which it picked a passage that does not answer; every case has one that seems to
    unusable: int

    @property
    def for_a_pick(self) -> float:
        """How much likelier it is to pick a passage that answers than one that does not."""
        return _share(self.found, self.answerable) / _share(self.misled, self.cases)

    @property
    def for_the_rest(self) -> float:
        return min(1, _share(self.missed, self.answerable) / _share(self.cases - self.misled, self.cases))

    @property
    def has_a_say(self) -> bool:
        return self.for_a_pick >= _WORTH_ASKING

    def picked(self, chance: float) -> float:
        return _moved(max(chance, _LEAST_PRIOR), self.for_a_pick)

    def passed_over(self, chance: float) -> float:
        return _moved(chance, self.for_the_rest)

    def __str__(self) -> str:
        weight = (
            f"a passage that it picks gains {self.for_a_pick:.1f} times the odds"
            if self.has_a_say
            else "that is too weak to be of use, so the built-in path decides alone"
        )
        return (
            f"In {self.cases} trial cases the model found {self.found} of {self.answerable} answers, picked a wrong "
            f"passage in {self.misled} and gave no usable reply in {self.unusable}: {weight}."
        )


class Trial:
    def __init__(self, endpoint: Endpoint, language: str, state: Path) -> None:
        language = language if packs.topic("trial", language) else packs.DEFAULT
        self.endpoint, self._file = endpoint, state / f"llm_trial_{language}.json"
        self._written = packs.topic("trial", language)
        self._cases: list[dict[str, Any]] = self._written["cases"]
        self._options = [Option(one["title"], sentences(one["text"])) for one in self._written["passages"]]
        self._running, self._awaited_until = threading.Lock(), 0.0

    def earned(self) -> Record | None:
        """None while the model is not to be asked. Turns wait for a trial only as long as for one call, in all."""
        if not self.endpoint.is_up:
            return None
        self.start()
        if self._running.acquire(timeout=max(0, self._awaited_until - time.monotonic())):
            self._running.release()
        record = self.record()
        return record if record and record.has_a_say else None

    def start(self) -> None:
        """In the background, unless it is done or under way."""
        if self.record() or not self.endpoint.is_up or not self._running.acquire(blocking=False):
            return
        self._awaited_until = time.monotonic() + self.endpoint.seconds

        def finish() -> None:
            try:
                with suppress(ServerError):  # it goes on from there once the endpoint has rested
                    if not (record := self.finish()).has_a_say:
                        log.warning("%s", record)
            finally:
                self._running.release()

        threading.Thread(target=finish, name="Trying the larger model", daemon=True).start()

    def finish(self) -> Record:
        """Each outcome is kept at once, so a short-lived command leaves less for the next."""
        key, outcomes = self._key(), self._outcomes()
        for case in self._cases[len(outcomes) :]:
            outcomes.append(self._outcome(case))
            self._keep(key, outcomes)
        return self._record(outcomes)

    def repeat(self) -> Record:
        """The last result stands until this one is whole."""
        outcomes = list(map(self._outcome, self._cases))
        self._keep(self._key(), outcomes)
        return self._record(outcomes)

    def _keep(self, key: str, outcomes: list[str]) -> None:
        draft = self._file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({key: outcomes}), encoding="utf-8")
        draft.replace(self._file)

    def probe(self) -> None:
        """One call like a turn's. It raises ServerError."""
        self.endpoint.insist(self._prompt(self._cases[0]), Said)

    def record(self) -> Record | None:
        outcomes = self._outcomes()
        return self._record(outcomes) if len(outcomes) == len(self._cases) else None

    def _record(self, outcomes: list[str]) -> Record:
        answerable = Counter(one for one, case in zip(outcomes, self._cases, strict=True) if "answer" in case)
        missed = answerable["none"] + answerable["misled"]
        misled, unusable = outcomes.count("misled"), outcomes.count("unusable")
        return Record(len(outcomes), answerable.total(), answerable["found"], missed, misled, unusable)

    def _outcome(self, case: dict[str, Any]) -> str:
        said = self.endpoint.insist(self._prompt(case), Said)
        if not said or (picks := opinions.picks(said, self._options)) is None:
            return "unusable"
        if not picks:
            return "none"
        return "found" if self._options[picks[0].option].title == case.get("answer") else "misled"

    def _prompt(self, case: dict[str, Any]) -> Prompt:
        return opinions.prompt(Question(case["message"], thread=tuple(case.get("earlier", ()))), self._options)

    def _outcomes(self) -> list[str]:
        with suppress(OSError, ValueError, KeyError):
            return json.loads(self._file.read_bytes())[self._key()]
        return []

    def _key(self) -> str:
        """With the week, since a server may come to run another model under the same name."""
        parts = [self.endpoint.url, self.endpoint.model, opinions.INSTRUCTION, self._written]
        return sha256(json.dumps([*parts, f"{datetime.now(UTC):%G-%V}"]).encode()).hexdigest()


def _share(count: int, total: int) -> float:
    return (count + 1) / (total + 2)


def _moved(chance: float, ratio: float) -> float:
    return chance * ratio / (chance * ratio + 1 - chance)
