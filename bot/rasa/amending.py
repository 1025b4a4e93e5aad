"""A correction that comes just after a form's end."""

from functools import partial
from typing import Any

from sqlmodel import Session, col, select

from bot.rasa.corrections import correction, says_nothing_else
from bot.rasa.filling import Filling
from bot.rasa.mappings import chosen
from bot.rasa.script_run import ScriptRun
from bot.rasa.tracker import Tracker, slot_event
from bot.rasa.wordings import asks
from bot.store.schema import FinishedForm
from bot.turn.exchange import Reply
from core.text import packs
from core.text.words import fold
from nlu.builtin import Builtin
from nlu.facts import stated_fact


def amendment(tracker: Tracker) -> Filling:
    """What the message changes in the form that was just finished. This has no side effects."""
    turn, script = tracker.turn, tracker.script
    form = tracker.domain.forms.get(script.just_finished or "")
    if not form or script.form or packs.pattern("forms.another").search(fold(turn.text)):
        return Filling()
    if turn.builtin is Builtin.DENY:
        return Filling(invalid=dict.fromkeys(list(script.offered)[:1], "form_left_unchanged"))
    if turn.builtin:
        return Filling(dict(script.offered) if turn.builtin is Builtin.AFFIRM else {})
    filling, slots = correction(tracker, form.slots), list(map(tracker.domain.slot, form.slots))
    filling.values = {name: value for name, value in filling.values.items() if value != tracker.get(name)}
    holds_values = turn.parse.entities or any(chosen(tracker, slot) for slot in slots)
    # "Sorry, I forgot to ask about parking on Friday" changes no date.
    is_plain = says_nothing_else(tracker, slots) if holds_values and not stated_fact(turn.text) else not asks(turn)
    return filling if is_plain else Filling()


def amend(run: ScriptRun, filling: Filling) -> Reply:
    tracker, turn = run.tracker, run.tracker.turn
    name = str(tracker.script.just_finished)
    if _went_elsewhere(tracker, name):
        return turn.reply(turn.say("form_already_sent"), status="declined", confidence=0)
    if filling.invalid:
        tracker.script.offered = {}
        run.forms.complain(filling)
    elif not run.forms.queries(filling):
        before = {slot: tracker.get(slot) for slot in filling.values}
        tracker.apply(slot_event(slot, value) for slot, value in filling.values.items())
        slots = run.forms.set_aside(name)
        turn.amended_forms.append((name, slots))
        turn.writes.append(partial(_store, user_id=turn.message.address.user_id, form=name, slots=slots))
        run.forms.announce_changes(before)
        run.speech.say(turn.say("form_amended"))
    return run.reply()


def _went_elsewhere(tracker: Tracker, form: str) -> bool:
    """An action server has checked the values or acted on them, and a changed copy here would not undo that."""
    since = next((n for n, move in reversed(list(enumerate(tracker.script.trail))) if move.name == form), 0)
    acted = {move.name for move in tracker.script.trail[since:] if move.kind == "action"} | {f"validate_{form}"}
    return not acted.isdisjoint(tracker.domain.custom_actions)


def _store(session: Session, user_id: str, form: str, slots: dict[str, Any]) -> None:
    own = select(FinishedForm).where(FinishedForm.user_id == user_id, FinishedForm.form == form)
    stored = session.exec(own.order_by(col(FinishedForm.id).desc())).first()
    stored = stored or FinishedForm(user_id=user_id, form=form, slots={})  # an operator may have deleted it
    stored.slots = slots
    session.add(stored)
