"""Deciding whether a message is for the operator's script."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.rasa.actions import ActionFailedError, ActionServer
from bot.rasa.amending import amend, amendment
from bot.rasa.filling import fill_outside_form
from bot.rasa.form_replies import FormReplies
from bot.rasa.policy import Policy
from bot.rasa.script_run import NOT_REQUESTS, SESSION_START, NeedsPrivacyError, ScriptRun
from bot.rasa.tracker import Tracker
from bot.skills.arbiter import Arbiter
from bot.skills.questions import Questions
from bot.turn.exchange import Reply
from bot.turn.turn import Turn, joined
from nlu.question import is_question
from nlu.rasa.project import RASA_INTENTS, Project


class ScriptSkill:
    def __init__(
        self,
        project: Project,
        server: ActionServer,
        questions: Questions,
        arbiter: Arbiter,
        aside: Callable[[Turn], Reply | None],
    ) -> None:
        """`aside` replies to the built-in intents, for when one interrupts a form."""
        self._project, self._server, self._questions, self._arbiter = project, server, questions, arbiter
        self._policy = Policy(project.flows, project.domain)
        self._intents = project.intents | {move.name for flow in project.flows for move in flow.moves}
        open_entities = frozenset(project.entities - {*project.training.lookups, *project.training.regexes})
        self._in_form = FormReplies(questions, aside, open_entities)

    def __call__(self, turn: Turn) -> Reply | None:
        domain = self._project.domain
        if not (self._project.flows or domain.responses or domain.forms or domain.slots):
            return None
        if turn.state.script.form not in domain.forms:  # the operator may have removed it since
            turn.state.script.form = None
        run = ScriptRun(Tracker(turn, domain), self._policy, self._server)
        try:
            reply = self._direct(run, turn)
        except (ActionFailedError, NeedsPrivacyError) as error:
            run.tracker.undo_turn()
            turn.finished_forms.clear()
            if isinstance(error, NeedsPrivacyError):
                return turn.move_to_private()
            return turn.reply(turn.say("action_failed"), status="error", confidence=0)
        turn.state.script.last_heard = turn.now.timestamp()
        return reply

    def resume(self, turn: Turn, reply: Reply) -> Reply:
        """A reply about a photo or a recording, and then the question that an open form was asking."""
        if turn.state.script.form not in self._project.domain.forms:
            return reply
        run = ScriptRun(Tracker(turn, self._project.domain), self._policy, self._server)
        with suppress(ActionFailedError, NeedsPrivacyError):
            run.forms.ask_next()
            return joined(reply, run.reply())
        return reply

    def _direct(self, run: ScriptRun, turn: Turn) -> Reply | None:
        tracker = run.tracker
        self._open_session(run)
        if filling := amendment(tracker):
            return amend(run, filling)
        if not turn.builtin:
            tracker.script.just_finished = None
        if turn.parse.intent and self._arbiter.overrules_intent(turn):
            turn.parse = replace(turn.parse, intent=None)
        tracker.intent = self._intent(turn)
        if tracker.intent in RASA_INTENTS:
            run.act(f"action_{tracker.intent}")
            return run.reply()
        if tracker.script.paused:
            return self._questions.decline(turn, "paused")
        if tracker.script.form:
            return self._in_form(run, turn)
        return self._outside_forms(run, turn)

    def _open_session(self, run: ScriptRun) -> None:
        tracker = run.tracker
        script, minutes = tracker.script, tracker.domain.session_minutes
        is_over = minutes and tracker.turn.now.timestamp() - script.last_heard > 60 * minutes
        if tracker.turn.is_private and (is_over or not script.last_heard):
            spent = [*script.spent, *tracker.required]  # a form that was left open is abandoned
            with suppress(ActionFailedError):  # questions can be answered while the action server is down
                run.act(SESSION_START)
            tracker.script.trail, tracker.script.spent = [], spent
            tracker.turn.trace["actions"] = []

    def _intent(self, turn: Turn) -> str | None:
        if turn.parse.intent:
            return turn.parse.intent
        if turn.builtin:
            return turn.builtin if turn.builtin in self._intents else None
        # A bare "Ada" is like no example, but mappings limited to `inform` expect to see it.
        is_reply = turn.state.script.form and not is_question(turn.text)
        return "inform" if is_reply and "inform" in self._intents else None

    def _outside_forms(self, run: ScriptRun, turn: Turn) -> Reply | None:
        tracker = run.tracker
        run.hear()
        # A form takes what it needs when it starts, and the other forms must not get the same values.
        starts_form = (expected := run.requested()) and expected.action in tracker.domain.forms
        run.set_slots(fill_outside_form(tracker, for_forms=tracker.intent not in NOT_REQUESTS and not starts_form))
        if run.requested():
            return run.played()
        # The knowledge has its chance first; the operator's own words for "I don't know" replace only ours.
        if (fallback := run.predict()) and fallback.action:
            turn.own_refusal = lambda: run.played().model_copy(update={"status": "declined"})
        return None
