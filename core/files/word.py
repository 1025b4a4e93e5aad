"""Word. Text that is marked hidden is left out: no reader of the document sees it."""

import io
import zipfile
from pathlib import Path
from typing import Any

import mammoth
from lxml import etree

from core.files.blocks import Block, notice, title
from core.files.html import html_blocks

_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name='Heading 2'] => h3:fresh
p[style-name='Heading 3'] => h4:fresh
p[style-name='Heading 4'] => h5:fresh
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name^='List Number'] => ol > li:fresh
p[style-name^='toc '] => !
"""
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)


def read_word(path: Path) -> list[Block]:
    visible, hidden = _without_hidden_text(path)
    markup = mammoth.convert_to_html(
        visible, style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
    ).value
    blocks = html_blocks(markup)
    if markup.startswith('<h1 class="title">') and blocks:
        blocks[:1] = title(blocks[0].text)
    return blocks + [notice(f"Text that is marked hidden is left out ({hidden} characters).")] * bool(hidden)


def _without_hidden_text(path: Path) -> tuple[io.BytesIO, int]:
    copy, hidden = io.BytesIO(), 0
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(copy, "w") as written:
        parts = {name: original.read(name) for name in original.namelist() if name.endswith((".xml", ".rels"))}
        trees = {name: etree.fromstring(part, _PARSER) for name, part in parts.items() if name.startswith("word/")}
        styles = {_attribute(style, "styleId"): style for tree in trees.values() for style in tree.iter("{*}style")}
        for name, tree in trees.items():
            for run in [run for run in tree.iter("{*}r") if _is_hidden(run, styles)]:
                hidden += len("".join(run.itertext("{*}t")).strip())
                # The marks of a field stay, since its other end may be in a run that is shown.
                run[:] = [*run.findall("{*}rPr"), *run.findall("{*}fldChar"), *run.findall("{*}instrText")]
            parts[name] = etree.tostring(tree)
        for name, part in parts.items():
            written.writestr(name, part)
    return copy, hidden


def _is_hidden(run: Any, styles: dict[str, Any]) -> bool:
    """The run's own mark decides, then its style's, then its paragraph's style's."""
    paragraph = next(run.iterancestors("{*}p"), run)
    sources = [run]
    for reference in (run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")):
        while reference is not None and (style := styles.get(_attribute(reference))) is not None:
            reference = None if style in sources else style.find("{*}basedOn")
            sources.append(style)
    mark = next((mark for source in sources if (mark := source.find("{*}rPr/{*}vanish")) is not None), None)
    return mark is not None and _attribute(mark) not in ("0", "false", "off")


def _attribute(element: Any, name: str = "val") -> str:
    return next((value for key, value in element.attrib.items() if key.endswith(f"}}{name}")), "")
