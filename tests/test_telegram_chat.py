"""Conversations with one real `askwell serve`, over HTTP."""

import itertools
import json
import sqlite3
import time
from contextlib import closing

import pytest

from tests.helpers import demo_copy, eventually, serving, write
from tests.telegram_server import BOT, ApiError, TelegramServer, buttons, in_the_name_of, supergroup_of, user_of

STAFF_CHAT, NAMED_STAFF = -900, 7
LONG_ANSWER = " ".join(f"Rule {n} 🚲 applies to every member of the club." for n in range(150))
LONG_TITLE = "Условия обслуживания велосипедов зимой дома"
ids = itertools.count(100)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return demo_copy(
        tmp_path_factory.mktemp("served"),
        {
            "askwell.toml": f"""
                audience = "everyone"
                examples = ["{LONG_TITLE}", "How much is a full service?"]
                [restricted]
                staff = [{NAMED_STAFF}, {STAFF_CHAT}]
            """,
            "knowledge/odd.csv": f"""
                question,answer
                How do I name my account?,Use user_name where a < b & never <b>bold</b> or *stars*.
                What are the club rules?,{LONG_ANSWER}
            """,
            "knowledge/staff/safe.md": "# The safe\n\nThe code of the office safe is 7391.",
        },
    )


@pytest.fixture(scope="module")
def api(folder):
    server = TelegramServer()
    with serving(folder, server):
        yield server
    server.close()


@pytest.fixture
def user():
    return next(ids)


@pytest.fixture
def group():
    return -next(ids)


def rows(folder, query, *values):
    with closing(sqlite3.connect(folder / ".askwell/askwell.db")) as database:
        return database.execute(query, values).fetchall()


def test_an_answer_is_bold_inside_its_sentence_and_cited(api, user):
    reply = api.ask(user, "how much is a safety check")
    bold = reply["entities"][0]
    assert (bold["type"], reply["text"][bold["offset"] :][: bold["length"]]) == ("bold", "£25")
    assert reply["text"].endswith("Source: handbook.md, Workshop › Service prices")
    api.wait_for(lambda: any(call["chat_id"] == str(user) for call in api.called("sendChatAction")))


def test_the_menu_is_set_in_each_language(api):
    menus = {call.get("language_code"): json.loads(call["commands"]) for call in api.called("setMyCommands")}
    assert menus.keys() == {None, "es", "ru"}
    assert {"ask", "help", "reset"} <= {command["command"] for command in menus[None]}


def test_start_follows_the_language_of_the_app(api, user):
    assert "Здравствуйте" in api.ask(user_of(user, language_code="ru"), "/start")["text"]


def test_thumbs_are_stored_and_the_source_button_shows_the_passage(api, folder, user):
    reply = api.ask(user, "how much is a safety check")
    assert "Thank you" in api.press(user, reply, "👍")
    api.press(user, reply, "👎")
    query = "SELECT helpful FROM feedback JOIN turns ON turn_id = turns.id WHERE conversation_id LIKE ?"
    assert rows(folder, query, f"%:{user}") == [(0,)]
    api.press(user, reply, "Source")
    assert "A puncture repair costs £12" in api.reply_in(user)["text"]


def test_a_long_cyrillic_button_works(api, folder, user):
    assert api.press(user, api.ask(user_of(user, language_code="ru"), "/start"), LONG_TITLE) == ""
    api.reply_in(user)
    assert (LONG_TITLE,) in rows(folder, "SELECT text FROM turns")


def test_old_foreign_and_forged_buttons_change_nothing(api, folder, user, group):
    reply = api.ask(user, "/ask how much is a safety check", group)
    before = rows(folder, "SELECT count(*) FROM feedback")
    assert "someone else" in api.press(user + 5000, reply, "👎")
    assert "expired" in api.press(user, reply | {"date": reply["date"] - 7 * 86400}, "👎")
    assert "expired" in api.press(user, reply, "👎", data="99999999:up")
    assert "expired" in api.press(user, reply, "👎", data="'; DROP TABLE turns")
    assert rows(folder, "SELECT count(*) FROM feedback") == before


def test_a_forms_old_button_does_not_answer_its_next_question(api, user):
    first = api.ask(user, "book a service")
    api.press(user, first, "safety check")
    assert "Which day" in api.reply_in(user)["text"]
    assert "expired" in api.press(user, first, "full service")


def test_markup_characters_arrive_as_typed(api, user):
    reply = api.ask(user, "How do I name my account?")
    assert reply["text"].startswith("Use user_name where a < b & never <b>bold</b> or *stars*.")


