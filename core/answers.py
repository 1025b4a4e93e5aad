"""What an answerer is asked, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, Protocol

from core.scope import EVERYONE, PUBLIC

Route = Literal["faq", "documents", "graph", "vqa", "solver", "generation", "dialogue"]


class AnswerType(StrEnum):
    PERSON = "person"
    PLACE = "place"
    DATE = "date"
    QUANTITY = "quantity"
    THING = "thing"
    ABBREVIATION = "abbreviation"
    DEFINITION = "definition"
    REASON = "reason"
    MANNER = "manner"
    LIST = "list"
    YES_NO = "yes/no"
    TOPIC = "topic"  # a fragment or a statement: whatever is written about it


@dataclass(frozen=True)
class Place:
    """Where in a file something stands."""

    unit: Literal["page", "slide", "row", "heading", "time", "picture", "annotation", "correction"]
    value: str

    def __str__(self) -> str:
        return self.value if self.unit == "heading" or not self.value else f"{self.unit} {self.value}"


@dataclass(frozen=True)
class Source:
    file: str
    place: Place
    quote: str
    context: str = ""  # the whole passage around the quote
    scope: str = EVERYONE
    title: str = ""  # the passage's heading, or its FAQ question
    language: str = ""


@dataclass(frozen=True)
class Selection:
    """The things that an answer from a table named."""

    file: str
    table: str
    column: str
    terms: tuple[str | float, ...]


@dataclass(frozen=True)
class Question:
    text: str
    language: str = "en"
    expects: AnswerType = AnswerType.TOPIC
    focus: str = ""  # the noun that names what is wanted: "city" in "which city has the warehouse"
    support: tuple[str, ...] = ()  # the other content words
    about_own_case: bool = False  # asks for the state of the user's own order, payment or account
    scopes: frozenset[str] = PUBLIC
    as_asked: str = ""  # for a follow-up, the user's own words
    near: Source | None = None  # for a follow-up, where the last answer came from
    seen: frozenset[int] = frozenset()  # and the fingerprints of sentences already shown, which seldom answer it
    hints: frozenset[str] = frozenset()  # stems of what is known about the asker, to choose between close answers
    rejected: frozenset[str] = frozenset()  # passages that the asker has called wrong
    as_typed: str = ""  # before it was completed from the conversation
    earlier: tuple[Selection, ...] = ()
    skips: Literal["", "graph", "parts"] = ""  # the answerer that put this question, so that it is not asked in turn
    photos: tuple[str, ...] = ()  # the ids of what was sent in this conversation
    photo_is_new: bool = False
    documents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """One step towards an answer: a key of the message catalogue and its values, worded when it is asked for."""

    key: str
    values: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Candidate:
    route: Route
    confidence: float  # the chance of being right, so that answerers can be compared
    text: str  # what the user is shown
    values: tuple[str, ...]  # the short answer
    sources: tuple[Source, ...]  # the first holds the answer; the rest agree with it
    conflicts: tuple[Source, ...] = ()
    steps: tuple[Step, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)  # the signals behind the confidence
    note: str = ""  # shown small, under the answer
    further: tuple[str, ...] = ()  # lines that did not fit, for "more"
    selection: tuple[Selection, ...] = ()
    query: str = ""  # for the trace
    yields: bool = False  # to any other answer that is likely
    waits_with: str = ""  # set where `text` asks for a missing value: the words to put before the reply


Ask = Callable[[Question], Candidate | None]


class Answerer(Protocol):
    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        """Candidates, best first. `ask` puts a sub-question to every answerer."""
