"""The review queue and corrections, through the console of the real `askwell serve`."""

import json
import re
from uuid import uuid4

import pytest

from tests.console import console_of, is_declined
from tests.helpers import Person, askwell, bot_in, demo_copy, eventually, write
from tests.media import saved, writing
from tests.telegram_server import TelegramServer

RESTRICTED = {"askwell.toml": "[restricted]\nstaff = [7]", "knowledge/staff/codes.md": "# Safe\n\nThe code is 4417."}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = TelegramServer()
    with console_of(
        demo_copy(tmp_path_factory.mktemp("review"), RESTRICTED), server, ASKWELL_JUDGE="google/flan-t5-large"
    ) as process:
        yield process
    server.close()


@pytest.fixture
def ask(site):
    return lambda text, user=None: site.telegram.ask(user or uuid4().int % 10**9, text)["text"]


def newest_correction(site):
    return re.search(r'action="(/corrections/\d+)/undo"', site.operator.read("/corrections"))[1]


def test_the_commonest_group_is_first_and_one_answer_settles_it(site, ask):
    for text in ("do you have wifi", "Do you have WiFi?", "is there wifi in the shop", "do you sell kayaks"):
        assert is_declined(ask(text))
    site.operator.group("kayaks")
    sizes = re.findall(r'title="Turns">(\d+)<.*?line">([^<]*)', site.operator.read("/review"), re.DOTALL)
    assert [(size, "wifi" in text.lower()) for size, text in sizes[:2]] == [("3", True), ("1", False)]

    group = site.operator.group("(?i:wifi)")
    wordings = ["do you have wifi", "is there wifi in the shop"]
    site.operator.submit(
        group, kind="answer", question="Is there Wi-Fi?", wordings=wordings, answer="Yes: Spokes-Guest."
    )
    assert ask("can i use your wifi") == "Is there Wi-Fi?\nYes: Spokes-Guest.\n\nSource: our support team"
    assert "Spokes" not in ask("do you sell kayaks")
    assert "wifi" not in site.operator.read("/review").lower()
    assert site.operator.submit(group, kind="dismissal").status_code == 404

    site.operator.submit(f"{newest_correction(site)}/undo")
    assert is_declined(ask("can i use your wifi"))
    assert site.operator.group("(?i:wifi)") == group


def test_a_correction_overrules_a_wrong_answer_and_no_other(site, ask, chat):
    answer = site.telegram.ask(chat, "how much is a full service for a tandem")
    assert "£75" in answer["text"]
    site.telegram.press(chat, answer, "👎")
    site.operator.submit(site.operator.group("tandem"), kind="answer", answer="A tandem's full service is £110.")
    assert "£110" in ask("what does a full service cost for a tandem")
    assert "£75" in ask("how much is a full service")


def test_a_pointer_cites_its_source_and_returns_to_the_queue_when_that_changes(site, ask):
    write(site.folder, {"knowledge/lockers.md": "# Lockers\n\nLockers by the door cost £2 a day."})
    eventually(lambda: "lockers.md" in site.operator.read("/knowledge"))
    asked = "where can i stash my rucksack"
    assert is_declined(ask(asked))
    group = site.operator.group("stash")
    passage = site.operator.field(site.operator.get(f"{group}?find=lockers").text, "passage")
    site.operator.submit(group, kind="pointer", passage=passage)
    assert ask(asked).endswith("£2 a day.\n\nSource: lockers.md, Lockers")

    site.operator.replace("lockers.md", "lockers.md", "# Lockers\n\nLockers by the door cost £3 a day.".encode())
    eventually(lambda: "source changed" in site.operator.read("/review"))
    assert "£2" not in ask(asked)
    assert site.operator.submit(site.operator.group("stash"), kind="pointer", passage=passage).status_code == 400
    correction = newest_correction(site)
    assert re.search(r'<textarea name="answer"[^>]*></textarea>', site.operator.read(correction))
    site.operator.submit(correction, passage=site.operator.field(site.operator.get(correction).text, "passage"))
    assert "£3" in ask(asked)
    assert "source changed" not in site.operator.read("/review")


