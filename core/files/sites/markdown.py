"""Markdown and MDX."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from core.files.blocks import Block, notice, title
from core.files.decoding import read_text
from core.files.html import html_blocks
from core.files.sites import front_matter
from core.files.sites.dialects import common_mark


def read_markdown(path: Path) -> list[Block]:
    fields, body = front_matter.split(read_text(path).replace("\xa0", " "))
    if front_matter.is_draft(fields):
        return [notice("Its front matter marks it as a draft, so it is left out.")]
    is_mdx = path.suffix.lower() == ".mdx"
    parts = (front_matter.prose(fields, body), body)
    blocks = [html_blocks(_html(common_mark(part, fields), is_mdx=is_mdx)) for part in parts]
    # The page's own first heading covers the text from its front matter too.
    top = int(bool(blocks[1]) and blocks[1][0].level == 1)
    reset = [Block("heading", "", 1 + top)] if any(block.kind == "heading" for block in blocks[0]) else []
    return [*title(str(fields.get("title") or "")), *blocks[1][:top], *blocks[0], *reset, *blocks[1][top:]]


def _html(text: str, *, is_mdx: bool) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin).use(deflist_plugin)
    if is_mdx or re.search(r"<div data-l.*\n\s*\n {4}", text):  # authors indent what is inside a component
        parser.disable("code")
    parser.add_render_rule("html_inline", _inline_html)
    parser.add_render_rule("html_block", _block_html)
    parser.add_render_rule("text", _text)
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    return parser.render(text)


def _text(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Other parsers take "**Note: **" for bold, and CommonMark leaves its stars."""
    return escape(re.sub(r"(?<![*\d])\*\*(?!\*)|(?<!\*)\*\*(?![*\d])", "", tokens[index].content))


def _block_html(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Kramdown and MDX read Markdown inside HTML with no empty line before it."""
    markup = tokens[index].content
    if re.search(r"<(?:pre|!--)", markup) or not re.search(r"\*\*|\]\(|`|^\s*(?:#+|[-*]) ", markup, re.MULTILINE):
        return markup
    parser = MarkdownIt("commonmark").disable("code")
    parts = re.split(r"(</?(?:div|details|summary|section|aside|p|ul|ol|li|t[a-z]+|h\d)\b[^>]*>)", markup)
    render = [parser.render if "\n" in part.strip() else parser.renderInline for part in parts]
    return "".join(part if number % 2 else render[number](part) for number, part in enumerate(parts))


def _inline_html(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A tag that is never closed, such as <order number>, is the author's text and not markup."""
    markup = tokens[index].content
    tag = re.match(r"<([\w-]+)", markup)
    if not tag or tag[1].lower() in ("br", "img") or "=" in markup or markup.endswith("/>"):
        return markup
    return markup if any(later.content == f"</{tag[1]}>" for later in tokens[index:]) else escape(markup)
