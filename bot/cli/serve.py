import asyncio
from pathlib import Path

from filelock import FileLock, Timeout

from bot.channels.telegram import service
from bot.cli.opening import locate, open_bot
from core.errors import AskwellError


def run_service(given: Path | None) -> None:
    folder, settings = locate(given)
    api = service.connect(settings)
    try:
        running = FileLock(folder.state() / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise AskwellError("Another `askwell serve` is already running this bot. Stop it first.") from None
    with running:
        me = asyncio.run(service.identify(api))  # a wrong token should not wait for the indexing
        bot = open_bot(folder, settings)
        bot.load_models()
        with bot.knowledge.watched():
            asyncio.run(service.serve(api, me, settings, bot.assistant, bot.database, folder.knowledge))
