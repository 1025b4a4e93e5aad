"""HTML into blocks. Markdown and Word files come this way too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import count, product
from pathlib import Path

import lxml.html
from lxml.html import HtmlElement

from core.files.blocks import BULLET, LABEL, UNRANKED, Block, tidy, title, with_link
from core.files.decoding import read_text
from core.files.layout.grid import Grid, Merge
from core.files.layout.reading import table_blocks
from core.files.menus import main_content
from core.files.sites import front_matter
from core.files.sites.footnotes import inline_footnotes
from core.files.sites.tags import without_templates
from core.files.sites.widgets import mark_boxes

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": UNRANKED, "dt": UNRANKED}
_CONTAINERS = {
    *"""address article aside blockquote body caption center dd details div dl fieldset figcaption figure footer form
    header hr li main ol p pre section table tbody td tfoot th thead tr ul""".split(),
    *_HEADINGS,
}
_LINE_BREAK = "\ue000"  # survives tidy(), which folds the white space of the source
_WIDEST_SPAN = 200
_SHORT_BLOCK = re.compile(r"\{%-?\s*block (?!content|body|main)(\w+)\s*-?%\}([^<\n]*?)\{%-?\s*endblock[^%]*%\}")


def read_html(path: Path) -> list[Block]:
    fields, markup = front_matter.split(read_text(path))
    if fields or "{%" in markup:  # a site's source. On a finished page, braces are the author's text
        # Jinja's blocks of one line fill the page's title, and its tags for search engines.
        markup = _SHORT_BLOCK.sub(lambda block: f"<title>{block[2]}</title>" * (block[1] == "title"), markup)
        markup = without_templates(markup, fields)
    declared = re.search(r"<title\b[^>]*>([^<]*)", markup.partition("<svg")[0], re.IGNORECASE)
    name = str(fields.get("title") or (unescape(declared[1]) if declared else ""))
    return [*title(name), *_blocks(main_content(_parse(markup)))]


def html_blocks(markup: str) -> list[Block]:
    return list(_blocks(_parse(markup)))


def _parse(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = lxml.html.document_fromstring(markup.strip().encode() or b"<p>", parser)
    for element in page.xpath("//title|//script|//style|//template|//noscript|//svg|//del|//s"):
        element.drop_tree()
    mark_boxes(page)
    inline_footnotes(page)
    return page


def _blocks(element: HtmlElement) -> Iterator[Block]:
    if label := tidy(element.get("data-label", "")) if element.tag in ("div", "details", "section") else "":
        yield from _under_label(label, _flow(element))
    elif lead := tidy(element.get("data-lead", "")):
        yield from _led_by(lead, list(_flow(element)))
    elif element.tag in _HEADINGS:
        if text := tidy(element.text_content()).strip("¶\uf0c1 ").removesuffix("#" * (len(element) > 0)):
            yield Block("heading", text, _HEADINGS[element.tag])
    elif element.tag in ("ul", "ol"):
        yield from _list(element)
    elif element.tag == "table" and not element.xpath(".//table|.//h1|.//h2|.//h3"):  # else it lays out the page
        yield from (Block("paragraph", tidy(caption.text_content())) for caption in element.findall("caption"))
        yield from table_blocks(_grid(element))
    elif element.tag == "dl":
        yield from _definitions(list(_flow(element)))
    elif element.tag == "pre":
        yield from (Block("item", line.rstrip()) for line in element.text_content().splitlines() if line.strip())
    else:
        yield from _flow(element)


def _under_label(label: str, blocks: Iterator[Block]) -> Iterator[Block]:
    yield Block("heading", label, LABEL)
    yield from (replace(block, level=block.level + LABEL) if block.kind == "heading" else block for block in blocks)
    yield Block("heading", "", LABEL)


def _led_by(lead: str, blocks: list[Block]) -> list[Block]:
    """As a heading, an admonition's title would also cover the text after the box."""
    lead += "" if lead[-1] in ".:!?" or not blocks else ":"
    if blocks and blocks[0].kind == "paragraph":
        return [replace(blocks[0], text=f"{lead} {blocks[0].text}"), *blocks[1:]]
    return [Block("paragraph", lead), *blocks]


