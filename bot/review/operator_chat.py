"""The operators' side of a handoff, and what else they are told. Each method writes in its caller's transaction."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.store import conversations, outbox
from bot.store.schema import HANDOFF_IN_PROGRESS, Conversation, Handoff, Json, LoggedTurn, now
from bot.turn.exchange import Reply
from core import limits
from core.errors import AskwellError
from core.settings import Settings
from generation.catalogue import Catalogue
from generation.wording import Part

_TURNS_PASSED_ON = 6
_CHARACTERS_OF_A_TURN = 150


class OperatorChat:
    def __init__(self, settings: Settings, say: Catalogue) -> None:
        self._settings, self.say = settings, say
        self.is_staffed = bool(settings.operators_chat or settings.console_handoff)

    def open(self, session: Session, conversation_id: str, who: str) -> None:
        handoff = self._move(session, conversation_id, "waiting", is_unanswered=True)
        turns = conversations.last_turns(session, conversation_id, _TURNS_PASSED_ON)
        self.tell_operators(session, self.say("desk_opened", who=who, turns=_recap(turns)), handoff)

    def hear(self, session: Session, conversation_id: str, who: str, text: str) -> None:
        if handoff := unclosed(session, conversation_id):
            handoff.is_unanswered = True
        self.tell_operators(session, f"{who}: {text}", handoff)

    def withdraw(self, session: Session, conversation_id: str) -> None:
        self.tell_operators(session, self.say("desk_withdrawn"), self._move(session, conversation_id, "closed"))

    def reply(self, session: Session, conversation_id: str, text: str, operator: str) -> None:
        """It also takes a conversation from the bot."""
        conversation = session.get(Conversation, conversation_id)
        if not (conversation and can_be_answered(conversation)):
            raise AskwellError("Only a private Telegram chat can be answered from here.")
        if not 0 < len(text.strip()) <= limits.MESSAGE_CHARACTERS:
            raise AskwellError(f"A reply has 1 to {limits.MESSAGE_CHARACTERS} characters.")
        self._move(session, conversation_id, "active", is_unanswered=False)
        self._tell_user(session, conversation_id, "handoff_reply", operator, text=text)

    def hand_back(self, session: Session, conversation_id: str, why: str = "desk_closed") -> None:
        if handoff := unclosed(session, conversation_id):
            if handoff.state in HANDOFF_IN_PROGRESS:
                self._tell_user(session, conversation_id, "handoff_ended")
            self.tell_operators(session, self.say(why), self._move(session, conversation_id, "closed"))

    def mark_undelivered(self, session: Session, turn_id: int, cause: str) -> None:
        """The channel refused this turn's reply for good. If an operator wrote it, they are told."""
        turn = session.get(LoggedTurn, turn_id)
        if not turn or turn.undelivered:
            return
        turn.undelivered = cause or "refused"
        if turn.trace.get("operator"):
            about = unclosed(session, turn.conversation_id)
            self.tell_operators(session, self.say("desk_undelivered", cause=turn.undelivered), about)

    def overdue(self, session: Session) -> Sequence[Handoff]:
        minutes = {"waiting": self._settings.handoff_wait_minutes, "active": self._settings.handoff_idle_minutes}
        running = session.exec(select(Handoff).where(col(Handoff.state).in_(HANDOFF_IN_PROGRESS)))
        return [one for one in running if now() - one.changed_at > timedelta(minutes=minutes[one.state])]

    def time_out(self, session: Session) -> None:
        for handoff in self.overdue(session):
            if handoff.is_unanswered:
                self._move(session, handoff.conversation_id, "ticket", is_unanswered=True)
                self._tell_user(session, handoff.conversation_id, "handoff_ticket")
                self.tell_operators(session, self.say("desk_ticket"), handoff)
            else:
                self.hand_back(session, handoff.conversation_id, "desk_idle")

    def announce_form(self, session: Session, who: str, form: str, slots: Json) -> None:
        lines = [self.say("desk_form", form=form, who=who), *(f"{name}: {value}" for name, value in slots.items())]
        self.tell_operators(session, "\n".join(lines))

    def tell_operators(self, session: Session, text: str, about: Handoff | None = None) -> None:
        """A reply is routed by the number that opens the message, so users' words never come first."""
        if chat := self._settings.operators_chat:
            outbox.post_text(session, chat, text, f"#{about.id} " if about else "• ")

    def _move(self, session: Session, conversation_id: str, state: str, *, is_unanswered: bool = False) -> Handoff:
        handoff = unclosed(session, conversation_id) or Handoff(conversation_id=conversation_id, state=state)
        handoff.state, handoff.changed_at, handoff.is_unanswered = state, now(), is_unanswered
        session.add(handoff)
        session.flush()
        return handoff

    def _tell_user(self, session: Session, conversation_id: str, key: str, operator: str = "", **values: str) -> None:
        conversation = session.get_one(Conversation, conversation_id)
        text = self.say.in_(conversation.state.get("language", ""))(key, **values)
        logged: Json = {"status": "answered", "route": "dialogue", "intent": None, "confidence": 1, "text": ""}
        reply, trace = Reply(parts=[Part(text)]).model_dump(mode="json"), {"operator": operator}
        trace |= {"written": values["text"]} if operator else {}
        session.add(turn := LoggedTurn(conversation_id=conversation_id, number=0, reply=reply, trace=trace, **logged))
        session.flush()
        address = conversations.Address.of(conversation)
        outbox.post_text(session, int(address.chat), text, thread=address.thread, turn_id=turn.id)


def can_be_answered(conversation: Conversation) -> bool:
    return conversation.channel == "telegram" and conversations.Address.of(conversation).is_private


def unclosed(session: Session, conversation_id: str) -> Handoff | None:
    return session.exec(
        select(Handoff).where(Handoff.conversation_id == conversation_id, Handoff.state != "closed")
    ).first()


def _recap(turns: Sequence[LoggedTurn]) -> str:
    """The group may have members who cannot see a restricted folder, so replies that may quote one are left out."""
    lines = []
    for turn in turns:
        for mark, text in (("👤", turn.text), ("🤖", "…" if turn.trace.get("restricted") else turn.reply_text)):
            if flat := " ".join(text.split()):
                lines.append(f"{mark} {flat[:_CHARACTERS_OF_A_TURN]}{'…' * (len(flat) > _CHARACTERS_OF_A_TURN)}")
    return "\n".join(lines[:-1])
