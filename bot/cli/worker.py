import asyncio
import logging
import time
from collections.abc import Collection
from contextlib import closing
from functools import partial
from pathlib import Path

from bot.channels.telegram.connection import Connection, connect
from bot.channels.telegram.service import Telegram
from bot.channels.threads import TurnThreads
from bot.channels.waiting import in_database
from bot.cli.opening import locate, open_bot
from bot.cli.running import until_stopped
from bot.folder import BotFolder
from bot.store import mirror
from bot.store.database import Database
from bot.store.inbox import KINDS
from bot.store.schema import Json
from bot.wiring import Bot
from core.background import repeating
from core.errors import AskwellError
from core.settings import Settings

log = logging.getLogger(__name__)


_SECONDS_BETWEEN_LOOKS = 0.5


class _SetupChangedError(Exception):
    pass


def run_worker(given: Path | None, kinds: Collection[str]) -> None:
    folder, settings = locate(given, is_service=True)
    if not settings.database_url:
        raise AskwellError("A worker needs PostgreSQL: set ASKWELL_DATABASE_URL, as for `askwell serve`.")
    if not kinds or set(kinds).difference(KINDS):
        raise AskwellError(f"--kinds takes any of {', '.join(KINDS)}, with commas.")
    copy, database = BotFolder(folder.state() / "worker"), Database(folder.database(settings))
    if not mirror.setup(database):
        log.info("Waiting for `askwell serve` to share the bot")
    while True:
        try:
            _run(copy, settings, database, kinds)
            return
        except _SetupChangedError:
            log.info("The bot's settings or dialogue files have changed")


def _run(folder: BotFolder, own: Settings, database: Database, kinds: Collection[str]) -> None:
    connection = connect(own)
    while not (setup := mirror.setup(database)):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    settings = own.model_copy(update=setup["settings"])
    fetch = partial(mirror.fetch, database, folder, settings.restricted)
    fetch()
    bot = open_bot(folder, settings, report=log.warning)
    bot.load_models()
    with closing(bot.database), repeating("Fetching the knowledge", _SECONDS_BETWEEN_LOOKS, fetch), bot.watched():
        log.info("Working on %s", ", ".join(kinds))
        asyncio.run(_work(bot, connection, kinds, setup))


async def _work(bot: Bot, connection: Connection, kinds: Collection[str], setup: Json) -> None:
    async def watch_the_setup() -> None:
        while await in_database(mirror.setup, bot.database) == setup:  # noqa: ASYNC110  (another machine changes it)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        raise _SetupChangedError

    async with connection.api.session:
        await until_stopped([Telegram(connection, bot, TurnThreads()).work(kinds), watch_the_setup()])
