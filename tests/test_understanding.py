from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.builtin import after_courtesies, builtin_intent
from nlu.entities.builtin import builtin_entities
from nlu.facts import stated_fact
from nlu.followups.clauses import question_and_background
from nlu.followups.subject import unsaid
from nlu.question import analyse
from nlu.splitting import separate_questions
from tests.helpers import Person, bot_in

WEDNESDAY = date(2027, 3, 10)
chatter = st.lists(
    st.sampled_from(
        "what about and it the other one of my is I live in 5 May at 31.02 pm $ , ? ! 's Ada он и в Ё İ 🚲".split()
    ),
    max_size=8,
).map(" ".join)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Hiii there!", "greet"),
        ("ok thanks", "thanks"),
        ("no thanks", "deny"),
        ("thnaks", "thanks"),
        ("Stop", "cancel"),
        ("no, that's wrong", "wrong"),
        ("I want to talk to a human", "human"),
        ("позовите оператора", "human"),
        ("Подробнее", "more"),
        ("cancel my order", None),
        ("shop", None),
        ("hi, where are you", None),
        ("help desk", None),
    ],
)
def test_built_in_intents(text, intent):
    assert builtin_intent(text) == intent


@pytest.mark.parametrize(
    ("text", "rest"),
    [("hi there, when do you open", "when do you open"), ("привет где вы", "где вы"), ("start date", "start date")],
)
def test_a_greeting_comes_off_the_question(text, rest):
    assert text[after_courtesies(text) :] == rest


@pytest.mark.parametrize(
    ("text", "expects", "focus"),
    [
        ("which city has the warehouse", "place", "city"),
        ("what is the cancellation fee?", "quantity", "fee"),
        ("how many seats are there", "quantity", "seats"),
        ("When I leave, who takes the key?", "person", ""),
        ("what is a deductible", "definition", "deductible"),
        ("why is it late", "reason", ""),
        ("how do i pay", "manner", ""),
        ("can i pay when it comes", "yes/no", ""),
        ("Can you explain the returns policy?", "topic", ""),
        ("could you tell me if you deliver", "yes/no", ""),
        ("could you tell me when you open", "date", ""),
        ("sizes and prices", "topic", ""),
        ("В каком году открылся музей?", "date", "году"),
        ("есть ли парковка", "yes/no", ""),
    ],
)
def test_question_analysis(text, expects, focus):
    question = analyse(text, "en")
    assert (question.expects, question.focus) == (expects, focus)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("friday at 3", [("date", "2027-03-12"), ("time", "15:00")]),
        ("next Friday, 9.30am", [("date", "2027-03-19"), ("time", "09:30")]),
        ("Monday 5th of April", [("date", "2027-04-05")]),
        ("Jan 2", [("date", "2028-01-02")]),
        ("25/12/2027", [("date", "2027-12-25")]),
        ("03/04", []),
        ("послезавтра в 7 вечера", [("date", "2027-03-12"), ("time", "19:00")]),
        ("через две недели", [("date", "2027-03-24")]),
        ("a table for twenty-five people", [("number", 25)]),
        ("$1,200.50 or 3 тыс рублей", [("amount-of-money", 1200.5), ("amount-of-money", 3000)]),
        ("Ada@Example.com, +44 (0)7700 900-123", [("email", "ada@example.com"), ("phone-number", "+4407700900123")]),
    ],
)
def test_built_in_entities(text, found):
    assert [(entity.entity, entity.value) for entity in builtin_entities(text, WEDNESDAY)] == found


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("I live in Milton Keynes.", ("city", "Milton Keynes")),
        ("i'm on the pro plan", ("plan", "pro")),
        ("меня зовут Анна", ("name", "Анна")),
        ("my order is late", None),
        ("my plan is expired", None),
        ("I live in a small flat", None),
        ("мой тариф не работает", None),
    ],
)
def test_stated_facts(text, fact):
    found = stated_fact(text)
    assert (found and (found.key, found.value)) == fact


@given(chatter, chatter, chatter)
def test_no_message_breaks_the_rules_of_language(first, second, third):
    for text in (first, second, third):
        assert all(word in f"{first} {second}" for word in unsaid(text, [first, second]).split())
        assert question_and_background(text)[0] in text
        assert separate_questions(text)
        assert analyse(text, "en").text == text
        assert 0 <= after_courtesies(text) <= len(text)
        assert all(0 <= entity.start < entity.end <= len(text) for entity in builtin_entities(text, WEDNESDAY))


TRAVEL = """
    nlu:
    - intent: book_flight
      examples: |
        - fly from [Oslo]{"entity": "city", "role": "from"} to [Rome]{"entity": "city", "role": "to"}
        - a flight to [Paris]{"entity": "city", "role": "to"} from [Lima]{"entity": "city", "role": "from"}
        - I need a plane ticket to [NYC]{"entity": "city", "role": "to", "value": "New York"}
        - book a flight from [Cairo]{"entity": "city", "role": "from"}
    - intent: cancel_booking
      examples: |
        - cancel my booking
        - please cancel reservation [AB1234](code)
        - I don't need my ticket any more
    - intent: say_hello
      examples: |
        - hello
        - good morning
    - regex: code
      examples: |
        - \\b[A-Z]{2}\\d{4}\\b
"""


@pytest.fixture(scope="module")
def travel(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("travel"), {"data/nlu.yml": TRAVEL})


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("i'd like to fly to Madrid", "book_flight"),
        ("hi, cancel my reservation", "cancel_booking"),
        ("cancel", "cancel"),
        ("hey", "say_hello"),
        ("how do I bake bread", None),
        ("сколько стоит хлеб", None),
    ],
)
def test_operator_intents_beside_the_built_in_ones(travel, text, intent):
    assert Person(travel)(text).intent == intent


def test_the_operators_small_talk_comes_before_the_built_in(tmp_path):
    domain = """
        nlu:
        - intent: bot_name
          examples: |
            - may I know your name
            - what are you called
            - tell me who you are
        - intent: joke
          examples: |
            - tell me a joke
            - know any good jokes
        responses:
          utter_bot_name: [text: Pebble.]
          utter_joke: [text: Knock knock.]
    """
    bot = bot_in(tmp_path, {"domain.yml": domain})
    said = [Person(bot)(text).intent for text in ("what is your name?", "who are you", "tell a joke", "lol", "help")]
    assert said == ["bot_name", "bot_name", "joke", "chitchat", "help"]


def test_entities_have_roles_synonyms_and_offsets_in_the_whole_message(travel):
    text = "Hello, fly from Madrid to NYC on XY9876"
    found = [(text[e["start"] : e["end"]], e["value"], e.get("role")) for e in Person(travel)(text).entities]
    assert found == [("Madrid", "Madrid", "from"), ("NYC", "New York", "to"), ("XY9876", "XY9876", None)]


def test_training_happens_again_only_when_examples_change(tmp_path):
    def trained(files=None):
        bot_in(tmp_path, files)
        return [(path.name, path.stat().st_mtime_ns) for path in (tmp_path / ".askwell").glob("nlu-*")]

    first = trained({"data/nlu.yml": TRAVEL})
    assert trained({"data/nlu.yml": TRAVEL + "    # a comment\n"}) == first
    assert trained({"data/nlu.yml": TRAVEL.replace("good morning", "good evening")}) != first
