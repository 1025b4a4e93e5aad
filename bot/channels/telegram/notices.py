"""Calls whose failure loses nothing that is worth a retry."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from aiogram import Bot

from bot.channels.telegram.events import Event

_SECONDS = 3
_TYPING_SECONDS = 4.5


async def notify(api: Bot, event: Event, text: str) -> None:
    await _try(api.send_message(event.chat, text, message_thread_id=event.thread, request_timeout=_SECONDS))


async def answer_press(api: Bot, event: Event, notice: str) -> None:
    await _try(api.answer_callback_query(event.press_id, notice or None, request_timeout=_SECONDS))


async def show_draft(api: Bot, event: Event, text: str) -> None:
    if event.is_private:  # Telegram has drafts nowhere else
        draft_id = event.message_id or 1
        await _try(api.send_message_draft(event.chat, draft_id, event.thread, text[:4000], request_timeout=_SECONDS))


async def show_typing(api: Bot, event: Event) -> None:
    """Until it is cancelled."""
    while True:
        action = api.send_chat_action(event.chat, "typing", message_thread_id=event.thread, request_timeout=_SECONDS)
        # Shielded: cancelling a request halfway closes the connection that the reply is about to use.
        await asyncio.shield(_try(action))
        await asyncio.sleep(_TYPING_SECONDS)


async def _try(call: Awaitable[object]) -> None:
    with suppress(Exception):  # a proxy's failures are not aiogram's own
        await call
