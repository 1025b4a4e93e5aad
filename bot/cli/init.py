import json
import re
import sys
from pathlib import Path

from core.errors import AskwellError
from core.settings import Settings
from core.settings_files import SETTINGS_FILE

_SETTINGS = """\
# Who may use the bot in Telegram: "owner", "everyone", or a list such as [123456789, "@ada", -1001234567890].
audience = {audience}

# Days until turns, and the files that users send, are deleted. With no number they are kept for ever.
{retention}

# name = "Acme Ltd"
# contact = "support@example.com, weekdays 9 to 5"   # offered when the bot does not know
# examples = ["When are you open?"]                  # offered in the greeting
# operators_chat = -1001234567890                    # the group that users who ask for a person are put through to

# Folders of knowledge/ that only these users, or this chat's members, see, and only in private.
# [restricted]
# staff = [123456789, -1001234567890]
"""
_ENV = "# The token that @BotFather gave you.\nASKWELL_TELEGRAM_TOKEN=\n"
_KEPT = {"keep_turns_days": "conversations", "keep_media_days": "users' photos, voice notes and documents"}
_AUDIENCE_QUESTION = """\
Who may use the bot in Telegram?
  owner      only you, paired by a code that `askwell serve` prints
  everyone   anyone who finds it
  a list     user ids, chat ids and @usernames, with commas"""


def create_bot(folder: Path, audience: str | None, days: dict[str, int | None]) -> None:
    if (folder / SETTINGS_FILE).exists():
        raise AskwellError(f"{folder / SETTINGS_FILE} already exists. Edit it to change the bot.")
    chosen = _ask_audience() if audience is None else _audience(audience)
    if audience is None:
        days = {name: given or _ask_days(name) for name, given in days.items()}
    retention = "\n".join(f"{name} = {kept}" if kept else f"# {name} = 365" for name, kept in days.items())
    settings = _SETTINGS.format(audience=json.dumps(chosen), retention=retention)
    try:
        (folder / "knowledge").mkdir(parents=True, exist_ok=True)
        (folder / SETTINGS_FILE).write_text(settings, encoding="utf-8")
        for name, text, mode in ((".env", _ENV, 0o600), (".gitignore", ".env\n.askwell/\n", 0o644)):
            if not (folder / name).exists():
                (folder / name).touch(mode)
                (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise AskwellError(f"Cannot make a bot in {folder}: {error.strerror}.") from None
    print(f"Made a bot in {folder}. Next:")
    print(f"  1. Put documents and FAQ files in {folder / 'knowledge'}")
    print(f"  2. Try it: askwell chat --bot {folder}")
    print(f"  3. Put the token from @BotFather in {folder / '.env'}, and run: askwell serve --bot {folder}")


def _ask_audience() -> str | list[str]:
    print(_AUDIENCE_QUESTION)
    while True:
        try:
            return _audience(input("Audience [owner]: ").strip() or "owner")
        except EOFError:
            print("owner")
            return "owner"
        except AskwellError as error:
            if not sys.stdin.isatty():
                raise
            print(error)


def _ask_days(setting: str) -> int | None:
    while True:
        try:
            written = input(f"Days to keep {_KEPT[setting]} [for ever]: ").strip().lower()
        except EOFError:
            print("for ever")
            return None
        if days := re.fullmatch(r"(?:([1-9]\d{0,3})(?: ?days?)?|for ?ever)?", written, re.ASCII):
            return int(days[1]) if days[1] else None
        print("Type a number of days, or nothing.")


def _audience(written: str) -> str | list[str]:
    try:
        return Settings.read_audience(written)
    except ValueError as error:
        raise AskwellError(f"{error}.") from None
