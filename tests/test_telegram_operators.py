"""Between a customer and the operators' group, in a real `askwell serve`."""

import pytest
from sqlmodel import select

from bot.store.database import Database
from bot.store.schema import Conversation, LoggedTurn, SentFile, User
from tests.helpers import eventually, serving, write
from tests.telegram_server import ApiError, user_of

OPERATORS = -900


def told(telegram, words, chat=OPERATORS):
    def found():
        return next((one for one in telegram.unread(chat) if words in one.get("text", one.get("caption"))), None)

    return eventually(found)


def stored(served, query):
    database = Database(served.folder / ".askwell/askwell.db")
    with database.read() as session:
        rows = session.exec(query).all()
    database.close()
    return rows


def turns_of(served, chat):
    return stored(served, select(LoggedTurn).join(Conversation).where(Conversation.chat == str(chat)))


def test_the_operators_learn_a_customers_name_until_it_is_erased(served, chat):
    customer = user_of(chat, first_name="Ada", last_name="Quill", username=f"ada{chat}")
    served.telegram.ask(customer, "/person")
    told(served.telegram, f"Ada Quill @ada{chat} telegram:{chat}")
    named = select(User.name).where(User.username == f"ada{chat}")
    assert stored(served, named) == ["Ada Quill"]
    served.telegram.ask(customer, "/forget")
    assert stored(served, named) == []


def test_whatever_is_sent_in_a_handoff_reaches_the_operators(served, chat):
    telegram = served.telegram
    telegram.ask(chat, "/person")
    telegram.say(chat, contact={"phone_number": "+447700900123", "first_name": "Bo"})
    telegram.say(chat, location={"latitude": 51.5, "longitude": -0.12})
    video = telegram.file(b"moving", width=1, height=1, duration=1, file_name="brake.mp4")
    telegram.say(chat, video=video, caption="it squeaks")
    telegram.say(chat, document=(archive := telegram.file(b"zipped", file_name="receipts.zip")))
    for words in ("Bo +447700900123", "mlat=51.5&mlon=-0.12", "it squeaks [brake.mp4]", "[receipts.zip]"):
        told(telegram, words)
    copy = eventually(lambda: next((one for one in telegram.unread(OPERATORS) if one.get("document") == archive), None))
    assert any(one.get("video") == video for one in telegram.unread(OPERATORS))
    kept = select(SentFile.name, SentFile.data).where(SentFile.turn_id.in_([one.id for one in turns_of(served, chat)]))
    assert set(stored(served, kept)) == {("brake.mp4", b"moving"), ("receipts.zip", b"zipped")}
    telegram.say(55, "Got them", OPERATORS, reply_to_message=copy)
    assert telegram.reply_in(chat)["text"] == "Support: Got them"


def test_an_operators_reply_stays_in_its_topic_and_is_marked_if_refused(served, chat):
    telegram = served.telegram
    telegram.ask(chat, "/person", message_thread_id=8, is_topic_message=True)
    request = told(telegram, f"telegram:{chat} asks")
    telegram.say(55, "Hello", OPERATORS, reply_to_message=request)
    assert telegram.reply_in(chat)["message_thread_id"] == 8
    telegram.refusing[chat] = ApiError(403, "Forbidden: bot was blocked by the user")
    telegram.say(55, "Are you there?", OPERATORS, reply_to_message=request)
    assert told(telegram, "blocked by the user")["text"].split()[0] == request["text"].split()[0]
    assert [turn.reply_text for turn in turns_of(served, chat) if turn.undelivered] == ["Support: Are you there?"]


def test_a_reply_to_someone_who_blocked_the_bot_is_marked(served, chat):
    served.telegram.refusing[chat] = ApiError(403, "Forbidden: bot was blocked by the user")
    served.telegram.say(chat, "thanks")
    eventually(lambda: [turn for turn in turns_of(served, chat) if "blocked" in turn.undelivered])


def test_a_thumbs_down_reaches_the_review_queue(served, chat):
    served.telegram.press(chat, served.telegram.ask(chat, "how much is a puncture repair"), "👎")
    eventually(lambda: "how much is a puncture repair" in served.operator.read("/review"))


@pytest.mark.parametrize("is_running", [True, False], ids=["while it runs", "while it is off"])
def test_groups_keep_their_places_when_they_become_supergroups(tmp_path, telegram, is_running):
    settings = "audience = [1, 2, -70]\noperators_chat = -90\n[restricted]\nstaff = [-80]"
    write(tmp_path, {"askwell.toml": settings, "knowledge/staff/a.csv": "question,answer\nWhat is the code?,4417"})
    telegram.members.add((-80, 2))

    def migrate():
        return [telegram.migrate(group, is_announced=is_running) for group in (-70, -80, -90)]

    moved = None if is_running else migrate()
    with serving(tmp_path, telegram):
        audience, _, operators = moved or migrate()
        assert "Hello" in telegram.ask(3, "/ask hello", audience)["text"]
        assert "4417" in telegram.ask(2, "What is the code?")["text"]
        telegram.ask(1, "/person")
        telegram.say(55, "Here I am", operators, reply_to_message=telegram.reply_in(operators))
        assert telegram.reply_in(1)["text"] == "Support: Here I am"
