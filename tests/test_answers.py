import shutil
from pathlib import Path

import pytest

from bot.evaluation.cases import read_cases
from bot.evaluation.scoring import answer_figures, run_cases
from bot.store.schema import Feedback
from core.scope import PUBLIC
from tests.helpers import Person, bot_in, demo_copy
from tests.media import document

BOTS = Path(__file__).parent.parent / "benchmarks/bots"


def test_a_fact_is_a_short_answer_inside_its_sentence(customer):
    reply = customer("How long does delivery to France take?")
    assert (reply.route, reply.values) == ("documents", ["ten working days"])
    assert "Standard delivery" not in reply.text
    assert reply.text.endswith(
        "ten working days. We do not ship to any other country.\n\nSource: handbook.md, Delivery"
    )


def test_a_how_question_gets_every_step(customer):
    text = customer("how do i return a bike").text
    assert all(step in text for step in ("To return a bike:", "1. E-mail", "4. Hand the box"))


def test_a_why_question_gets_the_paragraph(customer):
    assert "leave it about half charged" in customer("why should the battery be stored indoors").text


def test_an_faq_match_is_the_answer_as_written(customer):
    reply = customer("can I pay monthly")
    assert (reply.route, str(reply.sources[0].place)) == ("faq", "row 4")
    assert reply.values == ["Yes. Bikes over £500 can be paid for in twelve monthly instalments, with no interest."]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("hw much is a punctre repiar", "£12"),
        ("frame sizes", "165 to 180 cm"),
        ("service prices", "£75"),
        ("are dogs allowed", "Pets are welcome"),
        ("HELLO, WHEN ARE YOU OPEN ON SATURDAY", "10:00 to 16:00"),
    ],
)
def test_questions_as_people_type_them(customer, typed, wanted):
    assert wanted in customer(typed).text


@pytest.mark.parametrize(
    "typed", ["what time is breakfast", "who won the world cup", "???", '" OR NEAR(', "do you sell kayaks"]
)
def test_what_nothing_supports_is_declined_with_the_contact(customer, typed):
    reply = customer(typed)
    assert (reply.status, reply.values) == ("declined", [])
    assert "hello@fernhill.example" in reply.text


@pytest.mark.parametrize("typed", ["has my refund been processed", "order 48213 status"])
def test_a_policy_is_not_passed_off_as_someones_own_status(customer, typed):
    reply = customer(typed)
    assert reply.status == "declined"
    assert "can't see individual orders" in reply.text


@pytest.mark.parametrize("typed", ["who won the world cup", "how do i boil an egg", "write me a poem about rain"])
def test_an_off_topic_message_is_shown_no_passage(customer, typed):
    reply = customer(typed)
    assert (reply.status, reply.sources, reply.buttons) == ("declined", [], [])


def test_an_unsure_turn_shows_the_closest_passages_and_takes_a_tap(tmp_path):
    bot = bot_in(demo_copy(tmp_path, {"askwell.toml": "min_confidence = 1"}))
    person = Person(bot)
    reply = person("how do i send a bike back")
    assert (reply.status, reply.values) == ("declined", [])
    assert reply.text.startswith("I'm not sure")
    assert "Returns\n" in reply.text and "Pack the bike" in reply.sources[0].quote
    assert all(source.quote in reply.text for source in reply.sources)
    helped, more, human = reply.buttons
    assert (helped.title, human.says) == ("This helped", "/person")
    assert person(helped.says).text == "Thank you!"
    with bot.database.read() as session:
        assert session.get_one(Feedback, reply.turn_id).helpful
    assert "Pack the bike" not in person(more.says).text


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("I bought a Towpath 3 weeks ago. Can I still return it?", "within 30 days"),
        ("do you do gift vouchers", "ift card"),
        ("can I bring it back if I don't like it", "within 30 days"),
        ("We went out along the canal and it rained all day. " * 30 + "When are you open on Saturday?", "10:00"),
    ],
)
def test_messages_as_people_write_them(customer, typed, wanted):
    reply = customer(typed)
    assert reply.status == "answered"
    assert wanted in reply.text


CLUB = {
    "knowledge/studio.md": """
        # Pottery studio
        ## Welcome
        - Bring a guest on Fridays
        - Use your own glazes
        ## Not allowed
        - Give your door code to someone else
        - Fire the kiln alone
        ## Sauna
        The sauna is open from 7:00 to 21:00 and seats six.
        ## Chalk
        Liquid chalk is allowed.
    """,
    "knowledge/leave.md": """
        # Sick leave
        ## Ohio
        Employees get 40 hours of paid sick leave a year.
        ## Nevada
        Employees get 48 hours of paid sick leave a year.
    """,
    "knowledge/fees-2030.md": "# Fees 2030\n\nThe joining fee is £40.",
    "knowledge/fees-2031.md": "# Fees 2031\n\nThe joining fee is £55.",
    "knowledge/kilns.csv": "Kiln,Size,Notes\nBertha,90,Cracked shelf so avoid heavy pieces\nMidge,20,Test tiles only",
}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("club"), CLUB, judged=True)


@pytest.mark.parametrize(
    "typed", ["can i give my door code to a friend", "is firing the kiln alone allowed", "can I fire the kiln alone"]
)
def test_a_denying_heading_is_never_reversed(club, typed):
    reply = Person(club)(typed)
    assert "Not allowed\n• Give your door code" in reply.text
    assert reply.status == "answered"
    assert reply.values != ["yes"] and "Yes" not in reply.text


def test_a_verdict_where_the_text_settles_it_and_none_on_the_topic_alone(club):
    assert Person(club)("is liquid chalk allowed").values == ["yes"]
    assert Person(club)("does the sauna have a window").status == "declined"


