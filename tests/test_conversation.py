"""Follow-ups, the built-in intents and profiles."""

import pytest

from bot.turn.exchange import Message
from tests.helpers import Person, bot_in

PLANS = {
    "knowledge/plans.md": """
        # Plans
        ## Basic plan
        It costs $5 a month. The storage limit is 10 GB.
        ## Pro plan
        It costs $15 a month. The storage limit is 500 GB.
        # Branches
        The Leeds branch opens at 8:00. The Bristol branch opens at 10:30.
    """
}


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("plans"), PLANS, judged=True)


@pytest.mark.parametrize(
    ("messages", "wanted"),
    [
        (["how much is the Tailwind", "what does it weigh?"], "22 kg"),
        (["how much is the Tailwind", "and the Ridgeway?"], "£1,150"),
        (["how much is the Tailwind", "thanks", "what is its range"], "80 km"),
        (["how much is the Towpath", "and the Ridgeway?", "what does it weigh", "what about the other one?"], "13 kg"),
        (["how long is delivery to Ireland", "and to France?"], "ten working days"),
        (["how long does delivery to ireland take", "what about france"], "ten working days"),
        (["how much is standard delivery", "and express?"], "£35"),
        (["tell me about the Ridgeway", "how long is the warranty"], "ten years"),
        (["how much is", "a safety check"], "£25"),
    ],
)
def test_follow_ups(customer, messages, wanted):
    assert wanted in [customer(text) for text in messages][-1].text


@pytest.mark.parametrize(
    "question",
    [
        "when are you open on saturday",
        "how much does it cost to hire a bike",
        "what time is breakfast",
        "is there a student discount",
        "???",
    ],
)
def test_history_does_not_spoil_a_new_question(demo, customer, question):
    customer("how much is the Tailwind")
    after, alone = customer(question), Person(demo)(question)
    assert (after.status, after.values) == (alone.status, alone.values)


def test_an_elliptical_follow_up(plans):
    person = Person(plans)
    person("when does the leeds branch open")
    assert "10:30" in person("and in bristol?").text


def test_a_follow_up_is_logged_in_the_users_own_words(customer):
    customer("how much is the Tailwind")
    assert customer("is it heavy?").question == "is it heavy? (Tailwind)"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("how much is a full service and can I book my bike in", ("£75", "What does the bike need?")),
        ("I'd like to book a service. Are you open on Saturday?", ("10:00 to 16:00", "What ")),
    ],
)
def test_a_question_is_answered_before_the_form_starts(customer, text, parts):
    reply = customer(text).text
    assert 0 <= reply.index(parts[0]) < reply.index(parts[1])


@pytest.mark.parametrize(
    "text", ["safety check price", "how long does a repair take", "is the workshop open on friday"]
)
def test_a_question_near_a_request_starts_no_form(customer, text):
    reply = customer(text)
    assert (reply.intent, reply.slots.get("requested_slot")) == (None, None)


def test_a_refusal_after_a_fact_is_still_a_refusal(customer):
    reply = customer("My name is Eve. Do you sell tandems?")
    assert (reply.status, reply.text.startswith("Noted.")) == ("declined", True)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("this is useless, get me a manager", "You can reach a person"),
        ("the brakes failed and I broke my wrist", "emergency number"),
        ("is my bike ready yet", "can't see individual"),
    ],
)
def test_what_needs_a_person_gets_the_contact_line(customer, text, wanted):
    reply = customer(text).text
    assert wanted in reply and "hello@fernhill.example" in reply


def test_the_trace_holds_every_proposal_and_why_one_won(demo, customer):
    _, turn = demo.assistant.take_turn(Message(address=customer.address, text="do you sell kayaks"))
    assert [one["skill"] for one in turn.trace["proposals"] if one["won"]] in (["refusal"], ["closest passages"])
    assert turn.trace["why"] == "nothing reached a chance of 0.5"
    assert all(0 <= one["confidence"] < 0.5 and one["file"] for one in turn.trace["candidates"])
    assert turn.trace["candidates"]


