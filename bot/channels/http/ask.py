"""Askwell's own API."""

from fastapi import APIRouter, HTTPException, Request
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from bot.channels.answer import Answer
from bot.channels.files import media_of
from bot.channels.http.turns import MEDIA_FIELDS, Turns, UserName, address_of, uploaded
from bot.turn.exchange import Message


class Asked(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: UserName | None = Field(None, description="The same user continues one conversation. Without it, none does")
    text: str = Field("", description="The message")
    image: Base64Bytes | None = Field(None, description="A photo: base64 in JSON, or one or more files in a form")
    voice: Base64Bytes | None = Field(None, description="A recording, in the same way")


_SCHEMA = Asked.model_json_schema()
_FILES = {name: {"type": "string", "format": "binary"} for name in MEDIA_FIELDS}
_FORM = _SCHEMA | {"properties": _SCHEMA["properties"] | _FILES}
_BODY = {"content": {"application/json": {"schema": _SCHEMA}, "multipart/form-data": {"schema": _FORM}}}


def routes(turns: Turns) -> APIRouter:
    router = APIRouter()

    @router.post("/api/ask", openapi_extra={"requestBody": _BODY})
    async def ask(request: Request) -> Answer:
        """One turn, by text, voice or photo. Send JSON, or a form, which may also hold a `document`."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            async with request.form() as form:
                asked = Asked.model_validate({name: form[name] for name in ("user", "text") if name in form})
                media = await uploaded(form)
        else:
            asked = Asked.model_validate_json(await request.body())
            sent = {"voice": asked.voice, "image": asked.image}
            media = [media_of(MEDIA_FIELDS[name], name, data) for name, data in sent.items() if data]
        if not (asked.text or media):
            raise HTTPException(422, 'The request has no "text", "voice" or "image".')
        return Answer.of(
            await turns.take(Message(address=address_of(request, asked.user), text=asked.text, media=media))
        )

    return router
