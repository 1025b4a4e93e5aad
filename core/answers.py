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
    about_own_case: bool = False  # asks for the state of the user's own order, payment or account
    scopes: frozenset[str] = PUBLIC
    written: str = ""  # its whole part of the message, as the user wrote it
    background: str = ""  # the rest of its message
    thread: tuple[str, ...] = ()  # the user's earlier questions on the subject, oldest first
    dependence: float = 0  # the chance, from its wording, that it leans on them
    needs_all_rows: bool = False  # it asks for a count, a sum or a ranking
    near: Source | None = None  # for a follow-up, where the last answer came from
    hints: frozenset[str] = frozenset()  # stems of what is known about the asker, to choose between close answers
    rejected: frozenset[str] = frozenset()  # passages that the asker has called wrong
    as_typed: str = ""  # before it was completed from the conversation
    earlier: tuple[Selection, ...] = ()
    skips: Literal["", "graph", "parts"] = ""  # the answerer that put this question, so that it is not asked in turn
    photos: tuple[str, ...] = ()  # the ids of what was sent in this conversation
    photo_is_new: bool = False
    documents: tuple[str, ...] = ()

    @property
    def history(self) -> str:
        """The question that opened the subject, and the latest on it."""
        ends = dict.fromkeys(self.thread[:1] + self.thread[-1:])
        return " ".join(one if one[-1] in "?.!" else f"{one}?" for one in ends)

    @property
    def context(self) -> str:
        return self.background or self.history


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
    rivals: tuple["Candidate", ...] = ()  # as good, under other headings, so that the user must choose
    can_be_shown: bool = False  # as one of the closest passages, where it is too unsure to be the answer
    waits_with: str = ""  # set where `text` asks for a missing value: the words to put before the reply


Ask = Callable[[Question], Candidate | None]


class Answerer(Protocol):
    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        """Candidates, best first. `ask` puts a sub-question to every answerer."""