def test_a_long_reply_is_split_between_sentences(api, user):
    pieces = [api.ask(user, "What are the club rules?")]
    while not buttons(pieces[-1]):
        assert pieces[-1]["text"].endswith("club.")
        pieces.append(api.reply_in(user))
    assert len(pieces) > 1
    assert " ".join(piece["text"] for piece in pieces).startswith(LONG_ANSWER)


def test_an_edit_is_answered_once(api, user):
    asked = api.say(user, "how much is a safety check")
    api.reply_in(user)
    api.push(edited_message=asked)
    for _ in range(2):
        api.push(edited_message=asked | {"text": "how much is a puncture repair"})
    api.say(user, "thanks")
    answer = api.reply_in(user)
    assert "£12" in answer["text"]
    assert answer["replies_to"] == asked["message_id"]
    assert "welcome" in api.reply_in(user)["text"]


def test_a_reaction_to_a_message_of_any_age_is_no_edit(api, user):
    asked = api.say(user, "hello")
    api.reply_in(user)
    api.react(asked)
    api.react(api.message(user, "book a service", date=int(time.time()) - 4 * 86400))
    assert "welcome" in api.ask(user, "thanks")["text"]


@pytest.mark.parametrize(
    "content",
    [
        {"location": {"latitude": 1.0, "longitude": 2.0}},
        {"dice": {"emoji": "🎲", "value": 3}},
    ],
)
def test_other_content_gets_a_hint_and_blocks_nothing(api, user, content):
    assert "text, voice, photos" in api.ask(user, None, **content)["text"]
    assert "welcome" in api.ask(user, "thanks")["text"]


def test_an_update_that_cannot_be_decoded_blocks_nothing(api, user):
    api.push(message=api.message(user, None, poll={"id": "only half a poll"}))
    api.say(user + 5000, "thanks")
    assert "welcome" in api.reply_in(user + 5000)["text"]


def test_a_repeated_update_is_answered_once(api, user):
    update = api.push(message=api.message(user, "hello"))
    api.reply_in(user)
    api.push(**update)
    assert "welcome" in api.ask(user, "thanks")["text"]


def test_each_chat_is_answered_in_order(api):
    users = [next(ids) for _ in range(4)]
    for text, user in itertools.product(["how much is the Towpath", "thanks", "what does it weigh"], users):
        api.say(user, text)
    for user in users:
        first, second, third = (api.reply_in(user)["text"] for _ in range(3))
        assert ("£540" in first, "welcome" in second, "13 kg" in third) == (True, True, True)


def test_group_chatter_is_neither_answered_nor_stored(api, folder, user, group):
    for number in range(20):
        api.say(user, f"gossip number {number}?", group)
    api.say(user, "/ask@other_bot gossip", group)
    api.say(user, "/weather gossip", group)
    asked = api.say(user, "@Test_Bot how much is a safety check", group)
    assert api.reply_in(group)["replies_to"] == asked["message_id"]
    assert not api.unread(group)
    assert not any(b"gossip" in path.read_bytes() for path in (folder / ".askwell").glob("askwell.db*"))


def test_group_members_have_their_own_context(api, user, group):
    towpath = api.ask(user, "/ask how much is the Towpath", group)
    api.ask(user + 5000, "/ask@test_bot how much is the Ridgeway", group)
    assert "13 kg" in api.ask(user, "what does it weigh", group, reply_to_message=towpath)["text"]


def test_a_reply_stays_in_its_forum_topic(api, user, group):
    topic = {"message_thread_id": 55, "is_topic_message": True}
    created = api.message(BOT, None, group, forum_topic_created={"name": "Help", "icon_color": 1})
    api.say(user, "not for the bot", group, reply_to_message=created, **topic)
    reply = api.ask(user, "/help", group, **topic)
    assert reply["message_thread_id"] == 55
    assert "/reset" in reply["text"]


def test_a_group_learns_nothing_from_a_private_chat(api, user, group):
    assert "A12345" in api.ask(user, "my order number is A12345")["text"]
    assert "A12345" in api.ask(user, "what is my order number")["text"]
    for text in ("/ask what is my order number", "/profile", "/export"):
        assert "A12345" not in json.dumps(api.ask(user, text, group))


def test_a_form_moves_from_a_group_to_the_private_chat(api, user, group):
    link = buttons(api.ask(user, "/ask book a full service", group))[0]["url"]
    start = "/start " + link.partition("?start=")[2]
    assert "Hello" in api.ask(user + 5000, start)["text"]
    assert "Which day" in api.ask(user, start)["text"]


def test_a_restricted_folder_opens_to_staff_in_private_only(api, user):
    question, member = "what is the code of the office safe", next(ids)
    api.members.add((STAFF_CHAT, member))
    assert "7391" in api.ask(NAMED_STAFF, question)["text"]
    assert "7391" in api.ask(member, question)["text"]
    for reply in (api.ask(user, question), api.ask(member, f"/ask {question}", STAFF_CHAT)):
        assert "7391" not in json.dumps(reply)
        assert "The safe" not in json.dumps(reply)


