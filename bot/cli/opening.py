"""What every command does first."""

import gc
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.cli.log_setup import start_logging
from bot.cli.staging import settle_killed_restore
from bot.folder import BotFolder
from bot.store.database import Database
from core.scope import PUBLIC, scopes_for
from core.settings import Settings
from core.settings_files import load_settings

if TYPE_CHECKING:
    from bot.wiring import Bot


def tell(text: str) -> None:
    """Standard output is kept for answers."""
    print(text, file=sys.stderr)


def locate(given: Path | None, *, is_service: bool = False) -> tuple[BotFolder, Settings]:
    folder = BotFolder.find(given)
    settle_killed_restore(folder)
    settings = load_settings(folder.path)
    start_logging(settings, is_service=is_service)
    for notice in folder.misnamed():
        tell(notice)
    if not given:
        tell("Using the demo bot; --bot DIR names your own." if folder.is_demo else f"Using the bot in {folder.path}")
    return folder, settings


def open_database(given: Path | None) -> Database:
    folder, settings = locate(given)
    return Database(folder.database(settings))


def open_bot(
    folder: BotFolder,
    settings: Settings,
    log_to: Path | None = None,
    report: Callable[[str], None] = tell,
    *,
    is_patient: bool = False,
) -> "Bot":
    from bot.cli.publishing import held_back
    from bot.wiring import build_bot  # commands that need only the database start sooner without it

    if not gc.get_freeze_count():  # spare collections the modules, but not the bot, whose parts are replaced as it runs
        gc.freeze()
    bot = build_bot(folder, settings, show_progress, log_to, is_patient=is_patient)
    # The start is over. At its threshold, the cycles that each turn leaves would pile up for thousands of turns.
    gc.set_threshold(5000, 10, 10)
    for file in bot.knowledge.search.files.values():
        if file.problem:
            report(f"Skipped {file.path}: {file.problem}")
        if file.is_held:
            report(held_back(file.path))
    for notice in bot.project.notices:
        report(notice)
    return bot


def terminal_scopes(bot: "Bot", restricted: bool) -> frozenset[str]:
    return scopes_for(bot.settings.restricted, bot.settings.restricted) if restricted else PUBLIC


def show_progress(items: Sequence[Any], description: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)
