"""Voice, photos and documents through the real `askwell serve`."""

import itertools

import pytest

from core.media.audio import decode_audio
from tests.helpers import demo_copy, serving
from tests.media import ball, recording, saved, spoken
from tests.telegram_server import TOKEN, TelegramServer

ids = itertools.count(100)
PLAN = saved(ball("grey"))


@pytest.fixture(scope="module")
def api(tmp_path_factory, demo):
    demo.models.recogniser.load(), demo.models.viewer.load()  # or the first reply is a notice of their download
    folder = demo_copy(tmp_path_factory.mktemp("served"), {"knowledge/plan.png.txt": "map of the workshop"})
    (folder / "knowledge/plan.png").write_bytes(PLAN)
    server = TelegramServer()
    with serving(folder, server, ASKWELL_AUDIENCE="everyone") as process:
        server.log = process.log
        yield server
    server.close()


@pytest.fixture
def user():
    return next(ids)


@pytest.mark.parametrize("field,facts", [("voice", {}), ("audio", {}), ("video_note", {"length": 240})])
def test_speech_is_answered_in_text_and_aloud(api, user, field, facts):
    reply = api.ask(user, None, **{field: api.file(spoken("How much is a full service?"), duration=2, **facts)})
    assert reply["text"].startswith("🎤") and "£75" in reply["text"]
    assert len(decode_audio(api.reply_in(user)["spoken"], 60)) > 16_000


def test_long_audio_holds_up_nobody_else(api, user):
    speech = decode_audio(spoken("I would like to know how much a full service costs at your workshop."), 60)
    api.say(user, voice=api.file(recording([*speech] * 25), duration=110))
    assert "£540" in api.ask(next(ids), "how much is the towpath")["text"]
    assert not api.unread(user)
    assert api.reply_in(user)["text"]


@pytest.mark.parametrize("claimed", [21 * 2**20, 0])
def test_a_large_file_is_refused_by_the_limit(api, user, claimed):
    assert "20 MB" in api.ask(user, None, audio=api.file(bytes(21 * 2**20), duration=1, file_size=claimed))["text"]


def test_a_failed_download_does_not_log_the_token(api, user):
    assert "send it again" in api.ask(user, None, voice=api.file(None, duration=1))["text"]
    assert "could not be downloaded" in api.log()
    assert TOKEN.partition(":")[2] not in api.log()


@pytest.mark.parametrize("in_group", [False, True])
def test_an_album_gets_one_answer(api, user, in_group):
    chat, album = -user if in_group else user, {"media_group_id": str(user)}
    api.say(user, None, chat, photo=api.photo(saved(ball("red"))), caption="@test_bot what colour is this?", **album)
    api.say(user, None, chat, photo=api.photo(saved(ball("dodgerblue"))), **album)
    text = api.reply_in(chat)["text"]
    assert "red" in text and "blue" in text
    assert "£75" in api.ask(user, "/ask how much is a full service", chat)["text"]


def test_a_picture_sent_as_a_file_and_asked_about_in_a_reply(api, user):
    sent = api.say(next(ids), None, -user, document=api.file(saved(ball("green")), file_name="IMG.PNG"))
    assert "green" in api.ask(user, "/ask what colour is this?", -user, reply_to_message=sent)["text"]


def test_a_live_photo_is_a_photo(api, user):
    sizes = api.photo(saved(ball("red")))
    live = api.file(b"video", width=800, height=600, duration=2, photo=sizes)
    assert "red" in api.ask(user, None, photo=sizes, live_photo=live, caption="what colour is this?")["text"]


def test_a_document_with_a_question(api, user):
    notes = api.file(b"# Trip\n\nThe ferry to Arran leaves at 9:45.", file_name="trip.md")
    assert "trip.md" in api.ask(user, None, document=notes, caption="when does the ferry leave?")["text"]


def test_an_annotated_picture_is_sent(api, user):
    assert "map of the workshop" in api.ask(user, "is there a map of the workshop?")["text"]
    assert api.reply_in(user)["picture"] == PLAN
