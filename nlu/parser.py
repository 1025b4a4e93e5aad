"""A message's intent and entities."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from core.models.embedder import Embedder
from core.models.registry import Models
from core.text.detection import language_of
from core.text.spelling import Speller
from core.text.words import words
from nlu.builtin import Builtin, builtin_intent
from nlu.entities.builtin import DATE, EMAIL, PHONE, TIME, builtin_entities, builtin_kind
from nlu.entities.listed import ListedEntities
from nlu.intents import is_english
from nlu.parse import LIKELY, Entity, Parse, Parser
from nlu.question import asks_openly, is_refusal
from nlu.rasa.payload import read_payload
from nlu.rasa.project import RASA_INTENTS, Project
from nlu.trained import Trained, load_or_train

_SURE_ENTITY = 0.85  # a tagger finds something in any bare reply, so with no intent to back it, it must be sure
_BARE_REPLY = 3  # words, as in "to New York"
_RANKED = 10  # as many as Rasa lists
_FEW_INTENTS = 4  # so few are rarely confused, and do not repay a second model
_STRICT = (DATE, TIME, EMAIL, PHONE)


class LocalParser:
    def __init__(self, project: Project, models: Models, state_folder: Path, remote: Parser | None = None) -> None:
        """With `remote`, that recognises the operator's intents and entities, and nothing is trained here."""
        self._remote, self._listed = remote, ListedEntities(project.training)
        self._by_regex = set() if remote else set(project.training.regexes)  # what the regex misses is not one
        self._intents, self._entities = project.intents.union(RASA_INTENTS), project.entities
        # Actions written for Duckling expect a date and a time in one `time` entity.
        self._duckling_times = (
            TIME in self._entities and DATE not in self._entities and bool(project.domain.custom_actions)
        )
        examples = [] if remote else project.training.examples
        self.embedders = _embedders(project, models) if examples else []
        self._speller = Speller(word for example in examples for word in words(example.text))
        self._is_english = models.english in self.embedders
        self._trained = load_or_train(examples, self.embedders, state_folder) if examples else None

    def parse(self, text: str) -> Parse:
        if text.startswith("/"):
            return read_payload(text, self._intents, self._entities) or Parse()
        if self._trained:
            parse = self._recognise(text, self._trained)
        else:
            parse = self._remote.parse(text) if self._remote else Parse()
        return replace(parse, entities=self._merged(text, parse.entities, datetime.now().astimezone().date()))

    def _recognise(self, text: str, trained: Trained) -> Parse:
        ranking, likeness = self._rank(text, trained)
        intent, confidence = ranking[0]
        # To an English model all Russian looks alike.
        is_legible = confidence == 1 or not self._is_english or language_of(text) in ("en", None)
        is_refused = is_refusal(text) and intent not in trained.refusals  # "don't call me"
        accepted = intent if confidence >= LIKELY and is_legible and not is_refused else None
        names = [name for name, _ in ranking]
        if confidence < 1 and (builtin := builtin_intent(text)):
            theirs = [name for name in names if name in trained.stand_ins.get(builtin, ())]
            accepted, confidence = _beside_builtin(builtin, text, accepted, theirs), max(confidence, LIKELY)
        # A bare reply to a form has no clear intent, so the likeliest few may lend their taggers.
        least_chance = 0 if accepted or len(words(text)) > _BARE_REPLY else _SURE_ENTITY
        lenders = [accepted] if accepted else names[:2]
        entities = trained.tagger.find(text, lenders, self.embedders[0], least_chance) if trained.tagger else []
        return Parse(accepted, confidence, ranking[:_RANKED], entities, likeness)

    def _rank(self, text: str, trained: Trained) -> tuple[list[tuple[str, float]], float]:
        """Mending a typo may confirm the intent, but not change it: the odd word is as often a name."""
        typed, mended = trained.classifier.rank(text, self.embedders), self._speller.correct(text)
        again = trained.classifier.rank(mended, self.embedders) if mended != text else typed
        return again if again[0][0][0] == typed[0][0][0] and again[1] > typed[1] else typed

    def _merged(self, text: str, learned: list[Entity], today: date) -> list[Entity]:
        """Lists know a value's name, built-ins its normal form, and the tagger its role."""
        built_in = builtin_entities(text, today, duckling_times=self._duckling_times)
        exact_ones = [entity for entity in built_in if entity.entity in (EMAIL, PHONE)]
        found: list[Entity] = []
        for entity in self._listed.find(text):
            if not any(entity.overlaps(other) and entity.entity == other.entity for other in found):
                tagged = next(
                    (other for other in learned if other.overlaps(entity) and other.entity == entity.entity), entity
                )
                found.append(replace(entity, role=tagged.role, group=tagged.group))
        for entity in learned:
            kind = builtin_kind(entity.entity)
            exact = next((other for other in built_in if other.entity == kind and other.overlaps(entity)), None)
            if exact:
                built_in.remove(exact)
                found.append(replace(exact, entity=entity.entity, role=entity.role, group=entity.group))
            # A date that cannot be read is a mistake of the tagger's; "the minimum" is a fair amount of money.
            elif (self._remote or kind not in _STRICT) and not any(map(entity.overlaps, found + exact_ones)):
                found += [] if entity.entity in self._by_regex else [entity]
        found = [replace(entity, value=self._listed.canonical(entity.value)) for entity in found]
        return sorted(found + built_in, key=lambda entity: entity.start)


def _beside_builtin(builtin: Builtin, text: str, accepted: str | None, theirs: list[str]) -> str | None:
    """The operator's intent for a built-in phrase. `theirs` have such phrases among their examples, best first."""
    asks_about_the_bot = builtin in (Builtin.GREET, Builtin.HELP) and asks_openly(text)
    if builtin is Builtin.CHITCHAT or (asks_about_the_bot and accepted):
        return accepted  # these cover many things, and a joke is no answer to "what is your name?"
    # "Cancel" is near "cancel my order", but is the operator's only if they have an intent for just that.
    return next(iter(theirs), None)


def _embedders(project: Project, models: Models) -> list[Embedder]:
    examples = project.training.examples
    if not is_english(examples):
        return [models.multilingual]
    is_small = len({example.intent for example in examples}) <= _FEW_INTENTS
    return [models.english] if is_small else [models.english, models.second_opinion]
