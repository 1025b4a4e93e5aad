"""Rasa's REST channel and its parse endpoint."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from bot.channels.http.turns import Turns, UserName, address_of
from bot.store.schema import Json
from bot.turn.exchange import Message, Storable
from bot.turn.turn import Utterance
from bot.wiring import Bot
from core import limits
from nlu.builtin import builtin_intent


class Posted(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sender: UserName = Field("default", description="The same sender continues one conversation")
    message: str = Field(description="The text, or a button's payload")


class ToParse(BaseModel):
    text: Storable = Field(min_length=1, max_length=limits.MESSAGE_CHARACTERS, description="The message")


def routes(bot: Bot, turns: Turns) -> APIRouter:
    router = APIRouter()

    @router.get("/webhooks/rest/", include_in_schema=False)
    def health() -> Json:
        return {"status": "ok"}

    @router.post("/webhooks/rest/webhook")
    async def rasa_webhook(request: Request, posted: Posted) -> list[Json]:
        """One turn, in the shape of Rasa's REST channel: a list of `recipient_id`, `text` and `buttons`."""
        reply = await turns.take(Message(address=address_of(request, posted.sender), text=posted.message))
        if buttons := [{"title": button.title, "payload": button.says} for button in reply.buttons]:
            return [{"recipient_id": posted.sender, "text": reply.text, "buttons": buttons}]
        return [{"recipient_id": posted.sender, "text": text} for text in reply.text.split("\n\n") if text.strip()]

    @router.post("/model/parse")
    def rasa_parse(posted: ToParse) -> Json:
        """The `intent`, `intent_ranking` and `entities` of a text, as Rasa gives them. It is not logged."""
        said = bot.corrected_intents(Utterance(posted.text, builtin_intent(posted.text), bot.parser.parse(posted.text)))
        parse, builtin = said.parse, None if said.parse.intent else said.builtin
        confidence = 1.0 if builtin else parse.confidence if parse.intent else 1 - parse.confidence
        intent = {"name": parse.intent or builtin or "nlu_fallback", "confidence": float(confidence)}
        others = [
            {"name": name, "confidence": float(chance)} for name, chance in parse.ranking if name != intent["name"]
        ]
        entities = [entity.as_json() | {"extractor": "Askwell"} for entity in parse.entities]
        return {"text": posted.text, "intent": intent, "intent_ranking": [intent, *others], "entities": entities}

    return router
