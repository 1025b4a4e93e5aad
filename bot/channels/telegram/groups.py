"""The groups that the settings name, under the ids that they have now."""

import asyncio
import logging
from contextlib import suppress

from aiogram import Bot, exceptions

from bot.channels.telegram.connection import PASSING
from bot.channels.waiting import in_database
from bot.store import moved_chats
from bot.store.database import Database
from core.settings import Settings

log = logging.getLogger(__name__)


def named_groups(settings: Settings) -> set[int]:
    lists = [*settings.restricted.values(), settings.audience if isinstance(settings.audience, list) else []]
    listed = {int(person) for people in lists for person in people if person.startswith("-")}
    return listed | ({settings.operators_chat} if settings.operators_chat else set())


def current_ids(database: Database, settings: Settings) -> dict[int, int]:
    with database.read() as session:
        return moved_chats.current_ids(session, named_groups(settings))


def is_operators_chat(database: Database, settings: Settings, chat: int) -> bool:
    named = settings.operators_chat
    return chat in (named, current_ids(database, settings)[named]) if named else False


def follow(database: Database, chat: int, new_chat: int) -> None:
    with database.write() as session:
        if moved_chats.follow(session, chat, new_chat):
            log.info("Group %s has become supergroup %s, and keeps its place in the settings", chat, new_chat)


async def catch_up(api: Bot, database: Database, settings: Settings) -> None:
    """Telegram keeps the news of a move for only a day, and the bot may have been off for longer."""

    async def ask_about(chat: int) -> None:
        with suppress(exceptions.TelegramAPIError, *PASSING):
            try:
                await api.get_chat_member(chat, api.id, request_timeout=5)
            except exceptions.TelegramMigrateToChat as error:
                await in_database(follow, database, chat, error.migrate_to_chat_id)

    chats = await in_database(current_ids, database, settings)
    await asyncio.gather(*map(ask_about, filter(moved_chats.can_move, chats.values())))
