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

from bot.folder import DEMO, BotFolder
from bot.store.conversations import Address
from bot.turn.exchange import Message
from bot.wiring import build_bot
from core.scope import PUBLIC
from core.settings_files import load_settings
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


def bot_in(folder, files=None, *, judged=False):
    """The judge takes seconds to load, so only tests that are about it have one."""
    settings = load_settings(write(folder, files or {}))
    return build_bot(BotFolder(folder), settings if judged else settings.model_copy(update={"judge": "off"}))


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


def launch(folder, telegram=None, command=("serve",), **variables):
    """The real `askwell serve` or `worker`. `process.log()` is its log."""
    log = folder / f"{command[0]}-{uuid4().hex}.log"
    reaching = {"ASKWELL_TELEGRAM_TOKEN": TOKEN, "ASKWELL_TELEGRAM_API": telegram.url} if telegram else {}
    environment = os.environ | reaching | {"ASKWELL_HTTP_PORT": "0", "ASKWELL_JUDGE": "off"} | variables
    with log.open("w") as output:
        process = subprocess.Popen([ASKWELL, *command, "--bot", folder], env=environment, stderr=output)
    process.log = log.read_text
    process.is_ready = lambda: re.search("Serving|Working on", process.log()) or process.poll() is not None
    return process


@contextmanager
def serving(folder, telegram=None, command=("serve",), **variables):
    with launch(folder, telegram, command, **variables) as process:
        try:
            eventually(process.is_ready)
            process.url = "".join(re.findall(r"are at (http://[\d.:]+)", process.log()))
            yield process
        finally:
            process.terminate()


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
