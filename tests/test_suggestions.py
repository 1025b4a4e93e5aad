"""Finding questions and their answers in a chat, and taking people out of them."""

import pytest

from bot.review import revisions, suggestions, waiting
from bot.review.anonymous import Names, anonymous, without_names
from bot.review.exchanges import Remark, exchanges
from bot.review.filing import file_new
from bot.review.grouping import Grouping
from bot.review.operator_chat import OperatorChat
from bot.review.questions import with_context
from bot.store import personal_data
from bot.store.schema import LARGEST_ID, Correction
from tests.made_up_log import made_up_log


def found(*lines):
    """Each line is "author: text" or "author>N: text", in reply to line N. Sam is staff."""
    remarks = []
    for number, line in enumerate(lines, 1):
        who, text = line.split(": ", 1)
        author, _, replied = who.partition(">")
        remarks.append(Remark(number, author, text, author == "sam", int(replied) if replied else None))
    return [(question.text, answer) for question, answer in exchanges(remarks)]


def test_courtesies_and_questions_back_are_not_the_answer():
    assert found(
        "ada: do you rent canoes?",
        "sam: hello",
        "sam: For how long?",
        "ada: a day",
        "sam: Yes, £20 a day.",
        "sam: Paddles are included.",
        "ada: thanks",
        "sam: Any time.",
    ) == [("do you rent canoes?", "Yes, £20 a day.\nPaddles are included.")]


def test_in_a_group_each_reply_goes_to_its_own_question():
    assert found(
        "ada: do you rent canoes?",
        "bo: where can i park?",
        "sam>1: From May.",
        "sam>2: In the yard.",
        "cy: is it raining?",
        "di: nice photo",
        "sam: We shut early today.",
    ) == [("do you rent canoes?", "From May."), ("where can i park?", "In the yard.")]


def test_a_reply_is_not_guessed_where_two_members_are_waiting():
    assert found("ada: do you rent canoes?", "bo: where can i park?", "sam: From May.") == []


@pytest.mark.parametrize(
    ("said", "offered"),
    [
        (
            ("Can order #4821 go to 12 Mill Lane?", "Hi Ada, 4821 can go to 12 Mill Lane, from 14 Canal Street."),
            ("Can order [number] go to [address]?", "Hi, [number] can go to [address], from 14 Canal Street."),
        ),
        (("I'm Ada Quill (@ada_q). Any quill stems?", "Ada, yes."), ("I'm [name] ([name]). Any quill stems?", "Yes.")),
        (("Привезёте на ул. Ленина, д. 5, кв. 12?", "Привезём Анне."), ("Привезёте на [address]?", "Привезём [name].")),
        (("im ada, is Bob in?", "Can do."), ("im [name], is [name] in?", "Can do.")),
        (("Is the 15000 model in?", "It costs 15000 ₽."), ("Is the 15000 model in?", "It costs 15000 ₽.")),
    ],
)
def test_personal_details_are_taken_out(said, offered):
    assert anonymous(*said, "Ada Quill", Names(["Анна", "Bob Can"])) == offered


def test_so_is_someone_who_is_only_mentioned(demo):
    assert (
        without_names("Can Margaret Hughes collect it in London?", demo.models.tagger)
        == "Can [name] collect it in London?"
    )


def test_a_follow_up_keeps_its_subject_and_a_new_question_does_not():
    assert with_context("and on sundays?", "open workshop") == "and on sundays? (open workshop)"
    assert with_context("do you rent canoes", "open workshop") == "do you rent canoes"


def test_a_handoff_and_an_import_are_offered_once_on_either_database(database, demo):
    made_up_log(database, 20, ["do you rent canoes"], days=1)
    chat, conversation = OperatorChat(demo.settings, demo.assistant.say), "telegram:1::1"
    imported = [("Do you rent canoes?", "From May.")]
    with database.write() as session:
        chat.open(session, conversation, "Ada")
        [request] = waiting.requests(session, 5, only_unanswered=True)
        assert request.lead_up[0].text == "do you rent canoes"
        for text in ("Yes.", "They are £20 a day."):
            chat.reply(session, conversation, text, "sam")
        assert [suggestions.from_chats(session, imported) for _ in range(2)] == [1, 0]
    file_new(database)
    Grouping(database, demo.models).group_new(20)
    with database.write() as session:
        [group] = suggestions.commonest(session, 5)
        assert (group.size, {one.answer for one, _ in group.answers}) == (2, {"From May.", "Yes.\nThey are £20 a day."})
        correction = Correction(kind="answer", question="", wordings=group.wordings, answer="Yes.", author="sam")
        revisions.add(session, correction)
        assert suggestions.settle(session, group.id, LARGEST_ID, correction) == 2
        assert (suggestions.count(session), waiting.unanswered(session)) == (0, 0)
        personal_data.erase(session, "telegram:1")
        revisions.undo(session, correction.id)
        assert [one.answer for one in suggestions.commonest(session, 5)[0].members] == ["From May."]
