"""What is kept between turns. Both are stored as JSON, so a new field needs a default."""

from typing import Any, Literal

from pydantic import BaseModel

from core.answers import Selection, Source, Step
from core.text.sentences import fingerprint, sentences
from nlu.followups.context import Context

MOST_FACTS = 30
LONGEST_FACT = 100
_MOST_INTERESTS = 20
_SENTENCES_KEPT = 100


class Profile(BaseModel):
    """One person's, across their private conversations."""

    language: str = ""
    answers: Literal["short", "sentence", "normal", "full"] = "normal"
    voice: Literal["auto", "on", "off"] = "auto"
    facts: dict[str, str] = {}
    interests: dict[str, int] = {}  # how often each topic was asked about, the most recent last

    def remember(self, key: str, value: str) -> bool:
        fits = max(len(key), len(value)) <= LONGEST_FACT and (key in self.facts or len(self.facts) < MOST_FACTS)
        if fits:
            self.facts[key] = value
        return fits

    def note_interest(self, topic: str) -> None:
        self.interests[topic] = self.interests.pop(topic, 0) + 1
        if len(self.interests) > _MOST_INTERESTS:
            del self.interests[min(list(self.interests)[:-1], key=self.interests.__getitem__)]


class LastAnswer(BaseModel):
    question: str = ""
    source: Source | None = None
    rejected: list[str] = []  # passages that the user called wrong
    steps: list[Step] = []
    further: list[str] = []  # the rest of a long list
    selection: list[Selection] = []
    is_near: bool = False  # it showed the closest passages, and no answer


class Played(BaseModel):
    """A move that was made, and how things stood before and after it. Rules and stories match against these."""

    kind: Literal["intent", "action"]
    name: str
    entities: dict[str, Any] = {}
    form_before: str | None = None
    slots_before: dict[str, Any] = {}
    form_after: str | None = None
    slots_after: dict[str, Any] = {}


class Script(BaseModel):
    """Where the conversation stands in the operator's forms, rules and stories."""

    slots: dict[str, Any] = {}
    form: str | None = None
    offered: dict[str, Any] = {}  # the known value that the form's question asks to confirm
    spent: list[str] = []  # slots of a finished form, which must not fill the next one unasked
    just_finished: str | None = None
    trail: list[Played] = []
    events: list[dict[str, Any]] = []  # in Rasa's shape, for the action server
    paused: bool = False
    last_heard: float = 0


class State(BaseModel):
    language: str = ""
    context: Context = Context()
    unfinished: str = ""  # a question that waits for its second half
    last_request: str = ""  # the value that a task last asked for
    awaiting_fact: tuple[str, str] | None = None  # "plan" and a question about "my plan", until the user says which
    last: LastAnswer | None = None
    seen: list[int] = []  # fingerprints of the sentences shown lately, so that "tell me more" repeats none
    photos: list[str] = []  # the last one sent, or the last album
    photo_in_focus: bool = False  # so that "it" is the photo
    documents: list[str] = []
    script: Script = Script()
    failures: int = 0  # in a row
    is_offered_a_person: bool = False

    @property
    def last_source(self) -> Source | None:
        return self.last.source if self.last else None

    def note_shown(self, text: str) -> None:
        self.seen = [*self.seen, *map(fingerprint, sentences(text))][-_SENTENCES_KEPT:]
