"""What is written in the operators' group: a reply to "#12 ..." goes to that user, and /done hands them back."""

import re

from sqlmodel import Session

from bot.channels.telegram.events import Event
from bot.review.operator_chat import OperatorChat
from bot.store.schema import Handoff

_DONE = re.compile(r"/done\b\s*#?(\d{1,9})?", re.ASCII | re.IGNORECASE)


def request_number(event: Event) -> int | None:
    """None for a message that is an ordinary question to the bot; 0 for a /done or a reply that names no request."""
    if event.press_id:
        return None
    done, replied = _DONE.match(event.text), re.match(r"(?:#(\d{1,9})|•) ", event.replied_to, re.ASCII)
    return int((done and done[1]) or (replied and replied[1]) or 0) if done or replied else None


def obey(session: Session, operator_chat: OperatorChat, event: Event) -> None:
    number = request_number(event)
    if not (handoff := session.get(Handoff, number)):
        operator_chat.tell_operators(session, operator_chat.say("desk_unknown"))
    elif _DONE.match(event.text):
        operator_chat.hand_back(session, handoff.conversation_id)
    elif event.files or not event.text or event.text.startswith("/") or event.is_edit:
        operator_chat.tell_operators(session, operator_chat.say("desk_text_only"), handoff)
    else:
        operator_chat.reply(session, handoff.conversation_id, event.text, event.username or str(event.user))
