"""A turn's end: the reply is completed with what was understood, and all is stored in one transaction."""

from collections.abc import Callable
from dataclasses import replace

from sqlmodel import Session

from bot.store import conversations, personal_data
from bot.store.database import Database
from bot.store.schema import Feedback, FinishedForm, now
from bot.turn.exchange import Reply
from bot.turn.turn import Turn
from core import limits
from core.scope import PUBLIC
from generation.wording import GAP, Part

_TURNS_BACK = 10

Post = Callable[[Session, Reply], None]  # a channel's own writes


def describe(reply: Reply, turn: Turn) -> None:
    shift = max(0, (turn.message.text or turn.transcript or "").rfind(turn.text))
    reply.transcript = turn.transcript
    if turn.transcript and not reply.is_silent:
        reply.parts = [Part(turn.say("heard", text=turn.transcript), "note"), GAP, *reply.parts]
    if turn.command == "start":  # here, since the operator's script may give the greeting
        reply.parts += [GAP, Part(turn.say("log_notice"), "note")]
    entities = [replace(found, start=found.start + shift, end=found.end + shift) for found in turn.parse.entities]
    reply.language = turn.say.language
    reply.question = reply.question or turn.text[: limits.MESSAGE_CHARACTERS]
    reply.intent = turn.intent or turn.builtin
    reply.intent_ranking = [name for name, _ in turn.parse.ranking]
    if turn.builtin and not turn.parse.intent:
        reply.intent_ranking = list(dict.fromkeys([turn.builtin, *reply.intent_ranking]))
    turn.trace["intents"] = [(name, round(float(chance), 3)) for name, chance in turn.parse.ranking[:3]]
    turn.trace["restricted"] = turn.message.scopes != PUBLIC
    reply.entities = [entity.as_json() for entity in entities]
    reply.slots = {name: value for name, value in turn.state.script.slots.items() if value is not None}


def _thank_last_refusal(session: Session, address: conversations.Address) -> None:
    earlier = conversations.last_turns(session, address.conversation_id, _TURNS_BACK)
    for near in [one for one in earlier if one.status == "declined" and one.reply.get("sources")][-1:]:
        session.merge(Feedback(turn_id=near.id or 0, helpful=True))


def store(database: Database, turn: Turn, stored: conversations.Stored, reply: Reply, post: Post | None) -> None:
    address = turn.message.address
    row = {
        **reply.model_dump(include={"status", "route", "intent", "confidence"}),
        "created_at": now(),
        "text": " ".join(filter(None, (turn.message.text, turn.transcript)))[: limits.MESSAGE_CHARACTERS],
        "reply": reply.model_dump(mode="json", exclude={"attachment"}),
        "trace": turn.trace,
    }
    with database.write() as session:
        if turn.erase_user:
            personal_data.erase(session, address.user_id)
        else:
            if turn.last_was_wrong:
                conversations.mark_last_answer_unhelpful(session, address)
            if turn.last_has_helped:
                _thank_last_refusal(session, address)
            profile, state = turn.profile.model_dump(mode="json"), turn.state.model_dump(mode="json")
            reply.turn_id = conversations.save(session, address, stored, profile, state, row)
            for file in turn.files:
                file.turn_id = reply.turn_id
                session.add(file)
            for form, slots in turn.finished_forms:
                session.add(FinishedForm(user_id=address.user_id, form=form, slots=slots))
            for write in turn.writes:
                write(session)
        if post:
            post(session, reply)
    if turn.erase_user:
        database.scrub()
