"""Peers run in environments of their own, under .peers/, and answer one JSON line at a time."""

import json
import os
import platform
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
ASKWELL = str(Path(sys.executable).with_name("askwell"))
NO_TELEMETRY = {
    "HAYSTACK_TELEMETRY_ENABLED": "False",
    "RASA_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


def environment(name: str, python: str, requirements: list[str]) -> Path:
    folder = ROOT / ".peers" / name
    if not (folder / "installed").exists():
        subprocess.run([python, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *requirements], check=True)
        (folder / "installed").touch()
    return folder / "bin"


@contextmanager
def talking_to(command: list):
    """Yield a function that sends an object to the process and returns its reply."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8", env=os.environ | NO_TELEMETRY) as process:

        def send(**message):
            print(json.dumps(message), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        send.pid = process.pid
        yield send


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def machine() -> str:
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
