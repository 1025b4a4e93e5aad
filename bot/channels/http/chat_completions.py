"""OpenAI's chat API. Its clients send the whole history each time, and that is what names the conversation."""

import hashlib
import json
import time
from base64 import b64decode
from collections import OrderedDict
from collections.abc import Sequence
from uuid import uuid4

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from bot.channels.answer import Answer
from bot.channels.files import media_of
from bot.channels.http.turns import Turns, UserName, address_of, new_name
from bot.store.schema import Json
from bot.turn.exchange import Media, Message

_MODEL = "askwell"
_CONVERSATIONS_REMEMBERED = 10_000


class Piece(BaseModel):
    text: str = ""
    image_url: dict[str, str] = {}
    input_audio: dict[str, str] = {}


class Said(BaseModel):
    role: str
    content: str | list[Piece] | None = None

    @property
    def pieces(self) -> list[Piece]:
        return self.content if isinstance(self.content, list) else [Piece(text=self.content or "")]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces).strip()

    def media(self) -> list[Media]:
        images = [piece.image_url.get("url", "") for piece in self.pieces if piece.image_url]
        sounds = [piece.input_audio.get("data", "") for piece in self.pieces if piece.input_audio]
        if not all(url.startswith("data:") for url in images):
            raise HTTPException(422, "Send a picture as a data: URL. Askwell fetches nothing for a caller.")
        try:
            photos = [media_of("photo", "photo", b64decode(url.partition(",")[2])) for url in images]
            return photos + [media_of("voice", "voice", b64decode(data)) for data in sounds]
        except ValueError:
            raise HTTPException(422, "A picture or a recording is not valid base64.") from None


class Chat(BaseModel):
    messages: list[Said] = Field(min_length=1, description="The history, ending with the user's message")
    user: UserName | None = Field(None, description="Whose profile to use")
    stream: bool | None = Field(False, description="Send the reply as server-sent events")


def routes(turns: Turns) -> APIRouter:
    router = APIRouter()
    conversations: OrderedDict[bytes, str] = OrderedDict()  # by the history that continues them

    @router.get("/v1/models", include_in_schema=False)
    def models() -> Json:
        return {"object": "list", "data": [{"id": _MODEL, "object": "model", "created": 0, "owned_by": _MODEL}]}

    @router.post("/v1/chat/completions")
    async def chat_completions(request: Request, chat: Chat) -> Response:
        """One turn, for OpenAI's clients. System messages and sampling options are ignored."""
        *earlier, last = [said for said in chat.messages if said.role in ("user", "assistant")] or [Said(role="")]
        if last.role != "user":
            raise HTTPException(422, "The last message must be the user's.")
        caller = [request.state.client, chat.user]
        known = conversations.pop(_key(caller, earlier), None)
        name, asked_before = known or new_name(), [said.text for said in earlier if said.role == "user"]
        # An unknown history is not played again, which would send its forms twice. Its last question is context.
        context = "" if known else "".join(asked_before[-1:])
        address = address_of(request, chat.user or name, name)
        answer = Answer.of(
            await turns.take(Message(address=address, text=last.text, media=last.media(), replied_to=context))
        )
        conversations[_key(caller, [*earlier, last, Said(role="assistant", content=answer.text)])] = name
        if len(conversations) > _CONVERSATIONS_REMEMBERED:
            conversations.popitem(last=False)
        return _completion(answer, streamed=bool(chat.stream))

    return router


def _key(caller: Sequence[str | None], history: Sequence[Said]) -> bytes:
    said = [
        (one.text, [(piece.image_url, piece.input_audio) for piece in one.pieces if not piece.text]) for one in history
    ]
    return hashlib.sha256(json.dumps([caller, said]).encode()).digest()


def _completion(answer: Answer, *, streamed: bool) -> Response:
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": _MODEL}
    head |= {"askwell": answer.model_dump(mode="json")}
    message, choice = {"role": "assistant", "content": answer.text}, {"index": 0, "finish_reason": "stop"}
    if not streamed:
        return JSONResponse(head | {"object": "chat.completion", "choices": [choice | {"message": message}]})
    chunk = head | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
    return Response(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", media_type="text/event-stream")
