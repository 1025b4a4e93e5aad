"""OpenAI's chat API. Its clients send the whole history each time, and that is what names the conversation."""

import asyncio
import hashlib
import json
import time
from base64 import b64decode
from collections.abc import Sequence
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Header, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from bot.channels.answer import Answer
from bot.channels.files import media_of
from bot.channels.http.chores import chore_reply
from bot.channels.http.histories import Histories
from bot.channels.http.turns import Turns, UserName, address_of, new_name
from bot.store.schema import Json
from bot.turn.exchange import Media, MediaKind, Message, Reply
from generation.catalogue import Catalogue
from generation.wording import Part

_MODEL = {"id": "askwell", "object": "model", "created": 0, "owned_by": "askwell"}


class Piece(BaseModel):
    type: str = "text"
    text: str = ""
    image_url: dict[str, str | None] = {}
    input_audio: dict[str, str] = {}
    file: dict[str, str | None] = {}

    def media(self) -> Media | None:
        if self.image_url:
            if not (url := self.image_url.get("url") or "").startswith("data:"):
                raise HTTPException(422, "Send a picture as a data: URL. Askwell fetches nothing for a caller.")
            return _decoded("photo", "photo", url)
        if self.input_audio:
            return _decoded("voice", "voice", self.input_audio.get("data", ""))
        if self.file:
            if not ((name := self.file.get("filename")) and (data := self.file.get("file_data"))):
                raise HTTPException(422, "Send a file as file_data with its filename. Askwell keeps no file ids.")
            return _decoded("document", name, data)
        if self.type != "text" and not self.text:
            raise HTTPException(422, "A message's parts may be text, image_url, input_audio and file.")
        return None


def _decoded(kind: MediaKind, name: str, data: str) -> Media:
    """From a data: URL, or from bare base64."""
    try:
        return media_of(kind, name, b64decode(data.rpartition(",")[2]))
    except ValueError:
        raise HTTPException(422, f"The {kind} is not valid base64.") from None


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
        return [media for piece in self.pieces if (media := piece.media())]


class Chat(BaseModel):
    messages: list[Said] = Field(min_length=1, description="The history, ending with the user's message")
    user: UserName | None = Field(None, description="Whose profile to use")
    stream: bool | None = Field(False, description="Send the reply as server-sent events")


def routes(turns: Turns, histories: Histories, say: Catalogue) -> APIRouter:
    router = APIRouter()

    @router.get("/v1/models", include_in_schema=False)
    def models() -> Json:
        return {"object": "list", "data": [_MODEL]}

    @router.get("/v1/models/{name}", include_in_schema=False)
    def model(name: str) -> Json:
        if name != _MODEL["id"]:
            raise HTTPException(404, f"The only model is {_MODEL['id']}.")
        return _MODEL

    @router.post("/v1/chat/completions")
    async def chat_completions(
        request: Request, chat: Chat, x_openwebui_user_id: Annotated[UserName | None, Header()] = None
    ) -> Response:
        """One turn, for OpenAI's clients. System messages and sampling options are ignored."""
        *earlier, last = [said for said in chat.messages if said.role in ("user", "assistant")] or [Said(role="")]
        if last.role != "user":
            raise HTTPException(422, "The last message must be the user's.")
        if not earlier and (chore := chore_reply(last.text)):
            answer = Answer.of(Reply(parts=[Part(chore)]))
        else:
            answer = await take_turn(request, chat.user or x_openwebui_user_id, earlier, last)
        return _completion(answer, streamed=bool(chat.stream))

    async def take_turn(request: Request, user: str | None, earlier: list[Said], last: Said) -> Answer:
        caller, media = [request.state.client, user], last.media()
        point, said = histories.find(_key(caller, earlier)), _key(caller, [last])
        if point and not point.waiting and said in point.endings:  # asked for again, it must not send its form again
            return point.endings[said]
        is_continued = bool(point and point.waiting)
        name = point.waiting.pop() if point and point.waiting else new_name()
        address = address_of(request, user or name, name)
        if point and not is_continued:
            await asyncio.to_thread(histories.copy, point, address)
        # An unknown history is not played again, which would send its forms twice. Its last question is context.
        context = "" if point else "".join([one.text for one in earlier if one.role == "user"][-1:])
        reply = await turns.take(Message(address=address, text=last.text, media=media, replied_to=context))
        branches = point.branches if point and point.branches is not None else set()
        branches.add(address.user_id)
        if not (reached := await asyncio.to_thread(histories.read, address)):
            if others := branches - {address.user_id}:
                await asyncio.to_thread(histories.erase, others)
            histories.forget(branches)
            if not user:  # whose other chats cannot be told from anyone else's
                reply.parts = [Part(say.in_(reply.language)("forgotten_unnamed"))]
            return Answer.of(reply)
        answer = Answer.of(reply)
        history = _key(caller, [*earlier, last, Said(role="assistant", content=answer.text)])
        histories.remember(history, reached, name, branches)
        if point and point.is_in_a_form and not reached.is_in_a_form:
            point.endings[said] = answer
        return answer

    return router


def _key(caller: Sequence[str | None], history: Sequence[Said]) -> bytes:
    said = [
        (one.text, [(piece.image_url, piece.input_audio, piece.file) for piece in one.pieces if not piece.text])
        for one in history
    ]
    return hashlib.sha256(json.dumps([caller, said]).encode()).digest()


def _completion(answer: Answer, *, streamed: bool) -> Response:
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": _MODEL["id"]}
    head |= {"askwell": answer.model_dump(mode="json")}
    message, choice = {"role": "assistant", "content": answer.text}, {"index": 0, "finish_reason": "stop"}
    if not streamed:
        return JSONResponse(head | {"object": "chat.completion", "choices": [choice | {"message": message}]})
    chunk = head | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
    return Response(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", media_type="text/event-stream")
