"""What is written in the operators' group: a reply to "#12 ..." goes to that user, and /done hands them back."""

import re

from sqlmodel import Session

from bot.channels.telegram.events import Event
from bot.review.desk import Desk
from bot.store.tables import Handoff

_DONE = re.compile(r"/done\b\s*#?(\d{1,9})?", re.ASCII | re.IGNORECASE)


def request_number(event: Event) -> int | None:
    """None for a message that is an ordinary question to the bot; 0 for a /done or a reply that names no request."""
    if event.press_id:
        return None
    done, replied = _DONE.match(event.text), re.match(r"(?:#(\d{1,9})|•) ", event.replied_to, re.ASCII)
    return int((done and done[1]) or (replied and replied[1]) or 0) if done or replied else None


def obey(session: Session, desk: Desk, event: Event) -> None:
    number = request_number(event)
    if not (handoff := session.get(Handoff, number)):
        desk.tell_operators(session, desk.say("desk_unknown"))
    elif _DONE.match(event.text):
        desk.hand_back(session, handoff.conversation_id)
    elif event.files or not event.text or event.text.startswith("/") or event.is_edit:
        desk.tell_operators(session, desk.say("desk_text_only"), handoff)
    else:
        desk.reply(session, handoff.conversation_id, event.text, event.username or str(event.user))
