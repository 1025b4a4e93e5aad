"""The Telegram channel's three parts: one receives, any number take turns, one sends."""

import logging
from collections.abc import Collection

from aiogram import exceptions, types

from bot.channels.telegram import groups, webhook
from bot.channels.telegram.access import pairing_code
from bot.channels.telegram.connection import Connection
from bot.channels.telegram.poller import Poller
from bot.channels.telegram.receiver import Receiver
from bot.channels.telegram.responder import Responder
from bot.channels.telegram.sender import Sender
from bot.channels.threads import TurnThreads
from bot.channels.waiting import Bell, in_database
from bot.channels.worker import Worker
from bot.skills.commands import COMMANDS
from bot.store.inbox import Inbox
from bot.wiring import Bot

log = logging.getLogger(__name__)

_GRACE_SECONDS = 4


class Telegram:
    def __init__(self, connection: Connection, bot: Bot, threads: TurnThreads) -> None:
        self._api, self._username = connection.api, connection.me.username or ""
        self._bot, self._threads = bot, threads
        self._inbox = Inbox(bot.database)
        self._received, self._replied = (Bell(is_shared=bot.database.is_shared) for _ in range(2))
        self.receiver = Receiver(connection.api, connection.me, bot, self._inbox, self._received)

    async def receive(self) -> None:
        settings = self._bot.settings
        await groups.catch_up(self._api, self._bot.database, settings)
        await self._set_menu()
        if settings.webhook_url:
            await webhook.register(self._api, settings)
        code, link = await in_database(pairing_code, settings, self._bot.database), f"https://t.me/{self._username}"
        log.info("Serving %s", link)
        if code:
            invitation = "Only the owner may use this bot. To become the owner, send it /start %s or open %s?start=%s"
            log.info(invitation, code, link, code)
        if not settings.webhook_url:
            await Poller(self._api, self.receiver).run()

    async def work(self, kinds: Collection[str]) -> None:
        if not self._bot.database.is_shared:
            await in_database(self._inbox.release_all)
        responder = Responder(self._api, self._username, self._bot, self._inbox, self._threads, self._replied)
        await Worker(self._inbox, kinds, responder.handle, responder.set_aside, self._received).run(_GRACE_SECONDS)

    async def send(self) -> None:
        sender = Sender(self._api, self._bot, self._replied)
        await sender.run(_GRACE_SECONDS)

    async def _set_menu(self) -> None:
        catalogue = self._bot.assistant.say
        try:
            for say in map(catalogue.in_, catalogue.languages):
                menu = [types.BotCommand(command=name, description=say(f"command_{name}")) for name in COMMANDS]
                language = None if say.language == "en" else say.language
                await self._api.set_my_commands(menu, language_code=language, request_timeout=5)
        except exceptions.AiogramError as error:
            log.warning("The command menu could not be set: %s", error)
