"""One message from the inbox, to its reply in the outbox."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from aiogram import Bot as Api
from sqlmodel import Session

from bot.channels.telegram import groups, notices
from bot.channels.telegram.access import Access
from bot.channels.telegram.albums import as_one, with_its_album
from bot.channels.telegram.events import Event
from bot.channels.telegram.operators import obey, request_number
from bot.channels.telegram.passing_on import Content, content_of, pass_on
from bot.channels.telegram.presses import Outcome, as_the_chat_that_asked, moved_message, press
from bot.channels.telegram.rendering import render, render_reply
from bot.channels.threads import TurnThreads
from bot.channels.waiting import Bell
from bot.store import outbox, personal_data
from bot.store.inbox import Inbox
from bot.store.schema import Incoming
from bot.turn.exchange import Message, Reply
from bot.wiring import Bot
from generation.wording import Part


class Responder:
    def __init__(self, api: Api, username: str, bot: Bot, inbox: Inbox, threads: TurnThreads, replied: Bell) -> None:
        self._api, self._username, self._bot, self._inbox = api, username, bot, inbox
        self._threads, self._replied = threads, replied
        self._access = Access(bot.settings, bot.database, api)

    async def handle(self, incoming: Incoming) -> None:
        parts = await with_its_album(self._inbox, incoming)
        event = as_one(parts)
        if request_number(event) is not None and await asyncio.to_thread(
            groups.is_operators_chat, self._bot.database, self._bot.settings, event.chat
        ):
            await self._settle(parts, lambda session: obey(session, self._bot.operator_chat, event))
            return
        if event.press_id:
            event = await self._as_asker(event)
        scopes = await self._access.scopes(event)
        outcome = await self._interpret(event, scopes)
        if event.press_id:
            await notices.answer_press(self._api, event, outcome.notice)
        if outcome.parts or outcome.notice:
            await self._settle(parts, lambda session: outbox.post(session, render(outcome.parts, event)))
        else:
            await self._take_turn(outcome.says, scopes, event, parts)

    async def set_aside(self, incoming: Incoming) -> None:
        parts = await with_its_album(self._inbox, incoming)
        event = as_one(parts)
        text = " ".join([event.text, *(f"[{file.name}]" for file in event.files)]).strip()
        message = Message(address=event.address, text=text, language_hint=event.language)
        post = partial(self._post, event, parts, Content(text, []))
        await asyncio.to_thread(self._bot.assistant.set_aside, message, post)
        self._replied.ring()

    async def _as_asker(self, event: Event) -> Event:
        """Which of a chat's admins wrote in its name is not told, so any of them may follow the question up."""
        as_chat = await asyncio.to_thread(as_the_chat_that_asked, self._bot.database, event)
        return as_chat if as_chat and await self._access.is_admin(as_chat.user, event.user) else event

    async def _interpret(self, event: Event, scopes: frozenset[str]) -> Outcome:
        say, database = self._bot.assistant.say.in_(event.language[:2]), self._bot.database
        if await self._access.pair(event):
            return Outcome(parts=[Part(say("paired"))])
        if not await self._access.admits(event):
            refusal = say("closed" if event.is_private else "closed_chat", user=event.user, chat=event.chat)
            return Outcome(refusal) if event.press_id else Outcome(parts=[Part(refusal)])
        if event.press_id:
            return await asyncio.to_thread(press, database, event, scopes, say)
        if event.text.startswith("/start "):
            moved = await asyncio.to_thread(moved_message, database, await self._as_asker(event))
            return Outcome(says=moved or "/start")
        return Outcome(says=event.text)

    async def _take_turn(self, text: str, scopes: frozenset[str], event: Event, parts: Sequence[Incoming]) -> None:
        loop = asyncio.get_running_loop()

        def from_thread(show: Callable[[Api, Event, str], Coroutine[Any, Any, None]], shown: str) -> None:
            with suppress(RuntimeError, TimeoutError):  # the loop may have stopped
                asyncio.run_coroutine_threadsafe(show(self._api, event, shown), loop).result(timeout=5)

        typing = asyncio.create_task(notices.show_typing(self._api, event))
        try:
            content = await content_of(self._api, self._bot, event, text)
            message = Message(
                address=event.address,
                text=content.text,
                media=content.media,
                can_play_voice=True,
                can_be_called_back=True,
                notify=partial(from_thread, notices.notify),
                draft=partial(from_thread, notices.show_draft),
                user_name=event.who,
                key=parts[0].key,
                scopes=scopes,
                language_hint=event.language,
                replied_to=event.replied_to,
            )
            await self._threads.run(
                partial(self._bot.assistant.respond, post=partial(self._post, event, parts, content)), message
            )
        finally:
            typing.cancel()
        self._replied.ring()

    def _post(self, event: Event, parts: Sequence[Incoming], content: Content, session: Session, reply: Reply) -> None:
        self._inbox.settle(session, *parts)
        outbox.post(session, render_reply(reply, event, self._username, self._bot.assistant.say), reply.turn_id)
        if reply.turn_id:
            personal_data.remember_name(session, event.address.user_id, event.name, event.username)
            pass_on(session, content, event, reply.turn_id, self._bot.settings.operators_chat)

    async def _settle(self, parts: Sequence[Incoming], write: Callable[[Session], None]) -> None:
        """For a message that is no turn."""

        def together() -> None:
            with self._bot.database.write() as session:
                self._inbox.settle(session, *parts)
                write(session)

        await asyncio.to_thread(together)
        self._replied.ring()
