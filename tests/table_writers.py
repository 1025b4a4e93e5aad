"""One drawing of a sheet, saved in every format that can hold a table."""

import csv
import re
import zipfile
from dataclasses import dataclass, field
from html import escape

import docx
import openpyxl
import xlwt
from openpyxl.styles import Font
from reportlab import platypus


@dataclass
class Drawing:
    rows: list  # of texts; an empty row is a gap
    merges: list = field(default_factory=list)  # top, left, bottom, right, each from 0 and included
    bold: set = field(default_factory=set)  # rows

    def padded(self):
        width = max(map(len, self.rows))
        return [[*row, *[""] * (width - len(row))] for row in self.rows]

    def spans(self):
        """The size of each merged cell by its corner, and the cells that those cover."""
        sizes = {(top, left): (bottom - top + 1, right - left + 1) for top, left, bottom, right in self.merges}
        covered = {
            (r + down, c + across) for (r, c), (h, w) in sizes.items() for down in range(h) for across in range(w)
        }
        return sizes, covered - sizes.keys()


def typed(text):
    """The value and the number format that show as this text."""
    if re.fullmatch(r"£[\d,]+\.\d\d", text):
        return float(text[1:].replace(",", "")), "[$£-809]#,##0.00"
    return int(text) if text.isdecimal() else text or None, "General"


def write_csv(path, drawing):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(drawing.padded())


def write_tsv(path, drawing):
    path.write_text("\r\n".join("\t".join(row) for row in drawing.rows), encoding="utf-16")


def write_xlsx(path, drawing):
    book = openpyxl.Workbook()
    for r, row in enumerate(drawing.rows):
        for c, text in enumerate(row):
            cell = book.active.cell(r + 1, c + 1)
            (cell.value, cell.number_format), cell.font = typed(text), Font(bold=r in drawing.bold)
    for top, left, bottom, right in drawing.merges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(path)


def write_xls(path, drawing):
    book = xlwt.Workbook(style_compression=2)
    sheet, (sizes, covered) = book.add_sheet("Sheet"), drawing.spans()
    for r, row in enumerate(drawing.rows):
        for c, text in enumerate(row):
            if text and (r, c) not in covered:
                (value, number_format), (height, width) = typed(text), sizes.get((r, c), (1, 1))
                style = xlwt.easyxf("font: bold on" * (r in drawing.bold), number_format)
                sheet.write_merge(r, r + height - 1, c, c + width - 1, value, style)
    book.save(path)


def write_open_document(path, body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "fo", "xlink"))
    with zipfile.ZipFile(path, "w") as archive:
        inner = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
        archive.writestr("content.xml", f"<office:document-content {spaces}>{inner}</office:document-content>")


def write_ods(path, drawing):
    sizes, covered = drawing.spans()

    def cell(r, c, text):
        spans = 'table:number-rows-spanned="{}" table:number-columns-spanned="{}"'.format(*sizes.get((r, c), (1, 1)))
        inner = f"<table:table-cell {spans}><text:p>{escape(text)}</text:p></table:table-cell>"
        return "<table:covered-table-cell/>" if (r, c) in covered else inner

    rows = ("".join(cell(r, c, text) for c, text in enumerate(row)) for r, row in enumerate(drawing.padded()))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    write_open_document(path, f'<table:table table:name="Sheet">{body}</table:table>')


def write_html(path, drawing):
    sizes, covered = drawing.spans()

    def cell(r, c, text):
        tag, (height, width) = "th" if r in drawing.bold else "td", sizes.get((r, c), (1, 1))
        return "" if (r, c) in covered else f"<{tag} rowspan={height} colspan={width}>{escape(text)}</{tag}>"

    rows = ("".join(cell(r, c, text) for c, text in enumerate(row)) for r, row in enumerate(drawing.padded()))
    path.write_text(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>", encoding="utf-8")


def write_docx(path, drawing):
    document, rows = docx.Document(), drawing.padded()
    cells = [row.cells for row in document.add_table(len(rows), len(rows[0])).rows]
    for top, left, bottom, right in drawing.merges:
        cells[top][left].merge(cells[bottom][right])
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text:
                cells[r][c].paragraphs[0].add_run(text).bold = r in drawing.bold
    document.save(path)


def write_pdf(path, drawing, page_height=842, repeated=0, alignment="LEFT"):
    """`repeated` rows head each page."""
    style = [("ALIGN", (1, 0), (-1, -1), alignment), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    style += [("RIGHTPADDING", (0, 0), (-1, -1), 14)]
    style += [("FONTNAME", (0, r), (-1, r), "Helvetica-Bold") for r in drawing.bold]
    style += [("SPAN", (left, top), (right, bottom)) for top, left, bottom, right in drawing.merges]
    table = platypus.Table(drawing.padded(), style=style, repeatRows=repeated)
    platypus.SimpleDocTemplate(str(path), pagesize=(1200, page_height), topMargin=10, bottomMargin=10).build([table])


WRITERS = {
    "csv": write_csv,
    "tsv": write_tsv,
    "xlsx": write_xlsx,
    "xls": write_xls,
    "ods": write_ods,
    "odt": write_ods,
    "html": write_html,
    "docx": write_docx,
    "pdf": write_pdf,
}
