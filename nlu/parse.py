"""What any intent recogniser returns, Askwell's own or a Rasa server."""

from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class Entity:
    entity: str
    value: Any
    start: int
    end: int
    role: str | None = None
    group: str | None = None
    additional_info: dict[str, Any] | None = None

    def overlaps(self, other: "Entity") -> bool:
        return self.start < other.end and other.start < self.end

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Parse:
    intent: str | None = None  # None where the message is out of scope
    confidence: float = 0
    ranking: list[tuple[str, float]] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    likeness: float = 1  # the cosine to the intent's nearest example, where that is known


class Parser(Protocol):
    def parse(self, text: str) -> Parse: ...
