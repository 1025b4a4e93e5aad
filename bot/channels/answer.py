"""A reply as programs get it, from `ask --jsonl` and over HTTP."""

from typing import Any

from pydantic import BaseModel, Field

from bot.turn.exchange import Attachment, Button, Reply, Status
from core.answers import Route


class Cited(BaseModel):
    file: str
    locator: str
    quote: str


class Answer(BaseModel):
    status: Status = Field(description="answered, declined, asking or error")
    text: str = Field(description="The reply without markup, followed by its buttons' titles")
    values: list[str] = Field(description="The short answer, the FAQ answer or a table's whole result")
    route: Route = Field(description="faq, documents, graph, vqa, solver, generation or dialogue")
    confidence: float = Field(description="0 to 1. A refusal has the confidence of the best guess")
    sources: list[Cited] = Field(description="Best first: file, locator and quote. If declined, the closest passages")
    question: str = Field(description="The user's words, then in brackets any earlier words that they lean on")
    transcript: str | None = Field(description="What was heard")
    intent: str | None = Field(description="The accepted intent")
    intent_ranking: list[str] = Field(description="Up to ten intents, best first")
    entities: list[dict[str, Any]] = Field(description="entity, value, start and end")
    slots: dict[str, Any] = Field(description="The conversation's filled slots")
    steps: list[str] = Field(description="How the answer was reached")
    buttons: list[Button] = Field(description="title, and says: the text to send to press it")
    attachment: Attachment | None = Field(description="For /export: name and text")
    files: list[str] = Field(description="Files of the knowledge that are themselves the answer")

    @classmethod
    def of(cls, reply: Reply) -> "Answer":
        sources = [Cited(file=found.file, locator=str(found.place), quote=found.quote) for found in reply.sources]
        text = "\n".join([reply.text, *(f"• {button.title}" for button in reply.buttons)])
        same = {name: getattr(reply, name) for name in cls.model_fields}
        return cls.model_validate(same | {"text": text, "sources": sources})
