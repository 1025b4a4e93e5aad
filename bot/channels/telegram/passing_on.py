"""What a user sends while a person has the conversation. They get all of it, even what the bot cannot read."""

import asyncio
from dataclasses import dataclass, field

from aiogram import Bot as Api
from sqlmodel import Session

from bot.channels.telegram.downloads import download
from bot.channels.telegram.events import Event, RemoteFile
from bot.review.operator_chat import unclosed
from bot.store import conversations, outbox
from bot.store.schema import Outgoing, SentFile
from bot.turn.exchange import Media
from bot.wiring import Bot


@dataclass(frozen=True)
class Content:
    text: str
    media: list[Media]  # for the bot to read
    kept: list[Media] = field(default_factory=list)  # unread, for the console
    copied: list[RemoteFile] = field(default_factory=list)  # into the operators' group


async def content_of(api: Api, bot: Bot, event: Event, text: str) -> Content:
    is_more_than_text = event.files or event.videos or event.shared
    if not is_more_than_text or text.startswith("/") or not await asyncio.to_thread(_is_with_a_person, bot, event):
        return Content(text, [await download(api, bot.settings, file) for file in event.files])
    files = [*event.files, *event.videos]
    copied = [file for file in files if file.kind != "voice" and file.message_id] if bot.settings.operators_chat else []
    words, media, kept = [text, event.caption, event.shared], [], []
    for file in files:
        fetched = await download(api, bot.settings, file)
        if file.kind != "document" or (fetched.problem and file not in copied):  # the user is told of the problem
            media.append(fetched)
        else:
            words.append(f"[{file.name}]")
            kept += [] if fetched.problem else [fetched]
    return Content(" ".join(filter(None, words)), media, kept, copied)


def pass_on(session: Session, content: Content, event: Event, turn_id: int, operators_chat: int | None) -> None:
    session.add_all(SentFile(turn_id=turn_id, kind="file", name=file.name, data=file.data) for file in content.kept)
    if content.copied and operators_chat and (handoff := unclosed(session, event.address.conversation_id)):
        for file in content.copied:
            # The caption is replaced, since a reply is routed by the number that opens it.
            copy = {"from_chat_id": event.chat, "message_id": file.message_id, "caption": f"#{handoff.id} {event.who}"}
            outbox.post(session, [Outgoing(chat=operators_chat, payload={"copy": copy})])


def _is_with_a_person(bot: Bot, event: Event) -> bool:
    with bot.database.read() as session:
        return conversations.load(session, event.address).is_with_a_person
