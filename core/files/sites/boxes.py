"""Tabs, accordions and admonitions. Every dialect's become the same HTML, which core.files.html reads."""

import re
from html import escape

CLOSING = "</div>"
_FOLDED = re.compile(r"(?<![a-z])tab(?!le)|tab$|accordion|details|expand|collaps|toggle|dropdown|question|faq", re.I)


def opening(kind: str, title: str) -> str:
    """What a reader opens by its label stands under that label. Any other box's title leads its text."""
    is_group = kind.lower().endswith(("tabs", "group", "set", "pane"))
    title = "" if is_group else re.sub(r"[*`]|:[a-z]+(?:-[a-z]+)+:", "", title).strip()
    return f'<div data-{"label" if _FOLDED.search(kind) else "lead"}="{escape(title)}">'
