import csv
import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import Block
from core.files.formats import read_file
from core.files.perception import Perception
from core.models.registry import Models
from core.settings import Settings
from retrieval.passages import LONGEST_STEPS, cut_passages

PAIRS = [
    ("Где вы находитесь?", "На Канальной улице, дом 14; вход со двора."),
    ("Is parking free?", 'Yes, in the "blue" zone.\nAsk us.'),
]

MODELS = Models(Settings())


def passages(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(cut_passages(read_file(path, Perception(MODELS.ocr, MODELS.recogniser))))


def pairs(found):
    return [(passage.question, passage.text) for passage in found if passage.question]


def test_markdown_keeps_headings_and_a_list_with_its_lead_in(tmp_path):
    filler = "This is a long paragraph about returns. " * 17
    text = (
        f"---\ntitle: x\n---\n# Shop\n\n## Returns\n\n{filler}\n\nTo return:\n\n1. Pack it\n2. Send it\n   - by post\n"
    )
    first, second = passages(tmp_path / "a.md", text)
    assert first.text == filler.strip()
    assert second.text == "To return:\n1. Pack it\n2. Send it\n  • by post"
    assert (second.headings, str(second.place)) == (("x", "Shop", "Returns"), "Returns")


def test_markdown_text_stays_text_and_comments_stay_out(tmp_path):
    text = "Type <order number> as `a < b` in user_name. <!-- secret --> See [the form](https://example.com/f)."
    [passage] = passages(tmp_path / "a.md", text)
    assert passage.text == "Type <order number> as a < b in user_name. See the form (https://example.com/f)."


def test_each_table_row_names_its_columns(tmp_path):
    [passage] = passages(tmp_path / "a.md", "| Size | Price |\n|-|-|\n| S | £5 |\n| M | £7 |\n")
    assert passage.sentences == ["Size: S; Price: £5", "Size: M; Price: £7"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Is parking free?\n\nYes, all day.\n\n## Other\n\nText."),
        ("a.md", "**Is parking free?**\nYes, all day."),
        ("a.md", "Q: Is parking free?\nA: Yes, all day."),
        ("a.txt", "Q: Is parking free\nA: Yes, all day.\n"),
        ("a.txt", "Is parking free?\nYes, all day.\n"),
        ("a.html", "<details><summary>Is parking free?</summary>Yes, all day.</details>"),
        ("a.html", "<h3><button aria-controls=x>Is parking free?</button></h3><div id=x hidden>Yes, all day.</div>"),
    ],
)
def test_question_headings_make_faq_pairs(tmp_path, name, text):
    assert pairs(passages(tmp_path / name, text)) == [("Is parking free?", "Yes, all day.")]


def test_html_is_read_without_its_menus(tmp_path):
    page = """<html><head><title>T</title><script>var a</script></head><body class="has-sidebar">
        <header>Logo</header><nav>Home</nav><ul><li><a href=/a>A</a><li><a href=/b>B</a><li><a href=/c>C</a></ul>
        <div class="cookie-banner">Accept</div><h1>Lunch menu</h1><p>Soup costs &pound;4 on every day of the
        week.<br>Bread is free.</p><p style="display: none">Draft</p><footer>Copyright</footer></body></html>"""
    [passage] = passages(tmp_path / "a.html", page)
    assert (passage.title, passage.text) == ("Lunch menu", "Soup costs £4 on every day of the week.\nBread is free.")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Доставка по городу стоит 300 рублей и занимает два дня.", name)
        for name in ("utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866")
    ]
    + [("The café’s crème brûlée costs £4 – or €5.", "cp1252"), ("Parking costs £3.", "cp1252")],
)
def test_text_in_the_encodings_people_use(tmp_path, text, encoding):
    assert [passage.text for passage in passages(tmp_path / "a.txt", text.encode(encoding))] == [text]


def test_wrapped_text_is_joined_under_its_heading(tmp_path):
    text = "RETURNS\r\n\r\nYou can return any item that you bought from us within thirty days of\r\n"
    text += "Delivery Day.\r\n- one\r\n- two\r\n"
    [passage] = passages(tmp_path / "a.TXT", text)
    assert passage.title == "RETURNS"
    assert passage.text.endswith("thirty days of Delivery Day.\n• one\n• two")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "header",
    [
        [["question", "answer"]],
        [[" QUESTIONS ", "Answers:"]],
        [["Вопрос", "Ответ"]],
        [["Our FAQ"], [], ["Q", "A"], []],
        [],
    ],
)
def test_faq_csv_as_people_save_it(tmp_path, separator, header):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([*header, *PAIRS, ["", ""]])
    assert pairs(passages(tmp_path / "faq.csv", written.getvalue().encode("cp1251"))) == PAIRS


