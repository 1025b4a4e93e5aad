"""A form stores what the user meant, however they put it, or else it asks."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.store.schema import Conversation
from tests.helpers import Person, bot_in
from tests.test_forms import finished

DOMAIN = """
    nlu:
    - intent: stay
      examples: |
        - I want to book a room
        - I need a room from 3 June to 6 June
    - intent: salon
      examples: |
        - book an appointment
        - book a massage for friday at 3pm
    slots:
      service: {type: categorical, values: [haircut, gel nails, nails, massage]}
      adults: {type: float}
      children: {type: float}
    forms:
      stay_form: {required_slots: [arrival_date, departure_date]}
      flight_form: {required_slots: [departure_date, return_date]}
      meeting_form: {required_slots: [start_time, end_time]}
      party_form: {required_slots: [adults, children, date]}
      salon_form: {required_slots: [service, date, time, name, phone]}
      callback_form: {required_slots: [phone, email]}
      claim_form: {required_slots: [date_of_birth, purchase_date, address]}
    intents: [flight, meeting, party, callback, claim]
"""
TODAY = datetime.now().astimezone().date()
STAY = ["2041-05-12", "2041-05-15"]
SALON = ("/salon", "massage", "14 March 2041", "3pm", "Anna", "07700 900123")
BOOKED = {"service": "massage", "date": "2041-03-14", "time": "15:00", "name": "Anna", "phone": "07700900123"}


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    files = {"domain.yml": DOMAIN, "knowledge/a.md": "There is free parking on Fridays."}
    return bot_in(tmp_path_factory.mktemp("values"), files)


@pytest.fixture
def person(bot):
    return Person(bot)


def say(person, *texts):
    return [person(text) for text in texts][-1]


@pytest.mark.parametrize(
    "texts",
    [
        "I want to book a room from 12 May 2041 to 15 May 2041",
        "I want to book a room for 12 May 2041|the 15th",
        "/stay|12-15 May 2041",
        "/stay|12 – 15 May, 2041",
        "/stay|May 12-15, 2041",
        "/stay|May 12th to the 15th 2041",
        "/stay|May 12-May 15 2041",
        "/stay|from the 12th to the 15th of May 2041",
        "/stay|between 12 and 15 May 2041",
        "/stay|12 May until 15 May 2041",
        "/stay|12 May 2041 through 15 May",
        "/stay|the twelfth to the fifteenth of May 2041",
        "/stay|12/05/2041 - 15/05/2041",
        "/stay|05/12/2041-05/15/2041",
        "/stay|12.05-15.05.2041",
        "/stay|12-15.05.2041",
        "/stay|2041-05-12 to 2041-05-15",
        "/stay|leaving 15 May 2041, arriving 12 May 2041",
        "/stay|check out on the 15th, check in 12 May 2041",
        "/stay|15 May 2041 is when we leave, 12 May we arrive",
        "/stay|out on 15 May 2041, in on 12 May",
        "/stay|Sun 12 - Wed 15 May 2041",
        "/stay|12 May 2041|3 days later",
        "/stay|until 15 May 2041|12 May 2041",
        "/stay|we leave on 15 May 2041|12 May",
        "/stay|12 May 2041 for three nights",
        "/stay|12 May 2041|3 nights",
        "/stay|12 May 2041|15 May",
        "/stay|12 May 2041|wednesday",
        "/stay|12 May 2041|10 May 2041|15 May 2041",
        "/stay|11 May 2041|no, the 12th|15 May",
        "/stay|11 May 2041|sorry, we arrive on 12 May|15 May",
        "/stay|12 May 2041|not the 14th, the 15th",
        "/stay|с 12 по 15 мая 2041 года",
        "/stay|выезд 15 мая 2041, заезд 12 мая",
        "/flight|back on 15 May 2041, leaving 12 May 2041",
        "/flight|leaving 12 May 2041|15 May 2041",
    ],
)
def test_each_date_goes_to_its_end_of_the_period(person, texts):
    say(person, *texts.split("|"))
    assert [list(form.values()) for form in finished(person)] == [STAY]


@pytest.mark.parametrize("text", ["from 15 May 2041 to 12 May 2041", "15 May to 12 May 2041"])
def test_a_period_that_ends_before_it_starts_is_asked_again(person, text):
    assert "end before it starts" in say(person, "/stay", text).text
    assert finished(person) == []


@pytest.mark.parametrize(
    ("text", "times"),
    [("2-4pm", "14:00 16:00"), ("from 9 to 11", "09:00 11:00"), ("11-1pm", "11:00 13:00"), ("7 to 9pm", "19:00 21:00"),
     ("10:00-12:30", "10:00 12:30")],
)  # fmt: skip
def test_a_range_of_times(person, text, times):
    say(person, "/meeting", text)
    assert list(finished(person)[0].values()) == times.split()


def test_a_number_goes_to_the_slot_that_it_counts(person):
    assert "adults" not in say(person, "/party", "me and two friends").slots
    assert say(person, "3 children and two adults").slots.items() >= {"adults": 2, "children": 3}.items()
    assert person("sorry, I'll be 10 minutes late").slots["children"] == 3
    assert person("actually 4 adults").slots.items() >= {"adults": 4, "children": 3}.items()


@pytest.mark.parametrize(
    ("texts", "service"),
    [
        ("book a massage for friday at 3pm", "massage"),
        ("book an appointment for gel nails", "gel nails"),
        ("book an appointment, not a massage", None),
        ("book an appointment for a massage or a haircut", None),
        ("/salon|not nails, a haircut", "haircut"),
        ("/salon|hair cut", "haircut"),
        ("/salon|masage", "massage"),
        ("/salon|nails|actually make it a massage", "massage"),
    ],
)
def test_a_listed_value_fills_its_slot(person, texts, service):
    assert say(person, *texts.split("|")).slots.get("service") == service


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("14 or 15 March 2041", None),
        ("friday or saturday", None),
        ("14 March 2041, no wait, 15 March 2041", "2041-03-15"),
        ("I can't do 14 March 2041 but 15 March 2041 works", "2041-03-15"),
        ("friday doesn't work", None),
        ("a week after 7 March 2041", "2041-03-14"),
        (f"{TODAY - timedelta(2):%d %B}", None),
    ],
)
def test_one_slot_takes_one_date_and_none_that_is_ruled_out(person, text, date):
    assert say(person, "/salon", "nails", text).slots.get("date") == date


@pytest.mark.parametrize(
    ("answer", "date"),
    [("yes", "2020-03-03"), ("3 March 2020", "2020-03-03"), ("no", None), ("3 March 2041", "2041-03-03")],
)
def test_a_date_in_the_past_is_queried_once(person, answer, date):
    queried = person("book a massage for 3 March 2020 at 3pm")
    assert "in the past" in queried.text
    assert "date" not in queried.slots
    slots = person(answer).slots
    assert (slots.get("date"), slots["time"], slots["requested_slot"]) == (date, "15:00", "name" if date else "date")


def test_a_yes_confirms_only_what_was_shown(person):
    assert "2020-05-12 (arrival date), 2020-05-15 (departure date)" in say(person, "/stay", "12-15 May 2020").text
    assert person("yes").slots == {"arrival_date": "2020-05-12", "departure_date": "2020-05-15"}


def test_a_slot_for_something_that_happened_looks_back(person):
    day = TODAY - timedelta(40)
    slots = say(person, "/claim", "25.03.85", f"{day.day} {day:%B}").slots
    assert (slots["date_of_birth"], slots["purchase_date"]) == ("1985-03-25", str(day))
    for text in ("same as last time", "this is useless, get me a manager"):
        assert "address" not in person(text).slots
    assert person("12 Manor Road, Leeds").slots["address"] == "12 Manor Road, Leeds"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, None) for text in ("Same as last time", "the usual", "you already have it", "hold on", "tomorrow")),
        *((text, None) for text in ("as before", "Same", "doesn't matter", "it's for my wife", "как в прошлый раз")),
        *((text, text) for text in ("Will Young", "may", "jan de vries", "O'Brien", "Joe Friday", "Мария Иванова")),
        ("It's Ada.", "Ada"),
        ("Ada Lovelace, and my number is 07700 900123", "Ada Lovelace"),
    ],
)
def test_only_a_name_is_a_name(person, text, name):
    assert say(person, *SALON[:4], text).slots.get("name") == name


def test_the_same_as_last_time_is_what_the_profile_knows(person):
    assert say(person, *SALON, *SALON[:4], "same as last time").slots["name"] == "Anna"


@pytest.mark.parametrize(
    "text",
    ["nvm", "actually nvm", "nah forget it", "ugh, forget about it", "I don't want to book anymore",
     "cancel the booking", "sorry, I changed my mind", "уже не надо"],
)  # fmt: skip
def test_giving_up_cancels(person, text):
    assert say(person, *SALON[:4], text).slots == {}


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("zero seven seven zero zero nine zero zero four six one", "07700900461"),
        ("Oh seven seven double oh, nine hundred, four six one.", "07700900461"),
        ("it's 0, 7, 7, 0, 0, 9, 0, 0, 4, 6, 1.", "07700900461"),
        ("07700, 900461", "07700900461"),
        ("07700 nine hundred four sixty one", "07700900461"),
        ("plus four four seven seven triple zero nine forty-six twelve", "+447700094612"),
        ("555.010.4477", "5550104477"),
        ("восемь девятьсот шестнадцать сто двадцать три сорок пять ноль семь", "89161234507"),
        ("zero seven seven", None),
    ],
)
def test_a_dictated_phone_number(person, text, phone):
    assert say(person, "/callback", text).slots.get("phone") == phone


@pytest.mark.parametrize(
    ("text", "email"),
    [
        ("orders at example dot com", "orders@example.com"),
        ("Orders at Example.com.", "orders@example.com"),
        ("you can reach me at jo dot smith at example dot co dot uk thanks", "jo.smith@example.co.uk"),
        ("my email is ann underscore lee eighty five at my dash shop dot org", "ann_lee85@my-shop.org"),
        ("it's j o e at example dot com", "joe@example.com"),
        ("orders (at) example (dot) com", "orders@example.com"),
        ("orders @ example.com", "orders@example.com"),
        ("ivan собака example точка ру", "ivan@example.ru"),
        ("john smith at example dot com", None),
        ("I'm at work", None),
    ],
)
def test_a_dictated_address(person, text, email):
    assert say(person, "/callback", "07700 900461", text).slots.get("email") == email


def test_an_address_that_may_be_misheard_is_confirmed(person):
    assert "johnsmith@example.com?" in say(person, "/callback", "07700 900461", "john smith at example dot com").text
    assert person("yes").slots["email"] == "johnsmith@example.com"


@pytest.mark.parametrize(
    ("texts", "change"),
    [
        ("sorry, I meant 15 March", {"date": "2041-03-15"}),
        ("thanks|actually make it 4", {"time": "16:00"}),
        ("can you change it to 5pm?", {"time": "17:00"}),
        ("the 15th, not the 14th", {"date": "2041-03-15"}),
        ("oops wrong number, it's 07700 900999", {"phone": "07700900999"}),
        ("my phone number is 07700 900999", {"phone": "07700900999"}),
        ("sorry my name is Ann not Anna", {"name": "Ann"}),
        ("sorry it's Ann", {"name": "Ann"}),
        ("oh no I gave you the wrong date, should be the 15th", {"date": "2041-03-15"}),
        ("hang on, can we do 7pm instead?", {"time": "19:00"}),
        ("no that's all, see you friday", {}),
        ("the name should be Ann", {"name": "Ann"}),
        ("make it a haircut instead|and change the time to 11am", {"service": "haircut", "time": "11:00"}),
        ("no, 3 March 2020|yes", {"date": "2020-03-03"}),
        ("no, 3 March 2020|no|ok", {}),
        ("actually, is there parking on Friday?", {}),
        ("sorry, I forgot to ask about parking on Friday", {}),
        ("is there parking?|no, Friday", {}),
    ],
)
def test_a_correction_just_after_the_end_amends_the_stored_form(person, texts, change):
    say(person, *SALON, *texts.split("|"))
    assert finished(person) == [BOOKED | change]


def test_a_form_that_0_2_0_left_open_goes_on(person):
    slots = {"requested_slot": "departure_date", "arrival_date": "2041-05-12"}
    trail = [{"kind": "action", "name": "stay_form", "form_after": "stay_form"}]
    script = {
        "slots": slots,
        "form": "stay_form",
        "trail": trail,
        "last_heard": datetime.now().astimezone().timestamp(),
    }
    person("hello")
    with person.bot.database.write() as session:
        session.get_one(Conversation, person.address.conversation_id).state = {"language": "en", "script": script}
    person("the 15th")
    assert [list(form.values()) for form in finished(person)] == [STAY]


PIECES = "no,|not|the|12|15th|31|May|feb|2020|2041|to|-|.|/|friday|leaving|3 nights|yes|at|dot|oh|two|del|по|İ|sorry|é"


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=6).map(" ".join), max_size=4))
def test_no_reply_breaks_a_form_or_stores_a_period_backwards(bot, texts):
    person = Person(bot)
    assert "error" not in [person(text).status for text in ("/stay", *texts)]
    assert all(form["arrival_date"] <= form["departure_date"] for form in finished(person))
