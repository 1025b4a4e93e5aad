"""Starting and stopping the Telegram channel."""

import asyncio
import logging
import signal
from contextlib import suppress
from pathlib import Path

from aiogram import Bot, exceptions, types
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.utils.token import TokenValidationError

from bot.channels.telegram.access import Access
from bot.channels.telegram.events import COMMANDS
from bot.channels.telegram.poller import WRONG_TOKEN, Poller
from bot.channels.telegram.sender import Sender
from bot.channels.telegram.worker import Worker
from bot.dialogue.assistant import Assistant
from bot.store.database import Database
from bot.store.mailbox import Mailbox
from core.errors import AskwellError
from core.settings import Settings
from generation.catalogue import Catalogue

log = logging.getLogger(__name__)

_GRACE_SECONDS = 4
_TRIES_AT_START = 4


def connect(settings: Settings) -> Bot:
    if not settings.telegram_token:
        raise AskwellError(
            "No Telegram token is set. Get one from @BotFather and put ASKWELL_TELEGRAM_TOKEN=... in .env."
        )
    proxy = settings.telegram_proxy.get_secret_value() if settings.telegram_proxy else None
    try:
        session = AiohttpSession(proxy, api=TelegramAPIServer.from_base(settings.telegram_api))
    except ValueError:
        raise AskwellError("ASKWELL_TELEGRAM_PROXY must look like socks5://host:1080 or http://host:3128.") from None
    try:
        return Bot(settings.telegram_token.get_secret_value().strip(), session)
    except TokenValidationError:
        raise AskwellError(WRONG_TOKEN) from None


async def identify(api: Bot) -> types.User:
    async with api.session:
        for attempt in range(_TRIES_AT_START):
            try:
                return await api.get_me(request_timeout=10)
            except (exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
                raise AskwellError(WRONG_TOKEN) from None
            except Exception as error:  # a proxy's failures are not aiogram's own
                cause = type(error.__cause__ or error).__name__
                await asyncio.sleep(getattr(error, "retry_after", attempt / 2))
    raise AskwellError(f"Telegram cannot be reached ({cause}). Check the connection and ASKWELL_TELEGRAM_PROXY.")


async def serve(
    api: Bot, me: types.User, settings: Settings, assistant: Assistant, database: Database, knowledge: Path
) -> None:
    """Run until SIGINT or SIGTERM, beginning with whatever the last run left undone."""
    mailbox, access = Mailbox(database), Access(settings, database, api)
    sender = Sender(api, mailbox, knowledge)
    worker = Worker(api, me.username or "", assistant, access, database, sender)
    async with api.session:
        await _set_menu(api, assistant.say)
        sender.send(mailbox.unsent())
        for incoming in mailbox.unhandled():
            worker.accept(incoming)
        polling = asyncio.create_task(Poller(api, me, mailbox, worker.accept).run())
        for stop in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(stop, polling.cancel)
        _announce(me, access.pairing_code)
        try:
            with suppress(asyncio.CancelledError):
                await polling
        finally:
            await worker.close(_GRACE_SECONDS)
            await sender.lanes.close(_GRACE_SECONDS)


async def _set_menu(api: Bot, catalogue: Catalogue) -> None:
    try:
        for say in map(catalogue.in_, catalogue.languages):
            menu = [types.BotCommand(command=name, description=say(f"command_{name}")) for name in COMMANDS]
            await api.set_my_commands(menu, language_code=None if say.language == "en" else say.language)
    except exceptions.AiogramError as error:
        log.warning("The command menu could not be set: %s", error)


def _announce(me: types.User, pairing_code: str | None) -> None:
    log.info("Serving https://t.me/%s", me.username)
    if pairing_code:
        link = f"https://t.me/{me.username}?start={pairing_code}"
        log.info(
            "Only the owner may use this bot. To become the owner, send it /start %s or open %s", pairing_code, link
        )