def test_workbooks_give_their_visible_faq_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Help"], [], ["Question id", "Answer", "Question"], [1, 30, "How many days?"]]:
        book.active.append(row)
    hidden = book.create_sheet()
    hidden.sheet_state = "hidden"
    for row in [["question", "answer"], ["Secret?", "Yes"]]:
        hidden.append(row)
    book.save(tmp_path / "faq.xlsx")
    [passage] = passages(tmp_path / "faq.xlsx")
    assert (passage.question, passage.text, str(passage.place)) == ("How many days?", "30", "row 4")


def test_pdf_has_pages_and_headings_but_no_running_footer(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for number, (heading, text) in enumerate([("Returns", "within 30 days."), ("Delivery", "in two days.")], 1):
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(72, 720, heading)
        canvas.setFont("Helvetica", 11)
        canvas.drawString(72, 690, "Everything that you order from our shop is handled")
        canvas.drawString(72, 676, text)
        canvas.drawString(72, 30, f"Acme handbook, page {number}")
        canvas.showPage()
    canvas.save()
    assert [(found.title, str(found.place), found.text[-23:]) for found in passages(tmp_path / "a.pdf")] == [
        ("Returns", "page 1", "handled within 30 days."),
        ("Delivery", "page 2", "is handled in two days."),
    ]


def test_word(tmp_path):
    document = docx.Document()
    document.add_heading("Leave", 1)
    document.add_paragraph("To ask for leave:")
    for step in ("Fill in the form", "Send it"):
        document.add_paragraph(step, style="List Number")
    document.save(tmp_path / "a.docx")
    [passage] = passages(tmp_path / "a.docx")
    assert (passage.title, passage.text) == ("Leave", "To ask for leave:\n1. Fill in the form\n2. Send it")


def test_slides_leave_out_notes_and_hidden_ones(tmp_path):
    deck = pptx.Presentation()
    for title in ("Draft", "Prices"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "Basic is £5\nPro is £9"
        slide.notes_slide.notes_text_frame.text = "Do not mention the discount"
    deck.slides[0].element.set("show", "0")
    deck.save(tmp_path / "a.pptx")
    [passage] = passages(tmp_path / "a.pptx")
    assert (passage.title, str(passage.place), passage.text) == ("Prices", "slide 2", "• Basic is £5\n• Pro is £9")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"not a pdf", "damaged"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.md", b"", "empty"),
        ("a.exe", b"MZ", ".exe files are not read"),
        ("a.txt", bytes(range(256)) * 9, "not text"),
        ("a.csv", b"question,answer\nOpen?,Yes, but not on Sundays\n", "row 2 has too many cells"),
        ("a.csv", b'question,answer\nOpen?,"Yes\nParking?,No\n', "never closed"),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        passages(tmp_path / name, content)


def test_a_locked_pdf_is_named(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt="secret")
    canvas.rect(10, 10, 50, 50)
    canvas.save()
    with pytest.raises(UnreadableFileError, match="password"):
        passages(tmp_path / "a.pdf")


def test_an_archive_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"0" * 2 * limits.MEGABYTE)
    with pytest.raises(UnreadableFileError, match="limit of 1 MB"):
        passages(tmp_path / "a.docx")


prose = st.builds(lambda text, times: f"x{text * times}.", st.text("bc d.,", max_size=30), st.integers(1, 150))


@given(st.lists(st.builds(Block, st.sampled_from(["paragraph", "item", "row"]), prose), max_size=8))
def test_cutting_loses_no_text_and_bounds_each_passage(blocks):
    found = list(cut_passages(blocks))
    kept = iter("".join(passage.text for passage in found))  # a lead-in is repeated before each piece of its list
    assert all(letter in kept for block in blocks for letter in "".join(block.text.split()))
    assert all(len(passage.text) <= LONGEST_STEPS and passage.sentences for passage in found)


def test_valid_utf8_is_never_taken_for_a_code_page(tmp_path):
    assert pairs(passages(tmp_path / "a.csv", "question,answer\nIs there a vet?,Yes 👩‍🔬 ✅")) == [
        ("Is there a vet?", "Yes 👩‍🔬 ✅")
    ]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (0.15, "0%", "15%"),
        (1230, '"£"#,##0.00', "£1,230.00"),
        (30, "0.00\\ [$€-407]", "30.00 €"),
        (2.5, "General", "2.5"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(tmp_path, value, style, shown):
    book = openpyxl.Workbook()
    book.active.append(["question", "answer"])
    book.active.append(["How much?", value])
    book.active["B2"].number_format = style
    book.save(tmp_path / "faq.xlsx")
    assert pairs(passages(tmp_path / "faq.xlsx")) == [("How much?", shown)]


def test_a_pdf_tables_rows_keep_their_columns(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for top, row in zip(
        (700, 680, 660), [("Room", "Night", "Week"), ("Cat", "£15", "£90"), ("Rabbit", "", "£70")], strict=True
    ):
        for left, cell in zip((72, 200, 300), row, strict=True):
            canvas.drawString(left, top, cell)
    canvas.save()
    assert passages(tmp_path / "a.pdf")[0].sentences == ["Room: Cat; Night: £15; Week: £90", "Room: Rabbit; Week: £70"]
