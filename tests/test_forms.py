from datetime import datetime, timedelta

import pytest
from sqlmodel import select

from bot.store.schema import FinishedForm
from tests.helpers import Person, bot_in, demo_copy

TABLE = """
    nlu:
    - intent: table
      examples: |
        - book a table
        - I'd like to reserve a table for tomorrow
    slots:
      guests: {type: float, min_value: 1, max_value: 8}
      outside: {type: bool}
    forms:
      table_form: {required_slots: [guests, outside, email, comment]}
"""


def finished(person):
    with person.bot.database.read() as session:
        forms = session.exec(select(FinishedForm).where(FinishedForm.user_id == person.address.user_id))
        return [form.slots for form in forms]


def test_one_message_fills_several_slots_and_the_form_is_stored(customer):
    assert "What name" in customer("book a full service for 14 March 2031").text
    customer("my name is Ada")
    assert "Thank you, Ada" in customer("07700 900123").text
    assert finished(customer) == [
        {"service": "full service", "date": "2031-03-14", "name": "Ada", "phone": "07700900123"}
    ]


def test_a_correction_changes_its_slot_and_fills_no_other(customer):
    customer("book a full service for 14 March 2031")
    reply = customer("no, tomorrow")
    assert reply.slots["date"] == str(datetime.now().astimezone().date() + timedelta(1))
    assert "name" not in reply.slots


@pytest.mark.parametrize(
    ("question", "status"), [("are you open on sunday?", "answered"), ("do you sell kayaks?", "declined")]
)
def test_a_question_in_the_middle_fills_nothing_and_the_form_resumes(customer, question, status):
    before = customer("book a full service for 14 March 2031").slots
    reply = customer(question)
    assert reply.status == status
    assert reply.text.endswith("What name should I put on the booking?")
    assert reply.slots == before


@pytest.mark.parametrize("word", ["Stop", "/cancel", "never mind", "отмена"])
def test_stop_cancels_where_free_text_is_expected(customer, word):
    customer("book a full service for tomorrow")
    assert customer(word).slots == {}
    assert finished(customer) == []


def test_a_second_booking_starts_empty_and_offers_known_details(customer):
    for text in ("book a full service for tomorrow", "Ada", "07700 900123"):
        customer(text)
    assert "What does the bike need" in customer("book a service").text
    customer("flat tyre")
    assert "shall I use Ada?" in customer("friday").text
    customer("yes")
    assert customer("no").text == "What number can the workshop reach you on?"
    customer("07700 900999")
    assert [(form["name"], form["phone"]) for form in finished(customer)] == [
        ("Ada", "07700900123"),
        ("Ada", "07700900999"),
    ]


@pytest.mark.parametrize(
    "question", ["how much is a full service", "how long does a repair take", "what is a safety check"]
)
def test_a_knowledge_question_does_not_start_the_form(customer, question):
    assert "requested_slot" not in customer(question).slots


@pytest.mark.parametrize("question", ["can I buy a lock for my bicycle", "can I buy insurance for my bicycle"])
def test_a_question_with_no_answer_does_not_start_the_form_that_it_resembles(customer, question):
    assert "requested_slot" not in customer(question).slots


def test_state_survives_a_restart(tmp_path):
    Person(bot_in(demo_copy(tmp_path)), "ada")("book a full service for tomorrow")
    assert Person(bot_in(tmp_path), "ada")("Ada").slots["name"] == "Ada"


def test_slots_are_validated_by_type(tmp_path):
    person = Person(bot_in(tmp_path, {"domain.yml": TABLE}))
    person("book a table")
    steps = [
        ("lots", "from 1 to 8"), ("twelve", "from 1 to 8"), ("four of us", "outside"), ("maybe", "yes or no"),
        ("yep", "e-mail"), ("ada at home", "doesn't look like"), ("it's ada@example.com", "comment"),
        ("can we bring a {cake}?", "recorded"),
    ]  # fmt: skip
    for text, wanted in steps:
        assert wanted in person(text).text
    assert finished(person) == [
        {"guests": 4, "outside": True, "email": "ada@example.com", "comment": "can we bring a {cake}?"}
    ]


DINNER = """
    nlu:
    - intent: dinner
      examples: |
        - book a table for 2
        - reserve a table tomorrow
    slots:
      guests: {type: float, mappings: [{type: from_entity, entity: number}]}
      day: {type: text, mappings: [{type: from_entity, entity: date}]}
    forms:
      dinner_form: {required_slots: [guests, day, time, name, phone]}
"""


@pytest.fixture(scope="module")
def restaurant(tmp_path_factory):
    files = {"domain.yml": DINNER, "knowledge/a.md": "There is free parking on Fridays."}
    return bot_in(tmp_path_factory.mktemp("restaurant"), files)


@pytest.mark.parametrize(
    ("reply", "time"), [("6", "18:00"), ("half past 9", "09:30"), ("7.30pm", "19:30"), ("7", None)]
)
def test_a_reply_about_the_time_leaves_the_number_of_guests_alone(restaurant, reply, time):
    person = Person(restaurant)
    person("book a table for 2 tomorrow")
    slots = person(reply).slots
    assert (slots["guests"], slots.get("time")) == (2, time)


def test_a_name_is_a_name_and_can_be_corrected(restaurant):
    person = Person(restaurant)
    person("book a table for 2 tomorrow at 6pm")
    assert "name" not in person("I'd rather not say").slots
    assert person("it's under Smith thanks").slots["name"] == "Smith"
    assert person("no sorry it's Smyth").slots["name"] == "Smyth"


def test_a_knowledge_question_fills_no_later_form(restaurant):
    person = Person(restaurant)
    person("is there parking for 3 cars on friday?")
    assert person("I don't want to book a table").slots == {}
    assert person("book a table").slots == {"requested_slot": "guests"}


def test_a_russian_form_takes_names_and_leaves_other_messages_alone(tmp_path):
    domain = """
        nlu:
        - intent: visit
          examples: |
            - хочу записаться
            - запись к врачу
            - запишите на приём
        forms:
          visit_form: {required_slots: [name, date]}
    """
    person = Person(bot_in(tmp_path, {"domain.yml": domain}))
    assert [person(text).slots for text in ("я живу в Казани", "хочу пиццу")] == [{}, {}]
    person("запишите меня к врачу")
    assert person("Оля").slots["name"] == "Оля"
    assert "Я записал" in person("в пятницу").text
