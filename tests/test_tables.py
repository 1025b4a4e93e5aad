"""Questions over tables, through whole turns."""

import pytest

from tests.helpers import Person, askwell, bot_in

FILMS = {
    "knowledge/films.csv": """
        Title,Director,Released,Minutes,Budget
        Interstellar,Christopher Nolan,2014-11-07,169,$165m
        Dunkirk,Christopher Nolan,2017-07-21,106,$100m
        Arrival,Denis Villeneuve,2016-11-11,116,
        Dune,Denis Villeneuve,2021-10-22,155,$165m
        Lady Bird,Greta Gerwig,2017-11-03,94,$10m
    """,
    "knowledge/directors.csv": """
        Director,Country,Born
        Christopher Nolan,Britain,1970
        Denis Villeneuve,Canada,1967
        Greta Gerwig,USA,1983
    """,
    "knowledge/countries.csv": """
        Country,Region,Area,Capital
        Britain,Europe,243610,London
        Canada,America,9984670,Ottawa
        USA,America,9833520,Washington
        Russia,Europe,17098246,Moscow
        Algeria,Africa,2381741,Algiers
        Kenya,Africa,580367,Nairobi
    """,
    "knowledge/matches.csv": """
        Team,Places,Month
        Otters,8,July
        Herons,8,July
        Foxes,5,July
        Badgers,8,June
    """,
    "knowledge/songs.csv": "Song,Band\nNight Bus,The Larks\nCold Tea,Marble Arch\nLow Tide,The Larks",
    "knowledge/clubs.csv": "Player,Club\nTom Reed,Leeds\nTom Reed,Derby\nTom Reed,Fulham\nAl Fox,Derby",
    "knowledge/notes.md": """
        # The Larks

        The Larks are a folk band from Hull. The Larks are led by Nina Cole.

        # Tom Reed

        Tom Reed began his career at Derby, where he made his debut in 2009.

        # Dunkirk

        Dunkirk was filmed on the beaches of northern France.
    """,
}


@pytest.fixture(scope="module")
def cinema(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("cinema"), FILMS)


@pytest.mark.parametrize(
    "question,values",
    [
        ("who directed dune", ["Denis Villeneuve"]),
        ("who directed intersteller", ["Christopher Nolan"]),
        ("films by gerwig", ["Lady Bird"]),
        ("What else did the director of Interstellar direct?", ["Dunkirk"]),
        ("Which is bigger, Russia or the USA?", ["Russia"]),
        ("Which country in Africa has the largest area?", ["Algeria"]),
        ("How many teams played in 8 places in July?", ["2"]),
        ("what is the capital of the country of the director of Arrival", ["Ottawa"]),
        ("which films were released in November 2016", ["Arrival"]),
        ("films released after 2016 not by Nolan", ["Dune", "Lady Bird"]),
        ("which films are longer than 2 hours", ["Interstellar", "Dune"]),
        ("the two longest films", ["Interstellar", "Dune"]),
        ("total minutes of Nolan films", ["275"]),
        ("is Dune longer than Arrival?", ["yes"]),
        ("is Kenya in Europe?", ["no"]),
        ("who is the youngest director", ["Greta Gerwig"]),
        ("which films were released before 2000", []),
    ],
)
def test_questions(cinema, question, values):
    reply = Person(cinema)(question)
    assert (reply.route, reply.values) == ("graph", values)


@pytest.mark.parametrize(
    "question",
    [
        "which horror films did Nolan direct",
        "what is the budget of Arrival",
        "who composed the music for Dune",
        "who directed Jaws",
    ],
)
def test_what_the_tables_do_not_say_is_declined(cinema, question):
    assert Person(cinema)(question).status == "declined"


def test_a_name_in_a_table_does_not_capture_a_fact_in_a_document(cinema):
    assert Person(cinema)("where was Dunkirk filmed").route == "documents"


def test_a_question_in_two_parts(cinema):
    reply = Person(cinema)("who leads the band that wrote Night Bus?")
    assert reply.values == ["Nina Cole"]
    assert [source.file for source in reply.sources] == ["notes.md", "songs.csv"]


def test_text_chooses_between_the_tables_answers(cinema):
    reply = Person(cinema)("at which club did Tom Reed make his debut?")
    assert reply.values == ["Derby"]
    assert {source.file for source in reply.sources} == {"notes.md", "clubs.csv"}


def test_follow_ups_work_on_the_last_result(customer):
    assert len(customer("what does Pipit make").values) == 3
    assert customer("which is cheapest").values == ["Saddle pouch"]
    assert customer("how much does it weigh").values == ["110"]
    assert customer("and the coil lock?").values == ["420"]


