"""The process's own log. It holds no secret and no user's words."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime

from bot.store.database import OUTAGES, cause
from core.errors import AskwellError
from core.settings import SECRETS, Settings

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


class SafeFormatter(logging.Formatter):
    def __init__(self, secrets: list[str], *, as_json: bool) -> None:
        super().__init__()
        self._secrets, self._as_json = secrets, as_json

    def format(self, record: logging.LogRecord) -> str:
        time, message = datetime.fromtimestamp(record.created, UTC).astimezone(), record.getMessage().strip()
        facts = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        facts |= _described(record.exc_info[1]) if record.exc_info and record.exc_info[1] else {}
        if self._as_json:
            head = {"time": time.isoformat(timespec="milliseconds"), "level": record.levelname, "message": message}
            text = json.dumps(head | facts, ensure_ascii=False, default=str)
        else:
            pairs = (f"{name}={value}" for name, value in facts.items())
            text = " ".join([f"{time:%Y-%m-%d %H:%M:%S}", record.levelname, message, *pairs])
        for secret in self._secrets:  # aiohttp puts the whole address, token included, into its errors
            text = text.replace(secret, "<secret>")
        return text


def start_logging(settings: Settings, *, is_service: bool = False) -> None:
    """A service logs each turn, and in JSON unless a person is watching."""
    given = [secret.get_secret_value().strip() for name in SECRETS if (secret := getattr(settings, name))]
    # Also the part after the colon, since the colon itself may be percent-encoded; of an address, its password.
    parts = [found[1] for secret in given if (found := re.search(r":([^:/@]{4,})(?:@|$)", secret))]
    handler = logging.StreamHandler()
    secrets = [secret for secret in given + parts if len(secret) >= 4]
    handler.setFormatter(SafeFormatter(secrets, as_json=is_service and not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("retrieval").setLevel(logging.INFO)
    logging.getLogger("bot").setLevel(logging.DEBUG if is_service else logging.INFO)


def _described(error: BaseException) -> dict[str, str]:
    """Most errors quote the value that they choked on, so only their type and place are given."""
    if isinstance(error, (AskwellError, *OUTAGES)):
        return {"error": cause(error)}
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    place = " < ".join(f"{'/'.join(frame.filename.split('/')[-2:])}:{frame.lineno}" for frame in reversed(frames))
    return {"error": f"{type(error).__name__} {getattr(error, 'strerror', None) or ''}".strip(), "at": place}
