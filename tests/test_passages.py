"""Passages that stand alone, and a message's words beside them."""

import pytest

from core.files.blocks import Block
from nlu.followups.clauses import question_and_background
from nlu.followups.subject import unsaid
from retrieval.passages import LONGEST_PASSAGE, cut_passages
from retrieval.vocabulary import Vocabulary

TEXT = Block("paragraph", "It opens at nine.")


def heading(text, level=1):
    return Block("heading", text, level)


@pytest.mark.parametrize(
    ("blocks", "headings"),
    [
        ([Block("title", "Gym guide"), heading("Sauna", 2), TEXT], ("Gym guide (2026)", "Sauna")),
        ([Block("title", "Sauna"), heading("Sauna"), TEXT], ("Sauna (2026)",)),
        ([heading("Gym guide"), heading("Sauna"), TEXT], ("Gym guide (2026)", "Sauna")),
        ([heading("Sauna"), TEXT, heading("Pool"), TEXT], ("house rules (2026)", "Sauna")),
        ([TEXT], ("house rules (2026)",)),
    ],
)
def test_the_title_is_declared_or_the_first_heading_or_the_files_name(blocks, headings):
    assert next(cut_passages(blocks, "docs/house-rules_2026.md")).headings == headings


def test_a_date_in_the_files_name_joins_its_title():
    [found] = cut_passages([heading("Minutes"), TEXT], "minutes-2031-03-04.md")
    assert found.headings == ("Minutes (4 March 2031)",)


def test_each_piece_of_a_long_list_repeats_its_lead_in():
    items = [Block("item", f"• Thing number {n}, which takes some words to describe") for n in range(40)]
    found = list(cut_passages([Block("paragraph", "Read this first. You may not bring:"), *items]))
    assert len(found) > 2
    assert all("You may not bring:\n•" in one.text and len(one.text) < LONGEST_PASSAGE + 30 for one in found)
    assert sum(one.text.count("•") for one in found) == 40


def test_steps_stay_together():
    steps = [Block("item", f"{n}. Do the next thing, slowly and with the greatest of care") for n in range(1, 25)]
    assert len(list(cut_passages([Block("paragraph", "To begin:"), *steps]))) == 1


def test_key_figures_set_as_headings_keep_their_captions():
    figures = [heading("24", 2), Block("paragraph", "beds"), heading("£19", 2), Block("paragraph", "a night")]
    [found] = cut_passages([heading("Hostel"), *figures])
    assert found.text == "24: beds\n£19: a night"


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("где скачать докер", "где скачать докер (docker)"),
        ("есть ли ватсап", "есть ли ватсап (whatsapp)"),
        ("нужна регистра", "нужна регистра (регистрация)"),
        ("где регистрация", "где регистрация"),
        ("is there a dock", "is there a dock"),
    ],
)
def test_a_clipped_or_transliterated_word_gets_the_files_own(typed, wanted):
    assert Vocabulary({"docker", "whatsapp", "регистрация", "скачать"}).mended(typed) == wanted


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("I bought a kettle. Can I return it? Thanks, Jo", ("Can I return it?", "I bought a kettle. Thanks, Jo")),
        ("My kettle leaks. It is new.", ("My kettle leaks. It is new.", "")),
    ],
)
def test_the_question_is_told_from_its_background(text, parts):
    assert question_and_background(text) == parts


def test_a_long_paste_keeps_its_last_question():
    asked, background = question_and_background("The log says nothing of use here. " * 100 + "How do I reset it?")
    assert asked == "How do I reset it?"
    assert len(background) <= 400


def test_a_follow_up_carries_the_subject_and_no_word_of_its_own():
    assert unsaid("when was it built?", ["tell me about Stirling Castle"]) == "Stirling Castle"
    assert unsaid("when was it built?", []) == ""
    assert set(unsaid("puedo traer velas?", ["cuánto cuesta una fiesta de cumpleaños"]).split()) <= {
        "fiesta",
        "cuesta",
        "cumpleaños",
    }
