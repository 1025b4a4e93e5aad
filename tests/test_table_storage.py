"""Tables as arrays: what they hold, what queries on them give, and when they are loaded."""

import hashlib
import sqlite3
import threading

from hypothesis import given
from hypothesis import strategies as st

from core.packed import PackedRows
from graph.loading.assembling import assemble
from graph.loading.filed import Filed
from graph.query import Extreme, Filter, Query
from graph.running import run
from graph.tables import Attribute
from retrieval.sheet_store import SCHEMA, SheetStore
from tests.helpers import eventually
from tests.table_answers import Tables, sheet


@given(st.lists(st.lists(st.text(max_size=3), max_size=3), max_size=6))
def test_packed_rows_come_back(rows):
    filled = [[*row, *[""] * (3 - len(row))] for row in rows]
    packed = PackedRows(rows, 3)
    assert list(packed) == packed[:] == filled


def test_a_stored_sheet_comes_back_with_the_digest_that_corrections_keep():
    connection = sqlite3.connect(":memory:")
    connection.executescript(SCHEMA)
    store = SheetStore(lambda: connection)
    store.add("a.csv", [sheet("Tea,Price\nSenča,4\nAssam,")])
    [stored] = store.of("a.csv")
    assert (list(stored.rows), list(stored.numbers)) == ([["Senča", "4"], ["Assam", ""]], [2, 3])
    released = (
        '{"name":"","header":["Tea","Price"],"rows":[["Senča","4"],["Assam",""]],"numbers":[2,3],'
        '"is_exact":false,"place":null}'
    )
    assert store.digest("a.csv") == hashlib.blake2b(released.encode(), digest_size=16).hexdigest()
    store.remove("a.csv")
    assert connection.execute("SELECT COUNT(*) FROM sheet_columns").fetchone() == (0,)


@given(
    st.lists(st.tuples(st.sampled_from(["york", "hull"]), st.none() | st.integers(-3, 9)), max_size=8), st.booleans()
)
def test_queries_agree_with_python(drawn, negated):
    rows = [("york", 4), ("hull", 5), *drawn]
    lines = "".join(f"\nPart {n},{town},{'' if price is None else price}" for n, (town, price) in enumerate(rows))
    [table] = assemble([Filed(sheet(f"Name,Town,Price{lines}"), "a.csv", "")], ())
    name, town, price = map(Attribute, table.columns)
    where = (Filter(town, "is", ("york",), negated),)
    kept = {n: one for n, (place, one) in enumerate(rows) if (place == "york") != negated and one is not None}
    assert run(Query(table, (price,), where, aggregate="sum")).values == [sum(kept.values())]
    assert run(Query(table, (name,), (*where, Filter(price, ">", (2.0,))))).rows == [n for n in kept if kept[n] > 2]
    cheapest = [n for n in kept if kept[n] == min(kept.values())]
    assert run(Query(table, (name,), where, Extreme(price, highest=False))).rows == cheapest


def test_many_small_files_are_one_table():
    filed = [Filed(sheet(f"Item,Amount\nA{n},1\nB{n},2"), f"{n}.csv", "") for n in range(300)]
    [table] = assemble(filed, ())
    assert (len(table.origins), table.origins[599].file, str(table.origins[599].place)) == (600, "299.csv", "row 3")


def test_a_long_column_is_worked_out_once(demo, tmp_path):
    sheets = {"parts.csv": sheet("Part,Price" + "".join(f"\nBolt {n},{n % 7}" for n in range(6000)))}
    assert Tables(sheets, demo.models, tmp_path)("price of bolt 5000").values == ("2",)
    kept = {file: file.stat().st_ino for file in tmp_path.iterdir()}
    assert Tables(sheets, demo.models, tmp_path)("price of bolt 5001").values == ("3",)
    assert kept and kept == {file: file.stat().st_ino for file in tmp_path.iterdir()}


def test_others_are_answered_while_a_table_loads_but_never_from_a_removed_one(demo):
    sheets, may_load = {"teas.csv": sheet("Tea,Price\nAssam,3\nSencha,4")}, threading.Event()

    def read(path):
        assert path == "teas.csv" or may_load.wait(120)
        return [sheets[path]]

    ask = Tables(sheets, demo.models, read=read)
    with ask.graphs.watched():
        assert ask("price of assam").values == ("3",)
        sheets["parts.csv"] = sheet("Part,Weight\nNut,7\nPin,1")
        assert ask("price of sencha").values == ("4",)
        may_load.set()
        assert eventually(lambda: ask("weight of the nut")).values == ("7",)
        del sheets["teas.csv"]
        assert not ask("price of assam")
