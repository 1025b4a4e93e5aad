"""What every command does first."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bot.cli.logs import start_logging
from bot.folder import BotFolder
from bot.wiring import Bot, build_bot
from core.scope import PUBLIC, scopes_for
from core.settings import Settings, load_settings


def locate(given: Path | None) -> tuple[BotFolder, Settings]:
    folder = BotFolder.find(given)
    settings = load_settings(folder.path)
    start_logging(settings)
    if not given:
        tell("Using the demo bot; --bot DIR names your own." if folder.is_demo else f"Using the bot in {folder.path}")
    return folder, settings


def open_bot(folder: BotFolder, settings: Settings, database_path: Path | None = None) -> Bot:
    bot = build_bot(folder, settings, show_progress, database_path)
    for file in bot.knowledge.search.files.values():
        if file.problem:
            tell(f"Skipped {file.path}: {file.problem}")
    for notice in bot.project.notices:
        tell(notice)
    return bot


def terminal_scopes(bot: Bot, restricted: bool) -> frozenset[str]:
    return scopes_for(bot.settings.restricted, bot.settings.restricted) if restricted else PUBLIC


def show_progress(items: Sequence[Any], description: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)


def tell(text: str) -> None:
    """Standard output is kept for answers."""
    print(text, file=sys.stderr)
