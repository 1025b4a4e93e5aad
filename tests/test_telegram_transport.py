"""Downloads, uploads and drafts, between aiogram and the stand-in."""

import asyncio

import pytest

from bot.channels.telegram import notices, sender
from bot.channels.telegram.downloads import download
from bot.channels.telegram.events import Event, RemoteFile
from bot.channels.telegram.rendering import render_reply
from bot.channels.waiting import Bell
from bot.store import outbox
from bot.store.schema import LoggedTurn, Outgoing
from bot.turn.exchange import Attachment, Button
from core.settings import Settings
from tests.helpers import Person
from tests.telegram_server import SILENCE, TOKEN, ApiError, buttons, client_of


def downloaded(telegram, data, **settings):
    async def run():
        async with client_of(telegram) as api:
            file = RemoteFile(kind="voice", id=telegram.file(data)["file_id"], name="voice")
            return await download(api, Settings(telegram_api=telegram.url, **settings), file)

    return asyncio.run(run())


def test_a_local_servers_files_are_read_from_its_folder(telegram, tmp_path):
    telegram.working_folder, telegram.is_local = tmp_path, True
    assert downloaded(telegram, b"sound").data == b"sound"
    assert downloaded(telegram, bytes(21 * 2**20)).problem == "file_too_large"


@pytest.mark.parametrize("path", ["documents/a", f"/var/lib/telegram-bot-api/{TOKEN}/documents/a"])
def test_a_self_hosted_servers_folder_can_be_named(telegram, tmp_path, caplog, path):
    async def get_file(file_id):
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": path}

    (tmp_path / TOKEN / "documents").mkdir(parents=True)
    (tmp_path / TOKEN / "documents/a").write_bytes(b"sound")
    telegram.working_folder, telegram.api_getFile = tmp_path, get_file
    assert downloaded(telegram, b"", telegram_files=str(tmp_path)).data == b"sound"
    assert downloaded(telegram, b"").problem == "download_failed"
    assert "telegram_files" in caplog.text and TOKEN not in caplog.text


@pytest.mark.parametrize("path", ["notes", f"{TOKEN}/../notes"])
def test_nothing_outside_the_bots_own_folder_is_read(telegram, tmp_path, path):
    async def get_file(file_id):
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"{tmp_path}/{path}"}

    (tmp_path / TOKEN).mkdir()
    (tmp_path / "notes").write_bytes(b"private")
    telegram.api_getFile = get_file
    assert downloaded(telegram, b"").problem == "download_failed"


def test_a_draft_stays_in_its_topic(telegram):
    async def run():
        async with client_of(telegram) as api:
            await notices.show_draft(api, Event(chat=1, user=1, thread=5, message_id=9), "Half a")

    telegram.message(1, "hello", message_thread_id=5, is_topic_message=True)
    asyncio.run(run())
    assert telegram.called("sendMessageDraft") == [
        {"chat_id": "1", "draft_id": "9", "message_thread_id": "5", "text": "Half a"}
    ]


def test_the_closest_passages_have_their_own_buttons_and_no_thumbs(demo):
    near = Person(demo)("how much is a safety check")
    near.status, near.buttons = "declined", [Button(title="This helped", says="/helped")]
    [message] = render_reply(near, Event(chat=1, user=1), "test_bot", demo.assistant.say)
    assert [button["text"] for button in buttons(message.payload)] == ["This helped", "Source"]


def sent(demo, telegram, chat, messages, turn_id=None):
    """What the chat has got by the time a message behind these arrives."""

    async def run():
        async with client_of(telegram) as api:
            sending = asyncio.create_task(sender.Sender(api, demo, Bell(is_shared=True)).run(grace=5))
            await asyncio.to_thread(telegram.wait_for, lambda: "Next" in [m.get("text") for m in telegram.unread(chat)])
            sending.cancel()
            await asyncio.wait([sending])

    with demo.database.write() as session:
        outbox.post(session, messages, turn_id)
        outbox.post_text(session, chat, "Next")
    asyncio.run(run())
    return [message.get("text") or message["content"] for message in telegram.unread(chat)[:-1]]


@pytest.fixture
def with_a_file(demo, chat):
    reply = Person(demo)("thanks").model_copy(update={"attachment": Attachment(name="a.txt", text="File")})
    return reply.turn_id, render_reply(reply, Event(chat=chat, user=chat), "test_bot", demo.assistant.say)[1:]


def test_an_upload_that_never_finishes_does_not_block_its_chat(demo, telegram, chat, with_a_file, monkeypatch):
    monkeypatch.setattr(sender, "_SECONDS_FOR_A_FILE", 0.1)
    telegram.faults["sendDocument"] += [SILENCE] * 100
    turn_id, messages = with_a_file
    [apology] = sent(demo, telegram, chat, messages, turn_id)
    assert "couldn't send the file" in apology
    with demo.database.read() as session:
        assert "could not be uploaded" in session.get(LoggedTurn, turn_id).undelivered


def test_an_upload_outlasts_an_outage(demo, telegram, chat, with_a_file):
    for method in ("sendDocument", "getMe"):
        telegram.faults[method] += [ApiError(502, "Bad Gateway")] * sender._UPLOAD_TRIES
    assert sent(demo, telegram, chat, with_a_file[1]) == ["File"]


def test_a_message_that_no_retry_can_mend_does_not_block_its_chat(demo, telegram, chat):
    assert sent(demo, telegram, chat, [Outgoing(chat=chat, payload={"text": "Odd", "colour": "red"})]) == []
