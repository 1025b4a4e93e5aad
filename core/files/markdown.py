import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.files.blocks import Block
from core.files.decoding import read_text
from core.files.html import html_blocks

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


def read_markdown(path: Path) -> list[Block]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_html)
    return html_blocks(parser.render(_FRONT_MATTER.sub("", read_text(path).replace("\xa0", " "))))


def _inline_html(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A tag that is never closed, such as <order number>, is the author's text and not markup."""
    markup = tokens[index].content
    tag = re.match(r"<(\w+)", markup)
    if not tag or tag[1].lower() in ("br", "img") or any(later.content == f"</{tag[1]}>" for later in tokens[index:]):
        return markup
    return escape(markup)
