"""Workbooks, PDFs and the other office formats."""

import shutil
import subprocess
import zipfile
from datetime import datetime, time, timedelta
from email.message import EmailMessage

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
import xlwt
from openpyxl.worksheet.table import Table
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import UNKNOWN
from core.files.formats import read_file
from core.files.perception import Perception
from core.files.sheets.showing import Showing
from core.files.spreadsheet import csv_lines
from tests.outlook_file import outlook_file
from tests.table_writers import Drawing, write_open_document, write_pdf

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def blocks(path):
    return read_file(path, Perception(None, None))


def texts(path, *kinds):
    return [
        block.text for block in blocks(path) if block.text and block.kind in (kinds or ("paragraph", "item", "row"))
    ]


def rows(path):
    [sheet] = [block.sheet for block in blocks(path) if block.sheet]
    return [list(row) for row in [sheet.header, *sheet.rows]]


def workbook(*written):
    book = openpyxl.Workbook()
    for row in written:
        book.active.append(row)
    return book


def saved(book, path):
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (417, "00000", "00417"),
        (250_000, '"£"#,##0,"k"', "£250k"),
        (1_250_000, '0.0,,"m"', "1.3m"),
        (25_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "25K"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (0.155, "0%", "16%"),
        (15, "0\\%", "15%"),
        (1234.5, "#,##0.00\\ [$₽-419]", "1,234.50 ₽"),
        (3, "£#,##0.00", "£3.00"),
        (0, '_-"£"* #,##0.00_-;-"£"* #,##0.00_-;_-"£"* "-"??_-', "£0.00"),
        (0, '"£"0;-"£"0;"Free"', "Free"),
        (-5, '"£"0.00;[Red]"£"0.00', "-£5.00"),
        (-5, "#,##0_);\\(#,##0\\)", "(5)"),
        (5551234567, "\\(000\\)\\ 000\\-0000", "(555) 123-4567"),
        (3.5, 'General" kg"', "3.5 kg"),
        (1.5, "# ?/?", "1.5"),
        (0.1 + 0.2, "General", "0.3"),
        (5012345678900, "General", "5012345678900"),
        (9, ";;;", ""),
        (timedelta(hours=36), "[h]:mm", "36:00"),
        (time(15, 30), "h:mm AM/PM", "15:30"),
        (datetime.fromisoformat("2026-04-03 09:00"), "dd/mm/yyyy", "2026-04-03"),
        (datetime.fromisoformat("2026-04-03 09:00"), "m/d/yy h:mm", "2026-04-03 09:00"),
        (datetime.fromisoformat("2026-04-01"), "mmm-yy", "April 2026"),
    ],
)
def test_a_cell_is_read_as_excel_shows_it(value, number_format, shown):
    assert Showing().text(value, number_format) == shown


def test_thousands_are_not_written_like_the_workbooks_decimal_commas(tmp_path):
    book = workbook(["Item", "Weight", "Price"], ["Saw", "1,5 kg", 2500], ["Axe", "2 kg", 900])
    book.active["C2"].number_format = "#,##0"
    assert rows(saved(book, tmp_path / "a.xlsx"))[1] == ["Saw", "1,5 kg", "2 500"]


def test_formulas_with_no_saved_value_are_computed_or_named(tmp_path):
    book = workbook(
        ["Item", "Net", "Gross", "Rate"], ["Saw", 10, "=B2*1.2", "=NOSUCH(B2)"], ["Axe", 5, "=ROUND(B3*1.2,0)", 2]
    )
    book.active["C2"].number_format = '"£"0.00'
    path = saved(book, tmp_path / "a.xlsx")
    assert rows(path)[1:] == [["Saw", "10", "£12.00", UNKNOWN], ["Axe", "5", "6", "2"]]
    assert texts(path, "notice")[0].startswith("Rate has formulas")


