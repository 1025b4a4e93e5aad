"""The one choice of a turn, on made-up proposals."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.turn.proposals import SURE, Priority, Proposal, choose


def offer(name, chance=1.0, priority=Priority.ORDINARY):
    return Proposal(name, lambda: pytest.fail("choosing must not act"), chance, priority)


REFUSAL, CLOSEST = offer("refusal", 0, Priority.REFUSAL), offer("closest", 0.3, Priority.CLOSEST)


@pytest.mark.parametrize(
    ("offers", "winner"),
    [
        ([offer("intent", 0.6), offer("table", 0.8), offer("passage", 0.7), REFUSAL], "table"),
        ([offer("intent", 0.6), offer("passage", 0.6), REFUSAL], "intent"),
        ([offer("passage", 0.3), CLOSEST, REFUSAL], "closest"),
        ([offer("passage", 0.05), REFUSAL], "refusal"),
        ([offer("own refusal", 1, Priority.REFUSAL), REFUSAL], "own refusal"),
        ([offer("question back", 1, Priority.FALLBACK), offer("passage", 0.3), CLOSEST, REFUSAL], "question back"),
        ([offer("question back", 1, Priority.FALLBACK), offer("passage", 0.5), REFUSAL], "passage"),
        ([offer("person", 0.7), offer("form", 1, Priority.FOCUS)], "form"),
    ],
)
def test_who_wins(offers, winner):
    assert choose(offers, 0.5).winner.skill == winner


@pytest.mark.parametrize("settling", [offer("faq", SURE), offer("command", 0, Priority.COMMAND)])
def test_dearer_skills_are_not_asked_once_one_is_sure(settling):
    def offers():
        yield settling
        pytest.fail("a dearer skill was asked")

    choice = choose(offers(), 0.5)
    assert choice.winner is settling
    assert settling.skill in choice.why


def test_an_operators_higher_bar_holds_even_for_a_sure_proposal():
    assert choose([offer("passage", 0.9), REFUSAL], 0.95).winner is REFUSAL


@given(st.lists(st.floats(0, 1), max_size=6), st.floats(0, 1))
def test_an_answer_wins_exactly_when_one_reaches_the_bar(chances, least):
    winner = choose([*(offer("answer", chance) for chance in chances), REFUSAL], least).winner
    assert (winner is REFUSAL) == all(chance < least for chance in chances)
    assert winner is REFUSAL or winner.chance >= least
