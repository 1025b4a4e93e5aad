"""A language is a folder of data. Spanish has no line of Python, and shows that this is so."""

import ast
import os
import re
import shutil
import subprocess
import sys
from datetime import date

import pytest

from core.errors import AskwellError
from core.text import packs
from core.text.detection import language_of
from core.text.words import content_words, stems
from generation.catalogue import blanks
from nlu.entities.builtin import builtin_entities
from nlu.language import reply_language
from nlu.question import analyse
from tests.helpers import ROOT, Person, bot_in, examples, write
from tests.test_forms import finished

HOSTAL = {
    "askwell.toml": 'contact = "hola@example.com"',
    "domain.yml": """
        nlu:
        - intent: reserva
          examples: |
            - quiero reservar una habitación
            - me gustaría hacer una reserva
            - necesito una habitación para el viernes
        slots:
          tipo: {type: categorical, values: [individual, doble]}
        forms:
          reserva_form: {required_slots: [tipo, fecha_entrada, fecha_salida, nombre, teléfono, correo]}
    """,
    "knowledge/guía.md": """
        # Hostal del Puerto

        ## Desayuno

        El desayuno se sirve de 7:30 a 10:00 en la terraza y cuesta 9 euros por persona.

        ## Mascotas

        Se admiten perros pequeños con un suplemento de 15 euros por noche.

        ## Aparcamiento

        El hostal no tiene garaje, pero hay un aparcamiento público en la calle Mayor.
    """,
}


@pytest.fixture(scope="module")
def hostal(tmp_path_factory):
    return bot_in(tmp_path_factory.mktemp("hostal"), HOSTAL)


def test_spanish_dialogue(hostal):
    person = Person(hostal)
    assert person("hola").text.startswith("¡Hola!")
    assert person("necesito ayuda").intent == "help"
    assert person("me llamo Lucía").text == "Anotado. Tu nombre es Lucía."
    assert "hola@example.com" in person("esto no sirve, pásame con un encargado").text
    assert person("when is breakfast served?").language == "en"
    assert person("muchas gracias").text == "¡De nada!"


@pytest.mark.parametrize(
    ("question", "words"), [("¿A qué hora se sirve el desayuno?", "7:30"), ("se admite un perro pequeño", "15 euros")]
)
def test_spanish_documents(hostal, question, words):
    reply = Person(hostal)(question)
    assert words in reply.text
    assert (reply.language, reply.sources[0].file) == ("es", "guía.md")


def test_a_spanish_form(hostal):
    person = Person(hostal)
    person("quiero reservar una habitación doble del 12 al 15 de mayo de 2041")
    assert "No tengo ese dato" in person("el mismo de siempre").text
    for text in (
        "soy María de la Cruz",
        "seis once veintidós treinta y tres cuarenta",
        "maria arroba example punto es",
    ):
        person(text)
    assert "He actualizado" in person("perdón, salimos el 16").text
    assert [list(form.values()) for form in finished(person)] == [
        ["doble", "2041-05-12", "2041-05-16", "María de la Cruz", "611223340", "maria@example.es"]
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("mañana a las 9 de la mañana", ["2027-03-11", "09:00"]),
        ("pasado mañana a las cinco y media", ["2027-03-12", "17:30"]),
        ("el miércoles que viene", ["2027-03-17"]),
        ("dentro de dos semanas", ["2027-03-24"]),
        ("quiero ir el 03/04", ["2027-04-03"]),
        ("el primero de abril", ["2027-04-01"]),
        ("una mesa para once personas", [11]),
        ("somos treinta y cinco", [35]),
        ("I only want to pay once", []),
    ],
)
def test_spanish_dates_and_numbers(text, values):
    assert [entity.value for entity in builtin_entities(text, date(2027, 3, 10))] == values


def test_spanish_words_leave_english_alone():
    assert stems("las habitaciones del hostal") == stems("habitación hostal")
    assert content_words("flights from El Paso for my son") == ["flights", "el", "paso", "son"]
    assert analyse("¿Cuál es el precio máximo?", "es").expects == "quantity"
    assert language_of("do you serve tapas") == "en"


