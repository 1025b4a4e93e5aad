import json
import threading

import numpy as np
import pytest

from core.media.audio import decode_audio
from core.models.budget import Budget
from core.models.lazy import announcing_downloads
from core.models.speaker import Speaker
from tests.helpers import Person, askwell, bot_in
from tests.media import needs_cyrillic, recording, spoken, voice

SERVICE = "How much is a full service?"


def test_a_spoken_question_is_shown_above_its_answer(customer):
    reply = customer(media=voice(SERVICE))
    assert reply.text.startswith(f"🎤 {reply.transcript}\n")
    assert "£75" in reply.text


def test_the_bots_own_names_are_heard_and_followed_up(customer):
    assert "Towpath" in customer(media=voice("How much is the Towpath?")).transcript
    assert customer(media=voice("And how much does it weigh?")).values == ["13 kg"]


def test_speech_fills_a_form(customer):
    customer("book a full service for friday")
    assert "Mary Smith" in customer(media=voice("My name is Mary Smith.")).slots.values()


def test_a_spoken_number_and_address_fill_their_slots(tmp_path):
    domain = "intents: [callback]\nforms:\n  callback_form: {required_slots: [phone, email]}"
    person = Person(bot_in(tmp_path, {"domain.yml": domain}))
    person("/callback")
    person(media=voice("My number is five five five, two one three, four six eight seven."))
    assert person(media=voice("orders at example dot com")).slots == {
        "phone": "5552134687",
        "email": "orders@example.com",
    }


@pytest.mark.parametrize("container,codec", [("mp3", "libmp3lame"), ("mp4", "aac"), ("flac", "flac")])
def test_other_formats(container, codec):
    samples = decode_audio(spoken(SERVICE), 60)
    assert len(decode_audio(recording(samples, container, codec), 60)) == pytest.approx(len(samples), rel=0.1)


@pytest.mark.parametrize("loudness", [0, 0.2])
def test_noise_and_silence_get_no_transcript(customer, loudness):
    reply = customer(media=voice(recording(loudness * np.random.default_rng(0).standard_normal(48_000))))
    assert reply.text.startswith("I could not hear a question")
    assert not reply.transcript


@needs_cyrillic
def test_short_russian_is_heard_and_answered_as_russian(customer):
    reply = customer(media=voice("Спасибо большое"))
    assert "спасибо" in reply.transcript.lower()
    assert reply.language == "ru"


@pytest.mark.parametrize(
    "data,cause",
    [
        (lambda: recording(np.zeros(16_000 * 181)), "3 minutes"),
        (lambda: b"OggS" + bytes(500), "damaged"),
        (lambda: b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n", "damaged"),
    ],
)
def test_refusals_name_the_cause(customer, data, cause):
    reply = customer(media=voice(data()))
    assert reply.status == "declined"
    assert cause in reply.text


def test_replies_are_spoken_as_the_profile_says(customer, demo):
    assert not customer(SERVICE, can_play_voice=True).speech
    said = customer(media=voice(SERVICE), can_play_voice=True).speech
    assert "75" in demo.models.recogniser.hear(decode_audio(said, 60))[0].text
    customer("/profile voice off")
    assert not customer(media=voice(SERVICE), can_play_voice=True).speech
    customer("/profile voice on")
    assert customer(SERVICE, can_play_voice=True).speech


def test_a_recording_in_the_knowledge_is_cited_by_time(tmp_path):
    (tmp_path / "knowledge").mkdir()
    speech = decode_audio(spoken("The swimming pool opens at seven in the morning."), 60)
    (tmp_path / "knowledge/welcome.wav").write_bytes(recording([*np.zeros(16_000 * 62), *speech]))
    assert "welcome.wav, at 1:0" in Person(bot_in(tmp_path))("when does the swimming pool open").text


def test_the_command_line(demo, tmp_path):
    (tmp_path / "q.ogg").write_bytes(spoken(SERVICE))
    assert "£75" in askwell("ask", "--bot", demo.folder.path, "--voice", tmp_path / "q.ogg").stdout
    lines = "\n".join(json.dumps({"voice": str(tmp_path / name)}) for name in ("q.ogg", "missing.ogg"))
    heard, missing = map(
        json.loads, askwell("ask", "--bot", demo.folder.path, "--jsonl", stdin=lines).stdout.splitlines()
    )
    assert "full service" in heard["transcript"]
    assert missing["status"] == "error"


def test_a_download_is_announced_once(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path))
    notices = []
    with announcing_downloads(lambda: notices.append("wait")):
        for _ in range(2):
            Speaker("en_US-ljspeech-medium", Budget(1)).load()
    assert notices == ["wait"]


def test_text_does_not_wait_for_a_long_call():
    budget, ran = Budget(2), threading.Event()

    def text():
        with budget.turn("reader"):
            ran.set()

    with budget.long_turn("recogniser"):
        threading.Thread(target=text, daemon=True).start()
        assert ran.wait(60)
