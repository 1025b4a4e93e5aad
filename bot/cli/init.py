import json
import sys
from pathlib import Path

from core.errors import AskwellError
from core.settings import SETTINGS_FILE, Settings

_SETTINGS = """\
# Who may use the bot in Telegram: "owner", "everyone", or a list such as [123456789, "@ada", -1001234567890].
audience = {audience}

# name = "Acme Ltd"
# contact = "support@example.com, weekdays 9 to 5"   # offered when the bot does not know
# examples = ["When are you open?"]                  # offered in the greeting

# Folders of knowledge/ that only these users, or this chat's members, see, and only in private.
# [restricted]
# staff = [123456789, -1001234567890]
"""
_ENV = "# The token that @BotFather gave you.\nASKWELL_TELEGRAM_TOKEN=\n"
_AUDIENCE_QUESTION = """\
Who may use the bot in Telegram?
  owner      only you, paired by a code that `askwell serve` prints
  everyone   anyone who finds it
  a list     user ids, chat ids and @usernames, with commas"""


def create_bot(folder: Path, audience: str | None) -> None:
    if (folder / SETTINGS_FILE).exists():
        raise AskwellError(f"{folder / SETTINGS_FILE} already exists. Edit it to change the bot.")
    chosen = _ask_audience() if audience is None else _audience(audience)
    try:
        (folder / "knowledge").mkdir(parents=True, exist_ok=True)
        (folder / SETTINGS_FILE).write_text(_SETTINGS.format(audience=json.dumps(chosen)), encoding="utf-8")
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


def _audience(written: str) -> str | list[str]:
    try:
        return Settings.read_audience(written)
    except ValueError as error:
        raise AskwellError(f"{error}.") from None
