"""Fetching the files that a message holds."""

import asyncio
import logging
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from aiogram import Bot, exceptions

from bot.channels.telegram.events import RemoteFile
from bot.turn.exchange import Media
from core import limits
from core.settings import Settings

log = logging.getLogger(__name__)

NOT_SERVED = (
    "A self-hosted Bot API server serves no files. Let Askwell read its working folder, "
    "and name that in telegram_files unless the server runs with --local and both see it under the same path."
)
_TRIES = 3
_SECONDS = 120


def is_self_hosted(settings: Settings) -> bool:
    return settings.telegram_api.rstrip("/") != Settings.model_fields["telegram_api"].default


async def download(api: Bot, settings: Settings, file: RemoteFile) -> Media:
    too_large = Media(kind=file.kind, name=file.name, problem="file_too_large")
    if file.size > limits.SENT_BYTES:
        return too_large
    for attempt in range(_TRIES):
        try:
            data = await _fetch(api, settings, file)
            return too_large if data is None else Media(kind=file.kind, name=file.name, data=data)
        except Exception as error:  # only its type is logged: its text holds the address, and so the token
            if isinstance(error, exceptions.TelegramBadRequest) and "too big" in error.message:
                return too_large
            is_unserved = is_self_hosted(settings) and getattr(error, "status", None) == HTTPStatus.NOT_FOUND
            log.warning("A file could not be downloaded: %s", NOT_SERVED if is_unserved else type(error).__name__)
            await asyncio.sleep(getattr(error, "retry_after", attempt / 2))
    return Media(kind=file.kind, name=file.name, problem="download_failed")


async def _fetch(api: Bot, settings: Settings, file: RemoteFile) -> bytes | None:
    """None if it is too large."""
    found = await api.get_file(file.id, request_timeout=_SECONDS)
    if (found.file_size or 0) > limits.SENT_BYTES:  # a local server has no limit of its own
        return None
    path = PurePosixPath(found.file_path or "")
    bots_folder, inner = _split(path, api)
    places = [Path(settings.telegram_files, bots_folder, inner)] if settings.telegram_files else []
    places += [Path(path)] if path.is_absolute() and is_self_hosted(settings) else []
    data = await asyncio.to_thread(_read, places)
    if data is None:  # Telegram's own server, or a web server in front of a self-hosted one
        content = await api.download_file(str(inner), timeout=_SECONDS)
        data = content.read() if content else b""
    return None if len(data) > limits.SENT_BYTES else data


def _split(path: PurePosixPath, api: Bot) -> tuple[str, PurePosixPath]:
    """The server keeps each bot's files in a folder named after its token. Nothing outside that is read."""
    if ".." in path.parts:
        raise ValueError("the path leads out of the bot's folder")
    if not path.is_absolute():
        return api.token, path
    names = (api.token, api.token.replace(":", "~"))  # the second where a file's name can hold no colon
    depth = max(depth for depth, part in enumerate(path.parts) if part in names)
    return path.parts[depth], PurePosixPath(*path.parts[depth + 1 :])


def _read(places: list[Path]) -> bytes | None:
    for place in places:
        if place.is_file():
            with place.open("rb") as file:
                return file.read(limits.SENT_BYTES + 1)
    return None
