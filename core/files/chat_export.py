"""Exported chats: Telegram's result.json and messages.html, and WhatsApp's text. They are never answered from."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import lxml.html

from core.errors import UnreadableFileError
from core.files.decoding import read_text

PROBLEM = "it is an exported chat, which holds people's own messages; import its answers in the console instead"

_TELLING_CHARACTERS = 20_000
_JSON_SIGN = re.compile(
    r'"messages"\s*:\s*\[\s*\{[^{}]*"date(?:_unixtime)?"|"personal_information"\s*:|"chats"\s*:\s*\{'
)
_HTML_SIGN = re.compile(
    r'class="page_body (?:chat|list)_page"|class="message (?:default|service)[^"]*" id="message-?\d'
)
_TEXT_LINE = re.compile(
    r"^\W{0,2}\d{1,4}[./-]\d{1,2}[./-]\d{1,4},? "
    r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp][Mm])?(?:\] | - )([^:\n]{1,60}): ",
    re.MULTILINE,
)
_FEWEST_TEXT_MESSAGES = 3
_ATTACHMENT_FOLDERS = {
    *"photos files voice_messages video_files round_video_messages stickers contacts profile_pictures".split(),
    *"chats lists css js images".split(),
}


@dataclass(frozen=True)
class ChatMessage:
    id: int
    sender: str  # the name shown
    sender_id: str  # the same as the name, in exports that have no other
    time: datetime | None  # by the clock of whoever exported it
    text: str
    reply_to: int | None = None
    chat: str = ""


def is_chat_export(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in (".json", ".html", ".txt"):
        return False
    start = read_text(path)[:_TELLING_CHARACTERS]
    if suffix == ".txt":
        senders = _TEXT_LINE.findall(start)  # in a timetable, no label comes twice
        return len(senders) >= _FEWEST_TEXT_MESSAGES and len(set(senders)) < len(senders)
    return bool((_JSON_SIGN if suffix == ".json" else _HTML_SIGN).search(start))


def is_attachment(path: Path, top: Path) -> bool:
    """Whether it is a member's photo, voice note or file, in an export's folder somewhere under `top`."""
    is_named_so = re.search(r"@\d\d-\d\d-\d{4}_", path.name)  # beside the operator's own files, the name must tell
    return any(
        folder.name in _ATTACHMENT_FOLDERS
        and (folder.parent != top or is_named_so)
        and any(
            (folder.parent / name).is_file() and is_chat_export(folder.parent / name)
            for name in ("result.json", "messages.html")
        )
        for folder in path.parents
        if top in folder.parents
    )


def read_chat_export(path: Path) -> list[ChatMessage]:
    """The messages that have text, in order."""
    if not is_chat_export(path):
        raise UnreadableFileError("it is not a chat exported from Telegram or WhatsApp")
    read = {".json": _json_messages, ".html": _html_messages, ".txt": _text_messages}[path.suffix.lower()]
    try:
        return [message for message in read(read_text(path)) if message.text]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnreadableFileError(f"the export is damaged or cut short ({error})") from None


def _json_messages(text: str) -> Iterator[ChatMessage]:
    export = json.loads(text)
    for chat in export["chats"]["list"] if "chats" in export else [export]:
        for message in chat.get("messages", ()):
            if message.get("type") == "message":
                sender, parts = message.get("from") or "", message.get("text", "")
                yield ChatMessage(
                    int(message["id"]),
                    sender,
                    str(message.get("from_id") or sender),
                    datetime.fromisoformat(message["date"]),
                    "".join(map(_json_text, parts if isinstance(parts, list) else [parts])).strip(),
                    message.get("reply_to_message_id"),
                    chat.get("name") or "",
                )


def _json_text(part: Any) -> str:
    return part if isinstance(part, str) else part["text"] + (f" ({part['href']})" if "href" in part else "")


def _html_messages(text: str) -> Iterator[ChatMessage]:
    page, sender = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8")), ""
    chat = page.xpath("normalize-space(//*[@class='page_header']//*[@class='text bold'])")
    for line_break in page.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    for link in page.xpath("//*[@class='text']//a[starts-with(@href, 'http')]"):
        if link.text_content().rstrip("/") not in link.get("href"):
            link.tail = f" ({link.get('href')}){link.tail or ''}"
    for message in page.xpath("//div[starts-with(@class, 'message default')]/div[@class='body']"):
        # A run of one sender's messages names them once.
        sender = message.xpath("normalize-space(div[@class='from_name']/text())") or sender
        when = message.xpath("string(div[contains(@class, 'date')]/@title)")[:19]
        replied = re.search(r"go_to_message(\d+)", message.xpath("string(div[contains(@class, 'reply_to')]/a/@href)"))
        yield ChatMessage(
            int(message.getparent().get("id").removeprefix("message")),
            sender,
            sender,
            datetime.fromisoformat(re.sub(r"(..)\.(..)\.(....)", r"\3-\2-\1", when)) if when else None,
            message.xpath("string(.//div[@class='text'])").strip(),
            int(replied[1]) if replied else None,
            chat,
        )


def _text_messages(text: str) -> Iterator[ChatMessage]:
    """Its dates follow the phone's locale, and do not say whether the day or the month is first."""
    _, *parts = _TEXT_LINE.split(text)
    for number, (sender, said) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        yield ChatMessage(number, sender, sender, None, said.strip())
