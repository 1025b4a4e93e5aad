"""What goes into a turn, and what comes out. Every channel speaks in these."""

from collections.abc import Callable
from typing import Annotated, Any, Literal
from uuid import uuid4

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from bot.store.conversations import Address
from core.answers import Route, Source
from core.scope import PUBLIC
from generation.wording import Part

Status = Literal["answered", "declined", "asking", "error"]


MediaKind = Literal["voice", "photo", "document"]
# No database takes half a surrogate pair, and PostgreSQL takes no zero byte.
Storable = Annotated[str, BeforeValidator(lambda text: str(text).encode(errors="replace").decode().replace("\0", ""))]


class Media(BaseModel):
    kind: MediaKind
    name: Storable
    data: bytes = b""
    problem: Literal["", "file_too_large", "download_failed"] = ""


class Message(BaseModel):
    model_config = ConfigDict(frozen=True)

    address: Address
    text: Storable  # empty for a sticker, or for media with no caption
    media: list[Media] = []
    can_play_voice: bool = False
    can_be_called_back: bool = False  # the channel can send an operator's reply later
    user_name: str = ""
    notify: Callable[[str], None] = lambda _text: None  # says something ahead of the reply
    draft: Callable[[str], None] = lambda _text: None  # shows the reply while it is being written
    key: str = Field(default_factory=lambda: uuid4().hex)  # the same when a channel delivers the message again
    scopes: frozenset[str] = PUBLIC
    language_hint: str = ""
    replied_to: Storable = ""


class Button(BaseModel):
    title: str
    says: str  # what pressing it sends, as if typed


class Attachment(BaseModel):
    name: str
    text: str


class Reply(BaseModel):
    parts: list[Part]
    status: Status = "answered"
    route: Route = "dialogue"
    confidence: float = 1.0
    language: str = "en"
    values: list[str] = []
    sources: list[Source] = []
    buttons: list[Button] = []
    buttons_answer_question: bool = False  # so they are void once the conversation has moved on
    continue_in_private: bool = False
    attachment: Attachment | None = None
    speech: bytes = Field(default=b"", exclude=True)

    is_silent: bool = False  # the conversation is with a person
    turn_id: int | None = Field(default=None, exclude=True)
    transcript: str | None = None
    question: str = ""
    intent: str | None = None
    intent_ranking: list[str] = []
    entities: list[dict[str, Any]] = []
    slots: dict[str, Any] = {}
    steps: list[str] = []

    @property
    def files(self) -> list[str]:
        """Those of the knowledge that are themselves the answer."""
        return [source.file for source in self.sources[:1] if source.place.unit == "annotation"]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)
