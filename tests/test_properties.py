"""The parsers that Askwell wrote give a result or their own refusal, whatever they are handed."""

import contextlib
from datetime import date
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bot.review import knowledge_files
from core.answers import Question
from core.errors import AskwellError
from core.text.calendar import find_date
from core.text.quantities import quantities
from graph.loading.cells import typed_column
from nlu.entities.builtin import builtin_entities
from nlu.rasa.payload import read_payload
from retrieval import vectors
from solver.answerer import Solver


def phrases(pieces):
    return st.lists(st.sampled_from(pieces.split(" ") + [" "] * 6), max_size=14).map("".join)


@given(phrases("what-is solve convert to binary x y = + - * / ^ ( ) { } , % of & | -> 0 1 7 999999 2.5 km days from"))
def test_the_solver_never_crashes_and_its_value_ends_its_text(text):
    for answer in Solver().answer(Question(text.replace("what-is", "what is ")), lambda _: None):
        assert answer.text.endswith("".join(answer.values))


EXPRESSIONS = st.recursive(
    st.integers(0, 99).map(lambda number: (str(number), Fraction(number))),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(
        lambda parts: (f"({parts[0][0]} {parts[1]} {parts[2][0]})", OPERATIONS[parts[1]](parts[0][1], parts[2][1]))
    ),
    max_leaves=8,
)
OPERATIONS = {"+": Fraction.__add__, "-": Fraction.__sub__, "*": Fraction.__mul__}


@given(EXPRESSIONS)
def test_arithmetic_agrees_with_pythons(expression):
    [answer] = Solver().answer(Question(f"calculate 0 + {expression[0]}"), lambda _: None)
    assert answer.values == (str(expression[1]),)


@given(phrases("0 1 12 31 99 2027 00 / . - : , £ % pm am march мая friday tomorrow in days next @ + kg half"))
def test_dates_times_and_amounts_are_found_inside_their_text(text):
    spans = [(one.start, one.end) for one in (*quantities(text), *builtin_entities(text, date(2027, 1, 31)))]
    spans += [found[1:]] if (found := find_date(text)) else []
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.lists(phrases("0 1 200 . , - e £ kg % ( ) : / yes 2027"), min_size=1, max_size=6), st.booleans())
def test_a_column_has_a_value_for_each_cell(cells, decimal_comma):
    assert len(typed_column("Size", [cell.strip() for cell in cells], decimal_comma).cells) == len(cells)


@given(phrases('greet other @ 0.5 { } [ ] " : , city null 1'))
def test_a_payload_names_a_known_intent_or_none(text):
    parse = read_payload(f"/{text}", {"greet"}, {"city"})
    assert parse is None or parse.intent == "greet"


@given(path=phrases(".. . / / \\ a b.md ~ : \0 %2e"))
def test_no_name_leads_out_of_the_knowledge(tmp_path_factory, path):
    folder = tmp_path_factory.getbasetemp()
    with contextlib.suppress(AskwellError):
        assert folder in knowledge_files.inside(folder, path).resolve().parents


def test_a_large_library_is_searched_as_a_small_one_would_be(demo, monkeypatch):
    embedder = demo.models.english
    entries = demo.knowledge.index.entries(demo.knowledge.index.passage_ids())
    rows = [(entry.id, "" if entry.id % 3 else "staff", vectors.pack(entry.passage, embedder)) for entry in entries]
    exact = vectors.Vectors().changed(rows, None)
    monkeypatch.setattr(vectors, "_SEARCHED_EXACTLY", 0)
    monkeypatch.setattr(vectors, "_RESCORED", 8)
    in_steps = (
        vectors.Vectors().changed([(999, "", rows[0][2]), *rows[:5]], None).changed(rows[5:], {row[0] for row in rows})
    )
    for question in ("how much is delivery", "can i pay monthly", "where is the shop", "battery care"):
        assert in_steps.nearest(vector := embedder.embed(question), {""}, 1) == exact.nearest(vector, {""}, 1)
        assert all(number % 3 for number in in_steps.nearest(vector, {""}, 20))
    assert np.array_equal(in_steps.of(entries[0].id), exact.of(entries[0].id))