def _definitions(blocks: list[Block]) -> Iterator[Block]:
    """A term leads its text. A question heads it, up to the end of the list."""
    term, has_questions = "", False
    for block in blocks:
        if block.level == UNRANKED and block.kind == "heading" and not block.text.endswith("?"):
            term = f"{term}, {block.text}" if term else block.text
        else:
            yield from _led_by(term, [block]) if term else [block]
            term, has_questions = "", has_questions or block.kind == "heading"
    yield from [Block("paragraph", term)] * bool(term) + [Block("heading", "", UNRANKED)] * has_questions


def _flow(element: HtmlElement) -> Iterator[Block]:
    """Runs of inline content become paragraphs, between the blocks that interrupt them."""
    bold = tidy("".join(child.text_content() for child in element if child.tag in ("b", "strong")))
    run = element.text or ""
    for child in element:
        if any(inner.tag in _CONTAINERS for inner in child.iter()):
            yield from _paragraph(run, bold)
            yield from _blocks(child)
            run = ""
        else:
            run += _inline(child)
        run += child.tail or ""
    yield from _paragraph(run, bold)


def _paragraph(run: str, bold: str) -> Iterator[Block]:
    lines = [line for part in run.split(_LINE_BREAK) if (line := tidy(part))]
    if lines and lines[0] == bold and len(bold) < 150 and bold[-1] not in ".:!":
        yield Block("heading", lines.pop(0), UNRANKED)
    elif lines and bold.endswith("?") and lines[0].startswith(bold):
        yield Block("heading", bold, UNRANKED)
        lines[0] = lines[0].removeprefix(bold).strip()
    if lines:
        yield Block("paragraph", "\n".join(lines))


def _inline(element: HtmlElement) -> str:
    if element.tag == "br":
        return _LINE_BREAK
    text = (element.text or "") + "".join(_inline(child) + (child.tail or "") for child in element)
    if element.tag == "a":
        return with_link(text, element.get("href", ""))
    return f" {text} " if element.tag in _CONTAINERS else text


def _list(element: HtmlElement) -> Iterator[Block]:
    start = element.get("start", "")
    numbers = count(int(start) if start.isdecimal() else 1)
    for item in element:
        marker = f"{next(numbers)}. " if element.tag == "ol" and item.tag == "li" else BULLET
        for position, block in enumerate(_blocks(item)):
            if block.kind == "heading" and block.level >= LABEL and position:  # tabs in a step do not end the steps
                yield from [Block("item", f"  {block.text}:")] if block.text else ()
            elif block.kind not in ("heading", "paragraph", "item", "row") or (
                block.kind == "heading" and (block.level != UNRANKED or block.text.endswith("?"))
            ):
                yield block
            else:
                yield replace(block, kind="item", text=("  " if position else marker) + block.text)


def _grid(table: HtmlElement) -> Grid:
    grid, covered = Grid(), set[tuple[int, int]]()
    for number, row in enumerate(table.iter("tr")):
        cells, texts = row.xpath("td|th"), list[str]()
        for cell in cells:
            while (number, len(texts)) in covered:
                texts.append("")
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            if down * across > 1:
                grid.merges.append(Merge(range(number, number + down), range(len(texts), len(texts) + across)))
                covered.update(product(*grid.merges[-1]))
            texts.append(_inline(cell).replace(_LINE_BREAK, " "))
        grid.cells.append(texts)
        if row.getparent().tag == "thead" or all(map(_is_bold, cells)):
            grid.marked_rows.add(number)
    return grid


def _is_bold(cell: HtmlElement) -> bool:
    return cell.tag == "th" or not cell.xpath(".//text()[normalize-space()][not(ancestor::b or ancestor::strong)]")


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1
