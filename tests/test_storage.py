"""One set of tests for SQLite and PostgreSQL."""

import threading
from datetime import timedelta
from uuid import uuid4

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import exc, text, update
from sqlmodel import SQLModel, select

from bot.review.filing import file_new
from bot.store import conversations, outbox, retention
from bot.store.credentials import Credentials
from bot.store.database import MIGRATIONS, OUTAGES, REVISION, Database
from bot.store.inbox import KINDS, ClaimLostError, Inbox
from bot.store.schema import Conversation, Credential, Incoming, LoggedTurn, SentFile, now
from bot.turn.exchange import Message
from core.errors import AskwellError
from tests.helpers import Person, bot_in
from tests.media import photos, writing


@pytest.fixture
def person(tmp_path, database_url, monkeypatch):
    monkeypatch.setenv("ASKWELL_DATABASE_URL", database_url)
    bot = bot_in(tmp_path, {"knowledge/hours.md": "# Hours\n\nThe shop opens at nine, and has no cafe."})
    yield Person(bot)
    bot.database.close()


def rows(database, table):
    with database.read() as session:
        return session.exec(select(table)).all()


def queued(database, *lanes, kind="text"):
    with database.write() as session:
        for lane in lanes:
            Inbox.add(session, Incoming(key=uuid4().hex, fingerprint="", event={}, lane=lane, kind=kind))


def settle(database, inbox, incoming):
    with database.write() as session:
        inbox.settle(session, incoming)


def test_the_migrations_make_the_tables(database):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == REVISION
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_newer_database_is_refused(database, database_url):
    with database.write() as session:
        session.connection().execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(AskwellError, match="newer Askwell"):
        Database(database_url or database.name)


def test_a_faulty_statement_is_no_outage(database):
    too_wide = "SELECT " + ", ".join(["1"] * 3000)
    for statement in ("SELECT nothing FROM users", "SELEC 1", too_wide):
        with pytest.raises(exc.ProgrammingError), database.read() as session:
            session.connection().execute(text(statement))


def test_a_locked_database_is_an_outage(tmp_path):
    first, second = Database(tmp_path / "a.db"), Database(tmp_path / "a.db")
    with first.engine.connect() as holder, second.engine.connect() as other:
        holder.exec_driver_sql("BEGIN EXCLUSIVE")
        other.exec_driver_sql("PRAGMA busy_timeout = 0")
        with pytest.raises(OUTAGES):
            other.exec_driver_sql("DELETE FROM users")


def test_a_declined_turn_keeps_its_best_guess(person):
    person("what time is breakfast")
    [turn] = rows(person.bot.database, LoggedTurn)
    best = turn.trace["candidates"][0]
    assert (turn.status, turn.confidence) == ("declined", best["confidence"])
    assert best["value"]


def test_any_text_can_be_stored(person):
    person("a\0b \ud83d 👍 '); DROP TABLE turns; --")
    assert [turn.text for turn in rows(person.bot.database, LoggedTurn)] == ["ab ? 👍 '); DROP TABLE turns; --"]


def test_a_turn_and_its_channels_writes_commit_together(person):
    def failing(*_):
        raise OSError

    with pytest.raises(OSError):
        person.bot.assistant.respond(Message(address=person.address, text="my city is Whitby"), failing)
    assert rows(person.bot.database, LoggedTurn) == []
    assert "Whitby" not in person("/profile").text


def test_a_turn_cannot_commit_over_a_newer_one(person):
    person("hello")
    with person.bot.database.read() as session:
        stale = conversations.load(session, person.address)
    person("thanks")
    with pytest.raises(conversations.ConversationChangedError), person.bot.database.write() as session:
        conversations.save(session, person.address, stale, {}, {}, {})


def test_a_crash_in_a_turn_gets_an_apology_and_changes_no_state(person, monkeypatch):
    def crash(turn):
        turn.profile.facts["city"] = "Nowhere"
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(person.bot.assistant, "_skills", [crash])
        assert person("a").status == "error"
    assert "Nowhere" not in person("/profile").text


def test_forgetting_leaves_no_row_with_the_users_words(person):
    person("is zanzibar far")
    file_new(person.bot.database)
    person("/forget")
    with person.bot.database.snapshot() as connection:
        everything = [connection.execute(table.select()).all() for table in SQLModel.metadata.sorted_tables]
    assert "zanzibar" not in str(everything) and person.name not in str(everything)


def test_nothing_expires_unless_that_is_set(person):
    database = person.bot.database
    person(media=photos(writing("Hello")), text="/help")
    with database.write() as session:
        session.exec(update(LoggedTurn).values(created_at=now() - timedelta(days=40)))
    Person(person.bot)("hello")
    for turn_days, media_days, left in [(None, None, [2, 2, 1]), (50, 30, [2, 2, 0]), (30, None, [1, 1, 0])]:
        retention.expire(database, turn_days, media_days)
        assert [len(rows(database, table)) for table in (LoggedTurn, Conversation, SentFile)] == left


def test_only_the_oldest_message_of_a_conversation_is_claimed(database):
    inbox = Inbox(database)
    queued(database, "a", "a", "b")
    first, second = inbox.claim(KINDS), inbox.claim(KINDS)
    assert (first.lane, second.lane, inbox.claim(KINDS)) == ("a", "b", None)
    settle(database, inbox, first)
    assert inbox.claim(KINDS).id == first.id + 1


def test_a_specialist_takes_its_kind_and_never_overtakes(database):
    queued(database, "a", kind="voice")
    queued(database, "a", "b")
    texts = Inbox(database)
    assert (texts.claim(["text"]).lane, texts.claim(["text"])) == ("b", None)
    assert Inbox(database).claim(["voice"]).lane == "a"


def test_a_worker_whose_claim_lapsed_cannot_commit(database):
    frozen, other = Inbox(database), Inbox(database)
    queued(database, "a")
    held = frozen.claim(KINDS)
    assert other.claim(KINDS) is None
    with database.write() as session:
        session.exec(update(Incoming).values(available_at=1))
    taken = other.claim(KINDS)
    with pytest.raises(ClaimLostError), database.write() as session:
        outbox.post_text(session, 1, "late")
        frozen.settle(session, held)
    settle(database, other, taken)
    assert (taken.attempts, other.waiting(), outbox.Outbox(database).waiting()) == (2, 0, 0)


def test_racing_workers_take_each_message_once_and_in_order(database):
    queued(database, *(str(number % 7) for number in range(140)))
    taken = []

    def work(inbox):
        while inbox.waiting():
            if incoming := inbox.claim(KINDS):
                taken.append(incoming)
                settle(database, inbox, incoming)

    threads = [threading.Thread(target=work, args=(Inbox(database),)) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert len({incoming.id for incoming in taken}) == len(taken) == 140
    for lane in map(str, range(7)):
        assert (ids := [incoming.id for incoming in taken if incoming.lane == lane]) == sorted(ids)


def test_credentials_are_of_one_kind_hashed_and_revocable(database):
    credentials = Credentials(database)
    password, token = credentials.add_operator("Ada"), credentials.add_token("site")
    session = credentials.open_session("ada")
    assert credentials.is_password("ada", password) and not credentials.is_password("bob", password)
    assert (credentials.holder("token", token), credentials.holder("session", token)) == ("site", None)
    assert token not in str(rows(database, Credential)) and password not in str(credentials.operators())
    assert credentials.holder("session", session) == "ada"
    credentials.set_password("ada")
    credentials.remove_token("site")
    assert (credentials.holder("session", session), credentials.holder("token", token)) == (None, None)
