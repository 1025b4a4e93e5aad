"""Sheets as people lay them out. Each is written here with / between its rows."""
# ruff: noqa: E501  # a case is easier to read on one line

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UnreadableFileError
from core.files.layout.grid import Grid, Merge
from core.files.layout.reading import sheet_blocks, table_blocks


def grid(text, **layout):
    return Grid([row.strip().split(",") for row in text.split(" /")], **layout)


def tables(text, **layout):
    sheets = [block.sheet for block in sheet_blocks(grid(text, **layout)) if block.sheet]
    return [" / ".join(",".join(row) for row in [sheet.header, *sheet.rows]) for sheet in sheets]


def prose(text):
    return [block.text for block in sheet_blocks(grid(text)) if block.kind in ("paragraph", "item")]


@pytest.mark.parametrize(
    "text",
    [
        "Brand,Price / Shell,30 / Castrol,41 / Total,22",
        "Item,Price / Helmet,10 / Lock,20 / Pump,30",
        "Plan,Price / Mini,5 / Basic,10 / Plus,15 / Max,30",
        "Service,Minutes,Price / Cut,30,24 / Colour,60,55 / Dry,15,12 / Cut & colour & dry,105,91",
        "No,Item,Stock / 1,Saw,1 / 2,Axe,1 / 3,Awl,2",
        "Item,Price,Note / Saw,10,Sharp / Axe,20,Heavy / Awl,30, / Pin,4, / Peg,7,",
        "Product,Price / Total Care,9 / Sum of Us,12 / Plain,5",
        "Region,2025,2026 / North,120,130 / South,90,95",
        "Bike,1 day,3 days / Town,£15,£40 / Tandem,£30,£80",
        "Qty,10,50,100 / Flyers,5,20,35 / Cards,8,30,50",
        "Size,36,38,40 / Boot,4,0,7 / Clog,2,9,1",
        "Day,Class,Teacher / Monday,Yoga,Priya / Monday,Barre,Tom",
        "Item,Price / Saw,9 / Special,POA / Axe,8",
        "Year,Winner,Score / 2024,Leeds,3 / 2025,York,2",
        "Room,Price,Notes / Single,50, / Double,, / Suite,90,",
        "Service,Price / Delivery,£5 / Storage,£9 / Support,£20",
        "Service,Charge / Delivery,£5 / Deposit,20% / Support,£20 / Storage,2 weeks",
    ],
)
def test_a_plain_table_is_left_as_it_is(text):
    assert tables(text) == [text]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (",Low,,High, / Cabin,Day,Week,Day,Week / Wren,5,30,9,50", "Cabin,Low Day,Low Week,High Day,High Week / Wren,5,30,9,50"),
        ("Room,Sleeps,Price, / ,,Weekday,Weekend / Twin,2,50,70", "Room,Sleeps,Price Weekday,Price Weekend / Twin,2,50,70"),
        (",2025,,2026, / Item,Q1,Q2,Q1,Q2 / Saw,1,2,5,9", "Item,2025 Q1,2025 Q2,2026 Q1,2026 Q2 / Saw,1,2,5,9"),
        ("Item,Sales,,Cost, / ,2025,2026,2025,2026 / Saw,1,2,5,9", "Item,Sales 2025,Sales 2026,Cost 2025,Cost 2026 / Saw,1,2,5,9"),
        ("Zone,Adult,Adult,Child,Child / Zone,One,Two,One,Two / A,4,7,2,3", "Zone,Adult One,Adult Two,Child One,Child Two / A,4,7,2,3"),
        ("Day,Morning,,Evening, / ,Class,Teacher,Class,Teacher / Mon,Yoga,Jo,Barre,Al", "Day,Morning Class,Morning Teacher,Evening Class,Evening Teacher / Mon,Yoga,Jo,Barre,Al"),
        (",,Price, / Room,Sleeps,Weekday,Weekend / Twin,2,50,70 / Suite,4,90,99", "Room,Sleeps,Price Weekday,Price Weekend / Twin,2,50,70 / Suite,4,90,99"),
        (",Values, / Area,Visitors,Takings / Cafe,12,840 / Shop,9,125", "Area,Visitors,Takings / Cafe,12,840 / Shop,9,125"),
        (",Low,,High, / Prices per night / Cabin,Day,Week,Day,Week / Wren,5,30,9,50", "Cabin,Low Day,Low Week,High Day,High Week / Wren,5,30,9,50"),
        ("Starters / Soup,£5 / Bread,£3 / / Mains / Pie,£12 / Fish,£14", "Name,Price,section / Soup,£5,Starters / Bread,£3,Starters / Pie,£12,Mains / Fish,£14,Mains"),
        ('Day,Class,Teacher / Mon,Yoga,Jo / ",Barre," / Tue,Spin,ditto', "Day,Class,Teacher / Mon,Yoga,Jo / Mon,Barre,Jo / Tue,Spin,Jo"),
        ("Dish,Price / Starters / Soup,£5 / Bread,£3 / Mains / Pie,£12 or £8 for a half portion / Fish,£14", "Dish,Price,section / Soup,£5,Starters / Bread,£3,Starters / Pie,£12 or £8 for a half portion,Mains / Fish,£14,Mains"),
        ("Item,Price / ---,--- / Saw,9 / Axe,8", "Item,Price / Saw,9 / Axe,8"),
        ("Item,Weight,Price / ,kg,£ / Saw,2,9", "Item,Weight (kg),Price (£) / Saw,2,9"),
        ("Plan,Basic,Pro / Price,£5,£9 / Storage,5 GB,50 GB / Phone help,no,yes", "Plan,Price,Storage,Phone help / Basic,£5,5 GB,no / Pro,£9,50 GB,yes"),
        ("Bike,Towpath,Ridgeway / Price,540,1150 / Weight,13,10", "Bike,Price,Weight / Towpath,540,13 / Ridgeway,1150,10"),
        ("Van,Small,Large / Daily hire,£40,£70 / Payload,600 kg,1200 kg", "Van,Daily hire,Payload / Small,£40,600 kg / Large,£70,1200 kg"),
        ("Bike,Kite,Ridge / Price,540,1150 / Gears,7,22 / Wheel,26,29", "Bike,Price,Gears,Wheel / Kite,540,7,26 / Ridge,1150,22,29"),
        ("Name,Ada,Bob / Role,Vet,Nurse / Days,Mon,Tue", "Name,Role,Days / Ada,Vet,Mon / Bob,Nurse,Tue"),
        ("Helmet,10,20,30 / Lock,14,30,2", "Name,Column 2,Column 3,Column 4 / Helmet,10,20,30 / Lock,14,30,2"),
        ("Kind,Item,Sold / Bikes,, / ,Kite,5 / ,Ridge,7 / ,Sum,12 / Parts,, / ,Tyre,4", "Kind,Item,Sold / Bikes,Kite,5 / Bikes,Ridge,7 / Parts,Tyre,4"),
        ("Saw,£9,4 / Axe,£8,2", "Name,Price,Column 3 / Saw,£9,4 / Axe,£8,2"),
        ("Full service,75 / Safety check,25 / Wash,10", "Name,Column 2 / Full service,75 / Safety check,25 / Wash,10"),
        ("Пила,900 ₽ / Топор,800 ₽", "Название,Цена / Пила,900 ₽ / Топор,800 ₽"),
        ("Yoga,Monday,Priya / Barre,Monday,Tom", "Name,Column 2,Column 3 / Yoga,Monday,Priya / Barre,Monday,Tom"),
        ("Town / Leeds / York / Hull", "Town / Leeds / York / Hull"),
        ("Leeds / York / Hull", "Name / Leeds / York / Hull"),
        ("Towns that we deliver to / Leeds / York / Hull", "Towns that we deliver to / Leeds / York / Hull"),
        ("Dish,Price / Starters / Soup,5 / Mains / Pie,9", "Dish,Price,section / Soup,5,Starters / Pie,9,Mains"),
        ("May / Item,Sold / Saw,3 / / June / Item,Sold / Saw,4", "Item,Sold,section / Saw,3,May / Saw,4,June"),
        ("Item,Price,,Item,Price / Saw,9,,Awl,2 / Axe,8,,Pin,1", "Item,Price / Saw,9 / Axe,8 / Awl,2 / Pin,1"),
        ("Item,Q1,,Q2,Q3 / Saw,9,,3,2 / Axe,8,,4,1", "Item,Q1,Q2,Q3 / Saw,9,3,2 / Axe,8,4,1"),
        ("Day,Time,Class / Mon,09:00,Yoga / ,18:00,Barre / Tue,09:00,Spin", "Day,Time,Class / Mon,09:00,Yoga / Mon,18:00,Barre / Tue,09:00,Spin"),
        ("Item,Sold / Saw,130 / Axe,215 / Awl,75 / Everything,420", "Item,Sold / Saw,130 / Axe,215 / Awl,75"),
        ("Item,Sold / Saw,100 / Axe,200 / Awl,50 / Pin,70 / Year,420", "Item,Sold / Saw,100 / Axe,200 / Awl,50 / Pin,70"),
        ("Item,Sold / World,420 / Saw,130 / Axe,215 / Awl,75", "Item,Sold / Saw,130 / Axe,215 / Awl,75"),
        ("Month,Sold / Jan,10 / Feb,20 / Mar,30 / Q1,60 / Apr,5 / May,7 / Jun,9 / Q2,21 / H1,81", "Month,Sold / Jan,10 / Feb,20 / Mar,30 / Apr,5 / May,7 / Jun,9"),
        ("Area,Item,Sold / N,Saw,10 / N,Axe,20 / N,All,30 / S,Saw,5 / S,Axe,7 / S,All,12", "Area,Item,Sold / N,Saw,10 / N,Axe,20 / S,Saw,5 / S,Axe,7"),
        ("Area,Item,Sold / N,Saw,10 / N,Axe,20 / ,,30 / S,Saw,5 / ,,5", "Area,Item,Sold / N,Saw,10 / N,Axe,20 / S,Saw,5"),
        ("Area,Item,Sold / N,,30 / N,Saw,10 / N,Axe,20 / S,,12 / S,Saw,5 / S,Axe,7", "Area,Item,Sold / N,Saw,10 / N,Axe,20 / S,Saw,5 / S,Axe,7"),
        ("Item,Price,Sold,Taken / Saw,9,2,18 / Axe,8,3,24 / Zusammen,,5,42", "Item,Price,Sold,Taken / Saw,9,2,18 / Axe,8,3,24"),
        ("Item,Sold / Saw,10 / Axe,20 / Total,30 / Average,15", "Item,Sold / Saw,10 / Axe,20"),
        ("Item,Sold / Saw,10 / Axe,20 / Awl,9 / Total,30", "Item,Sold / Saw,10 / Axe,20 / Awl,9"),
        ("Item,Cost / Saw,3.33 / Axe,3.33 / Awl,3.33 / All,10.00", "Item,Cost / Saw,3.33 / Axe,3.33 / Awl,3.33"),
        ("Brand,Oil,Sold / Shell,Helix,30 / Total,Quartz,22 / Mobil,Super,35 / Total,,87", "Brand,Oil,Sold / Shell,Helix,30 / Total,Quartz,22 / Mobil,Super,35"),
        ("Brand,Oil,Price / Shell,Helix,30 / Mobil,Super,35 / Total,Quartz,52", "Brand,Oil,Price / Shell,Helix,30 / Mobil,Super,35 / Total,Quartz,52"),
        ("Invoice no,1042 / Date,2026-04-30 / / Item,Qty,Cost / Saw,2,18 / Axe,1,8 / Net,,26 / VAT,,5 / To pay,,31", "Item,Qty,Cost / Saw,2,18 / Axe,1,8"),
    ],
)  # fmt: skip
def test_one_table_among_what_people_put_around_it(text, read):
    assert tables(text) == [read]