def test_formulas_that_were_all_saved_as_zero_are_computed(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Item", "Net", "Gross"], ["Saw", 10, "=B2*2"], ["Axe", 4, "=B3*2"]]):
            sheet.write_row(number, 0, row)
    assert [row[2] for row in rows(tmp_path / "a.xlsx")] == ["Gross", "20", "8"]


def test_formulas_that_take_too_long_are_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FORMULA_SECONDS", 0)
    path = saved(workbook(["Item", "Gross"], ["Saw", "=2*3"], ["Axe", 4]), tmp_path / "a.xlsx")
    assert rows(path)[1] == ["Saw", UNKNOWN]


@pytest.mark.parametrize("hidden_by", ["hand", "hand, under a filter not in use", "filter", "table's filter"])
def test_rows_hidden_by_hand_go_and_filtered_rows_stay(tmp_path, hidden_by):
    book = workbook(["Item", "Price"], ["Saw", 9], ["Old lamp", 5], ["Axe", 8])
    sheet = book.active
    sheet.row_dimensions[3].hidden = True
    if hidden_by == "table's filter":
        sheet.add_table(table := Table(displayName="Stock", ref="A1:B4"))
        table._initialise_columns()
        table.autoFilter.add_filter_column(0, ["Saw", "Axe"])
    elif "filter" in hidden_by:
        sheet.auto_filter.ref = "A1:B4"
        if hidden_by == "filter":
            sheet.auto_filter.add_filter_column(0, ["Saw", "Axe"])
    path, is_by_hand = saved(book, tmp_path / "a.xlsx"), hidden_by.startswith("hand")
    assert (["Old lamp", "5"] not in rows(path)) == is_by_hand
    assert texts(path, "notice") == ["Hidden rows are left out: 3."] * is_by_hand


def test_a_hidden_row_of_an_faq_is_left_out(tmp_path):
    book = workbook(["Question", "Answer"], ["Staff code?", "7731"], ["Open?", "Yes"])
    book.active.row_dimensions[2].hidden = True
    assert texts(saved(book, tmp_path / "a.xlsx"), "pair") == ["Yes"]


def test_links_in_cells_survive(tmp_path):
    book = workbook(["Class", "Booking"], ["Yoga", "Book"], ["Barre", '=HYPERLINK("https://a.example/b","Book")'])
    book.active["B2"].hyperlink = "https://a.example/y"
    links = [row[1] for row in rows(saved(book, tmp_path / "a.xlsx"))[1:]]
    assert links == ["Book (https://a.example/y)", "Book (https://a.example/b)"]


def test_a_sheet_of_notes_is_text_and_a_stray_space_is_nothing(tmp_path):
    book = workbook(["Item", "Price"], ["Saw", 9], ["Axe", 8])
    book.active["XFD1048576"] = " "
    book.create_sheet("Terms").append(["Delivery takes two days."])
    path = saved(book, tmp_path / "a.xlsx")
    assert (len(rows(path)), texts(path, "heading", "paragraph")) == (3, ["Terms", "Delivery takes two days."])


def test_an_old_workbook_keeps_formats_and_hides_what_is_hidden(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Stock")
    for number, row in enumerate([["Item", "Code", "Added"], ["Saw", 417, 46142], ["Old", 1, 1], ["Axe", 58, 46024]]):
        for column, number_format in enumerate(["General", "00000", "dd/mm/yyyy"]):
            sheet.write(number, column, row[column], xlwt.easyxf("", number_format))
    sheet.row(2).hidden = True
    assert rows(saved(book, tmp_path / "a.xls"))[1:] == [["Saw", "00417", "2026-04-30"], ["Axe", "00058", "2026-01-02"]]


def test_a_web_page_named_xls_is_read(tmp_path):
    (tmp_path / "a.xls").write_text("<table><tr><th>Item<th>Price<tr><td>Saw<td>9<tr><td>Axe<td>8</table>")
    assert rows(tmp_path / "a.xls") == [["Item", "Price"], ["Saw", "9"], ["Axe", "8"]]


def test_the_faq_export_reads_back_exactly(tmp_path):
    answers = ["=1+1 is two", "+44 20 7946 0000", "- first\n- second", "'=quoted", "'tis so", '@shop, "now"; or later']
    lines = csv_lines([["question", "answer"], *([f"Question {n}?", answer] for n, answer in enumerate(answers))])
    (tmp_path / "faq.csv").write_bytes("".join(lines).encode())
    assert texts(tmp_path / "faq.csv", "pair") == answers


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Towar;Cena\nŁańcuch;120 zł\nDętka;15 zł\nOświetlenie;45 zł", "cp1250"),
        ("Zboží;Cena\nŘetěz;120 Kč\nPřilba;900 Kč", "cp1250"),
        ("Service;Price\nMen’s cut;£24\nWash;£8", "cp1252"),
        ("Größe;Preis\nKlein;5 €\nGroß;7 €", "cp1252"),
        ("Дата;Сумма" + "\n2026-01-01;1200" * 200, "cp1251"),
    ],
)
def test_a_price_list_in_a_code_page(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert rows(tmp_path / "a.csv") == [line.split(";") for line in text.split("\n")]


def test_notes_in_one_column_keep_their_commas(tmp_path):
    lines = ["We deliver on Mondays, Fridays and Sundays.", "Returns are free.", "Bring a receipt to the shop."]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    assert texts(tmp_path / "a.csv") == lines


STOCK = [["Tree", "Height", "Price"], *([f"Tree {chr(65 + n)}", str(60 + 7 * n), f"£{90 - n}.50"] for n in range(25))]


@pytest.mark.parametrize("alignment", ["LEFT", "RIGHT", "CENTER"])
@pytest.mark.parametrize(("page_height", "repeated"), [(150, 0), (150, 1), (490, 0)])
def test_a_pdf_table_runs_over_pages(tmp_path, page_height, repeated, alignment):
    write_pdf(tmp_path / "a.pdf", Drawing(STOCK), page_height, repeated, alignment)
    assert rows(tmp_path / "a.pdf") == STOCK
    *_, last, whole = blocks(tmp_path / "a.pdf")
    assert last.text == "Tree: Tree Y; Height: 228; Price: £66.50"
    assert whole.place.value == f"1–{last.place.value}"


@pytest.mark.parametrize("alignment", ["LEFT", "CENTER"])
def test_a_band_in_a_pdf_covers_its_columns(tmp_path, alignment):
    written = [
        ["Cabin", "Low", "", "High", ""],
        ["", *["Weekday", "Weekend"] * 2],
        ["Wren", *"5679"],
        ["Otter", *"6891"],
    ]
    write_pdf(tmp_path / "a.pdf", Drawing(written, [(0, 1, 0, 2), (0, 3, 0, 4)]), alignment=alignment)
    assert rows(tmp_path / "a.pdf")[0] == ["Cabin", "Low Weekday", "Low Weekend", "High Weekday", "High Weekend"]


@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_in_a_pdf_stay_in_their_rows(tmp_path, position):
    written = [
        ["Fault", "Remedy", "Fee"],
        ["The chain slips under load", "Replace the chain and check the cassette for wear", "£20"],
        ["Flat tyre", "New tube", "£9"],
        ["The brakes squeal in the wet", "Clean the rims with alcohol and fit softer pads", "£15"],
    ]
    style = getSampleStyleSheet()["Normal"]
    cells = [[platypus.Paragraph(text, style) for text in row] for row in written]
    table = platypus.Table(cells, colWidths=[110, 130, 50], style=[("VALIGN", (0, 0), (-1, -1), position)])
    platypus.SimpleDocTemplate(str(tmp_path / "a.pdf")).build([table, platypus.Paragraph("Parts cost extra.", style)])
    assert (rows(tmp_path / "a.pdf"), texts(tmp_path / "a.pdf", "paragraph")) == (written, ["Parts cost extra."])


def ruled(path, written, *style):
    normal = getSampleStyleSheet()["Normal"]
    cells = [[platypus.Paragraph(text, normal) for text in row] for row in written]
    tight = [("TOPPADDING", (0, 0), (-1, -1), 0), ("BOTTOMPADDING", (0, 0), (-1, -1), 0)]
    platypus.SimpleDocTemplate(str(path)).build([platypus.Table(cells, colWidths=90, style=[*tight, *style])])
    return path


GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
TREATMENTS = [
    ["Treatment", "What is included in it", "Price"],
    ["Express facial", "Cleanse", "£30"],
    ["Spa Day For Two With Afternoon Tea", "Pool, Sauna, Steam Room, Robe And <u>Towel Hire</u>", "£140"],
    ["Hot stones", "Warm basalt stones with oils. Not for anyone who is pregnant or has High Blood Pressure", "£65"],
    ["Brow tint", "", "£12"],
]


@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("borders", [[GRID], [("LINEABOVE", *GRID[1:]), ("LINEBELOW", *GRID[1:])]])
def test_borders_part_a_pdf_tables_rows(tmp_path, position, borders):
    path = ruled(tmp_path / "a.pdf", TREATMENTS, *borders, ("VALIGN", (0, 0), (-1, -1), position))
    assert rows(path) == [[cell.replace("<u>", "").replace("</u>", "") for cell in row] for row in TREATMENTS]


@pytest.mark.parametrize(
    "written", [STOCK[:6], [["Class", "Teacher"], ["Yoga", "Ann"], ["Spin", "Bob"], ["Boxing", "Cy"]]]
)
def test_rows_with_no_border_between_them_stay_apart(tmp_path, written):
    borders = [("BOX", *GRID[1:]), ("LINEAFTER", *GRID[1:]), ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")]
    assert rows(ruled(tmp_path / "a.pdf", written, *borders)) == written


def test_a_cell_merged_down_a_ruled_pdf_table_covers_its_rows(tmp_path):
    written = [["Class", "Room", "Price"], ["Yoga", "Loft", "£8"], ["Spin", "", "£9"], ["Swim", "Pool", "£5"]]
    path = ruled(tmp_path / "a.pdf", written, GRID, ("SPAN", (1, 1), (1, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE"))
    assert rows(path) == [*written[:2], ["Spin", "Loft", "£9"], written[3]]


def test_a_ruled_pdf_table_has_sections_and_two_prices_in_a_cell(tmp_path):
    starters, mains = "Starters and small plates to share", "Mains"
    dishes = [["Soup", "Leek", "£5"], ["Bread", "Rye", "£3"], ["Pie", "Ale", "£12<br/>£8 half"], ["Fish", "Cod", "£14"]]
    written = [["Dish", "Description", "Price"], [starters, "", ""], *dishes[:2], [mains, "", ""], *dishes[2:]]
    path = ruled(tmp_path / "a.pdf", written, GRID, ("SPAN", (0, 1), (2, 1)), ("SPAN", (0, 4), (2, 4)))
    assert rows(path)[2:4] == [["Bread", "Rye", "£3", starters], ["Pie", "Ale", "£12 £8 half", mains]]


@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("alignment", ["LEFT", "CENTER"])
def test_a_band_in_a_ruled_pdf_table_covers_its_columns(tmp_path, position, alignment):
    written = [["Cabin", "Low", "", "High", ""], ["", *["Day", "Week"] * 2], ["Wren", *"5679"], ["Otter", *"6891"]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    style = [GRID, *spans, ("VALIGN", (0, 0), (-1, -1), position), ("ALIGN", (0, 0), (-1, -1), alignment)]
    platypus.SimpleDocTemplate(str(tmp_path / "a.pdf")).build([platypus.Table(written, colWidths=70, style=style)])
    assert rows(tmp_path / "a.pdf") == [["Cabin", "Low Day", "Low Week", "High Day", "High Week"], *written[2:]]


def test_a_row_that_a_page_cuts_in_two_is_one_row(tmp_path):
    written = [*TREATMENTS[:2], ["Hot stones", " ".join(["Warm basalt stones"] * 70), "£65"], TREATMENTS[4]]
    cells = [[platypus.Paragraph(text) for text in row] for row in written]
    table = platypus.Table(cells, colWidths=110, style=[GRID, ("VALIGN", (0, 0), (-1, -1), "TOP")], splitInRow=1)
    platypus.SimpleDocTemplate(str(tmp_path / "a.pdf")).build([table])
    assert rows(tmp_path / "a.pdf") == written


def test_a_pdf_table_goes_on_where_a_page_has_no_remarks(tmp_path):
    written = [["Tree", "Height", "Price", "Notes"], *([f"Tree {n}", f"{n + 9} cm", "£9.50", ""] for n in range(70))]
    written[3][3] = written[9][3] = "Toxic to cats and dogs, so keep it well away from pets"
    assert rows(ruled(tmp_path / "a.pdf", written, GRID, ("VALIGN", (0, 0), (-1, -1), "MIDDLE"))) == written


def drawn(path, pieces):
    canvas = Canvas(str(path))
    for left, top, text in pieces:
        canvas.drawString(left, top, text)
    canvas.save()
    return path


COLUMNS = [
    ["Returns are accepted for", "thirty days after delivery if", "the bike has its tags."],
    ["The frame warranty lasts", "five years from purchase and", "covers faulty welds."],
    ["Spare parts are sent", "by post within a week", "of your order."],
]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", ["by row", "by column", "backwards"])
def test_columns_are_read_in_order_however_they_were_drawn(tmp_path, order, count):
    pieces = [(40 + 185 * n, 700 - 14 * row, text) for n in range(count) for row, text in enumerate(COLUMNS[n])]
    pieces.sort(
        key={"by row": lambda one: -one[1], "by column": lambda one: one[0], "backwards": lambda one: -one[0]}[order]
    )
    across = "These are the terms on which we sell bikes, parts and clothing to the public."
    path = drawn(tmp_path / "a.pdf", [(40, 740, across), *pieces, (40, 620, across)])
    assert texts(path) == [across, *map(" ".join, COLUMNS[:count]), across]


def test_a_table_drawn_column_by_column_is_still_a_table(tmp_path):
    pieces = [(72 + 120 * n, 700 - 18 * number, row[n]) for n in range(3) for number, row in enumerate(STOCK[:5])]
    assert rows(drawn(tmp_path / "a.pdf", pieces)) == STOCK[:5]


def test_a_figure_set_right_is_parted_from_the_text_that_it_almost_touches(tmp_path):
    written = [
        ["Tree", "Height", "Field"],
        ["Bay laurel", "34", "North"],
        ["Box", "120", "South"],
        ["Yew", "7", "East"],
    ]
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for number, (tree, height, field) in enumerate(written):
        canvas.drawString(72, 700 - 15 * number, tree)
        canvas.drawRightString(250, 700 - 15 * number, height) if number else canvas.drawString(170, 700, height)
        canvas.drawString(254, 700 - 15 * number, field)
    canvas.save()
    assert rows(tmp_path / "a.pdf") == written


def test_a_table_inside_a_column_stays_in_it(tmp_path):
    left = [(40, 700 - 14 * n, text) for n, text in enumerate(COLUMNS[0])]
    left += [(40 + 70 * n, 650 - 14 * number, row[n]) for number, row in enumerate(STOCK[:3]) for n in range(3)]
    right = [(300, 700 - 14 * n, text) for n, text in enumerate(COLUMNS[1] + COLUMNS[2])]
    assert rows(drawn(tmp_path / "a.pdf", left + right)) == STOCK[:3]


def test_an_invoices_fields_are_not_its_header(tmp_path):
    written = [["Invoice number", "1042"], ["Date", "30 April 2026"], ["Amount due", "£26"], *STOCK[:3]]
    tops = [760, 745, 730, 690, 675, 660]
    pieces = [(72 + 120 * n, top, text) for top, row in zip(tops, written, strict=True) for n, text in enumerate(row)]
    path = drawn(tmp_path / "a.pdf", pieces)
    assert texts(path)[:3] == ["Invoice number: 1042", "Date: 30 April 2026", "Amount due: £26"]
    assert rows(path) == STOCK[:3]


def test_a_pdfs_links_survive(tmp_path):
    text = 'Fill in <a href="https://a.example/form">the form</a> today.'
    platypus.SimpleDocTemplate(str(tmp_path / "a.pdf")).build([platypus.Paragraph(text)])
    assert texts(tmp_path / "a.pdf") == ["Fill in the form (https://a.example/form) today."]


def test_open_document_text(tmp_path):
    styles = '<style:style style:name="S"><style:text-properties text:display="none"/></style:style>'
    styles += '<text:list-style style:name="L"><text:list-level-style-number/></text:list-style>'
    body = """<text:p text:style-name="Title">Handbook</text:p><text:h text:outline-level="1">Leave</text:h>
        <text:p>Use<text:s/><text:a xlink:href="https://a.example">the form</text:a>:<text:span text:style-name="S">
        code 7731</text:span><office:annotation><text:p>Is this right?</text:p></office:annotation></text:p>
        <text:list text:style-name="L"><text:list-item><text:p>Sign it</text:p></text:list-item></text:list>"""
    write_open_document(tmp_path / "a.odt", body, styles)
    assert [(block.kind, block.text) for block in blocks(tmp_path / "a.odt")] == [
        ("title", "Handbook"),
        ("heading", "Leave"),
        ("paragraph", "Use the form (https://a.example):"),
        ("item", "1. Sign it"),
        ("notice", "Text that is marked hidden is left out."),
    ]


def test_rich_text(tmp_path):
    source = r"{\rtf1\ansi\ansicpg1252 Tea costs \'a32.{\v  Code 7731.}\par Item\cell Price\cell\row "
    (tmp_path / "a.rtf").write_text(source + r"Saw\cell 9\cell\row Axe\cell 8\cell\row}")
    assert texts(tmp_path / "a.rtf") == ["Tea costs £2.", "Item: Saw; Price: 9", "Item: Axe; Price: 8"]


def test_an_ebook_is_read_in_the_order_of_its_spine(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="in/book.opf"/></container>')
        items = '<item id="a" href="a.xhtml"/><item id="b" href="b%201.xhtml"/>'
        spine = '<spine><itemref idref="b"/><itemref idref="a"/></spine>'
        book.writestr(
            "in/book.opf", f"<p><metadata><title>Guide</title></metadata><manifest>{items}</manifest>{spine}</p>"
        )
        book.writestr("in/a.xhtml", '<?xml version="1.0"?><html><head><title/></head><body><p>Ride.</p></body></html>')
        book.writestr("in/b 1.xhtml", "<p>Pump the tyres.</p>")
    assert texts(tmp_path / "a.epub", "title", "paragraph") == ["Guide", "Pump the tyres.", "Ride."]


REPLY = "We close at six.\n\nOn 1 May, Ada <ada@example.com> wrote:\n> When do you close? Ring 07700 900123."


@pytest.mark.parametrize("kind", ["plain", "html", "msg"])
def test_an_email_gives_its_subject_and_newest_message(tmp_path, kind):
    message = EmailMessage()
    message["Subject"], message["From"] = "Re: Opening hours", "shop@example.com"
    message.set_content(REPLY)
    if kind == "html":
        message.add_alternative('<p>We close at six.</p><div class="gmail_quote">Ring 07700 900123.</div>', "html")
    path = tmp_path / ("a.msg" if kind == "msg" else "a.eml")
    path.write_bytes(outlook_file(message["Subject"], REPLY) if kind == "msg" else bytes(message))
    assert texts(path, "title", "paragraph") == ["Opening hours", "We close at six."]


@needs_libreoffice
def test_a_word_footnote_is_read_where_it_is_marked(tmp_path):
    (tmp_path / "a.rtf").write_text(r"{\rtf1 Delivery is free{\super\chftn{\footnote Not to islands.}}.\par}")
    assert texts(converted(tmp_path / "a.rtf", "docx")) == ["Delivery is free (Not to islands)."]


def test_a_forwarded_email_loses_its_envelope(tmp_path):
    envelope = "----- Forwarded message -----\nFrom: <a@example.com>\nDate: 3 Jan\nSubject: Fair\nTo: b@example.com"
    (tmp_path / "a.eml").write_text(f"Subject: Fwd: Fair\n\n{envelope}\n\nAll are welcome.\n\nDate: 9 May.\n")
    assert texts(tmp_path / "a.eml") == ["All are welcome.", "Date: 9 May."]


@pytest.mark.parametrize("name", ["a.doc", "a.ppt"])
def test_without_libreoffice_the_message_says_so(tmp_path, monkeypatch, name):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(UnreadableFileError, match="need LibreOffice"):
        blocks(tmp_path / name)


def converted(path, suffix):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", path.parent, path], check=True
    )
    return path.with_suffix(f".{suffix}")


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["doc", "odt", "rtf"])
def test_a_document_as_libreoffice_saves_it(tmp_path, suffix):
    document = docx.Document()
    document.add_paragraph("Доставка стоит £5.").add_run(" Code 7731.").font.hidden = True
    for row, written in zip(document.add_table(3, 3).rows, STOCK, strict=False):
        for cell, text in zip(row.cells, written, strict=True):
            cell.text = text
    document.add_paragraph()
    path = converted(saved(document, tmp_path / "a.docx"), suffix)
    read = blocks(path)
    assert [block.text for block in read if block.kind == "paragraph"] == ["Доставка стоит £5."]
    assert [[list(row) for row in block.sheet.rows] for block in read if block.sheet] == [STOCK[1:3]]


@needs_libreoffice
def test_old_slides(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Prices", "Basic is £5."
    assert texts(converted(saved(deck, tmp_path / "a.pptx"), "ppt"), "heading", "paragraph") == [
        "Prices",
        "Basic is £5.",
    ]


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_a_workbook_as_libreoffice_saves_it(tmp_path, suffix):
    book = workbook(["Item", "Cost", "Code"], ["Saw", 1, 417], ["Old", 1, 5], ["Axe", 2, "=C2+1"])
    book.active["C2"].number_format = book.active["C4"].number_format = "00000"
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.copy_worksheet(book.active).sheet_state = "hidden"
    path = converted(saved(book, tmp_path / "a.xlsx"), suffix)
    assert rows(path) == [["Item", "Code"], ["Saw", "00417"], ["Axe", "00418"]]