@pytest.mark.parametrize(
    ("text", "so_far", "language"),
    [
        ("hola", "en", "es"),
        ("tienen wifi?", "en", "es"),
        ("María de la Cruz", "en", "en"),
        ("chile con carne", "en", "en"),
        ("Buenos Aires", "en", "en"),
        ("ok", "es", "es"),
        ("iPhone Pro Max", "ru", "ru"),
        ("thanks", "es", "en"),
        ("скільки коштує доставка", "en", "en"),
    ],
)
def test_only_a_clear_message_changes_the_language_of_replies(text, so_far, language):
    assert reply_language(text, so_far, packs.languages()) == language


@pytest.mark.parametrize("language", packs.languages()[1:])
def test_a_pack_has_no_message_or_topic_that_nothing_reads(language):
    english = packs.messages("en")
    assert all(blanks(text) <= blanks(english[key]) for key, text in packs.messages(language).items())
    source = "".join(path.read_text() for path in ROOT.glob("[a-su-z]*/**/*.py"))
    files = (ROOT / "data/languages" / language).glob("*.toml")
    assert [file.name for file in files if f'"{file.stem}' not in source] == []


def test_russian_has_every_message_with_the_same_blanks():
    english, russian = ({key: blanks(text) for key, text in packs.messages(one).items()} for one in ("en", "ru"))
    assert russian == english


def test_a_source_in_another_language_serves_unless_the_users_own_has_one(tmp_path):
    english = "# Breakfast\n\nBreakfast costs £14.\n\n# Dogs\n\nDogs are welcome for £9 a night."
    bot = bot_in(tmp_path, {"knowledge/en.md": english, "knowledge/ru.md": "# Завтрак\n\nЗавтрак стоит £14."})
    asked = ("сколько стоит завтрак", "how much is breakfast")
    assert [Person(bot)(text).sources[0].file for text in asked] == ["ru.md", "en.md"]
    reply = Person(bot)("Сколько стоит ночь с собакой?")
    assert "£9" in reply.text
    assert (reply.language, reply.sources[0].file) == ("ru", "en.md")


def test_the_operator_translates_the_bots_sentences(tmp_path):
    files = {
        "knowledge/haus.md": "# Frühstück\n\nDas Frühstück kostet 14 Euro.",
        "messages/de.toml": examples("docs/languages.md", "toml")[0],
    }
    assert "Quelle: haus.md" in Person(bot_in(tmp_path, files))("Wie viel kostet das Frühstück?").text
    with pytest.raises(AskwellError, match=r"de\.toml"):
        bot_in(tmp_path, {"messages/de.toml": 'source = "{citation.__class__}"'})


def test_the_language_that_the_docs_add_works(tmp_path):
    pack = shutil.copytree(ROOT / "data", tmp_path / "data") / "languages"
    write(pack, {text.split()[1]: text for text in examples("docs/languages.md", "toml")[1:]})
    script = """if True:
        from datetime import date
        from core.text.words import stems
        from generation.catalogue import own_messages
        from nlu.builtin import builtin_intent
        from nlu.entities.builtin import builtin_entities
        from nlu.language import reply_language
        said = own_messages()[reply_language("buongiorno", "en", own_messages())]["greeting_plain"]
        days = [found.value for found in builtin_entities("dal 12 al 15 maggio", date(2027, 1, 1))]
        print(said, builtin_intent("ciao"), stems("prenotazioni") == stems("prenotazione"), *days)
    """
    path = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | path, text=True)
    assert printed == "Ciao! Fammi una domanda. greet True 2027-05-12 2027-05-15\n"


def test_the_code_that_understands_has_no_russian():
    files = [path for folder in ("nlu", "core/text", "vqa", "bot/rasa") for path in (ROOT / folder).rglob("*.py")]
    strings = [
        (path.name, node.value)
        for path in files
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [found for found in strings if re.search("[а-я]{2}", found[1])] == []
