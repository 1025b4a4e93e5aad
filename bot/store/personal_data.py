"""Everything that is stored about one person: to hand over, or to erase."""

from collections import defaultdict
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import Session, col, or_, select

from bot.store import removals, term_counts
from bot.store.schema import (
    Conversation,
    Correction,
    Feedback,
    FinishedForm,
    Json,
    LoggedTurn,
    ReviewItem,
    SentFile,
    Suggestion,
    User,
)


def remember_name(session: Session, user_id: str, name: str, username: str) -> None:
    """Of a user who is in the log. It writes nothing if they are not, or if it is known already."""
    is_news = or_(User.name != name, User.username != username)
    session.exec(update(User).where(col(User.id) == user_id, is_news).values(name=name, username=username))


def export(session: Session, user_id: str) -> Json:
    user = session.get(User, user_id)
    conversations = session.exec(select(Conversation).where(Conversation.user_id == user_id))
    forms = session.exec(select(FinishedForm).where(FinishedForm.user_id == user_id))
    return {
        "user": user_id,
        **(user.model_dump(include={"name", "username"}) if user else {}),
        "profile": user.profile if user else {},
        "forms": [{"form": form.form, "at": form.created_at.isoformat(), "slots": form.slots} for form in forms],
        "conversations": [_conversation(session, conversation) for conversation in conversations.all()],
    }


def erase(session: Session, user_id: str) -> None:
    """Conversations, turns, files, feedback, suggestions and forms follow by cascade."""
    theirs = select(LoggedTurn.id).join(Conversation).where(Conversation.user_id == user_id)
    term_counts.subtract(session, theirs)
    _withdraw_wordings(session, theirs)
    if user := session.get(User, user_id):
        removals.record(session, user)
    session.exec(delete(User).where(col(User.id) == user_id))


def _withdraw_wordings(session: Session, turns: Any) -> None:
    """A correction keeps the operator's own question, and wordings that someone else used too."""
    tables: tuple[Any, ...] = (ReviewItem, Suggestion)
    withdrawn = defaultdict[int, set[str]](set)
    for table in tables:
        settled = select(table.correction_id, table.wording, LoggedTurn.text).join(LoggedTurn)
        for number, wording, text in session.exec(settled.where(table.turn_id.in_(turns))):
            withdrawn[number].add(wording or text)
    for correction in session.exec(select(Correction).where(col(Correction.id).in_(withdrawn.keys() - {None}))).all():
        wordings = withdrawn[correction.id or 0]
        for table in tables:
            by_others = (table.correction_id == correction.id, table.wording.in_(wordings), table.turn_id.not_in(turns))
            wordings -= set(session.exec(select(table.wording).where(*by_others).distinct()))
        if correction.kind == "intent" and correction.question in wordings:
            correction.question = ""
        correction.wordings = [one for one in correction.wordings if one not in wordings or one == correction.question]
        correction.revision += 1


def _conversation(session: Session, conversation: Conversation) -> Json:
    rows = select(LoggedTurn, Feedback.helpful).outerjoin(Feedback).where(LoggedTurn.conversation_id == conversation.id)
    turns = [
        {
            "at": turn.created_at.isoformat(),
            "message": turn.text,
            "reply": turn.reply_text,
            "files": list(session.exec(select(SentFile.name).where(SentFile.turn_id == turn.id))),
            "intent": turn.intent,
            "helpful": helpful,
        }
        for turn, helpful in session.exec(rows.order_by(col(LoggedTurn.id))).all()
    ]
    return {"chat": conversation.chat, "slots": conversation.state.get("script", {}).get("slots", {}), "turns": turns}
