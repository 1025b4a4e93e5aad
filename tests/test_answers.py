import shutil
from pathlib import Path

import pytest

from bot.evaluation.cases import read_cases
from bot.evaluation.scoring import answer_figures, run_cases
from core.scope import PUBLIC
from tests.helpers import Person, bot_in

BOTS = Path(__file__).parent.parent / "benchmarks/bots"


def test_a_fact_is_a_short_answer_inside_its_sentence(customer):
    reply = customer("How long does delivery to France take?")
    assert (reply.route, reply.values) == ("documents", ["ten working days"])
    assert reply.text == "Delivery to France takes ten working days.\n\nSource: handbook.md, Delivery"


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
    assert (reply.status, reply.values, reply.sources) == ("declined", [], [])
    assert "hello@fernhill.example" in reply.text


@pytest.mark.parametrize("typed", ["when will my order arrive", "has my refund been processed", "order 48213 status"])
def test_a_policy_is_not_passed_off_as_someones_own_status(customer, typed):
    reply = customer(typed)
    assert reply.status == "declined"
    assert "can't see individual orders" in reply.text


def test_every_offered_topic_is_answered(demo, customer):
    topics = customer("has my refund been processed").buttons
    assert topics
    assert all(Person(demo)(topic.says).sources[0].title == topic.title for topic in topics)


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
    assert "не нашёл" in Person(bot)("во сколько завтрак").text
    assert "Здравствуйте" in Person(bot)("/start").text


@pytest.mark.parametrize("name", ["university", "fitness-ru"])
def test_a_realistic_bot_stays_mostly_right_and_seldom_wrong(tmp_path, name):
    shutil.copytree(BOTS / name / "knowledge", tmp_path / "knowledge")
    figures = answer_figures(run_cases(bot_in(tmp_path).assistant, read_cases(BOTS / name / "cases.jsonl"), PUBLIC))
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
