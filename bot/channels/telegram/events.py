"""Telegram updates, cut down to those that address the bot and to what the bot needs of them."""

import hashlib
import re
from collections.abc import Container

from aiogram import types
from pydantic import BaseModel, Field

from bot.skills.commands import COMMANDS
from bot.store.conversations import Address
from bot.store.inbox import REMEMBERED_FOR, Kind
from bot.store.schema import now
from bot.turn.exchange import MediaKind
from core.files.formats import media_kind

CHANNEL = "telegram"
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(.*)", re.DOTALL)
_CONTENT = {
    *"""text photo live_photo voice audio video video_note document sticker animation poll location venue contact dice
    story checklist game paid_media rich_message""".split()
}
_LARGEST_PHOTO = 2560


class RemoteFile(BaseModel):
    kind: MediaKind
    id: str
    name: str
    size: int = 0
    message_id: int | None = None  # of the message that holds it


class Event(BaseModel):
    chat: int
    # By the chat's type. An event that was queued without it is private if its chat has a person's id.
    is_private: bool = Field(default_factory=lambda known: known["chat"] > 0)
    user: int  # or the id of the group or channel in whose name it was sent
    name: str = ""
    username: str = ""
    language: str = ""
    thread: int | None = None
    message_id: int | None = None
    text: str = ""
    files: list[RemoteFile] = []
    # What the bot cannot read, but a person can.
    shared: str = ""  # a contact, a place or a sticker, in words
    videos: list[RemoteFile] = []
    caption: str = ""  # a video's
    replied_to: str = ""
    is_edit: bool = False
    album: str = ""
    press_id: str = ""  # set for a button press, whose data is then in `text`
    message_date: float = 0  # of the message that holds the pressed button

    @property
    def address(self) -> Address:
        return Address(CHANNEL, str(self.chat), str(self.user), str(self.thread or ""), is_group=not self.is_private)

    @property
    def who(self) -> str:
        return " ".join(filter(None, (self.name, self.username and f"@{self.username}")))

    @property
    def kind(self) -> Kind:
        """Documents go with photos, since both may need OCR."""
        return "text" if not self.files else "voice" if self.files[0].kind == "voice" else "photo"

    @property
    def fingerprint(self) -> str:
        written = f"{self.chat} {self.message_id} {self.press_id} {self.text}"
        return hashlib.sha256(written.encode(errors="replace")).hexdigest()[:24]


def read_event(update: types.Update, me: types.User, albums: Container[str] = ()) -> Event | None:
    """`albums` are those whose caption addressed the bot; their other parts have none."""
    if press := update.callback_query:
        return _press(press)
    message = update.message or update.edited_message
    if not message or not message.from_user or message.is_automatic_forward or message.content_type not in _CONTENT:
        return None
    if message.from_user.is_bot and not message.sender_chat:
        return None
    text = _addressed_text(message, me)
    text = "" if text is None and message.media_group_id in albums else text
    if text is None or (update.edited_message and not _may_be_an_edit(message)):
        return None
    replied, files = _replied_message(message), _files(message)
    if files:
        text = "" if text == "/ask" else text
    elif replied and not (replied.from_user and replied.from_user.id == me.id) and (files := _files(replied)):
        text, replied = "" if text == "/ask" else text, None  # "/ask what is this?" under someone's photo
    return Event(
        chat=message.chat.id,
        is_private=message.chat.type == "private",
        # Anonymous admins and channels all share one placeholder user.
        user=message.sender_chat.id if message.sender_chat else message.from_user.id,
        name=message.sender_chat.full_name if message.sender_chat else message.from_user.full_name,
        username="" if message.sender_chat else message.from_user.username or "",
        language=message.from_user.language_code or "",
        thread=message.message_thread_id if message.is_topic_message else None,
        message_id=message.message_id,
        text=text if message.text or files else "",
        files=files,
        shared=_shared(message),
        videos=(videos := _videos(message)),
        caption=text if videos else "",
        replied_to=(replied.text or replied.caption or "") if replied else "",
        is_edit=bool(update.edited_message),
        album=message.media_group_id or "",
    )


