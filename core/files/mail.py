"""Saved e-mails. The subject and the newest message are read; who wrote to whom, and what they quoted, is not."""

import email
import email.policy
import re
from collections.abc import Iterator
from pathlib import Path

from oxmsg import Message

from core.files.blocks import Block, notice, title
from core.files.decoding import decoded
from core.files.html import html_blocks
from core.files.plain import text_blocks
from core.text.packs import pattern

_QUOTE_MARKS = r'gmail_quote|divRplyFwdMsg|appendonsend|moz-cite-prefix|yahoo_quoted|type=["\']?cite'
_QUOTED_MARKUP = re.compile(rf"<(?:div|blockquote)\b[^>]*(?:{_QUOTE_MARKS})")


def read_mail(path: Path) -> list[Block]:
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    body = message.get_body(("html", "plain"))
    text = ""
    if body:
        text = body.get_content() if body.get_content_charset() else decoded(body.get_payload(decode=True))  # type: ignore[arg-type]
    attached = [part.get_filename() or "" for part in message.iter_attachments()]
    return _blocks(
        message["subject"] or "", text, attached, is_html=bool(body and body.get_content_subtype() == "html")
    )


def read_outlook_mail(path: Path) -> list[Block]:
    message = Message.load(str(path))
    attached = [attachment.file_name or "" for attachment in message.attachments]
    return _blocks(
        message.subject or "", message.html_body or message.body or "", attached, is_html=bool(message.html_body)
    )


def _blocks(subject: str, body: str, attached: list[str], *, is_html: bool) -> list[Block]:
    body = body.replace("\r\n", "\n")
    is_forwarded = pattern("mail.forwarded").match(subject)  # then what is quoted is the point
    if is_html:
        own = body if is_forwarded else _QUOTED_MARKUP.split(body)[0]
        blocks = html_blocks(own)
    else:
        own = body if is_forwarded else re.sub(r"(?m)^>.*\n?", "", pattern("mail.quotation").split(body)[0])
        blocks = text_blocks(re.sub(r"(?m)^>+ ?", "", own))
    blocks = list(_without_envelopes(blocks))
    notices = ["The earlier messages that it quotes are left out."] * (own != body)
    if names := ", ".join(filter(None, attached)):
        notices.append(f"Its attachments are not read; save them beside it: {names}.")
    return [*title(pattern("mail.prefixes").sub("", subject)), *blocks, *map(notice, notices)]


def _without_envelopes(blocks: list[Block]) -> Iterator[Block]:
    """Those of forwarded messages. Elsewhere, a line such as "Date: 3 May" is the writer's own."""
    is_inside = False
    for block in blocks:
        is_field = is_inside and bool(pattern("mail.envelope_field").match(block.text))
        is_inside = is_field or bool(pattern("mail.envelope").search(block.text))
        if not is_inside:
            yield block
