import asyncio
import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from socket import socket
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from bot.channels.http import server
from bot.channels.http.app import make_app
from bot.channels.threads import TurnThreads
from bot.cli.opening import locate, open_bot
from bot.cli.running import until_stopped
from bot.cli.staging import settle_killed_restore
from bot.console.signing_in import ensure_an_operator
from bot.review.housekeeping import Housekeeping
from bot.store import mirror
from bot.store.inbox import KINDS
from bot.wiring import Bot
from core.background import repeating
from core.errors import AskwellError

if TYPE_CHECKING:
    from bot.channels.telegram.connection import Connection

log = logging.getLogger(__name__)

_ALREADY_RUNNING = "Another `askwell serve` is already running this bot. Stop it first."


def run_service(given: Path | None, takes_turns: bool) -> None:
    folder, settings = locate(given, is_service=True)
    if not (takes_turns or settings.database_url):
        raise AskwellError("--no-worker needs workers, and they need PostgreSQL: set ASKWELL_DATABASE_URL.")
    with ExitStack() as running:
        try:
            running.enter_context(FileLock(folder.service_lock()).acquire(blocking=False))
        except Timeout:
            raise AskwellError(_ALREADY_RUNNING) from None
        connection = None
        if settings.telegram_token:  # aiogram takes seconds to import
            from bot.channels.telegram.connection import connect

            connection = connect(settings)  # a wrong token should not wait for the indexing
        listener = running.enter_context(server.listen(settings))
        bot = open_bot(folder, settings, report=log.warning)
        if not running.enter_context(bot.database.sole_service()):
            raise AskwellError(_ALREADY_RUNNING)
        if takes_turns:
            bot.load_models()
        if bot.database.is_shared:
            publish = mirror.Publisher(bot.database, folder, settings).publish
            publish()
            running.enter_context(repeating("Sharing the knowledge", 0.5, publish))
        running.enter_context(repeating("Settling a killed restore", 2, partial(settle_killed_restore, folder)))
        running.enter_context(bot.watched())
        asyncio.run(_serve(bot, connection, listener, takes_turns))


async def _serve(bot: Bot, connection: "Connection | None", listener: socket, takes_turns: bool) -> None:
    threads, housekeeping = TurnThreads(), Housekeeping(bot)
    host, port = listener.getsockname()[:2]
    ensure_an_operator(bot)
    log.info("The console and the API are at http://%s:%s", f"[{host}]" if ":" in host else host, port)
    with housekeeping.working():
        if not connection:
            log.info("Serving without Telegram. For that, put a token from @BotFather in .env: ASKWELL_TELEGRAM_TOKEN=")
            await until_stopped([server.run(make_app(bot, threads, housekeeping), listener)])
            return
        from bot.channels.telegram import webhook
        from bot.channels.telegram.service import Telegram

        telegram = Telegram(connection, bot, threads)
        app = make_app(bot, threads, housekeeping, partial(webhook.is_from_telegram, settings=bot.settings))
        app.include_router(webhook.routes(telegram.receiver))
        async with connection.api.session:
            working = [telegram.work(KINDS)] if takes_turns else []
            await until_stopped([telegram.receive(), server.run(app, listener), *working, telegram.send()])
