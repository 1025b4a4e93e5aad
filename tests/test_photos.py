import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from tests.helpers import Person, bot_in, demo_copy
from tests.media import RECEIPT, ball, document, needs_cyrillic, photos, saved, writing

ERRORS = """
# Display errors

## E41

Error E41 means that the battery is too cold. Warm it indoors for an hour.

## E42

Error E42 means that the speed sensor is loose. Tighten the magnet on the rear wheel.
"""
CHEQUE = "ООО «Ромашка»\nКассовый чек\nМолоко\t89,90\nХлеб белый\t45,00\nИТОГО\t134,90"
LEASE = [
    "Tenancy agreement\nThis agreement is made between the parties.",
    "The deposit for the flat is 950 pounds.\nIt is due on signing.",
]


def scan(pages):
    first, *rest = map(writing, pages)
    return saved(first, "PDF", save_all=True, append_images=rest)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    notes = {"knowledge/errors.md": ERRORS, "knowledge/plan.txt": "floor plan of the second storey"}
    folder = demo_copy(tmp_path_factory.mktemp("shop"), notes)
    (folder / "knowledge/plan.png").write_bytes(saved(ball("grey")))
    (folder / "knowledge/notice.jpg").write_bytes(
        saved(writing("The cafe upstairs closes at 4 pm on Fridays."), "JPEG")
    )
    (folder / "knowledge/club.pdf").write_bytes(scan(["Cycling club rules", "Club membership costs 35 pounds a year."]))
    return bot_in(folder)


@pytest.fixture
def user(shop):
    return Person(shop)


def test_a_photo_stays_until_the_talk_moves_on(user):
    assert user("what colour is this?", media=photos(ball("red"))).values == ["red"]
    assert user("what shape is it").values[0] in ("circle", "round")
    assert user("what time is breakfast?").status == "declined"
    assert user("how much is the towpath").route == "documents"
    assert user("how much does it weigh").values == ["13 kg"]
    assert user("what colour is the ball in the photo").values == ["red"]


def test_a_look_never_answers_for_the_business(user):
    assert user("do you sell this?", media=photos(ball("red"))).status == "declined"
    assert "£75" in user("how much is a full service", media=photos(ball("red"))).text


def test_a_photo_alone_is_described(user):
    reply = user(media=photos(writing(RECEIPT)))
    assert reply.status == "asking"
    assert "It shows text" in reply.text


def test_an_album_gets_one_answer_about_each(user):
    reply = user("what colour is this?", media=photos(ball("red"), ball("dodgerblue")))
    assert reply.values == ["red", "blue"]
    assert "number 2" in reply.text


def test_a_russian_question(user):
    assert user("какого цвета круг?", media=photos(ball("red"))).values == ["красный"]
    assert user("какого цвета карбюратор на фото?").status == "declined"


def test_a_receipt(user):
    user(media=photos(writing(RECEIPT)))
    for question, value in {
        "whats the total": "$18.84",
        "how much did i pay": "$18.84",
        "how much was the hammer": "$12.50",
        "how much is the vat": "$3.14",
        "what is the order number": "A-7731",
        "what is the date": "12/03/2026",
        "which shop is it from": "Marlow Hardware Ltd",
        "what is the address": "14 Bridge Street, Reading RG1 2LU",
        "what is the phone number": "0118 496 0123",
    }.items():
        assert user(question).values == [value], question
    assert user("how much was the screwdriver").status == "declined"


def turned_by_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize(
    "make",
    [
        lambda: turned_by_exif(writing(RECEIPT)),
        lambda: saved(writing(RECEIPT).rotate(90, expand=True)),
        lambda: saved(writing(RECEIPT).rotate(180)),
        lambda: saved(writing(RECEIPT).rotate(4, Image.BICUBIC, expand=True, fillcolor="white")),
        lambda: saved(writing(RECEIPT, paper=(0, 0, 0, 0))),
        lambda: saved(writing(RECEIPT, "white", (0, 0, 0, 0)), "WEBP"),
        lambda: saved(writing(RECEIPT).convert("CMYK"), "JPEG"),
        lambda: saved(writing(RECEIPT), "HEIF"),
    ],
)
def test_pictures_as_people_send_them(user, make):
    user(media=photos(b""))  # registers HEIC, and a refusal must not get in the way
    assert user("what is the total?", media=photos(make())).values == ["$18.84"]