@pytest.mark.parametrize("between", [" / / ", " / / Workshop / ", " / Workshop / ", " / / / Workshop / / "])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Bike,Price,Weight / Towpath,540,13 / Ridgeway,1150,10", "Job,Fee / Check,25 / Wash,9"),
        ("Bike,Price / Towpath,540 / Ridgeway,1150", "Day,Opens,Closes / Monday,09:00,17:00 / Sunday,10:00,16:00"),
        ("Bike,Price / Towpath,540 / Ridgeway,1150", "Mechanic,Speciality / Jo,Wheels / Al,Gears"),
        ("Class,Teacher / Yoga,Jo / Barre,Al", "Room,Location / Loft,Upstairs / Hall,Annexe"),
        ("Class,Teacher / Yoga,Jo / Barre,Al", "Pass,Fee / Single,9 / Monthly,60"),
        ("Region,2025,2026 / North,120,130 / South,90,95", "Product,2025,2026 / Saw,12,13 / Axe,9,19"),
    ],
)
def test_tables_above_one_another(first, between, second):
    assert tables(first + between + second) == [first, second]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Bike,Price / Towpath,540 / Ridgeway,1150", "Service,Cost / Check,25 / Wash,9"),
        ("Coffee,Small,Large / Latte,£3,£4 / Mocha,£4,£5", "Tea,Small,Large / Green,£2,£3 / Chai,£3,£4"),
    ],
)
def test_tables_with_nothing_between_them(first, second):
    assert tables(f"{first} / {second}") == [first, second]


