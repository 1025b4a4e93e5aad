"""A turn's starting point: what was stored, the message's language, and what it replies to."""

import re
from datetime import datetime

from bot.store import conversations
from bot.store.database import Database
from bot.turn.exchange import Message, Reply
from bot.turn.memory import LastAnswer, Profile, State
from bot.turn.turn import Turn, Utterance
from generation.catalogue import Catalogue
from nlu.followups.context import Context
from nlu.language import reply_language

_CONTEXT_CHARACTERS = 300
_ASK_COMMAND = re.compile(r"/ask\s+(?=\S)", re.IGNORECASE)


def begin(message: Message, stored: conversations.Stored, catalogue: Catalogue) -> Turn:
    state = State.model_validate(stored.state)
    profile = Profile.model_validate(stored.profile or {}) if message.address.is_private else Profile()
    hinted = message.language_hint[:2] if message.language_hint[:2] in catalogue.languages else catalogue.language
    text = message.text.strip()
    text = message.replied_to.strip() if text == "/ask" and message.replied_to.strip() else text
    text = text[command.end() :] if (command := _ASK_COMMAND.match(text)) else text
    state.language = profile.language or reply_language(text[:500], state.language or hinted, catalogue.languages)
    if text.lower().split()[:1] == ["/start"]:
        state = State(language=state.language)
    say, time_here = catalogue.in_(state.language), datetime.now().astimezone()
    return Turn(message, state, profile, say, time_here, Utterance(text), is_with_a_person=stored.is_with_a_person)


def recall_replied_message(database: Database, turn: Turn) -> None:
    """What a user replies to is what they are talking about: one of the bot's answers, or anyone's words."""
    if (replied := turn.message.replied_to.strip()) in ("", turn.text):
        return
    with database.read() as session:
        replies = map(Reply.model_validate, conversations.recent_replies(session, turn.message.address))
        answer = next((reply for reply in replies if reply.text.strip().endswith(replied)), None)
    if answer and not answer.sources:
        return
    about = answer.question if answer else replied.partition("\n\n")[0][:_CONTEXT_CHARACTERS]
    turn.state.context = Context(question=about)
    turn.state.last = LastAnswer(question=about, source=answer.sources[0]) if answer else None