def _may_be_an_edit(message: types.Message) -> bool:
    """Telegram reports as edits each move of a live location, and a first reaction to a message of any age.

    The inbox knows an unchanged text only while it remembers the message, which is longer than one can be edited.
    """
    return bool(message.text) and now() - message.date < REMEMBERED_FOR


def _shared(message: types.Message) -> str:
    if contact := message.contact:
        return f"📇 {contact.full_name} {contact.phone_number}"
    if place := message.venue.location if message.venue else message.location:
        named = f"{message.venue.title}, {message.venue.address} " if message.venue else ""
        return f"📍 {named}https://www.openstreetmap.org/?mlat={place.latitude}&mlon={place.longitude}"
    if poll := message.poll:
        return f"📊 {poll.question} {' / '.join(option.text for option in poll.options)}"
    pictured = message.sticker or message.dice
    return (pictured and pictured.emoji) or ""


def _videos(message: types.Message) -> list[RemoteFile]:
    if not (video := message.video or message.animation):
        return []
    name, size = video.file_name or "video.mp4", video.file_size or 0
    return [RemoteFile(kind="document", id=video.file_id, name=name, size=size, message_id=message.message_id)]


def _files(message: types.Message) -> list[RemoteFile]:
    sizes = message.photo or (message.live_photo and message.live_photo.photo) or []
    photos = [size for size in sizes if max(size.width, size.height) <= _LARGEST_PHOTO] or sizes
    sound = message.voice or message.audio or message.video_note
    file = photos[-1] if photos else sound or (None if message.animation else message.document)
    if not file:
        return []
    name, claimed = getattr(file, "file_name", None) or "", (getattr(file, "mime_type", None) or "").partition("/")[0]
    by_name = media_kind(name) or {"image": "photo", "audio": "voice"}.get(claimed)
    kind: MediaKind = "photo" if photos or by_name == "photo" else "voice" if sound or by_name else "document"
    return [
        RemoteFile(
            kind=kind, id=file.file_id, name=name or kind, size=file.file_size or 0, message_id=message.message_id
        )
    ]


def read_move(update: types.Update) -> tuple[int, int] | None:
    """A group's old and new ids. Telegram says so in both chats."""
    message = update.message
    if not (message and (message.migrate_from_chat_id or message.migrate_to_chat_id)):
        return None
    return message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id


def _press(press: types.CallbackQuery) -> Event:
    held_by = press.message if isinstance(press.message, types.Message) else None
    return Event(
        chat=press.message.chat.id if press.message else press.from_user.id,
        is_private=not press.message or press.message.chat.type == "private",
        user=press.from_user.id,
        name=press.from_user.full_name,
        username=press.from_user.username or "",
        language=press.from_user.language_code or "",
        thread=held_by.message_thread_id if held_by and held_by.is_topic_message else None,
        message_id=held_by.message_id if held_by else None,
        text=press.data or "",
        press_id=press.id,
        message_date=held_by.date.timestamp() if held_by else 0,
    )


def _addressed_text(message: types.Message, me: types.User) -> str | None:
    """The text without the bot's name, or None if the message is meant for someone else."""
    text, name = message.text or message.caption or "", (me.username or "").casefold()
    replied = _replied_message(message)
    for_bot = message.chat.type == "private" or bool(replied and replied.from_user and replied.from_user.id == me.id)
    if command := _COMMAND.fullmatch(text):
        word, addressee, rest = command.groups()
        if addressee and not addressee.isdecimal():  # "/intent@0.9" is a Rasa payload
            return f"/{word}{rest}" if addressee.casefold() == name else None
        return text if for_bot or word.lower() in (*COMMANDS, "start", "done") else None
    unnamed, mentions = re.subn(rf"(?<!\w)@{re.escape(name)}\b[,:]?", "", text, flags=re.IGNORECASE)
    if mentions:
        return unnamed.strip() or "/ask"
    return text if for_bot else None


def _replied_message(message: types.Message) -> types.Message | None:
    """In a forum, a message that replies to nothing is marked as a reply to its topic."""
    replied = message.reply_to_message
    return replied if replied and not replied.forum_topic_created else None
