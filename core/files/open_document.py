"""OpenDocument text and spreadsheets, which keep each cell as it is shown as well as its value."""

import zipfile
from html import escape
from pathlib import Path
from typing import Any

from lxml import etree

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import UNKNOWN, Block, notice, title, with_link
from core.files.html import html_blocks
from core.files.layout.grid import Grid, Merge
from core.files.sheets.workbook import workbook_blocks

_HTML = {"p": "p", "list-item": "li", "table": "table", "table-row": "tr", "table-header-rows": "thead"}
_UNSEEN = {
    *"annotation tracked-changes table-of-content note-citation covered-table-cell hidden-text title desc".split(),
    *"binary-data forms sequence-decls".split(),
}
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_WIDEST = 16_384


class _Styles:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._by_name: dict[str, Any] = {}
        for part in {"styles.xml", "content.xml"}.intersection(archive.namelist()):
            for _, element in etree.iterparse(archive.open(part), ("start", "end"), resolve_entities=False):
                if _name(element) in ("body", "master-styles"):
                    break
                if _name(element) in ("style", "list-style"):
                    self._by_name[_get(element, "name")] = element

    def lineage(self, name: str) -> list[str]:
        names: list[str] = []
        while name and name not in names:
            names.append(name)
            name = _get(self._by_name[name], "parent-style-name") if name in self._by_name else ""
        return names

    def setting(self, style: str, key: str) -> str:
        parts = (part for name in self.lineage(style) for part in self._by_name.get(name, ()))
        return next(filter(None, (_get(part, key) for part in parts)), "")

    def is_numbered(self, style: str) -> bool:
        return any(_name(level) == "list-level-style-number" for level in list(self._by_name.get(style, ()))[:1])


def read_open_text(path: Path) -> list[Block]:
    with zipfile.ZipFile(path) as archive:
        styles = _Styles(archive)
        body = etree.parse(archive.open("content.xml"), etree.XMLParser(resolve_entities=False)).find(".//{*}body")
    hidden = [element for element in body.iter("{*}*") if _is_hidden(element, styles)]
    for element in hidden:
        element.clear(keep_tail=True)
    titles = [one for one in body.iter("{*}p") if "Title" in styles.lineage(_get(one, "style-name"))][:1]
    declared = title(_text(titles[0])) if titles else []
    for element in titles:
        element.clear(keep_tail=True)
    return (
        declared + html_blocks(_html(body, styles)) + [notice("Text that is marked hidden is left out.")] * bool(hidden)
    )


def read_open_sheets(path: Path) -> list[Block]:
    grids: dict[str, Grid] = {}
    hidden = []
    with zipfile.ZipFile(path) as archive:
        styles, grid, columns = _Styles(archive), Grid(), 0
        tags = ("{*}table", "{*}table-column", "{*}table-row")
        for _, element in etree.iterparse(archive.open("content.xml"), tag=tags, resolve_entities=False):
            if _name(element) == "table-row":
                _add_row(grid, element, styles)
                element.clear()
            elif _name(element) == "table-column":
                span = range(columns, columns := min(columns + _count(element, "number-columns-repeated"), _WIDEST))
                grid.hidden_columns.update(span if _get(element, "visibility") == "collapse" else ())
            else:
                if styles.setting(_get(element, "style-name"), "display") == "false":
                    hidden.append(_get(element, "name"))
                else:
                    grids[_get(element, "name")] = grid
                grid, columns = Grid(), 0
    return workbook_blocks(grids, hidden)


def _add_row(grid: Grid, row: Any, styles: _Styles) -> None:
    texts, column, number, are_bold = list[str](), 0, len(grid.cells), []
    for cell in row:
        repeats = _count(cell, "number-columns-repeated")
        if _name(cell) == "table-cell" and (text := _cell_text(cell)).strip():
            texts += [""] * (column - len(texts)) + [text] * min(repeats, _WIDEST - column)
            are_bold.append(styles.setting(_get(cell, "style-name"), "font-weight") == "bold")
            down, across = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
            grid.merges += [Merge(range(number, number + down), range(column, column + across))] * (down * across > 1)
        column = min(column + repeats, _WIDEST)
    repeats = _count(row, "number-rows-repeated")
    if number + repeats > 2 * limits.TABLE_ROWS and texts:
        raise UnreadableFileError(f"it is over the limit of {limits.TABLE_ROWS:,} rows")
    grid.cells += [tuple(texts)] * min(repeats, 2 * limits.TABLE_ROWS - number)
    if texts and _get(row, "visibility") == "collapse":  # and not "filter"
        grid.hidden_rows.update(range(number, number + repeats))
    if texts and all(are_bold):
        grid.marked_rows.add(number)


def _cell_text(cell: Any) -> str:
    """Dates are given one way, since 04/03 in the operator's locale could be misread."""
    shown = "\n".join(_text(paragraph) for paragraph in cell.findall("{*}p"))
    if (day := _get(cell, "date-value")) and (not shown or sum(map(str.isdecimal, shown)) > 4 or "/" in shown):
        return day.replace("T", " ").removesuffix(":00").removesuffix(" 00:00")
    if flag := _get(cell, "boolean-value"):
        return "yes" if flag == "true" else "no"
    is_unsaved = _get(cell, "formula") and not _get(cell, "value-type")
    return (
        shown or _get(cell, "value") or _get(cell, "string-value") or (UNKNOWN if is_unsaved and not len(cell) else "")
    )


def _text(element: Any) -> str:
    if _name(element) in _UNSEEN | _SPACES.keys():
        return _SPACES.get(_name(element), "")
    text = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    return with_link(text, _get(element, "href"))


def _html(element: Any, styles: _Styles) -> str:
    name, style = _name(element), _get(element, "style-name")
    if name in _UNSEEN | _SPACES.keys():
        return _SPACES.get(name, "").replace("\n", "<br>")
    inner = escape(element.text or "") + "".join(_html(child, styles) + escape(child.tail or "") for child in element)
    if name in ("p", "span") and styles.setting(style, "font-weight") == "bold":
        inner = f"<b>{inner}</b>"
    if name == "a":
        return f'<a href="{escape(_get(element, "href"))}">{inner}</a>'
    if name == "table-cell":
        down, across = _count(element, "number-rows-spanned"), _count(element, "number-columns-spanned")
        repeats = min(_count(element, "number-columns-repeated"), 100)
        return f'<td rowspan="{down}" colspan="{across}">{inner}</td>' * repeats
    tags = {"h": f"h{min(_count(element, 'outline-level'), 6)}", "list": "ol" if styles.is_numbered(style) else "ul"}
    return f"<{tag}>{inner}</{tag}>" if (tag := (_HTML | tags).get(name)) else inner


def _is_hidden(element: Any, styles: _Styles) -> bool:
    return "none" in (_get(element, "display"), styles.setting(_get(element, "style-name"), "display")) and any(
        map(str.strip, element.itertext())
    )


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _get(element: Any, name: str) -> str:
    """Whatever its namespace, which differs from one attribute to the next."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _count(element: Any, name: str) -> int:
    return max(1, int(_get(element, name) or 1))
