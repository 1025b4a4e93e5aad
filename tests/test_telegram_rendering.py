from hypothesis import given
from hypothesis import strategies as st

from bot.channels.telegram.events import Event
from bot.channels.telegram.pacing import Pacer
from bot.channels.telegram.rendering import render, render_reply
from bot.turn.exchange import Reply
from generation.catalogue import Catalogue, own_messages
from generation.wording import Part
from tests.telegram_server import units

EVENT = Event(chat=1, user=1)
texts = st.builds(lambda text, times: text * times, st.text("ab Я.\n<&🚲", max_size=20), st.integers(1, 400))
parts = st.lists(st.builds(Part, texts, st.sampled_from(["plain", "strong", "note"])), max_size=4)


@given(parts)
def test_any_reply_fits_and_loses_only_white_space(parts):
    payloads = [message.payload for message in render(parts, EVENT)]
    assert all(0 < units(payload["text"].strip()) <= 4096 for payload in payloads)
    assert "".join("".join(payload["text"] for payload in payloads).split()) == "".join(
        "".join(p.text for p in parts).split()
    )
    bold = [
        payload["text"].encode("utf-16-le")[2 * entity["offset"] :][: 2 * entity["length"]].decode("utf-16-le")
        for payload in payloads
        for entity in payload["entities"]
        if entity["type"] == "bold"
    ]
    assert "".join("".join(bold).split()) == "".join("".join(p.text for p in parts if p.style == "strong").split())


def test_an_empty_reply_is_never_sent():
    [message] = render_reply(Reply(parts=[Part(" \n")]), EVENT, "bot", Catalogue(own_messages()))
    assert message.payload["text"] == "Done."


def test_sends_keep_within_the_flood_limits():
    pacer = Pacer(clock=lambda: 0)
    assert [pacer.delay_for(1) for _ in range(5)] == [0, 0, 0, 1, 2]
    assert pacer.delay_for(2) == 0
    assert sum(pacer.delay_for(-1) < 59.99 for _ in range(50)) <= 20
    assert sum(pacer.delay_overall() < 0.999 for _ in range(100)) <= 30