@pytest.mark.parametrize("text", ["2", "same as last time"])
def test_a_stray_message_does_not_get_the_last_answer_again(customer, text):
    customer("how much is the Tailwind")
    assert customer(text).status == "declined"


def test_a_short_follow_up_is_no_emergency(customer):
    assert "emergency" not in customer("and in texas?").text


def test_a_fact_about_someone_else_is_a_questions_background(customer):
    assert "Noted" not in customer("My son is 4. Do you sell bikes for him?").text


def test_a_tiny_bot_does_not_give_its_one_entry_to_every_question(tmp_path):
    files = {
        "knowledge/faq.csv": "question,answer\nDo you deliver?,Yes within two miles.",
        "knowledge/cafe.md": "We close at five.",
    }
    person = Person(bot_in(tmp_path, files, judged=True))
    person("when do you close")
    asked = ("is there a toilet", "do you have a restroom", "are dogs allowed inside?", "is smoking allowed?")
    assert [person(text).status for text in asked] == ["declined"] * 4


def test_reset_ends_the_topic(customer):
    customer("how much is the Tailwind")
    customer("/reset")
    assert "Tailwind" not in customer("what does it weigh").question


def test_a_replied_to_answer_is_the_context(customer):
    first = customer("how much is the Towpath")
    customer("how much is the Tailwind")
    assert customer("what does it weigh", replied_to=first.text).values == ["13 kg"]


def test_two_questions_get_two_answers(customer):
    assert customer("hi! how much is the Towpath and what does it weigh?").values == ["£540", "13 kg"]


def test_an_ambiguous_pronoun_is_asked_about(customer):
    customer("should I get the Towpath or the Ridgeway?")
    reply = customer("how much is it")
    choices = {button.title: button.says for button in reply.buttons}
    assert (reply.status, sorted(choices)) == ("asking", ["Ridgeway", "Towpath"])
    assert customer(choices["Ridgeway"]).values == ["£1,150"]


def test_an_ambiguous_question_is_asked_about(plans):
    person = Person(plans)
    choices = {button.title: button.says for button in person("what is the storage limit").buttons}
    assert choices.keys() == {"Basic plan", "Pro plan"}
    assert person(choices["Pro plan"]).values == ["500 GB"]


def test_wrong_offers_another_and_more_goes_on(customer):
    assert customer("how much is a puncture repair").values == ["£12"]
    more = customer("tell me more").text
    assert "£25" in more
    assert "£12" not in more
    assert "handbook.md" in customer("how did you get that?").text
    assert "£12" not in customer("that's wrong").text


def test_facts_change_answers_and_stay_with_their_user(plans):
    person = Person(plans)
    person("I live in Bristol")
    person("my plan is Pro")
    assert person("when does the branch in my city open").values == ["10:30"]
    assert person("what is the storage limit").values == ["500 GB"]
    assert Person(plans)("where do I live").status == "declined"
    assert "Bristol" not in Person(plans, person.name, "group")("when does the branch in my city open").question


def test_a_missing_fact_is_asked_for_and_the_question_then_answered(plans):
    person = Person(plans)
    assert person("what is the storage limit on my plan").status == "asking"
    assert person("my plan is Basic").values == ["10 GB"]


def test_interests_settle_an_ambiguous_question(plans):
    person = Person(plans)
    person("how much is the Basic plan")
    person("/reset")
    assert person("what is the storage limit").values == ["10 GB"]


def test_the_profile_is_shown_edited_and_obeyed(customer):
    customer("my name is Ada")
    customer("/profile city York")
    customer("/profile answers short")
    assert all(value in customer("/profile").text for value in ("Ada", "York", "answers: short"))
    assert "Ada" in customer("hello").text
    assert customer("how much is a safety check").text.startswith("£25\n")
    customer("/profile city -")
    assert "York" not in customer("/profile").text
    customer("answer in Russian please")
    assert "Пожалуйста" in customer("thank you").text


def test_ok_and_product_names_do_not_switch_the_language(customer):
    customer("привет")
    assert [customer(text).language for text in ("ok", "Ridgeway", "where is the shop")] == ["ru", "ru", "en"]


def test_an_overlong_message_names_the_limit(customer):
    assert "4096" in customer("why " * 2000).text
