"""Telegram updates, cut down to those that address the bot and to what the bot needs of them."""

import hashlib
import re

from aiogram import types
from pydantic import BaseModel

from bot.store.conversations import Address

CHANNEL = "telegram"
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(.*)", re.DOTALL)
_CONTENT = {
    *"""text photo voice audio video video_note document sticker animation poll location venue contact dice
    story""".split()
}
COMMANDS = ("ask", "help", "reset", "cancel", "profile", "export", "forget")


class Event(BaseModel):
    chat: int
    user: int
    username: str = ""
    language: str = ""
    thread: int | None = None
    message_id: int | None = None
    text: str = ""
    replied_to: str = ""
    is_edit: bool = False
    album: str = ""
    press_id: str = ""  # set for a button press, whose data is then in `text`
    message_date: float = 0  # of the message that holds the pressed button

    @property
    def address(self) -> Address:
        return Address(CHANNEL, str(self.chat), str(self.user), str(self.thread or ""))

    @property
    def fingerprint(self) -> str:
        written = f"{self.chat} {self.album or self.message_id} {self.press_id} {self.text}"
        return hashlib.sha256(written.encode(errors="replace")).hexdigest()[:24]


def read_event(update: types.Update, me: types.User) -> Event | None:
    if press := update.callback_query:
        return _press(press)
    message = update.message or update.edited_message
    if not message or not message.from_user or message.is_automatic_forward or message.content_type not in _CONTENT:
        return None
    if message.from_user.is_bot and not message.sender_chat:
        return None
    text = _addressed_text(message, me)
    if text is None or (update.edited_message and not message.text):  # a live location is edited every few seconds
        return None
    replied = _replied_message(message)
    return Event(
        chat=message.chat.id,
        # Anonymous admins and channels all share one placeholder user.
        user=message.sender_chat.id if message.sender_chat else message.from_user.id,
        username="" if message.sender_chat else message.from_user.username or "",
        language=message.from_user.language_code or "",
        thread=message.message_thread_id if message.is_topic_message else None,
        message_id=message.message_id,
        text=text if message.text else "",
        replied_to=(replied.text or replied.caption or "") if replied else "",
        is_edit=bool(update.edited_message),
        album=message.media_group_id or "",
    )


def _press(press: types.CallbackQuery) -> Event:
    held_by = press.message if isinstance(press.message, types.Message) else None
    return Event(
        chat=press.message.chat.id if press.message else press.from_user.id,
        user=press.from_user.id,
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
        return text if for_bot or word.lower() in (*COMMANDS, "start") else None
    unnamed, mentions = re.subn(rf"(?<!\w)@{re.escape(name)}\b[,:]?", "", text, flags=re.IGNORECASE)
    if mentions:
        return unnamed.strip() or "/ask"
    return text if for_bot else None


def _replied_message(message: types.Message) -> types.Message | None:
    """In a forum, a message that replies to nothing is marked as a reply to its topic."""
    replied = message.reply_to_message
    return replied if replied and not replied.forum_topic_created else None
