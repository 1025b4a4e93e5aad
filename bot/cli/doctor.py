"""Checks that fetch nothing and index nothing."""

import asyncio
import os
import shlex
import shutil
import stat
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from bot.channels.printing import printable
from bot.cli.opening import locate
from bot.cli.publishing import held_back
from bot.folder import BotFolder
from bot.store.database import Database
from bot.store.inbox import Inbox
from bot.store.llm_usage import DailyUsage
from bot.store.outbox import Outbox
from core.errors import AskwellError
from core.models import tesseract
from core.models.cache import cache_folder, model_folder
from core.models.gpu import gpu_problem
from core.models.registry import Models
from core.settings import Settings
from core.web import ServerError, opened
from generation.catalogue import load_catalogue
from generation.llm.endpoint import Endpoint
from generation.llm.trial import Trial
from graph.linking import wordnet
from graph.teaching import read_teaching
from nlu.rasa.project import read_project
from retrieval.folder import scan
from retrieval.index import Index

Finding = tuple[Literal["ok", "note", "FAIL"], str]
_LEAST_FREE_BYTES = 500 * 2**20
_EXTRAS = {
    "piper": ("Spoken replies", "speech"),
    "pillow_heif": ("HEIC photos", "heic"),
    "natasha": ("Russian names in `askwell extract`", "russian-names"),
}


def examine(given: Path | None) -> bool:
    """Whether nothing failed."""
    folder, settings = locate(given)
    checks: dict[str, Callable[[BotFolder, Settings], Iterator[Finding]]] = {
        "Files": _files,
        "Telegram": _telegram,
        "Database": _database,
        "Index": _index,
        "Models": _models,
        "Servers": _servers,
        "LLM": _larger_model,
        "Optional": _optional,
    }
    is_well = True
    for name, check in checks.items():
        findings: list[Finding] = []
        try:
            findings.extend(check(folder, settings))
        except AskwellError as error:
            findings.append(("FAIL", str(error)))
        for verdict, text in findings:
            print(printable(f"{verdict:5}{name:10}{text}"), flush=True)
            is_well &= verdict != "FAIL"
    return is_well


def _files(folder: BotFolder, _settings: Settings) -> Iterator[Finding]:
    load_catalogue(folder.path)
    read_teaching(folder.path)
    project = read_project(folder.path)
    yield "ok", f"The settings, {len(project.intents)} intents and {len(project.domain.forms)} forms are read."
    yield from (("note", notice) for notice in project.notices)
    secrets = folder.path / ".env"
    if os.name == "posix" and secrets.is_file() and secrets.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        yield "FAIL", f"Others on this machine can read the secrets in .env. Run: chmod 600 {shlex.quote(str(secrets))}"
    if shutil.disk_usage(folder.state()).free < _LEAST_FREE_BYTES:
        yield "FAIL", f"Under 500 MB are free for {folder.state()}. Make room, or set keep_media_days."


