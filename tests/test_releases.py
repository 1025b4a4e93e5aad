"""A database of each release opens whole. Add one to tests/releases with each release, and never change the others."""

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
from tests.helpers import ROOT, Person, bot_in, demo_copy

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
