import itertools
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.answers import Question
from solver.answerer import Solver
from tests.helpers import ROOT, examples

MANUAL = re.findall(
    r"^\| [^|]+ \| (.+) \| (.+) \|$", (ROOT / "docs/solver.md").read_text(encoding="utf-8"), re.MULTILINE
)[2:]


def solved(text):
    return next(iter(Solver().answer(Question(text), lambda _: None)), None)


@pytest.mark.parametrize(
    "question,value",
    [
        *MANUAL,
        ("How many solutions does (x1->x2)&(x3|x4)|y=1 have?", "25"),
        ("сколько будет 2,5 умножить на 4", "10"),
        ("calculate -2^2 + sqrt(16) / 8", "-3.5"),
        ("£80 plus 20% vat", "96"),
        ("what percent of 80 is 12", "15%"),
        ("convert 100 celsius to fahrenheit", "212 fahrenheit"),
        ("сколько бит в 2 Кбайтах", "16384 бита"),
        ("what is 1 month after 31 January 2026", "28 February 2026"),
        ("what day of the week is 2026-03-01", "Sunday"),
        ("0xFF to binary", "11111111"),
        ("сколько решений имеет (a или b) и не c", "3"),
        ("what is 1/2 divided by 1/4", "2"),
        ("calculate 2 1/2 - ¾", "7/4"),
        ("what is two thirds of 90", "60"),
        ("calculate 10/4", "2.5"),
        ("calculate 2^4/2", "8"),
        ("simplify 18/24", "3/4"),
        ("0.375 as a fraction", "3/8"),
        ("convert 3/8 to a decimal", "0.375"),
        ("how many seconds are in 1 hour 30 minutes", "5400 seconds"),
        ("how many minutes in half an hour", "30 minutes"),
        ("what is 2 kg + 500 g", "2.5 kg"),
        ("what is 2 h - 1 h 15 min in minutes", "45 minutes"),
        ("180 cm in feet and inches", "5 feet 10.87 inches"),
        ("convert 5'10\" to cm", "177.8 cm"),
        ("convert -40 celsius to fahrenheit", "-40 fahrenheit"),
        ("переведи 90 минут в часы и минуты", "1 час 30 минут"),
        ("A = {a, b}, B = {b, c}. Find (A ∪ B) \\ {c}", "{a, b}"),
        ("реши уравнение 3(x - 1) = x + 4", "7/2"),
        ("solve x^2 + 1 = 0", "∅"),
        ("s = 0\nfor i in range(1, 4):\n    s += i * i\nprint(s)", "14"),
        ("shortest path from A to C\n  A B C\nA - 3 9\nB 3 - 4\nC 9 4 -", "7"),
    ],
)
def test_tasks(customer, question, value):
    reply = customer(question)
    assert (reply.route, reply.values) == ("solver", [value])
    assert reply.steps


@pytest.mark.parametrize(
    "text",
    ["75*57 size", "75*57", "what is 24/7", "is it 20% off", ("how do I solve "
    "this problem"), "shortest route to your shop",
     "how many days for delivery", "what is __import__('os').getpid()",
     "how many solutions do you offer", "2 kg in stock", "how many dollars are in a pound"],
)  # fmt: skip
def test_what_is_no_task(text):
    assert solved(text) is None


@pytest.mark.parametrize(
    "text,cause",
    [
        ("what is 9^9^9", "limit"),
        ("calculate 1/0", "zero"),
        ("solve (x+1)^99 = 2", "quadratic"),
        ("convert 5 kg to miles", "different things"),
        ("i = 0; while i < 1; j = 1; end", "1000 rounds"),
        ("i = 2; while i > 1; i = i * i; end", "limit"),
        ("how many solutions does " + "&".join(f"x{n}" for n in range(20)) + " have", "16"),
    ],
)
def test_refusals_name_the_cause(customer, text, cause):
    reply = customer(text)
    assert reply.status == "declined"
    assert cause in reply.text


def test_missing_values_are_asked_for(customer):
    assert customer("convert a number to binary").status == "asking"
    assert customer("6").values == ["110"]
    assert "remainder" in customer("how did you get that").text


def test_the_manuals_new_task(monkeypatch):
    module = {}
    exec(examples("docs/solver.md", "python")[0], module)
    monkeypatch.setattr("solver.answerer._tasks", lambda: [module["TASK"]])
    assert solved("gcd of 12 and 18").values == ("6",)


def joined(signs, leaves):
    return st.recursive(
        leaves, lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(signs), inner), max_leaves=6
    )


@given(joined("+-*", st.integers(0, 99).map(str)), st.integers(1, 9))
def test_arithmetic_agrees_with_python(formula, factor):
    assert Fraction(solved(f"calculate {formula} * {factor}").values[0]) == eval(formula) * factor


@given(joined(["and", "or"], st.sampled_from(["a", "b", "c", "(not a)"])))
def test_solutions_agree_with_python(formula):
    names = sorted(set(re.findall(r"\b[abc]\b", formula)))
    count = sum(
        eval(formula, dict(zip(names, row, strict=True))) for row in itertools.product([False, True], repeat=len(names))
    )
    assert solved(f"how many solutions does logical {formula} = 1 have").values == (str(count),)


@given(
    st.sampled_from(["calculate ", "solve ", "truth table ", "convert to hex ", "i = 1; while "]),
    st.text("019x(){}+-*/^=&|!<>.,; ", max_size=14),
)
def test_any_formula_is_answered_or_passed_over(opening, formula):
    answer = solved(opening + formula)
    assert answer is None or answer.text


@pytest.mark.parametrize(
    ("asked", "ending"),
    [
        ("138 + 47 + 26", "= 211"),
        ("сколько будет 1 000 + 250", "= 1250"),
        ("сколько будет 10:2", "= 5"),
        ("сколько бит в 3 байтах", "1 байт = 8 бит\n3 × 8 = 24\n\n= 24 бита"),
        ("увеличь 200 на 10%", "= 220"),
        ("how many days from 20 December to 5 January", "= 16"),
        ("какой день недели 9 мая 2026", "= суббота"),
        ("shortest path from A to C avoiding B: A-B 3, B-C 4, A-C 9", "= 9"),
        ("shortest path from A to C via B: A-B 3, B-C 4, A-C 5", "Ask for each leg."),
        ("convert 100 Mb to MB", "= 12.5 MB"),
        ("переведи 1А из шестнадцатеричной в десятичную", "= 26"),
        ("convert 1010 to decimal", "binary 1010 to decimal”."),
    ],
)
def test_tasks_as_people_write_them(customer, asked, ending):
    assert customer(asked).text.endswith(ending)
