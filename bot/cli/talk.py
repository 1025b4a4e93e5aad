"""`chat` and `ask`."""

import sys
from pathlib import Path
from uuid import uuid4

from bot.channels import jsonl, terminal
from bot.channels.files import media_at
from bot.cli.opening import locate, open_bot, terminal_scopes
from bot.turn.exchange import MediaKind


def hold_chat(given: Path | None, restricted: bool) -> None:
    bot = open_bot(*locate(given))
    bot.load_models()
    with bot.watched():
        terminal.chat(bot.assistant, terminal_scopes(bot, restricted))


def ask_once(given: Path | None, question: str, files: list[tuple[Path, MediaKind]], restricted: bool) -> None:
    media = [media_at(path, kind) for path, kind in files]
    bot = open_bot(*locate(given))
    # A user of its own, so that an earlier run's question is no context for this one.
    terminal.ask(bot.assistant, f"ask-{uuid4().hex[:12]}", question, terminal_scopes(bot, restricted), media)


def ask_lines(given: Path | None, restricted: bool) -> None:
    bot = open_bot(*locate(given), is_patient=True)  # a batch's answers must not depend on how far indexing has got
    with bot.watched():
        jsonl.converse(bot.assistant, sys.stdin.buffer, sys.stdout.buffer, terminal_scopes(bot, restricted))
