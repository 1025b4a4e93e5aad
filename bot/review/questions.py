"""Which question a logged turn is about."""

import re

from sqlmodel import Session, col, select

from bot.review.masking import masked
from bot.review.terms import outcome_of
from bot.store.conversations import last_turns
from bot.store.schema import Handoff, LoggedTurn, SentFile
from core.text.packs import pattern
from nlu.builtin import Builtin

LONGEST_WORDING = 500
_ABOUT_THE_LAST_ANSWER = (Builtin.WRONG, Builtin.MORE, Builtin.EXPLAIN)
_TURNS_LOOKED_BACK = 10


def has_own_words(turn: LoggedTurn) -> bool:
    """It is neither a command nor a remark on the last answer, such as "that's wrong"."""
    is_command = turn.text.startswith("/") and not turn.text.lower().startswith("/ask")
    return bool(turn.text) and not is_command and turn.intent not in _ABOUT_THE_LAST_ANSWER


def asked_in(session: Session, turn: LoggedTurn) -> LoggedTurn:
    """The turn itself, or the earlier one whose answer it remarks on."""
    earlier = last_turns(session, turn.conversation_id, _TURNS_LOOKED_BACK, before=turn.id)
    return next((one for one in [turn, *earlier[::-1]] if has_own_words(one) or own_files(session, one)), turn)


def own_files(session: Session, turn: LoggedTurn) -> list[str]:
    """The ids of the photos and documents of the user's own that the turn is about."""
    sent = select(SentFile.id).where(SentFile.kind != "voice")
    found = [*turn.trace.get("about_files", []), *session.exec(sent.where(SentFile.turn_id == turn.id))]
    if not found and turn.route == "vqa":
        earlier = (LoggedTurn.conversation_id == turn.conversation_id, col(LoggedTurn.id) < turn.id)
        found += session.exec(sent.join(LoggedTurn).where(*earlier).order_by(col(LoggedTurn.id).desc()).limit(1))
    return list(dict.fromkeys(found))


def wording_of(session: Session, turn: LoggedTurn) -> str:
    """Empty for a question about the user's own file, since the same words about another have another answer."""
    if turn.route == "vqa" or own_files(session, turn):
        return ""
    typed = turn.trace.get("question") or turn.text.removeprefix("/ask")
    carried = re.fullmatch(rf"{re.escape(typed)} \((.+)\)", turn.reply["question"])
    return one_line(masked(with_context(typed, carried[1] if carried else "")))


def with_context(text: str, earlier_words: str) -> str:
    """ "And on Sundays?" must not be given one answer whatever came before it."""
    return f"{text} ({earlier_words})" if earlier_words and pattern("review.leans_back").search(text) else text


def one_line(text: str) -> str:
    return " ".join(text.split())[:LONGEST_WORDING]


def lead_up(session: Session, handoff: Handoff) -> list[LoggedTurn]:
    """The question that led to a handoff, if there was one, and then the request itself, if it has words of its own."""
    before = (LoggedTurn.conversation_id == handoff.conversation_id, LoggedTurn.created_at <= handoff.opened_at)
    latest = select(LoggedTurn).where(*before).order_by(col(LoggedTurn.id).desc()).limit(_TURNS_LOOKED_BACK)
    found: list[LoggedTurn] = []
    for number, turn in enumerate(session.exec(latest)):
        if outcome_of(turn) == "operator":  # an earlier handoff dealt with the rest
            break
        if has_own_words(turn) and outcome_of(turn) != "dialogue":
            return [turn, *found]
        if has_own_words(turn) and not number and turn.intent != Builtin.AFFIRM:
            found.append(turn)
    return found
