"""What a pressed button means. Its data is only a claim, and is checked against the stored turn."""

import re
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session

from bot.channels.telegram.events import CHANNEL, Event
from bot.channels.telegram.rendering import DOWN, SOURCE, UP
from bot.skills.replies import HELPED
from bot.store.conversations import Address
from bot.store.database import Database
from bot.store.schema import Conversation, Feedback, LoggedTurn, User, now
from bot.turn.exchange import Reply
from bot.turn.memory import State
from generation.catalogue import Catalogue
from generation.wording import GAP, Part, word_source

_LIFETIME = timedelta(days=2)
_DATA = re.compile(r"(\d{1,9}):(\w{1,9})", re.ASCII)
_LINK = re.compile(r"/start turn(\d{1,9})", re.ASCII)


@dataclass(frozen=True)
class Outcome:
    notice: str = ""
    parts: list[Part] = field(default_factory=list)
    says: str = ""  # to be taken as the user's next message


def press(database: Database, event: Event, scopes: frozenset[str], say: Catalogue) -> Outcome:
    data = _DATA.fullmatch(event.text)
    with database.write() as session:
        turn, conversation = _turn(session, int(data[1])) if data else (None, None)
        oldest = (now() - _LIFETIME).timestamp()
        if not (data and turn and conversation) or min(turn.created_at.timestamp(), event.message_date) < oldest:
            return Outcome(say("button_expired"))
        if conversation.id != event.address.conversation_id:
            return Outcome(say("button_not_yours"))
        reply, action = Reply.model_validate(turn.reply), data[2]
        say = say.in_(reply.language)
        says = reply.buttons[int(action)].says if action.isdecimal() and int(action) < len(reply.buttons) else ""
        is_latest = turn.number == conversation.version
        # Taken as a message, "this helped" would be about the latest reply.
        if action in (UP, DOWN) or (says == f"/{HELPED}" and not is_latest):
            session.merge(Feedback(turn_id=int(data[1]), helpful=action != DOWN))
            return Outcome(say("feedback_down" if action == DOWN else "feedback_up"))
        if action == SOURCE and (sources := [source for source in reply.sources if source.scope in scopes]):
            return Outcome(parts=[part for source in sources for part in (*word_source(source, say), GAP)])
        # An old "Yes" must not answer a new question, nor an old "More" go on with one.
        state = State.model_validate(conversation.state)
        is_astray = says == say("button_more") and not (state.last and state.last.question == reply.question)
        is_void = not is_latest and (reply.buttons_answer_question or state.script.form or is_astray)
        return Outcome(says=says) if says and not is_void else Outcome(say("button_expired"))


def as_the_chat_that_asked(database: Database, event: Event) -> Event | None:
    """The same press, from the group or channel in whose name its question was sent, if it was.

    Telegram lets people write in a chat's name, but reports their presses and private messages under their own.
    """
    if not (pointer := (_DATA if event.press_id else _LINK).fullmatch(event.text)):
        return None
    with database.read() as session:
        _, conversation = _turn(session, int(pointer[1]))
        if not conversation or conversation.channel != CHANNEL or (chat := int(Address.of(conversation).user)) > 0:
            return None
        name = session.get_one(User, conversation.user_id).name
    return event.model_copy(update={"user": chat, "name": name, "username": ""})


def moved_message(database: Database, event: Event) -> str | None:
    """The user's own words in a group, if they came here by its "continue in private" link."""
    link = _LINK.fullmatch(event.text)
    if not link or not event.is_private:
        return None
    with database.read() as session:
        turn, conversation = _turn(session, int(link[1]))
    is_theirs = conversation and conversation.user_id == event.address.user_id
    return turn.text if turn and is_theirs and turn.reply["continue_in_private"] else None


def _turn(session: Session, turn_id: int) -> tuple[LoggedTurn | None, Conversation | None]:
    turn = session.get(LoggedTurn, turn_id)
    return turn, session.get(Conversation, turn.conversation_id) if turn else None
