"""EPUB: the chapters in reading order."""

import posixpath
import zipfile
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from core.errors import UnreadableFileError
from core.files.blocks import Block, title
from core.files.decoding import decoded
from core.files.html import html_blocks

_PARSER = etree.XMLParser(resolve_entities=False)


def read_ebook(path: Path) -> list[Block]:
    with zipfile.ZipFile(path) as book:
        location = (
            etree.fromstring(book.read("META-INF/container.xml"), _PARSER).find(".//{*}rootfile").get("full-path")
        )
        package = etree.fromstring(book.read(location), _PARSER)
        items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
        spine = [items[one.get("idref")] for one in package.iterfind(".//{*}spine/{*}itemref")]
        chapters = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(location), unquote(item.get("href"))))
            for item in spine
            if "nav" not in item.get("properties", "").split()
        )
        locked = book.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in book.namelist() else b""
        if any(chapter.encode() in locked for chapter in chapters):
            raise UnreadableFileError("it is protected against copying")
        blocks = [block for chapter in chapters for block in html_blocks(decoded(book.read(chapter)))]
    return title(package.findtext(".//{*}metadata/{*}title") or "") + blocks
