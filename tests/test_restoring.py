"""Backups and restores: killed at every step, and over data that has changed since."""

import multiprocessing
import os
import shutil
import signal
import sys
import tomllib
from contextlib import closing
from itertools import count

import pytest
from sqlmodel import select

from bot.cli.backups import back_up
from bot.cli.opening import locate
from bot.cli.restoring import restore_from
from bot.folder import BotFolder
from bot.store import moved_chats, personal_data
from bot.store.credentials import Credentials
from bot.store.database import Database
from bot.store.schema import User
from core.errors import AskwellError
from core.settings_files import load_settings

FILES = {
    "askwell.toml": '# Ours.\naudience = "everyone"\n[restricted]\nstaff = [1, 2]\n',
    "knowledge/hours.md": "We open at nine.",
    "knowledge/staff/safe.md": "The code is 4417.",
}


def write(folder, files):
    """Not the helpers' own, so that the processes that are killed here need not import the models."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def opened(folder):
    return closing(Database(BotFolder(folder).database(load_settings(folder))))


def bot_with(folder, files, *users):
    with opened(write(folder, files)) as database, database.write() as session:
        session.add_all(User(id=user) for user in users)
    return folder


def users_of(folder):
    with opened(folder) as database, database.read() as session:
        return set(session.exec(select(User.id)))


def files_of(folder):
    return {name: path.read_text() for name, path in BotFolder(folder).own_files().items()}


@pytest.fixture(autouse=True)
def _keep_the_log_as_it_is(monkeypatch):
    monkeypatch.setattr("bot.cli.opening.start_logging", lambda *_, **__: None)


@pytest.fixture
def backup(tmp_path):
    back_up(bot_with(tmp_path / "old", FILES, "Zanzibar"), tmp_path / "bot.zip")
    return tmp_path / "bot.zip"


def dying(steps, command, *arguments):
    left = count(steps, -1)

    def die(event, _):
        if event in ("os.rename", "os.remove", "os.mkdir", "os.link") and not next(left):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(die)
    command(*arguments)


def is_killed(*arguments):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__, "alembic.command", "alembic.config"])
    process = processes.Process(target=dying, args=arguments)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return bool(process.exitcode)


def copies_of_the_database(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("askwell.db")]
    return [path.name for path in files if path.read_bytes().startswith((b"SQLite", b"PK"))]


def test_a_killed_restore_is_all_or_nothing(tmp_path, backup):
    outcomes, empty = set(), bot_with(tmp_path / "empty", {})
    for steps in count():
        folder = shutil.copytree(empty, tmp_path / f"new{steps}")
        was_killed = is_killed(steps, restore_from, folder, backup, False)
        assert copies_of_the_database(folder) == []
        assert not (folder / "knowledge/staff/safe.md").exists() or "staff" in load_settings(folder).restricted
        locate(folder)  # as any command does
        assert (files_of(folder), users_of(folder)) in [({}, set()), (FILES, {"Zanzibar"})]
        assert not (folder / ".askwell/restore").exists()
        if not was_killed:
            break
        outcomes.add(bool(files_of(folder)))
    assert outcomes == {False, True}


def test_a_killed_backup_leaves_no_stray_copy(tmp_path, backup):
    (target := tmp_path / "saved" / "bot.zip").parent.mkdir()
    for steps in count():
        if not is_killed(steps, back_up, tmp_path / "old", target):
            break
        assert set(copies_of_the_database(target.parent)) <= {".bot.zip.unfinished", "bot.zip"}
    assert [path.name for path in target.parent.iterdir() if path.stat().st_size] == ["bot.zip"]
    assert target.stat().st_mode & 0o077 == 0


def test_a_backup_where_files_cannot_be_nameless(tmp_path, backup, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    back_up(tmp_path / "old", backup)
    restore_from(tmp_path / "new", backup, replace=False)
    assert (files_of(tmp_path / "new"), backup.stat().st_mode & 0o077) == (FILES, 0)


def test_a_file_that_cannot_be_written_stops_a_restore_before_it_begins(tmp_path, backup):
    (tmp_path / "new/knowledge/hours.md").mkdir(parents=True)
    with pytest.raises(AskwellError, match="nothing was restored"):
        restore_from(tmp_path / "new", backup, replace=True)
    assert (files_of(tmp_path / "new"), users_of(tmp_path / "new")) == ({}, set())


def test_erasures_and_revocations_survive(tmp_path, database_url, monkeypatch, capsys):
    monkeypatch.setenv("ASKWELL_DATABASE_URL", database_url)
    folder, backup = bot_with(tmp_path / "bot", FILES, "erased", "stays"), tmp_path / "bot.zip"
    with opened(folder) as database:
        credentials = Credentials(database)
        tokens = {name: credentials.add_token(name) for name in ("revoked", "kept")}
        passwords = {name: credentials.add_operator(name) for name in ("ada", "bob")}
        ended = credentials.open_session("ada")
        back_up(folder, backup)
        with database.write() as session:
            personal_data.erase(session, "erased")
            moved_chats.follow(session, -5, -1005)
        credentials.remove_token("revoked")
        credentials.remove_operator("bob")
        new_password, tokens["new"] = credentials.set_password("ada"), credentials.add_token("new")
        restore_from(folder, backup, replace=True)
        assert users_of(folder) == {"stays"}
        assert [credentials.holder("token", token) for token in tokens.values()] == [None, "kept", "new"]
        assert not any(credentials.is_password(*old) for old in passwords.items())
        assert credentials.is_password("ada", new_password) and not credentials.holder("session", ended)
    said = capsys.readouterr().err
    assert all(words in said for words in ("/forget: 1", "token revoked revoked", "operator bob removed"))

    back_up(folder, tmp_path / "later.zip")  # the record moves with the bot
    monkeypatch.delenv("ASKWELL_DATABASE_URL")
    for archive in (tmp_path / "later.zip", backup):
        restore_from(tmp_path / "moved", archive, replace=True)
    assert users_of(tmp_path / "moved") == {"stays"}
    with opened(tmp_path / "moved") as database, database.read() as session:
        assert moved_chats.current_ids(session, [-5]) == {-5: -1005}


def test_restrictions_survive(tmp_path, capsys):
    public = {f"knowledge/{name}.md": f"About {name}." for name in ("renamed", "edited", "deleted", "hr/pay")}
    folder = bot_with(tmp_path / "bot", FILES | public)
    back_up(folder, tmp_path / "bot.zip")
    (folder / "knowledge/renamed.md").rename(folder / "knowledge/staff/other.md")
    (folder / "knowledge/edited.md").rename(folder / "knowledge/staff/edited.md").write_text("About more.")
    (folder / "knowledge/deleted.md").unlink()
    write(folder, {"askwell.toml": 'name = "New"\naudience = [1]\n[restricted]\nstaff = [1]\nhr = [3]'})
    restore_from(folder, tmp_path / "bot.zip", replace=True)
    settings = load_settings(folder)
    assert (settings.name, settings.audience, settings.restricted) == ("", ["1"], {"staff": ["1"], "hr": ["3"]})
    assert {path.name for path in folder.glob("knowledge/*.md")} == {"hours.md", "deleted.md"}
    said = capsys.readouterr().err
    assert all(words in said for words in ("staff/other.md", "staff/edited.md", "deleted.md", "audience, restricted"))


def test_publishing_a_trimmed_list_does_not_publish_the_backups_full_one(tmp_path, capsys):
    files = {"knowledge/team.csv": "Name,Salary\nAda,41000", "knowledge/desks.csv": "Name,Phone\nAda,101"}
    folder = bot_with(tmp_path / "bot", FILES | files)
    back_up(folder, tmp_path / "bot.zip")
    settings = 'published = ["team.csv", "desks.csv"]\n' + FILES["askwell.toml"]
    write(folder, {"askwell.toml": settings, "knowledge/team.csv": "Name,Phone\nAda,101"})
    restore_from(folder, tmp_path / "bot.zip", True)
    assert list(load_settings(folder).published) == ["desks.csv"]
    assert "team.csv is not the one" in capsys.readouterr().err


def test_every_file_that_returns_or_is_replaced_is_named(tmp_path, capsys):
    deleted = {f"knowledge/old{number}.md": f"Notice {number}" for number in range(8)}
    back_up(bot_with(tmp_path / "old", FILES | deleted), tmp_path / "bot.zip")
    restore_from(bot_with(tmp_path / "new", FILES | {"knowledge/hours.md": "At ten."}), tmp_path / "bot.zip", True)
    report = capsys.readouterr().err
    assert [name for name in (*deleted, *FILES) if name in report] == [*deleted, "knowledge/hours.md"]


def test_a_lost_restricted_folder_comes_back_unless_it_was_only_renamed(tmp_path, backup):
    folder = tmp_path / "old"
    (folder / "knowledge/staff").rename(folder / "knowledge/team")
    with pytest.raises(AskwellError, match="Move it back"):
        restore_from(folder, backup, replace=True)
    shutil.rmtree(folder / "knowledge")
    restore_from(folder, backup, replace=True)
    assert files_of(folder) == FILES


def test_a_folder_that_only_the_backup_restricts_comes_back_closed(tmp_path, backup):
    for settings in ({}, {"askwell.toml": 'audience = "everyone"'}):
        folder = bot_with(tmp_path / f"new{len(settings)}", {"knowledge/faq.md": "Hello."} | settings)
        restore_from(folder, backup, replace=True)
        assert load_settings(folder).restricted == {"staff": [] if settings else ["1", "2"]}


def test_a_folder_that_a_variable_restricts_is_restricted_in_the_backup(tmp_path):
    files = FILES | {".env": """ASKWELL_RESTRICTED='{"hr": [3]}'""", "knowledge/hr/pay.md": "Secret."}
    back_up(bot_with(tmp_path / "old", files), tmp_path / "bot.zip")
    restore_from(tmp_path / "new", tmp_path / "bot.zip", replace=False)
    text = (tmp_path / "new/askwell.toml").read_text()
    assert text.startswith("# Ours.") and tomllib.loads(text)["restricted"] == {"staff": ["1", "2"], "hr": ["3"]}
