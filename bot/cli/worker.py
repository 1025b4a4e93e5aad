import asyncio
import logging
import time
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.channels.telegram.connection import Connection, connect
from bot.channels.telegram.service import Telegram
from bot.channels.threads import TurnThreads
from bot.cli.opening import locate, open_bot
from bot.cli.running import until_stopped
from bot.store import mirror
from bot.store.database import Database
from bot.store.inbox import KINDS
from bot.wiring import Bot
from core.background import repeating
from core.errors import AskwellError

log = logging.getLogger(__name__)


def run_worker(given: Path | None, kinds: Collection[str]) -> None:
    folder, settings = locate(given, is_service=True)
    if not settings.database_url:
        raise AskwellError("A worker needs PostgreSQL: set ASKWELL_DATABASE_URL, as for `askwell serve`.")
    if not kinds or set(kinds).difference(KINDS):
        raise AskwellError(f"--kinds takes any of {', '.join(KINDS)}, with commas.")
    folder, connection = replace(folder, is_workers=True), connect(settings)
    database = Database(folder.database(settings))
    if not mirror.is_published(database):
        log.info("Waiting for `askwell serve` to share the knowledge")
    while not mirror.is_published(database):
        time.sleep(0.5)
    fetch = partial(mirror.fetch, database, folder.knowledge, settings.restricted)
    fetch()
    bot = open_bot(folder, settings, report=log.warning)
    bot.load_models()
    with repeating("Fetching the knowledge", 0.5, fetch), bot.watched():
        log.info("Working on %s", ", ".join(kinds))
        asyncio.run(_work(bot, connection, kinds))


async def _work(bot: Bot, connection: Connection, kinds: Collection[str]) -> None:
    async with connection.api.session:
        await until_stopped([Telegram(connection, bot, TurnThreads()).work(kinds)])
