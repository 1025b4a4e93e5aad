"""A database and a backup of each release open whole. Add both with each release, and never change the others."""

import gzip
import sqlite3
from contextlib import closing

import pytest
from sqlmodel import select

from bot.review.filing import file_new
from bot.review.search import Filters, find_all, total
from bot.store.conversations import Address
from bot.store.copying import copy
from bot.store.credentials import Credentials
from bot.store.database import Database
from bot.store.inbox import KINDS, Inbox
from bot.store.schema import ReviewItem
from bot.turn.exchange import Message
from tests.helpers import ROOT, Person, askwell, bot_in, demo_copy

RELEASES = sorted((ROOT / "tests/releases").glob("*.db.gz"))


def unpacked(release, folder):
    (folder / ".askwell").mkdir(parents=True)
    (folder / ".askwell/askwell.db").write_bytes(gzip.decompress(release.read_bytes()))
    return folder / ".askwell/askwell.db"


def rows(path, columns=None):
    with closing(sqlite3.connect(path)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        columns = columns or {
            table: ", ".join(f'"{column[1]}"' for column in database.execute(f"PRAGMA table_info({table})"))
            for table in set(tables) - {"alembic_version", "sqlite_sequence"}
        }
        return columns, {
            table: database.execute(f"SELECT {columns[table]} FROM {table}").fetchall() for table in columns
        }


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_row_survives_and_the_conversation_goes_on(release, tmp_path, database_url, monkeypatch):
    path = unpacked(release, demo_copy(tmp_path))
    columns, before = rows(path)
    Database(path).close()
    assert rows(path, columns)[1] == before
    if database_url:
        with closing(Database(database_url)) as target:
            copy(Database(path), target)
        monkeypatch.setenv("ASKWELL_DATABASE_URL", database_url)

    bot = bot_in(tmp_path)
    assert "Whitby" in bot.assistant.respond(Message(address=Address("telegram", "1", "1"), text="/profile")).text
    assert Inbox(bot.database).claim(KINDS).event["text"] == "thanks"
    file_new(bot.database)
    assert [found.turn.text for found in find_all(bot.database, Filters(feedback="down"))] == [
        "how much is the Ridgeway"
    ]
    with bot.database.read() as session:
        assert total(session, Filters()) == (len(list(find_all(bot.database, Filters()))), True)
        assert total(session, Filters(feedback="down")) == (1, True)
        assert "how much is the Ridgeway" in session.exec(select(ReviewItem.wording)).all()
    assert next(find_all(bot.database, Filters(outcome="answered", search="Ridgeway")))
    if "corrections" in before:
        assert Person(bot)("do you sell kayaks").values == ["Only canoes."]
        assert Credentials(bot.database).is_password("ada", "a fixture's password")
    bot.database.close()


@pytest.mark.parametrize("backup", sorted((ROOT / "tests/releases").glob("*.zip")), ids=lambda path: path.name)
def test_a_backup_restores_whole(backup, tmp_path):
    assert askwell("restore", backup, "--bot", tmp_path).returncode == 0
    bot = bot_in(tmp_path)
    assert Person(bot)("Is there a lift?").values == ["Yes, at the back."]
    assert "Whitby" in bot.assistant.respond(Message(address=Address("telegram", "1", "1"), text="/profile")).text


def test_a_form_that_was_open_under_0_2_carries_on(tmp_path):
    unpacked(ROOT / "tests/releases/0.2.0.db.gz", demo_copy(tmp_path))
    with (tmp_path / "domain.yml").open("a") as domain:
        domain.write("\nsession_config: {session_expiration_time: 0}\n")
    reply = bot_in(tmp_path).assistant.respond(Message(address=Address("telegram", "3", "3"), text="safety check"))
    assert (reply.slots["service"], reply.slots["requested_slot"]) == ("safety check", "date")
