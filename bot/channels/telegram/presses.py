"""What a pressed button means. Its data is only a claim, and is checked against the stored turn."""

import re
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session

from bot.channels.telegram.events import Event
from bot.channels.telegram.rendering import DOWN, SOURCE, UP
from bot.store.database import Database
from bot.store.schema import Conversation, Feedback, LoggedTurn, now
from bot.turn.exchange import Reply
from bot.turn.memory import State
from generation.catalogue import Catalogue
from generation.wording import GAP, Part, word_source

_LIFETIME = timedelta(days=2)


@dataclass(frozen=True)
class Outcome:
    notice: str = ""
    parts: list[Part] = field(default_factory=list)
    says: str = ""  # to be taken as the user's next message


def press(database: Database, event: Event, scopes: frozenset[str], say: Catalogue) -> Outcome:
    data = re.fullmatch(r"(\d{1,9}):(\w{1,9})", event.text, re.ASCII)
    with database.write() as session:
        turn, conversation = _turn(session, int(data[1])) if data else (None, None)
        oldest = (now() - _LIFETIME).timestamp()
        if not (data and turn and conversation) or min(turn.created_at.timestamp(), event.message_date) < oldest:
            return Outcome(say("button_expired"))
        if conversation.id != event.address.conversation_id:
            return Outcome(say("button_not_yours"))
        reply, action = Reply.model_validate(turn.reply), data[2]
        say = say.in_(reply.language)
        if action in (UP, DOWN):
            session.merge(Feedback(turn_id=int(data[1]), helpful=action == UP))
            return Outcome(say("feedback_up" if action == UP else "feedback_down"))
        if action == SOURCE and (sources := [source for source in reply.sources if source.scope in scopes]):
            return Outcome(parts=[part for source in sources for part in (*word_source(source, say), GAP)])
        # An old "Yes" must not answer a new question.
        in_form = State.model_validate(conversation.state).script.form
        is_void = turn.number != conversation.version and (reply.buttons_answer_question or in_form)
        if action.isdecimal() and int(action) < len(reply.buttons) and not is_void:
            return Outcome(says=reply.buttons[int(action)].says)
        return Outcome(say("button_expired"))


def moved_message(database: Database, event: Event) -> str | None:
    """The user's own words in a group, if they came here by its "continue in private" link."""
    link = re.fullmatch(r"/start turn(\d{1,9})", event.text, re.ASCII)
    if not link or not event.is_private:
        return None
    with database.read() as session:
        turn, conversation = _turn(session, int(link[1]))
    is_theirs = conversation and conversation.user_id == event.address.user_id
    return turn.text if turn and is_theirs and turn.reply["continue_in_private"] else None


def _turn(session: Session, turn_id: int) -> tuple[LoggedTurn | None, Conversation | None]:
    turn = session.get(LoggedTurn, turn_id)
    return turn, session.get(Conversation, turn.conversation_id) if turn else None
