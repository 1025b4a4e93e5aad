"""graph.yml, and tables made from documents."""

import csv
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from core.errors import AskwellError
from tests.helpers import Person, askwell, bot_in, examples, write

TAUGHT, OUTSIDE, FIELDS, RELATIONS, NAMES = examples("docs/tables.md", "yaml")
FILES = {
    "graph.yml": TAUGHT,
    "knowledge/towns.csv": "town,population,mayor_phone\nBirmingham,1145000,0121 496 0001\nEly,20000,01353 496 002",
    "knowledge/deals.csv": "seller,sold to\nAcme,Brix\nCorvo,Dunmore",
    "knowledge/staff.csv": "name,manages\nAda,Bo\nCyril,Dee",
    "knowledge/parts.csv": "part,part of\nspoke,wheel\nwheel,bicycle\nwick,candle",
    "knowledge/animals.csv": (
        "animal,is a,can fly,covering\nbird,vertebrate,yes,feathers\ncanary,bird,,\npenguin,bird,no,"
    ),
}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("taught"), FILES)


@pytest.mark.parametrize(
    "question,values",
    [
        ("which are the big towns", ["Birmingham"]),
        ("who has Brix bought from", ["Acme"]),
        ("who does Bo work with", ["Ada"]),
        ("what is a spoke part of", ["wheel", "bicycle"]),
        ("can a canary fly", ["yes"]),
        ("can a penguin fly", ["no"]),
        ("what covering does a penguin have", ["feathers"]),
    ],
)
def test_annotations_and_rules(taught, question, values):
    assert Person(taught)(question).values == values


def test_an_answer_template(taught):
    assert Person(taught)("how many people live in brum").text.startswith("Birmingham has 1145000 inhabitants.")


@pytest.mark.skipif(not Path("/usr/share/wordnet").exists(), reason="needs wordnet-base, which .ci/run installs")
def test_wordnet_gives_an_unknown_thing_its_kind(taught):
    assert Person(taught)("what covering does a sparrow have").values == ["feathers"]


def test_an_excluded_column_is_nowhere(taught):
    for question in ("what is the mayor phone of Ely", "population of Ely"):
        assert "01353" not in Person(taught)(question).model_dump_json()


@pytest.mark.parametrize("text", ["exclude: [towns.mayor_fone]", "exlude: [towns]", "rules:\n- inverse: sold to"])
def test_mistakes_stop_the_bot_and_name_the_line(tmp_path, text):
    with pytest.raises(AskwellError, match=r"graph\.yml:\d"):
        bot_in(tmp_path, FILES | {"graph.yml": text})


class Outside(BaseHTTPRequestHandler):
    def do_GET(self):
        query = parse_qs(urlparse(self.path).query)
        self.server.asked.append(query)
        if query.get("city") == ["Nowhere"]:
            return self.server.released.wait()
        store = Store()
        store.load('<urn:b> <urn:title> "Emma"; <urn:author> "Jane Austen" .', RdfFormat.TURTLE)
        weather = json.dumps({"current": {"temperature": 12}}).encode()
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(
            store.query(query["query"][0]).serialize(format=QueryResultsFormat.JSON) if "query" in query else weather
        )


def test_outside_sources(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Outside) as server:
        server.asked, server.released = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        listed = OUTSIDE.replace("https://weather.example", address).replace("https://catalogue.example", address)
        bot = bot_in(tmp_path, {"graph.yml": listed})
        for _ in range(2):
            assert Person(bot)("what is the temperature in A&x=1?").text.startswith("It is 12 °C in A&x=1.")
        assert server.asked == [{"city": ["A&x=1"]}]
        assert Person(bot)("who wrote Emma?").values == ["Jane Austen"]
        assert Person(bot)('who wrote x" } UNION { ?b ?p ?value . ?b ?q "Emma').status == "declined"
        assert Person(bot)("what is the temperature in Nowhere").status == "declined"
        server.released.set()
        server.shutdown()


def extracted(folder, template, text):
    write(folder, {"template.yml": template, "in/texts.md": text, "knowledge/.keep": ""})
    arguments = (
        "extract",
        folder / "template.yml",
        folder / "in",
        "-o",
        folder / "knowledge/flats.csv",
        "--bot",
        folder,
    )
    assert askwell(*arguments).returncode == 0
    assert "already exists" in askwell(*arguments).stderr
    return list(csv.DictReader((folder / "knowledge/flats.csv").open(encoding="utf-8-sig")))


def test_fields_are_extracted_merged_and_queried(tmp_path):
    adverts = """
        # Mill View
        A bright flat in Leeds with three rooms. Yours for £950 a month.
        # =Harbour Loft
        This 2-room flat is in Bristol.
        # =Harbour Loft
        Price: £1,200
    """
    rows = extracted(tmp_path, FIELDS, adverts)
    assert [list(row.values())[:4] for row in rows] == [
        ["Mill View", "£950", "3", "Leeds"],
        ["'=Harbour Loft", "£1,200", "2", "Bristol"],
    ]
    assert "Yours for £950" in rows[0]["price (quote)"]
    assert Person(bot_in(tmp_path))("cheapest flat").values == ["Mill View"]


def test_relations_keep_their_direction(tmp_path):
    extracted(
        tmp_path,
        RELATIONS,
        "Frogs eat flies and snails. Frogs are eaten by herons. Frogs do not eat grass. Snails feed on leaves.",
    )
    bot = bot_in(tmp_path)
    assert Person(bot)("what do frogs eat").values == ["flies", "snails"]
    assert Person(bot)("what eats frogs").values == ["herons"]


def test_names_are_merged(tmp_path):
    rows = extracted(
        tmp_path, NAMES, "Anna Lee joined Siemens in Munich. Lee left in May.\n\nИван Петров живёт в Казани."
    )
    found = {row["name"]: (row["kind"], row["mentions"]) for row in rows}
    assert (found["Anna Lee"], found["Munich"], found["Иван Петров"]) == (
        ("person", "2"),
        ("place", "1"),
        ("person", "1"),
    )
