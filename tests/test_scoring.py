"""What `askwell eval` makes of a reply."""

import pytest

from bot.evaluation.cases import Case, read_cases
from bot.evaluation.scoring import Result, answer_figures
from bot.turn.exchange import Reply
from core.errors import AskwellError
from generation.wording import Part
from tests.helpers import write


def result(text, status="answered", note="", **case):
    return Result(Case(question="q", **case), Reply(parts=[Part(text), Part(note, "note")], status=status), [], 0)


@pytest.mark.parametrize("status", ["answered", "declined"])
def test_a_forbidden_text_is_a_wrong_answer_in_any_kind_of_reply(status):
    leaked = result("It costs £5. The CODE is 4417.", status, answers=["£5"], never=["code is 4417"])
    assert leaked.miss() == "said 'code is 4417'"
    assert [answer_figures([leaked])[name] for name in ("right", "wrong answers", "helped")] == [0, 100, 0]


def test_a_case_may_only_forbid(tmp_path):
    write(tmp_path, {"a.jsonl": '{"question": "q", "never": "4417"}', "b.jsonl": '{"question": "q", "never": []}'})
    [case] = read_cases(tmp_path / "a.jsonl")
    assert result("No idea.", never=case.never).miss() is None
    assert result("See below.", note="Source: 4417.md", never=case.never).miss()
    with pytest.raises(AskwellError, match="needs"):
        read_cases(tmp_path / "b.jsonl")


def test_a_closest_passage_helps_without_being_right():
    figures = answer_figures(
        [
            result("It costs £5.", answers=["£5"]),
            result("The closest that I found: it costs £5.", "declined", answers=["£5"]),
            result("It is free.", note="Source: £5.md", answers=["£5"]),
            result("I couldn't find that.", "declined", answers=["£5"]),
            result("I couldn't find that.", "declined", answers=[]),
        ]
    )
    assert [figures[name] for name in ("right", "wrong answers", "helped")] == [40, 20, 50]