def _telegram(_folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    if not settings.telegram_token:
        yield "note", "No token, so only HTTP is served. Get one from @BotFather, and set ASKWELL_TELEGRAM_TOKEN."
        return
    from bot.channels.telegram.connection import connect, webhook_problem
    from bot.channels.telegram.downloads import NOT_SERVED, is_self_hosted

    connection = connect(settings)
    yield "ok", f"The token is that of @{connection.me.username}."
    if problem := asyncio.run(webhook_problem(connection.api, settings)):
        yield "FAIL", problem
    if settings.telegram_files and not os.access(settings.telegram_files, os.R_OK | os.X_OK):
        yield "FAIL", f"telegram_files is {settings.telegram_files}, which Askwell cannot read."
    elif is_self_hosted(settings) and not settings.telegram_files:
        yield "note", NOT_SERVED


def _database(folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    try:
        database = Database(folder.database(settings))
    except AskwellError as error:
        remedy = (
            "Check the server and ASKWELL_DATABASE_URL"
            if settings.database_url
            else "Move it aside and restore a backup"
        )
        raise AskwellError(f"{str(error).rstrip('.')}. {remedy}.") from None
    if not database.is_shared:
        with database.read() as session:
            if session.connection().exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise AskwellError(f"{database.name} is damaged. Move it aside, and restore a backup.")
    yield "ok", f"{database.name}: {Inbox(database).waiting()} messages and {Outbox(database).waiting()} replies wait."


def _index(folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    index = Index(folder.state())
    if index.is_damaged():  # a small one was checked, and begun again, as it was opened
        raise AskwellError(f"The index is damaged. Delete {index.path}, and run `askwell index`.")
    found, indexed = scan(folder.knowledge, settings.restricted, settings.published), index.files()
    current = [file for path, file in indexed.items() if path in found and found[path].stamp == file.stamp]
    if not found:
        yield "note", f"There are no files in {folder.knowledge}. Put documents, FAQ files or tables there."
    elif len(current) < len(found):
        yield "note", f"Files new or changed: {len(found) - len(current)}. `askwell index` reads them."
    else:
        yield "ok", f"Files indexed: {sum(not file.problem for file in current)}."
    yield from (("FAIL", f"{file.path} is skipped: {file.problem}.") for file in current if file.problem)
    yield from (("note", held_back(file.path)) for file in current if file.is_held)
    yield from (("note", f"{file.path}: {notice}") for file in current for notice in file.notices.splitlines())


def _models(_folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    models = Models(settings).fetchable()
    for model in (model for model in models if model.is_fetched):
        try:
            model.check()
        except Exception:  # runtimes raise anything at all on a damaged file
            yield (
                "FAIL",
                f"{model.name} is damaged. Delete {model_folder(model.name, model.task)}, and run `askwell fetch`.",
            )
    missing = [model.name for model in models if not model.is_fetched]
    yield "ok", f"{len(models) - len(missing)} of {len(models)} are in {cache_folder()}."
    if missing:
        yield "note", f"Fetched on first use, or now by `askwell fetch`: {', '.join(missing)}."


def _servers(folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    action_server = settings.action_server
    with suppress(AskwellError):  # the files' own check reports it
        action_server = action_server or read_project(folder.path).action_server
    named = {"action_server": action_server, "rasa_server": settings.rasa_server}
    for setting, url in ((setting, url) for setting, url in named.items() if url):
        try:
            with opened(url, 5):
                pass
        except ServerError as error:
            if not error.status:  # any status shows that it is there
                yield "FAIL", f"{setting} cannot be reached ({error}). Start that server, or correct the setting."
                continue
        yield "ok", f"{setting} answers."


def _larger_model(folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    if not settings.llm_url:
        return
    sizes: Counter[str] = Counter(en=0)
    for file in Index(folder.state()).files().values():
        sizes[file.language] += file.passages + file.pairs
    endpoint = Endpoint(settings, DailyUsage(Database(folder.database(settings))))
    trial = Trial(endpoint, settings.language or sizes.most_common(1)[0][0], folder.state())
    try:
        record, started = trial.repeat(), time.monotonic()
        trial.probe()  # by now the model is in memory
        seconds = time.monotonic() - started
    except ServerError as error:
        raise AskwellError(f"llm_url gave no reply ({error}). Check that server, llm_model and llm_key.") from None
    yield "ok" if record.has_a_say else "note", str(record)
    if 2 * record.unusable > record.cases:
        yield "FAIL", "Most replies were cut off, were not the JSON asked for, or misquoted. Try another model."
    if seconds > settings.llm_seconds:
        yield "FAIL", f"A call took {seconds:.0f} s, and turns wait only {settings.llm_seconds:g}. Raise llm_seconds."
    if endpoint.is_spent:
        yield "note", "Today's llm_daily_tokens are used up, so the built-in path answers until midnight."


def _optional(_folder: BotFolder, settings: Settings) -> Iterator[Finding]:
    parts = [(use, find_spec(module), f"pip install '.[{extra}]'") for module, (use, extra) in _EXTRAS.items()]
    for use, is_there, remedy in [
        *parts,
        ("Cyrillic in photos and scans", tesseract.is_installed(), tesseract.INSTALL),
        ("WordNet's synonyms for tables", wordnet.is_installed(), "apt install wordnet-base"),
    ]:
        yield ("ok", f"{use}.") if is_there else ("note", f"{use}: not installed. Run: {remedy}")
    problem = gpu_problem() if settings.gpu else "gpu is set to false"
    yield (
        ("note", f"Every model runs on the CPU: {problem}.")
        if problem
        else ("ok", "Speech and wording run on the GPU.")
    )