@pytest.mark.parametrize(
    "question,values",
    [
        ("helmets in stock that are not by Aldern", ["Junior helmet"]),
        ("lights between £30 and £50", ["Beacon 400"]),
        ("locks under 1 kg", ["Coil lock"]),
        ("how many bags", ["2"]),
        ("average price per category", ["Light: 50", "Helmet: 43.67", "Bag: 34", "Lock: 29.5"]),
        ("the three cheapest accessories", ["Coil lock", "Saddle pouch", "Junior helmet"]),
        ("which brand has the most accessories", ["Pipit"]),
        ("which is heavier, the coil lock or the saddle pouch", ["Coil lock"]),
        ("is the trail helmet in stock", ["no"]),
    ],
)
def test_the_manuals_questions(customer, question, values):
    assert customer(question).values == values


def test_russian(tmp_path):
    table = (
        "Название;Вид;Цена\nСенча;зелёный;450,50 ₽\nАссам;чёрный;300 ₽\nМатча;зелёный;1 200 ₽\nЭрл Грей;чёрный;380 ₽"
    )
    person = Person(bot_in(tmp_path, {"knowledge/чай.csv": table}))
    assert person("сколько стоит сенча").values == ["450,50 ₽"]
    assert person("самый дешёвый зелёный чай").values == ["Сенча"]
    assert person("какой чай дешевле 400 рублей").values == ["Ассам", "Эрл Грей"]
    assert person("какой из них дороже всего").values == ["Эрл Грей"]


def test_long_lists_are_paged(tmp_path):
    rows = "".join(f"Bolt M{n},Steel,{n}\n" for n in range(1, 26))
    person = Person(bot_in(tmp_path, {"knowledge/parts.csv": f"Part,Metal,Price\n{rows}Pin,Brass,1"}))
    first = person("which parts are steel")
    assert (len(first.values), first.text.count("•")) == (25, 10)
    assert person(first.buttons[0].says).text.count("•") == 15


def test_versions_are_never_added_and_parts_are(tmp_path):
    bot = bot_in(
        tmp_path,
        {
            "knowledge/prices-new.csv": "Fruit,Price\nApple,3\nPear,4\nPlum,5",
            "knowledge/prices-old.csv": "Fruit,Price\nApple,2\nPear,4\nFig,9",
            "knowledge/sales-jan.csv": "Date,Shop,Amount\n2026-01-05,York,10\n2026-01-09,Hull,20",
            "knowledge/sales-feb.csv": "Date,Shop,Amount\n2026-02-05,York,1\n2026-02-09,Hull,2",
        },
    )
    assert "disagree" not in Person(bot)("price of pear").text
    assert all(part in Person(bot)("price of apple").text for part in ("Apple is 3", "Apple is 2", "prices-old.csv"))
    assert Person(bot)("how many fruits are there").values == ["3"]
    assert Person(bot)("old price of apple").values == ["2"]
    assert Person(bot)("price of fig").values == ["9"]
    assert Person(bot)("total amount for York").values == ["11"]
    assert "Another version is in prices-old.csv" in askwell("index", "--bot", tmp_path).stdout


def test_restricted_tables_take_no_part(tmp_path):
    files = {
        "askwell.toml": "[restricted]\nstaff = [1]",
        "knowledge/team.csv": "Name,Role\nAda,Cook\nBo,Driver",
        "knowledge/staff/pay.csv": "Name,Salary\nAda,31000\nBo,28000",
    }
    bot = bot_in(tmp_path, files)
    assert Person(bot, scopes=frozenset({"", "folder:staff"}))("what is the salary of the cook").values == ["31000"]
    assert Person(bot)("what is the salary of the cook").status == "declined"


def test_values_stay_values(tmp_path):
    name = 'Nut" } ?v0 . DROP ALL #\\'
    person = Person(bot_in(tmp_path, {"knowledge/parts.tsv": f"Part\tPrice\n{name}\t7\nPin\t1"}))
    assert person("price of nut").values == ["7"]


def test_what_is_not_written_is_not_a_no(tmp_path):
    files = {
        "knowledge/units.csv": "Unit,Pets,Price\nOak,Yes,90\nGull,No,60\nNest,,40",
        "knowledge/bookings.csv": "Ref,Guest,Unit,Arrival\nB1,Li Wu,Oak,2026-08-14\nB2,Al Fox,Nest,2026-07-02",
    }
    bot = bot_in(tmp_path, files)
    assert Person(bot)("which units dont allow pets").values == ["Gull"]
    for question in ("does nest allow pets", "is oak available in august"):
        assert Person(bot)(question).status == "declined"