def test_tables_side_by_side():
    text = "Bike,Price,,Job,Fee / Towpath,540,,Check,25 / Ridgeway,1150,,Wash,9"
    assert tables(text) == ["Bike,Price / Towpath,540 / Ridgeway,1150", "Job,Fee / Check,25 / Wash,9"]


@pytest.mark.parametrize(
    "text",
    [
        "Item,Price,,Notes / Saw,9,,Delivery is free. / Axe,8 / Awl,2",
        "Item,Price, / Saw,9,Delivery is free. / Axe,8",
        "Delivery is free. / / Item,Price / Saw,9 / Axe,8",
        "Item,Price / Saw,9 / Axe,8 / Delivery is free.",
        "Notes / Delivery is free. / We shut on Sundays.",
    ],
)
def test_notes_are_text_and_belong_to_no_row(text):
    assert "Delivery is free." in prose(text)
    assert "free" not in "".join(tables(text))


@pytest.mark.parametrize(
    "text",
    [
        "Invoice number,1042 / Date,2026-04-30 / Amount due,£31",
        "Our ref:,1042 / Yours:,77 / Amount due:,£31",
        "Invoice number,1042,Date,2026-04-30 / Amount due,£31,,",
        "Billed to,Acme Ltd / Issued,2026-04-30 / Pay within,30 days / Amount due,£31",
    ],
)
def test_labels_and_values_are_no_header(text):
    blocks = table_blocks(grid(text))
    assert "Amount due: £31" in [block.text for block in blocks]
    assert not any(block.sheet for block in blocks)


