"""From the inbox to the outbox. Turns run in threads, so the event loop never waits for a model."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiogram import Bot
from aiogram.exceptions import AiogramError
from sqlmodel import Session

from bot.channels.lanes import Lanes
from bot.channels.telegram.access import Access
from bot.channels.telegram.albums import Albums, Bundle
from bot.channels.telegram.downloads import download
from bot.channels.telegram.events import Event
from bot.channels.telegram.presses import Outcome, moved_message, press
from bot.channels.telegram.rendering import render, render_reply
from bot.channels.telegram.sender import Sender
from bot.dialogue.assistant import Assistant
from bot.dialogue.exchange import Message, Reply
from bot.store.database import Database
from bot.store.mailbox import Mailbox
from bot.store.tables import Incoming, Outgoing
from generation.wording import Part

_TURNS_AT_ONCE, _MEDIA_TURNS_AT_ONCE = 8, 3
_TYPING_SECONDS = 4.5
_COURTESY_SECONDS = 3


class Worker:
    def __init__(
        self, api: Bot, username: str, assistant: Assistant, access: Access, database: Database, sender: Sender
    ) -> None:
        self._api, self._username, self._assistant = api, username, assistant
        self._access, self._database, self._sender = access, database, sender
        self._threads = ThreadPoolExecutor(_TURNS_AT_ONCE, "turn")
        # Their own threads, or a queue of voice notes would take every one.
        self._media_threads = ThreadPoolExecutor(_MEDIA_TURNS_AT_ONCE, "media")
        self._lanes, self._albums = Lanes(self._handle), Albums()

    def accept(self, incoming: Incoming) -> None:
        if bundle := self._albums.add(incoming):
            self._lanes.add(bundle.event.address, bundle)

    async def close(self, grace: float) -> None:
        await self._lanes.close(grace)
        for threads in (self._threads, self._media_threads):
            await asyncio.to_thread(threads.shutdown, cancel_futures=True)

    async def _handle(self, bundle: Bundle) -> None:
        await self._albums.complete(bundle)
        event, incoming = bundle.event, bundle.parts
        scopes = await self._access.scopes(event)
        outcome = await self._interpret(event, scopes)
        if event.press_id:
            notice = outcome.notice or None
            await _courtesy(self._api.answer_callback_query(event.press_id, notice, request_timeout=_COURTESY_SECONDS))
        if outcome.parts or outcome.notice:
            replies = render(outcome.parts, event)
            await asyncio.to_thread(self._settle, incoming, replies)
        else:
            replies = await self._take_turn(outcome.says, scopes, event, incoming)
        self._sender.send(replies)

    async def _interpret(self, event: Event, scopes: frozenset[str]) -> Outcome:
        say = self._assistant.say.in_(event.language[:2])
        if await self._access.pair(event):
            return Outcome(parts=[Part(say("paired"))])
        if not self._access.admits(event):
            refusal = say("closed" if event.address.is_private else "closed_chat", user=event.user, chat=event.chat)
            return Outcome(refusal) if event.press_id else Outcome(parts=[Part(refusal)])
        if event.press_id:
            return await asyncio.to_thread(press, self._database, event, scopes, say)
        if event.text.startswith("/start "):
            moved = await asyncio.to_thread(moved_message, self._database, event)
            return Outcome(says=moved or "/start")
        return Outcome(says=event.text)

    async def _take_turn(
        self, text: str, scopes: frozenset[str], event: Event, incoming: list[Incoming]
    ) -> list[Outgoing]:
        replies: list[Outgoing] = []
        loop = asyncio.get_running_loop()

        def notify(notice: str) -> None:
            loop.call_soon_threadsafe(self._sender.send, render([Part(notice)], event))

        def draft(text: str) -> None:
            if event.address.is_private:  # Telegram has drafts nowhere else
                call = self._api.send_message_draft(
                    event.chat, event.message_id or 1, text=text[:4000], request_timeout=_COURTESY_SECONDS
                )
                asyncio.run_coroutine_threadsafe(_courtesy(call), loop).result()

        def post(session: Session, reply: Reply, turn_id: int | None) -> None:
            replies[:] = render_reply(reply, turn_id, event, self._username, self._assistant.say)
            Mailbox.settle(session, incoming, replies)

        typing = asyncio.create_task(self._show_typing(event))
        try:
            message = Message(
                address=event.address,
                text=text,
                media=[await download(self._api, file) for file in event.files],
                can_play_voice=True,
                notify=notify,
                draft=draft,
                key=incoming[0].key,
                scopes=scopes,
                language_hint=event.language,
                replied_to=event.replied_to,
            )
            threads = self._media_threads if event.files else self._threads
            await loop.run_in_executor(threads, self._assistant.respond, message, post)
        finally:
            typing.cancel()
        return replies

    def _settle(self, incoming: list[Incoming], replies: list[Outgoing]) -> None:
        with self._database.write() as session:
            Mailbox.settle(session, incoming, replies)

    async def _show_typing(self, event: Event) -> None:
        while True:
            action = self._api.send_chat_action(
                event.chat, "typing", message_thread_id=event.thread, request_timeout=_COURTESY_SECONDS
            )
            # Shielded: cancelling a request halfway closes the connection that the reply is about to use.
            await asyncio.shield(_courtesy(action))
            await asyncio.sleep(_TYPING_SECONDS)


async def _courtesy(call: Awaitable[object]) -> None:
    """A call whose failure loses nothing that is worth a retry."""
    with suppress(AiogramError):
        await call
