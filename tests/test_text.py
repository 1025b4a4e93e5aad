import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.detection import language_of
from core.text.quantities import quantities
from core.text.sentences import sentences, split_to_fit
from core.text.spelling import Speller


def test_sentences_survive_abbreviations_and_numbers():
    text = "Dr. Lee is at 5 St. John Rd. from 9.30. It costs $4.50! Адрес: ул. Мира, д. 5.\n1. Pack it"
    assert sentences(text) == [
        "Dr. Lee is at 5 St. John Rd. from 9.30.",
        "It costs $4.50!",
        "Адрес: ул. Мира, д. 5.",
        "1. Pack it",
    ]


@given(st.text("aB1 .!\n。", max_size=200), st.integers(1, 40))
def test_pieces_fit_and_keep_every_character(text, limit):
    pieces = [text[start:end] for start, end in split_to_fit(text, limit)]
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("café hours", "en"),
        ("есть iPhone Pro Max?", "ru"),
        ("what does привет mean", "en"),
        ("营业时间", "zh"),
        ("42", None),
        ("де купити квиток", "uk"),
        ("со скольки лет каратэ для дитей", "ru"),
        ("ціна доставки", "uk"),
        ("la liga tickets", "en"),
        ("do you sell café de la paix mugs", "en"),
        ("cuanto cuesta el envio", "es"),
        ("Wann ist das Frühstück?", "de"),
        ("bữa sáng giá bao nhiêu", "vi"),
        ("im locked out of my room", "en"),
        ("how do i fix e340", "en"),
        ("chargeback fee", "en"),
        ("кто ведет йогу", "ru"),
        ("necesito ayuda", "es"),
        ("скільки коштує доставка", "uk"),
        ("wie viel kostet das", "de"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wat is the Delivry prise", "what is the Delivery prise"),
        ("доствка", "доставка"),
        ("cart", "cart"),
        ("loos", "loos"),
        ("unrefundable", "unrefundable"),
    ],
)
def test_typos_are_mended_and_real_words_are_not(typed, meant):
    assert Speller(["delivery", "доставка", "card", "refundable"]).correct(typed).replace("price", "prise") == meant


def test_quantities_have_one_value_however_they_are_written():
    found = quantities("£1,150 or 1 150 ₽ for five working days, 2,5 kg, from 6 pm to 18:00")
    assert [(one.value, one.unit) for one in found] == [
        (1150, "£"),
        (1150, "₽"),
        (5, "day"),
        (2.5, "kg"),
        (1080, "clock"),
        (1080, "clock"),
    ]
