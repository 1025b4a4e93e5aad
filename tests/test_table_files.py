"""Tables as people save them."""

import json
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.answers import AnswerType
from core.errors import UnreadableFileError
from core.files.formats import read_file
from core.scope import PUBLIC
from graph.loading.assembling import assemble
from graph.loading.cells import typed_column
from graph.loading.filed import Filed
from graph.loading.formats import has_decimal_commas
from tests.helpers import Person, bot_in

CLEAN = {"Item": [("saw",), ("axe",)], "Price": [(1234.5,), (8.0,)], "Added": [(20260430.0,), (20260102.0,)]}


def table_in(path, text=None):
    if text is not None:
        path.write_text(text, encoding="utf-8")
    [table] = assemble([Filed(block.sheet, path.name, "") for block in read_file(path, None) if block.sheet], ())
    return table


def cells(table):
    return {column.name: column.cells for column in table.columns}


@pytest.mark.parametrize(
    "name,text",
    [
        ("a.csv", "Item,Price,Added\nSaw,1234.5,2026-04-30\nAxe,8,2026-01-02"),
        ("a.csv", "sep=;\nItem;Price;Added\nSaw;1.234,50 €;30.04.2026\nAxe;8,00 €;02.01.2026\n;;"),
        (
            "a.csv",
            'Price list,,\n,,\nItem,Price,Added\nSaw,"$1,234.50",4/30/2026\n\nAxe,$8,1/2/2026\nTotal,"$1,242.50",',
        ),
        (
            "a.tsv",
            "\tItem\tPrice\tAdded\n\tSaw\t1 234,5\t30 Apr 2026\n\tAxe\t8\tJanuary 2, 2026\n\t* prices include VAT",
        ),
        (
            "a.json",
            json.dumps(
                {
                    "data": [
                        {"Item": "Saw", "Price": 1234.5, "Added": "2026-04-30"},
                        {"Item": "Axe", "Price": 8, "Added": "2026-01-02"},
                    ]
                }
            ),
        ),
        ("a.md", "|Item|Price|Added|\n|-|-|-|\n|Saw|1234.5|2026-04-30|\n|Axe|8|2026-01-02|"),
    ],
)
def test_spellings_give_the_clean_table(tmp_path, name, text):
    assert cells(table_in(tmp_path / name, text)) == CLEAN


def test_hidden_sheets_and_columns_are_left_out(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Item", "Cost", "Price", "Added"],
        ["Saw", 1, 1234.5, date(2026, 4, 30)],
        ["Axe", 2, 8, date(2026, 1, 2)],
    ]:
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = True
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert cells(table_in(tmp_path / "a.xlsx")) == CLEAN


@pytest.mark.parametrize("values,cause", [(["03/04/2026", "05/06/2026"], "day or the month"), (["£5", "€6"], "mixes")])
def test_what_is_ambiguous_stays_text_and_says_why(values, cause):
    column = typed_column("A", values, decimal_comma=False)
    assert column.kind == "text"
    assert cause in column.note


def test_mixed_units_are_converted():
    assert typed_column("Weight", ["500 g", "2 kg", "20 g"], decimal_comma=False).cells == [(500,), (2000,), (20,)]


@pytest.mark.parametrize("text,cause", [("A,B\nx,1\ny,2\nz,1,200", "row 4")])
def test_broken_tables_name_the_cause(tmp_path, text, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        table_in(tmp_path / "a.csv", text)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_survive_any_locale(cents, marks):
    written = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    column = typed_column("Amount", written, has_decimal_commas(written))
    assert column.cells == [(amount / 100,) for amount in cents]


WORDS = (
    "helmet lock Pipit price weight brand not or and than most cheapest under 50 1 kg per average how many which of "
    "the same second in stock July"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=9))
def test_any_words_can_be_parsed_and_run(demo, said):
    for reading in demo.graphs.seen_with(PUBLIC).readings(" ".join(said), AnswerType.THING, {}, date(2026, 1, 1)):
        assert set(reading.result.rows) <= set(range(9))


def test_rdf(tmp_path):
    turtle = """
        @prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :f1 a :Film; rdfs:label "Solaris"@en, "Солярис"@ru; :director :p1; :runningTime 167 .
        :f2 a :Film; rdfs:label "Stalker"; :director :p1; :runningTime 161 .
        :f3 a :Film; rdfs:label "Alien"; :director :p2; :runningTime 117 .
        :p1 a :Person; rdfs:label "Andrei Tarkovsky"; :birthPlace :Zavrazhye .
        :p2 a :Person; rdfs:label "Ridley Scott"; :birthPlace :South_Shields .
    """
    person = Person(bot_in(tmp_path, {"knowledge/films.ttl": turtle}))
    assert person("what is the birth place of the director of Alien").values == ["South Shields"]
    assert person("longest film by Tarkovsky").values == ["Solaris"]


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["310", "1.200", "#DIV/0!"], [(310,), (1200,), ()]),
        (["0.500", "1.200", "310"], [(0.5,), (1.2,), (310,)]),
        (["310", "1.234"], [("310",), ("1.234",)]),
    ],
)
def test_a_point_may_part_thousands(cells, read):
    assert typed_column("Weight", cells, decimal_comma=False).cells == read
