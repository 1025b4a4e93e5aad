"""The user's side of being put through to a person."""

from collections.abc import Iterator
from functools import partial

from bot.review.operator_chat import OperatorChat
from bot.turn.exchange import Button, Reply
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn, joined
from generation.wording import GAP, Part
from nlu.builtin import Builtin

_FAILURES_BEFORE_AN_OFFER = 2
_ENDING = ("cancel", "reset", "start")
_ALWAYS_THE_BOTS = ("forget", "export", "profile", "help")
_REAL_CHANNELS = ("telegram", "api")


class Handoffs:
    def __init__(self, operator_chat: OperatorChat, contact: str) -> None:
        self._operator_chat, self._contact = operator_chat, contact

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        needs, state = turn.part.needs, turn.state
        accepts_offer = turn.builtin is Builtin.AFFIRM and state.is_offered_a_person and not state.script.form
        if turn.builtin is Builtin.HUMAN or accepts_offer:
            # With nobody to put them through to, the operator's own script for this may know better.
            priority = Priority.COMMAND if self._is_possible(turn) else Priority.FALLBACK
            yield Proposal("person", partial(self._put_through, turn), priority=priority)
        elif turn.parse.confidence < 1:  # the operator's own examples are theirs
            yield Proposal("person", partial(self._put_through, turn), needs.human)
            if not state.script.form:  # a form may well ask what happened
                # No answer from the files stands in for a person here, however sure it is.
                priority = Priority.FOCUS if needs.builtin is Builtin.URGENT else Priority.ORDINARY
                yield Proposal("urgent", partial(self._help_at_once, turn), needs.urgent, priority)

    def _put_through(self, turn: Turn) -> Reply:
        if not self._is_possible(turn):
            return turn.reply(turn.say("human", contact=self._contact) if self._contact else turn.say("no_human"))
        if not turn.is_private:
            return turn.move_to_private()
        turn.state.failures = 0
        turn.writes.append(partial(self._operator_chat.open, conversation_id=_conversation(turn), who=_who(turn)))
        return turn.reply(turn.say("handoff_opened"))

    def _help_at_once(self, turn: Turn) -> Reply:
        """It counts as declined, so that it reaches the review queue where there is nobody to hand over to."""
        return joined(turn.reply(turn.say("urgent"), status="declined"), self._put_through(turn))

    def relay(self, turn: Turn, about_files: Reply | None) -> Reply | None:
        """While a person has the conversation, the bot passes messages on, and speaks only to refuse a file."""
        command = turn.command
        if not turn.is_with_a_person or command in _ALWAYS_THE_BOTS:
            return None
        if command in _ENDING:
            turn.writes.append(partial(self._operator_chat.withdraw, conversation_id=_conversation(turn)))
            return turn.reply(turn.say("handoff_ended")) if command == "cancel" else None
        said = " ".join([turn.text, *(f"[{media.kind}]" for media in turn.files)]).strip() or "[…]"
        turn.writes.append(
            partial(self._operator_chat.hear, conversation_id=_conversation(turn), who=_who(turn), text=said)
        )
        return about_files if about_files and turn.message.media and not turn.files else Reply(parts=[], is_silent=True)

    def follow_up(self, turn: Turn, reply: Reply) -> None:
        """Tell the operators of finished forms, and offer a person to a user who is getting nowhere."""
        if turn.message.address.channel in _REAL_CHANNELS:
            amended = [(self._operator_chat.say("form_corrected", form=form), new) for form, new in turn.amended_forms]
            for form, slots in [*turn.finished_forms, *amended]:
                turn.writes.append(partial(self._operator_chat.announce_form, who=_who(turn), form=form, slots=slots))
        if reply.status in ("declined", "error") or turn.last_was_wrong:
            turn.state.failures += 1
            if (
                turn.state.failures >= _FAILURES_BEFORE_AN_OFFER
                and self._is_possible(turn)
                and not (turn.is_with_a_person or turn.part.needs.builtin)
            ):
                reply.parts += [GAP, Part(turn.say("handoff_offer"))]
                person = Button(title=turn.say("button_person"), says="/person")
                reply.buttons += [] if person in reply.buttons else [person]
                turn.state.is_offered_a_person = True
                return
        elif not turn.builtin or turn.last_has_helped:
            turn.state.failures = 0
        turn.state.is_offered_a_person = False

    def _is_possible(self, turn: Turn) -> bool:
        return self._operator_chat.is_staffed and turn.message.can_be_called_back


def _conversation(turn: Turn) -> str:
    return turn.message.address.conversation_id


def _who(turn: Turn) -> str:
    return " ".join(filter(None, [turn.message.user_name, turn.message.address.user_id]))
