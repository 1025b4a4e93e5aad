import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel, select

from bot.dialogue.assistant import Assistant
from bot.dialogue.exchange import Message
from bot.store import conversations
from bot.store.database import MIGRATIONS, REVISION, Database
from bot.store.tables import Turn
from core.errors import AskwellError
from generation.catalogue import blanks, own_messages


def turns(person):
    with person.bot.database.read() as session:
        return session.exec(select(Turn).where(Turn.conversation_id == person.address.conversation_id)).all()


def test_the_migrations_make_the_tables(tmp_path):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == REVISION
    with Database(tmp_path / "a.db").engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_newer_database_is_refused(tmp_path):
    Database(tmp_path / "a.db").close()
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(AskwellError, match="newer Askwell"):
        Database(tmp_path / "a.db")


def test_a_declined_turn_keeps_its_best_guess(customer):
    customer("what time is breakfast")
    [turn] = turns(customer)
    best = turn.trace["candidates"][0]
    assert (turn.status, turn.confidence) == ("declined", best["confidence"])
    assert best["value"]


def test_a_turn_and_its_channels_writes_commit_together(customer):
    def failing(*_):
        raise OSError

    with pytest.raises(OSError):
        customer.bot.assistant.respond(Message(address=customer.address, text="book a service"), failing)
    assert turns(customer) == []
    assert customer("thanks").slots == {}


def test_a_turn_cannot_commit_over_a_newer_one(customer):
    customer("hello")
    with customer.bot.database.read() as session:
        stale = conversations.load(session, customer.address)
    customer("thanks")
    with pytest.raises(conversations.ConversationChangedError), customer.bot.database.write() as session:
        conversations.save(session, customer.address, stale, {}, {}, {})


def test_a_crash_in_a_turn_gets_an_apology_and_changes_no_state(demo, customer):
    def crash(turn):
        turn.profile.facts["city"] = "Nowhere"
        raise RuntimeError

    reply = Assistant(demo.database, demo.parser, [crash], "en").respond(Message(address=customer.address, text="a"))
    assert reply.status == "error"
    assert "Nowhere" not in customer("/profile").text


def test_catalogues_have_the_same_messages_and_blanks():
    english, russian = (own_messages()[language] for language in ("en", "ru"))
    assert {key: blanks(text) for key, text in russian.items()} == {key: blanks(text) for key, text in english.items()}