@pytest.mark.parametrize("sender", [STAFF_CHAT, supergroup_of(-77)], ids=["anonymous admin", "channel"])
def test_a_group_is_a_group_whoever_writes_in_it(api, sender):
    def ask(text):
        return api.ask(1, text, STAFF_CHAT, **in_the_name_of(STAFF_CHAT, sender))

    assert "7391" not in json.dumps(ask("/ask what is the code of the office safe"))
    for text in ("/export", "/ask book a full service"):
        assert buttons(ask(text))[0]["text"] == "Continue in private"


@pytest.mark.parametrize("is_channel", [False, True], ids=["anonymous admin", "channel"])
def test_only_its_admins_follow_up_a_question_in_a_chats_name(api, folder, user, group, is_channel):
    group, member = supergroup_of(group), next(ids)
    sender = group - 5000 if is_channel else group
    api.admins.add((sender, user))
    api.members.add((sender, member))
    reply = api.ask(1, "/ask how much is a full service", group, **in_the_name_of(group, sender))
    assert "someone else" in api.press(member, reply, "👎")
    assert "Thank you" in api.press(user, reply, "👍")
    assert api.press(user, reply, "Source") == ""
    assert "£75" in api.reply_in(group)["text"]

    assert api.press(user, api.ask(1, "/start", group, **in_the_name_of(group, sender)), "How much") == ""
    assert "£75" in api.reply_in(group)["text"]
    assert rows(folder, "SELECT name FROM users WHERE id = ?", f"telegram:{sender}") != [(f"User {user}",)]

    [link] = buttons(api.ask(1, "/ask book a full service", group, **in_the_name_of(group, sender)))
    start = f"/start {link['url'].partition('start=')[2]}"
    assert api.ask(member, start)["text"].startswith("Hello")
    assert api.ask(user, start)["text"] == api.ask(next(ids), "book a full service")["text"]


def test_buttons_under_the_closest_passages_keep_to_their_own_question(api, folder, user):
    vague = ["can i park a lorry at the shop", "do you sell kayak helmets", "is the repair class in french"]
    vague += ["can i hire a tandem for a month", "does the ridgeway come in purple", "do you service unicycles"]
    near = ((text, reply) for text in vague if "This helped" in json.dumps(reply := api.ask(user, text)))
    (asked, earlier), _ = next(near), next(near)
    assert "expired" in api.press(user, earlier, "More")
    assert "Thank you" in api.press(user, earlier, "This helped")
    votes = "SELECT text, helpful FROM feedback JOIN turns ON turns.id = turn_id WHERE conversation_id LIKE ?"
    assert rows(folder, votes, f"%:{user}") == [(asked, 1)]


def test_export_sends_a_file_and_forget_leaves_no_trace(api, folder, user):
    api.ask(user, "I live in Zanzibar")
    api.ask(user, "/export")
    assert json.loads(api.reply_in(user)["content"])["profile"]["facts"] == {"city": "Zanzibar"}
    assert "erased" in api.ask(user, "/forget")["text"]
    files = list((folder / ".askwell").glob("askwell.db*"))
    eventually(lambda: not any(b"Zanzibar" in path.read_bytes() for path in files))


def test_sending_is_tried_again_after_429_and_5xx(api, user):
    api.faults["sendMessage"] += [
        ApiError(429, "Too Many Requests: retry after 1", retry_after=1),
        ApiError(502, "Bad Gateway"),
    ]
    api.say(user, "hello")
    api.say(user, "thanks")
    assert [api.reply_in(user)["text"][:5] for _ in range(2)] == ["Hello", "You'r"]


def test_a_blocked_bot_drops_the_reply_and_goes_on(api, user):
    api.faults["sendMessage"].append(ApiError(403, "Forbidden: bot was blocked by the user"))
    api.say(user, "hello")
    assert "welcome" in api.ask(user, "thanks")["text"]


def test_a_reply_follows_a_migrated_group(api, user, group):
    supergroup = api.migrate(group, is_announced=False)
    api.say(user, "/help", group)
    assert "/reset" in api.reply_in(supergroup)["text"]


def test_files_take_effect_while_serving(api, folder):
    def answer():
        return api.ask(next(ids), "when does the night ride start")["text"]

    write(folder, {"knowledge/rides.md": "# Rides\n\nThe night ride starts at 21:15."})
    eventually(lambda: "21:15" in answer())
    write(folder, {"knowledge/rides.md": "# Rides\n\nThe night ride starts at 22:45."})
    eventually(lambda: "22:45" in answer())
    (folder / "knowledge/rides.md").unlink()
    eventually(lambda: "22:45" not in answer())