def test_a_documents_comparison_is_quoted_as_written_and_queried_by_plan():
    *lines, whole = table_blocks(grid("Plan,Basic,Pro / Price,£5,£9 / Storage,5 GB,50 GB", marked_rows={0}))
    assert (lines[0].text, whole.sheet.rows[0]) == ("Plan: Price; Basic: £5; Pro: £9", ("Basic", "£5", "5 GB"))


def test_a_term_and_its_meaning_are_no_header():
    blocks = table_blocks(grid("Deposit,A quarter is due when you book. / Pets,Two at most. / Smoking,Outside only."))
    assert [block.text for block in blocks][:2] == ["Deposit: A quarter is due when you book.", "Pets: Two at most."]


def test_a_reference_table_of_fields_is_not_turned():
    text = "Key,Meaning,Needed / name,What it is called,yes / price,What it costs,no"
    assert tables(text, marked_rows={0}) == [text]


def test_a_merged_cell_applies_to_all_that_it_spans_and_is_marked_as_a_copy():
    merges = [Merge(range(1, 3), range(1, 3))]
    [block] = sheet_blocks(grid("Room,Weekday,Weekend / Twin,50, / Double,, / Suite,90,99", merges=merges))
    assert list(block.sheet.rows) == [("Twin", "50", "50"), ("Double", "50", "50"), ("Suite", "90", "99")]
    assert block.sheet.copies == [(1, 1), (1, 2)]


def test_a_total_may_count_a_hidden_row():
    assert tables("Item,Sold / Saw,10 / Old,900 / Axe,20 / Total,930", hidden_rows={2}) == [
        "Item,Sold / Saw,10 / Axe,20"
    ]


CELLS = st.sampled_from(["", "", "", "a", "Total", "12", "24", "£5", "kg", "Name", "Price", "* note", "Due:", "2026"])
SPANS = st.builds(lambda start, size: range(start, start + size), st.integers(0, 4), st.integers(1, 3))


@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=9),
    st.lists(st.builds(Merge, SPANS, SPANS), max_size=1),
    *[st.sets(st.integers(0, 6), max_size=2)] * 3,
)
def test_any_grid_gives_sheets_as_wide_as_their_headers(cells, merges, marked, hidden_rows, hidden_columns):
    for read in (sheet_blocks, table_blocks):
        with contextlib.suppress(UnreadableFileError):
            for sheet in (block.sheet for block in read(Grid(cells, merges, marked, hidden_rows, hidden_columns))):
                assert sheet is None or {len(row) for row in sheet.rows} == {len(sheet.header)}