@pytest.mark.parametrize(
    ("messages", "wanted", "never"),
    [
        (["I work in Nevada. How much sick leave do I get?"], "48 hours", "40 hours"),
        (["I live in Ohio", "how much sick leave do I get"], "40 hours", "48 hours"),
        (["what was the joining fee in 2030"], "£40", "£55"),
        (["what is the current joining fee"], "£55", "£40"),
        (["what was the joining fee in 2028"], "couldn't find", "£"),
        (["can I put heavy pieces in Bertha"], "Cracked shelf", "Midge"),
    ],
)
def test_a_place_a_year_or_a_row_picks_its_own_passage(club, messages, wanted, never):
    person = Person(club)
    text = [person(message) for message in messages][-1].text
    assert wanted in text
    assert never not in text


def test_an_excluded_column_is_in_no_rows_passage(tmp_path):
    files = {"knowledge/kilns.csv": CLUB["knowledge/kilns.csv"]}
    assert "Cracked" in Person(bot_in(tmp_path, files))("cracked shelf").text
    assert "Cracked" not in Person(bot_in(tmp_path, {"graph.yml": "exclude: [notes]"}))("cracked shelf").text


def test_a_spreadsheet_sent_in_a_chat_is_answered_from(customer):
    customer(media=document("rota.csv", b"Shift,Lead\nMorning,Priya\nEvening,Tomas\n"))
    assert "Tomas" in customer("who leads the evening shift").text


def test_the_same_in_other_words_is_no_disagreement(tmp_path):
    files = {"knowledge/a.md": "Parking is free for members.", "knowledge/b.md": "Members do not pay for parking."}
    assert "disagree" not in Person(bot_in(tmp_path, files))("is parking free for members").text


RETURNS = {
    "knowledge/a.md": "# Returns\n\nYou can return items within 30 days of delivery.\n\n# Gifts\n\nWrapping costs £3."
}


def test_an_agreeing_source_raises_confidence_and_is_cited(tmp_path):
    question = "how long do i have to send something back"
    alone = Person(bot_in(tmp_path, RETURNS))(question)
    both = Person(bot_in(tmp_path, {"knowledge/b.md": "Items may be returned within thirty days."}))(question)
    assert both.confidence > alone.confidence
    assert {source.file for source in both.sources} == {"a.md", "b.md"}
    assert "disagree" not in both.text


@pytest.mark.parametrize(
    "other",
    [
        {"knowledge/b.md": "Items can be returned within 14 days."},
        {"knowledge/b.csv": "question,answer\nHow long do I have to return an item?,You can return it within 14 days."},
    ],
)
def test_conflicting_sources_are_both_shown(tmp_path, other):
    text = Person(bot_in(tmp_path, RETURNS | other))("how long do i have to return an item").text
    assert all(part in text for part in ("disagree", "30 days", "a.md", "14 days", Path(next(iter(other))).name))


def test_different_facts_are_no_conflict(tmp_path):
    files = {"knowledge/a.md": "Standard delivery costs £5.", "knowledge/b.md": "Express delivery costs £12."}
    reply = Person(bot_in(tmp_path, files))("how much is express delivery")
    assert (reply.values, len(reply.sources)) == (["£12"], 1)


def test_russian_is_answered_and_declined_in_russian(tmp_path):
    text = "# Доставка\n\nДоставка по городу стоит 300 рублей.\n\n# Возврат\n\nВернуть товар можно в течение 14 дней."
    bot = bot_in(tmp_path, {"knowledge/правила.md": text})
    reply = Person(bot)("скока стоит доствка")
    assert (reply.values, reply.text.splitlines()[-1]) == (["300 рублей"], "Источник: правила.md, Доставка")
    refusal = Person(bot)("во сколько завтрак")
    assert (refusal.status, refusal.text[:5]) == ("declined", "Я не ")
    assert "Здравствуйте" in Person(bot)("/start").text


@pytest.mark.parametrize("name", ["university", "fitness-ru"])
def test_a_realistic_bot_stays_mostly_right_and_seldom_wrong(tmp_path, name):
    shutil.copytree(BOTS / name / "knowledge", tmp_path / "knowledge")
    figures = answer_figures(
        run_cases(bot_in(tmp_path, judged=True).assistant, read_cases(BOTS / name / "cases.jsonl")[::3], PUBLIC)
    )
    assert figures["right"] > 68
    assert figures["wrong answers"] < 12


@pytest.mark.parametrize(
    ("question", "value"),
    [("how long does a nail trim take", "15 minutes"), ("how much is a bath", "£25"), ("calories in berries?", "150")],
)
def test_a_table_gives_the_cell_of_the_row_that_was_named(tmp_path, question, value):
    tables = """
        # Grooming
        | Service | Price | Duration |
        |-|-|-|
        | Full groom | £55 | 2 hours |
        | Nail trim | £10 | 15 minutes |
        | Bath | £25 | 1 hour |
        # Food
        | Food | Calories |
        |-|-|
        | Leaves | 50 |
        | Berries | 150 |
    """
    assert value in Person(bot_in(tmp_path, {"knowledge/a.md": tables}))(question).values[0]


def test_periods_in_different_units_conflict(tmp_path):
    files = {
        f"knowledge/{n}.md": f"You can cancel free of charge up to {n} before arrival." for n in ("7 days", "48 hours")
    }
    assert "disagree" in Person(bot_in(tmp_path, files))("can i cancel for free").text


def test_a_paraphrase_is_shown_the_question_that_was_matched(customer):
    assert customer("can I pay monthly").text.startswith("Can I pay in instalments?\nYes.")
