"""What any intent recogniser returns, Askwell's own or a Rasa server."""

from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from core.text.dates import Day

LIKELY = 0.5  # a fitted chance from which an intent or a need counts: more likely than not


@dataclass(frozen=True)
class Money:
    value: float
    unit: str  # an ISO code


@dataclass(frozen=True)
class Moment:
    """A date and a time in one, as Duckling gives them."""

    value: str
    grain: str
    type: str = "value"


@dataclass(frozen=True)
class Reported:
    """What a Rasa server adds about an entity. Only its action server reads it."""

    as_given: dict[str, Any]


@dataclass(frozen=True)
class Entity:
    entity: str
    value: Any
    start: int
    end: int
    role: str | None = None
    group: str | None = None
    detail: Day | Money | Moment | Reported | None = None

    def overlaps(self, other: "Entity") -> bool:
        return self.start < other.end and other.start < self.end

    def as_json(self) -> dict[str, Any]:
        """In Rasa's shape."""
        fields = {name: value for name, value in vars(self).items() if value is not None and name != "detail"}
        if isinstance(self.detail, Money | Moment):
            return fields | {"additional_info": asdict(self.detail)}
        return fields | ({"additional_info": self.detail.as_given} if isinstance(self.detail, Reported) else {})


@dataclass(frozen=True)
class Parse:
    intent: str | None = None  # None where the message is out of scope
    confidence: float = 0
    ranking: list[tuple[str, float]] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    likeness: float = 1  # the cosine to the intent's nearest example, where that is known


class Parser(Protocol):
    def parse(self, text: str) -> Parse: ...
