"""Customers' own words, put to the tables alone."""

import pytest

from core.files.blocks import UNKNOWN, Sheet
from tests.table_answers import Tables, sheet

SHEETS = {
    "prices.csv": """
        Treatment,Duration (min),Price,Notes
        Men's cut,30,£24,
        Children's cut,20,£14,Weekdays only
        Highlights,150,from £110,
        Deep tissue massage,60,£68,Not during pregnancy
        Brow tint,15,£110,
    """,
    "timetable.csv": """
        Day,Start,Class,Teacher
        Mon,07:00,Vinyasa yoga,Priya
        Mon,18:30,Pilates,Tom
        Tue–Thu,12:15,Barre,Elena
        Sat,09:00,Pilates,Tom
        Sun,17:00,Yin yoga,Marco
    """,
    "rooms.csv": "Room,Weekday price,Weekend price\nSingle,50,70\nDouble,80,\nSuite,150,200",
    "admission.csv": "Ticket,Member,Non-member\nSauna,£2,£4\nSquash court,£6.50,£9\nTowel,£1,£1.50",
    "shop.csv": "Description,Qty on hand,Cost\nShampoo,12,£9\nComb,0,£3\nDiffuser,4,£21",
    "animals.csv": "Animal,Eats,Can fly\ncanary,seeds,yes\nfrog,flies,no\nheron,frog,yes",
}


@pytest.fixture(scope="module")
def salon(demo):
    return Tables({name: sheet(text) for name, text in SHEETS.items()}, demo.models)


@pytest.mark.parametrize(
    "question,sentence",
    [
        ("what is the price of highlights", "The price of Highlights is from £110."),
        ("what is the price of the brow tint", "The price of Brow tint is £110."),
        ("how much is the children's cut", "The price of Children's cut is £14. Weekdays only."),
        ("how long is a brow tint", "The duration of Brow tint is 15 min."),
        ("which treatment is the cheapest", "Children's cut has the lowest price: £14. Weekdays only."),
        ("is there a class on friday", "No, I found none for Friday."),
        ("who teaches on wednesday", "The teacher of Barre (Wednesday) is Elena."),
        ("how much is the sauna", "Sauna – member: £2; Non-member: £4."),
        ("do you have combs", "No. Comb – qty on hand: 0."),
    ],
)
def test_sentences_name_what_was_assumed(salon, question, sentence):
    assert salon(question).text == sentence


@pytest.mark.parametrize(
    "question,values",
    [
        ("which classes are on at the weekend", ["Pilates", "Yin yoga"]),
        ("which class is on monday evening", ["Pilates"]),
        ("sauna price for members", ["£2"]),
        ("how much is the sauna if i am not a member", ["£4"]),
        ("how much is the suite", ["150", "200"]),
        ("how much is the suite on saturday", ["200"]),
        ("how many diffusers have you got", ["4"]),
        ("what is sold out", ["Comb"]),
        ("what eats frogs", ["heron"]),
        ("what do frogs eat", ["flies"]),
    ],
)
def test_ordinary_wording(salon, question, values):
    assert list(salon(question).values) == values


@pytest.mark.parametrize(
    "question,thing",
    [("how much is a mens haircut", "Men's cut"), ("kids haircut price", "Children's cut")],
)
def test_cells_are_found_by_meaning(salon, question, thing):
    assert salon.best(question).sources[0].quote.startswith(f"Treatment: {thing};")


@pytest.mark.parametrize(
    "question",
    [
        "what is the weekend price of the double",
        "how much is pilates",
        "what eats herons",
        "how much is a tennis court",
    ],
)
def test_no_other_column_or_row_answers_instead(salon, question):
    assert not (found := salon(question)) or not found.values


def test_a_remark_is_shown_and_not_turned_into_a_yes(salon):
    assert salon("can i have a deep tissue massage if i am pregnant").values == ("Not during pregnancy",)


def test_the_reading_is_in_the_steps_and_not_the_reply(salon):
    answer = salon("cheapest treatment")
    assert "lowest Price" in answer.steps[0].values["reading"]
    assert "Read as" not in answer.text + answer.note
    assert answer.evidence["computed"]


def test_months_are_one_table_whatever_rows_they_share(demo):
    months = {
        f"sales-{month}.csv": sheet(f"Product,Revenue\nLock,10\nBell,{n}") for n, month in enumerate(["jan", "feb"])
    }
    ask = Tables(months, demo.models)
    assert ask("total revenue").values == ("21",)
    assert ask("total revenue in february").values == ("11",)
    assert ask("which month had the highest revenue").values == ("Feb",)
    assert ask("how many products are there").values == ("2",)
    assert "Bell – revenue: 1; month: Feb" in ask("revenue of the bell").text


def test_a_formula_with_no_value_is_never_ranked_as_blank(demo):
    ask = Tables({"parts.xlsx": sheet(f"Part,Metal,Price\nNut,Steel,{UNKNOWN}\nPin,Brass,3\nRod,Brass,5")}, demo.models)
    for question in ("cheapest part", "total price", "parts under 4"):
        assert (ask.best(question).confidence, ask.best(question).evidence["computed"]) == (0, 1)
    assert ask("cheapest brass part").values == ("Pin",)


def test_a_merged_cell_is_added_once(demo):
    rows = [["Saw", "York", "5"], ["Axe", "Hull", "5"], ["Awl", "Hull", "7"]]
    ask = Tables({"orders.xlsx": Sheet("", ["Item", "Town", "Fee"], rows, [2, 3, 4], copies=[(1, 2)])}, demo.models)
    assert ask("total fee").values == ("12",)
    assert ask("total fee for Hull").values == ("12",)


def test_a_sum_gives_its_true_number_of_rows(demo):
    ask = Tables({"ledger.csv": sheet("Shop,Amount\n" + "York,2\nHull,1\n" * 10_000)}, demo.models)
    assert ask("total amount").text == "The total amount comes to 30000 (rows: 20,000)."


def test_opening_hours_and_a_grid_of_days(demo):
    hours = "Day,Opens,Closes\nMonday,09:00,17:30\nWednesday,09:00,20:00\nSaturday,10:00,16:00\nSunday,Closed,Closed"
    grid = "Time,Monday,Tuesday,Wednesday\n09:00,Yoga,Pilates,Yoga\n12:00,Spin,,Barre\n18:00,Circuits,Yoga,Zumba"
    ask = Tables({"hours.csv": sheet(hours), "studio.csv": sheet(grid)}, demo.models)
    assert ask.best("what time do you open on saturday").values == ("10:00",)
    assert [ask.best(f"are you open at 7pm on {day}").values for day in ("wednesday", "monday")] == [("yes",), ("no",)]
    assert ask("what time is zumba").text == "Zumba – time: 18:00; day: Wednesday."
    assert str(ask("what time is zumba").sources[0].place) == "row 4"


def test_a_ranking_in_a_yes_or_no_is_among_all_the_rows(salon):
    assert salon.best("is the brow tint the cheapest treatment").values == ("no",)


def test_an_empty_cell_keeps_the_rest_of_its_row_out(salon):
    answer = salon.best("what is the weekend price of the double")
    assert (answer.confidence, answer.evidence["computed"]) == (0, 1)


def test_from_and_to_keep_their_direction(demo):
    buses = "From,To,Departs,Arrives\nYork,Hull,07:15,08:05\nHull,York,08:30,09:20\nYork,Leeds,10:00,10:40"
    ask = Tables({"buses.csv": sheet(buses)}, demo.models)
    assert ask.best("what time is the bus from hull to york").values == ("08:30",)
    assert ask.best("what time is the bus to hull from york").values == ("07:15",)