@pytest.mark.parametrize(
    "make,cause",
    [
        (lambda: saved(Image.new("1", (9000, 9000))), "64 megapixels"),
        (lambda: saved(Image.new("1", (20_000, 20_000))), "64 megapixels"),
        (lambda: saved(ball("red"))[:300], "damaged"),
    ],
)
def test_refusals_name_the_cause(user, make, cause):
    assert cause in user("what is this?", media=photos(make())).text


def test_a_screenshot_is_explained_from_the_knowledge(user):
    reply = user("what does this mean?", media=photos(writing("Battery 80%\nError E42\nOK")))
    assert "speed sensor" in reply.text
    assert reply.sources[0].file == "errors.md"
    assert user("what does this mean?", media=photos(writing("Battery 80%\nError E43\nOK"))).status == "declined"


def test_a_label_names_the_product(user):
    assert "£1,150" in user("how much is this?", media=photos(writing("Ridgeway\nMade in Portugal"))).text


@needs_cyrillic
def test_cyrillic(user):
    assert user("какая итоговая сумма?", media=photos(writing(CHEQUE))).values == ["134,90"]


@needs_cyrillic
@pytest.mark.parametrize("text", [CHEQUE, "РЕСТОРАН МОСКВА\nСАХАР 120"])
def test_cyrillic_without_tesseract_is_not_guessed_at(user, monkeypatch, text):
    monkeypatch.setenv("PATH", "")
    reply = user("what does it say?", media=photos(writing(text)))
    assert reply.status == "declined"
    assert "tesseract-ocr-rus" in reply.text


def test_scans_and_pictures_in_the_knowledge(user):
    assert "club.pdf, page 2" in user("how much is club membership").text
    assert "notice.jpg" in user("when does the cafe close on fridays").text


def test_an_annotated_file_is_the_answer(user):
    assert user("can I see the floor plan of the second storey?").files == ["plan.png"]


def test_a_sent_document_stays_in_its_conversation_until_forgotten(shop, user):
    assert "lease.pdf" in user(media=document("lease.pdf", scan(LEASE))).text
    assert "lease.pdf, page 2" in user("how much is the deposit for the flat").text
    assert "£75" in user("how much is a full service").text
    for other in (Person(shop), Person(shop, user.name, chat="group")):
        assert "950" not in other("how much is the deposit for the flat").text
    assert "950" in Person(bot_in(shop.folder.path), user.name)("how much is the deposit for the flat").text
    user("/forget")
    assert "950" not in user("how much is the deposit for the flat").text
    assert not any(b"950 pounds" in file.read_bytes() for file in shop.folder.state().iterdir() if file.is_file())
    with closing(sqlite3.connect(shop.database.name)) as database:
        assert not database.execute("SELECT * FROM sent_files WHERE kind = 'document'").fetchall()


def test_documents_that_cannot_be_taken(user):
    assert "20 scanned pages" in user(media=document("long.pdf", scan(["page"] * 21))).text
    assert "damaged" in user(media=document("a.pdf", b"not a pdf")).text
    assert ".exe files are not read" in user(media=document("a.exe", b"MZ")).text


def test_a_question_about_an_unknown_thing_does_not_get_another_things_answer(user):
    user(media=photos(writing("Battery 80%\nError E43")))
    assert user("how do i fix it").status == "declined"
    assert user("price?", media=photos(writing("ACME\nTowpath 900\nS/N: BX-4488"))).status == "declined"
    assert user("what is the serial number").values == ["BX-4488"]


def test_labels_above_their_values(user):
    user(media=photos(writing("Invoice no\tDue date\nINV-2041\t31 Mar 2026\nAmount due: $60.00")))
    assert user("invoice number").values == ["INV-2041"]
    assert user("when is it due").values == ["31 Mar 2026"]


def test_a_form_asks_again_after_a_photo(user):
    asked = user("book a full service for friday").text
    assert user(media=photos(writing(RECEIPT))).text.endswith(asked)
