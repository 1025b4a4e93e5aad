"""The operator's forms, rules and stories."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.rasa.actions import ActionFailedError, ActionServer
from bot.rasa.amending import amend, amendment
from bot.rasa.filling import fill_outside_form
from bot.rasa.policy import Policy
from bot.rasa.script_run import NOT_REQUESTS, SESSION_START, NeedsPrivacyError, ScriptRun
from bot.rasa.tracker import Tracker, slot_event
from bot.skills.open_form import OpenForm
from bot.skills.replies import Replies
from bot.skills.requests import Requests
from bot.turn.exchange import Reply
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn, joined
from nlu.question import is_question
from nlu.rasa.project import RASA_INTENTS, Project

_NAME = "script"


class ScriptSkill:
    def __init__(
        self, project: Project, server: ActionServer, requests: Requests, replies: Replies, form: OpenForm
    ) -> None:
        self._domain, self._server, self._requests, self._replies = project.domain, server, requests, replies
        self._policy = Policy(project.flows, project.domain)
        self._intents = project.intents | {move.name for flow in project.flows for move in flow.moves}
        self._form = form
        self.exists = bool(project.flows or self._domain.responses or self._domain.forms or self._domain.slots)

    def open_session(self, turn: Turn) -> None:
        script, minutes, now = turn.state.script, self._domain.session_minutes, turn.now.timestamp()
        if script.form not in self._domain.forms:  # the operator may have removed it since
            script.form = None
        if not self.exists:
            return
        if turn.is_private and (not script.last_heard or (minutes and now - script.last_heard > 60 * minutes)):
            run = self._run(turn, None)
            spent = [*script.spent, *run.tracker.required]  # a form that was left open is abandoned
            with suppress(ActionFailedError):  # questions can be answered while the action server is down
                run.act(SESSION_START)
            turn.state.script.trail, turn.state.script.spent, turn.trace["actions"] = [], spent, []
        turn.state.script.last_heard = now

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if not self.exists:
            return
        script, (chance, evidence) = turn.state.script, self._requests.weigh(turn, turn.part)
        intent = self._intent(turn, is_meant=chance >= self._requests.least)

        def offer(play: Callable[[ScriptRun], Reply], priority: Priority, chance: float = 1) -> Proposal[Reply]:
            return Proposal(_NAME, partial(self._act, turn, intent, play), chance, priority, evidence)

        if intent in RASA_INTENTS:
            yield offer(_rasa_action, Priority.COMMAND)
        elif script.paused:
            yield Proposal(_NAME, partial(self._replies.decline, turn, "paused"), priority=Priority.COMMAND)
        elif script.form:
            if (priority := self._form.claim(self._rehearsal(turn, intent))) is not None:
                yield offer(self._form.take, priority)
        elif script.just_finished and (filling := amendment(self._run(turn, intent).tracker)):
            yield offer(lambda run: amend(run, filling), Priority.FOCUS)
        else:
            run = self._rehearsal(turn, intent)
            if run.requested() or intent != (turn.parse.intent or intent):
                yield offer(_play, Priority.ORDINARY, chance)
            # The knowledge has its chance first; the operator's own words for "I don't know" replace only ours.
            if not run.requested() and (fallback := run.predict()) and fallback.action:
                yield offer(_refuse, Priority.FALLBACK if intent and intent in NOT_REQUESTS else Priority.REFUSAL)

    def overhear(self, turn: Turn) -> None:
        """A message that another skill took still goes on record, and fills the slots that map it."""
        assert turn.choice and turn.choice.winner
        winner = turn.choice.winner
        if not self.exists or winner.skill == _NAME or winner.priority is Priority.COMMAND:
            return
        if turn.state.script.form or any(one.skill == _NAME and one.evidence for one in turn.choice.proposals):
            turn.intent = None
        if not turn.state.script.form:
            with suppress(ActionFailedError):
                _hear(self._run(turn, self._intent(turn, is_meant=bool(turn.intent))))

    def resume(self, turn: Turn, reply: Reply) -> Reply:
        """After an interruption, the question that the open form was asking."""
        winner = turn.choice and turn.choice.winner
        is_interrupted = not winner or (winner.skill != _NAME and winner.priority is not Priority.COMMAND)
        if is_interrupted and turn.state.script.form in self._domain.forms:
            run = self._run(turn, None)
            with suppress(ActionFailedError, NeedsPrivacyError):
                run.forms.ask_next()
                return joined(reply.model_copy(update={"buttons": []}), run.reply())
        return reply

    def _intent(self, turn: Turn, *, is_meant: bool) -> str | None:
        if turn.parse.intent and is_meant:
            return turn.parse.intent
        if turn.builtin:
            return turn.builtin if turn.builtin in self._intents else None
        # A bare "Ada" is like no example, but mappings limited to `inform` expect to see it.
        is_reply = turn.state.script.form and not is_question(turn.text)
        return "inform" if is_reply and "inform" in self._intents else None

    def _run(self, turn: Turn, intent: str | None) -> ScriptRun:
        tracker = Tracker(turn, self._domain)
        tracker.intent = intent
        return ScriptRun(tracker, self._policy, self._server)

    def _rehearsal(self, turn: Turn, intent: str | None) -> ScriptRun:
        """The message heard on a copy of the state, with no call to the action server."""
        script = turn.state.script.model_copy(update={"events": []}).model_copy(deep=True)
        run = self._run(replace(turn, state=turn.state.model_copy(update={"script": script})), intent)
        run.hear()
        if not script.form:
            filling = fill_outside_form(run.tracker, for_forms=_fills_forms(run))
            run.tracker.apply(slot_event(name, value) for name, value in filling.values.items())
        return run

    def _act(self, turn: Turn, intent: str | None, play: Callable[[ScriptRun], Reply]) -> Reply:
        run = self._run(turn, intent)
        turn.intent = intent if intent == turn.parse.intent else None
        try:
            return play(run)
        except (ActionFailedError, NeedsPrivacyError) as error:
            run.tracker.undo_turn()
            turn.finished_forms.clear()
            if isinstance(error, NeedsPrivacyError):
                return turn.move_to_private()
            return turn.reply(turn.say("action_failed"), status="error", confidence=0)


def _fills_forms(run: ScriptRun) -> bool:
    """A form takes what it needs when it starts, and the other forms must not get the same values."""
    starts_form = (expected := run.requested()) and expected.action in run.tracker.domain.forms
    return run.tracker.intent not in NOT_REQUESTS and not starts_form


def _hear(run: ScriptRun) -> None:
    if not run.tracker.turn.builtin:  # "thanks", and then "sorry, Saturday", still amends
        run.tracker.script.just_finished = None
    run.hear()
    run.set_slots(fill_outside_form(run.tracker, for_forms=_fills_forms(run)))


def _play(run: ScriptRun) -> Reply:
    _hear(run)
    return run.played()


def _refuse(run: ScriptRun) -> Reply:
    return _play(run).model_copy(update={"status": "declined"})


def _rasa_action(run: ScriptRun) -> Reply:
    run.act(f"action_{run.tracker.intent}")
    return run.reply()
