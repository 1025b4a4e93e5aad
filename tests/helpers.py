import os
import re
import shutil
import socket
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from bot.dialogue.exchange import Message
from bot.folder import DEMO, BotFolder
from bot.store.conversations import Address
from bot.wiring import build_bot
from core.scope import PUBLIC
from core.settings import load_settings
from tests.telegram_server import TOKEN

ROOT = Path(__file__).parent.parent
ASKWELL = str(Path(sys.executable).with_name("askwell"))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def demo_copy(folder, files=None):
    shutil.copytree(DEMO, folder, dirs_exist_ok=True)
    return write(folder, files or {})


def bot_in(folder, files=None):
    write(folder, files or {})
    return build_bot(BotFolder(folder), load_settings(folder))


class Person:
    """Calling one sends a message and returns the reply."""

    def __init__(self, bot, name=None, chat=None, scopes=PUBLIC):
        self.bot, self.name, self.scopes = bot, name or uuid4().hex, scopes
        self.address = Address("test", chat or self.name, self.name)

    def __call__(self, text="", **fields):
        return self.bot.assistant.respond(Message(address=self.address, text=text, scopes=self.scopes, **fields))


def askwell(*arguments, stdin="", cwd=None, **variables):
    command = [ASKWELL, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, env=os.environ | variables
    )


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextmanager
def serving(folder, telegram, **variables):
    """The real `askwell serve`. Its log is in `process.log`."""
    log = folder / f"serve-{uuid4().hex}.log"
    environment = os.environ | {"ASKWELL_TELEGRAM_TOKEN": TOKEN, "ASKWELL_TELEGRAM_API": telegram.url} | variables
    with (
        log.open("w") as output,
        subprocess.Popen([ASKWELL, "serve", "--bot", folder], env=environment, stderr=output) as process,
    ):
        process.log = log.read_text
        try:
            eventually(lambda: "Serving" in process.log() or process.poll() is not None)
            yield process
        finally:
            process.terminate()


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