def test_a_restricted_correction_stays_restricted(site, ask):
    ask("what is the alarm password", 7)
    site.operator.submit(site.operator.group("alarm"), kind="answer", answer="It is heron.", scope="folder:staff")
    assert "heron" in ask("what is the alarm password", 7)
    assert "heron" not in ask("what is the alarm password")
    assert "heron" not in site.operator.read("/corrections/faq.csv") + site.operator.read("/corrections/rasa.yml")


def test_a_relabelled_intent_and_the_exports(site, ask, tmp_path):
    assert is_declined(ask("my steed craves pampering"))
    site.operator.submit(site.operator.group("steed"), kind="intent", intent="book_service")
    assert ask("my steed craves some pampering") == "What does the bike need?"
    assert is_declined(ask("any vegan snacks"))
    written = {"question": "Any vegan snacks?", "answer": '- "flapjacks",\r\nat the till.'}
    site.operator.submit(site.operator.group("vegan"), kind="answer", **written)

    report = askwell("eval", "--bot", site.folder).stdout
    assert re.search(r"(\d+) of \1 passed", report), report
    faq = bot_in(tmp_path / "faq", {"knowledge/faq.csv": site.operator.get("/corrections/faq.csv").text})
    assert Person(faq)("any vegan snacks").values == ['- "flapjacks",\nat the till.']
    rasa = bot_in(tmp_path / "rasa", {"data/nlu.yml": site.operator.get("/corrections/rasa.yml").text})
    assert Person(rasa)("my steed craves pampering").intent == "book_service"
    assert "flapjacks" in Person(rasa)("any vegan snacks").text


def test_dismissing_changes_nothing_but_the_queue_and_forgetting_empties_it(site, ask, chat):
    ask("who won the chess olympiad")
    ask("tell me about volcanoes in peru", chat)
    site.operator.submit(site.operator.group("chess"), kind="dismissal")
    ask("/forget", chat)
    assert not re.search("chess|volcano", site.operator.read("/review"))
    assert is_declined(ask("who won the chess olympiad"))


def test_an_unticked_wording_stays_in_the_queue(site, ask):
    for text in ("do you stock unicycles", "do you stock unicycle saddles"):
        ask(text)
    groups = {site.operator.group(words).rpartition("/")[2] for words in ("unicycles", "unicycle saddles")}
    site.operator.submit("/review/merge", groups=list(groups)).raise_for_status()
    nothing_ticked = {"kind": "answer", "answer": "No.", "offered": "do you stock unicycles"}
    assert "Tick at least one" in site.operator.submit(site.operator.group("unicycle"), **nothing_ticked).text
    site.operator.submit(
        site.operator.group("unicycle"),
        kind="answer",
        answer="No.",
        wordings="do you stock unicycles",
    )
    assert re.findall(r'<b class="line">([^<]*unicycle[^<]*)', site.operator.read("/review")) == [
        "do you stock unicycle saddles"
    ]
    assert ask("do you stock unicycles").startswith("No.")


def test_a_users_own_words_reach_nobody_else_and_go_when_they_are_forgotten(site, ask, chat):
    for text in ("my lodger Zoltan wants to know if you sharpen skates", "is Zoltan allowed to juggle torches"):
        ask(text, chat)
    assert 'name="question" value=""' in site.operator.read(site.operator.group("skates"))
    site.operator.submit(site.operator.group("skates"), kind="answer", answer="We sharpen them on Mondays.")
    correction = newest_correction(site)
    site.operator.submit(site.operator.group("juggle"), kind="dismissal")
    repeated = ask("my lodger Zoltan wants to know if you sharpen skates")
    assert "Mondays" in repeated and "Zoltan" not in repeated
    site.operator.submit(correction, answer="We sharpen them on Mondays.", question="Do you sharpen skates?")
    for path in ("/corrections/faq.csv", "/corrections/rasa.yml"):
        assert "Do you sharpen skates?" in site.operator.read(path) and "Zoltan" not in site.operator.read(path)

    ask("may Zoltan borrow a ladder", chat)
    site.operator.submit(site.operator.group("ladder"), kind="answer", answer="We lend no ladders.")
    assert "Zoltan" in site.operator.read("/corrections")
    ask("/forget", chat)
    eventually(lambda: "has been forgotten" in site.operator.read("/review"))
    assert "Zoltan" not in site.operator.read("/corrections") + site.operator.read(newest_correction(site))
    assert b"Zoltan borrow" not in b"".join(file.read_bytes() for file in site.folder.glob(".askwell/**/*.db*"))
    assert "Mondays" in ask("do you sharpen skates")


