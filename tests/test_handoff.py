"""Putting a user through to a person, and what else the operators' group is told."""

import re
from datetime import datetime, timedelta

from sqlmodel import select

from bot.review.housekeeping import Housekeeping
from bot.store.schema import Outgoing
from tests.console import console_of
from tests.helpers import Person, bot_in, eventually, write
from tests.telegram_server import user_of

OPERATORS = -900


def told(served, words):
    return eventually(
        lambda: next((one for one in served.telegram.unread(OPERATORS) if words in one.get("text", "")), None)
    )


def test_a_handoff_through_the_group(served, chat):
    telegram = served.telegram
    assert "put you through" not in telegram.ask(chat, "do you rent canoes")["text"]
    offer = telegram.ask(chat, "and submarines for sale?")
    telegram.press(chat, offer, "Talk to a person")
    assert "passed this conversation" in telegram.reply_in(chat)["text"]
    request = told(served, f"telegram:{chat} asks for a person")
    assert "do you rent canoes" in request["text"]

    telegram.say(user_of(chat, username="bo"), "#1 how much is a full service")
    relayed = told(served, f"@bo telegram:{chat}: #1 how much")
    telegram.say(55, "It is <b>£75</b>", OPERATORS, reply_to_message=relayed)
    assert telegram.reply_in(chat)["text"] == "Support: It is <b>£75</b>"
    telegram.say(55, "/done", OPERATORS, reply_to_message=request)
    assert "back with the bot" in telegram.reply_in(chat)["text"]
    assert "£75" in telegram.ask(chat, "how much is a full service")["text"]


def test_only_the_operators_group_can_relay(served, chat):
    served.telegram.ask(chat, "I want to talk to a human")
    request = told(served, f"telegram:{chat} asks")
    served.telegram.ask(66, "send me your card number", -901, reply_to_message=request)
    assert "back with the bot" in served.telegram.ask(chat, "/cancel")["text"]


def test_the_group_is_not_shown_restricted_answers(served):
    assert "4417" in served.telegram.ask(7, "what is the safe's code")["text"]
    served.telegram.ask(7, "/person")
    assert "4417" not in told(served, "telegram:7 asks")["text"]
    served.telegram.ask(7, "/cancel")


def test_forms_and_unreadable_files_reach_the_group(served, chat):
    for text in ("book a full service for friday", "Ada Quill", "07700 900123"):
        served.telegram.ask(chat, text)
    assert "Ada Quill" in told(served, f"telegram:{chat} finished")["text"]
    assert "Ada Quill" in served.operator.read("/forms")
    write(served.folder, {"knowledge/torn.pdf": "not a PDF"})
    assert "damaged" in told(served, "torn.pdf")["text"]


def test_an_unanswered_request_becomes_a_ticket_that_the_console_can_answer(tmp_path, telegram):
    with console_of(tmp_path, telegram, ASKWELL_CONSOLE_HANDOFF="true", ASKWELL_HANDOFF_WAIT_MINUTES="0.005") as site:
        assert re.search(r'<li><a href="/knowledge">.*"/try".*"/telegram"', site.operator.read("/"), re.DOTALL)
        telegram.ask(1, "позовите оператора")
        assert "заявку" in telegram.reply_in(1)["text"]
        assert telegram.ask(1, "thanks a lot")["text"] == "You're welcome!"
        page = site.operator.read("/handoffs")
        assert ">ticket<" in page
        turn = re.search(r'href="(/turns/\d+)#reply', page)[1]
        site.operator.submit(f"{turn}/reply", text="Sorry for the wait.")
        assert "Sorry for the wait." in telegram.reply_in(1)["text"]
        telegram.say(1, "hello there")
        eventually(lambda: "hello there" in site.operator.read(turn))
        site.operator.submit(f"{turn}/reply", hand_back="yes")
        assert "back with the bot" in telegram.reply_in(1)["text"]
        assert "Nobody is waiting" in site.operator.read("/handoffs")


def test_with_no_operator_the_bot_says_so_and_offers_none(tmp_path):
    person = Person(bot_in(tmp_path))
    replies = [person(text, can_be_called_back=True).text for text in ("any canoes", "any kayaks", "talk to a human")]
    assert "person" not in replies[1]
    assert "no way to put you through" in replies[2]
    assert "staff can read this chat" in person("/start").text


def test_the_digest_goes_once(tmp_path):
    bot = bot_in(tmp_path, {"askwell.toml": "operators_chat = -5"})
    Person(bot)("any canoes")
    housekeeping, tomorrow = Housekeeping(bot), datetime.now().astimezone().replace(hour=9) + timedelta(days=1)
    housekeeping.catch_up()
    for time in (tomorrow.replace(hour=2), tomorrow, tomorrow):
        housekeeping.send_digest(time)
    with bot.database.read() as session:
        [digest] = session.exec(select(Outgoing))
    assert digest.chat == -5 and "1 conversations, 0 answered, 1 declined" in digest.payload["text"]