def test_correcting_a_corrections_reply_replaces_it_and_takes_the_question(site, ask, chat):
    ask("is the roof terrace open to visitors")
    site.operator.submit(site.operator.group("terrace"), kind="answer", answer="Yes, all summer.")
    first = newest_correction(site)
    assert "all summer" in ask("is the roof terrace open to visitors", chat)
    ask("that's wrong", chat)
    group = site.operator.submit(f"/review/flag/{site.operator.last_turn(chat)}")
    assert re.findall(r'name="wordings" value="([^"]*)', group.text) == ["is the roof terrace open to visitors"]
    site.operator.submit(group.url.path, kind="answer", answer="No, it is shut.")
    assert "it is shut" in ask("is the roof terrace open to visitors")
    assert "all summer" not in site.operator.read("/corrections")
    assert "it is shut" not in ask("that's wrong")

    stale = site.operator.submit(f"{first}/undo")
    assert stale.status_code == 400 and "Nothing was changed" in stale.text


def test_an_answer_about_one_photo_makes_no_rule(site, chat):
    answer = site.telegram.ask(
        chat, None, photo=site.telegram.photo(saved(writing("Total £12.50"))), caption="what is the total"
    )
    assert "12.50" in answer["text"]
    group = site.operator.submit(f"/review/flag/{site.operator.last_turn(chat)}")
    assert (
        site.operator.get(re.search(r'<img src="(/files/\w+)', group.text)[1]).headers["content-type"] == "image/jpeg"
    )
    assert site.operator.submit(group.url.path, kind="answer", answer="£13.50").status_code == 400
    site.operator.submit(group.url.path, kind="dismissal").raise_for_status()


def test_a_passage_that_helped_answers_others_only_once_an_operator_accepts_it(site, ask, chat):
    vague = [
        "can i park a lorry at the shop",
        "do you sell kayak helmets",
        "is the repair class in french",
        "can i hire a tandem for a month",
    ]
    asked = next(text for text in vague if "not sure" in ask(text))
    reply = site.telegram.ask(chat, asked)
    site.telegram.press(chat, reply, "This helped")
    site.telegram.reply_in(chat)
    page = site.operator.get("/suggestions").text
    assert "not sure" in ask(asked)
    passage = site.operator.field(page, "passage")
    site.operator.submit(re.search('formaction="([^"]+)', page)[1], passage=passage).raise_for_status()
    assert ask(asked).startswith(json.loads(passage)["context"][:30])
    assert asked not in site.operator.suggested()
    site.operator.submit(f"{newest_correction(site)}/undo")
    assert asked in site.operator.suggested()


def test_a_near_miss_is_neither_grouped_nor_given_the_correction(site, ask):
    for text in ("is there a toilet", "do you have a restroom", "is there a shower"):
        ask(text)
    group = site.operator.group("(?:toilet|restroom)")
    assert set(re.findall(r'name="wordings" value="([^"]*)', site.operator.read(group))) == {
        "is there a toilet",
        "do you have a restroom",
    }
    site.operator.submit(group, kind="answer", answer="Past the tills.")
    assert "Past the tills" in ask("where can i find the bathroom")
    assert "Past the tills" not in ask("is there a shower")
