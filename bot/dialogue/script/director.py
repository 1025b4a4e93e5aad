"""Deciding whether a message is for the operator's script, and keeping a form going through interruptions."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.dialogue.exchange import Reply
from bot.dialogue.memory import LastAnswer
from bot.dialogue.questions import Questions
from bot.dialogue.script.actions import ActionFailedError, ActionServer
from bot.dialogue.script.filling import Filling, correction, fill
from bot.dialogue.script.performance import SESSION_START, NeedsPrivacyError, Performance
from bot.dialogue.script.policy import Policy
from bot.dialogue.script.responses import respond
from bot.dialogue.script.slot_types import complaint, takes_any_text
from bot.dialogue.script.tracker import Tracker
from bot.dialogue.turn import Turn, joined
from core.answers import Step
from core.text.words import words
from nlu.builtin import Builtin
from nlu.facts import stated_fact
from nlu.question import is_question
from nlu.rasa.project import Project

_SURE_INTENT = 0.9
_RASA_INTENTS = {"restart": "action_restart", "session_start": SESSION_START}
_OFFER = re.compile(
    r"(?:(?:how|what) about|maybe|(?:can|could) (?:we|you|i) (?:do|make it|come)|is|would|does|а|можно|может|давайте)?"
    r"(?: ?\b(?:on|at|the|an?|for|be|ok|okay|fine|possible|work|instead|please|в|во|на|подойдет)\b)*"
)
_NOT_REQUESTS = ("out_of_scope", "nlu_fallback")


class Director:
    def __init__(
        self, project: Project, server: ActionServer, questions: Questions, aside: Callable[[Turn], Reply | None]
    ) -> None:
        """`aside` replies to the built-in intents, for when one interrupts a form."""
        self._project, self._server, self._questions, self._aside = project, server, questions, aside
        self._policy = Policy(project.flows, project.domain)
        self._intents = project.intents | {move.name for flow in project.flows for move in flow.moves}
        self._open_entities = frozenset(project.entities - {*project.training.lookups, *project.training.regexes})

    def __call__(self, turn: Turn) -> Reply | None:
        domain = self._project.domain
        if not (self._project.flows or domain.responses or domain.forms or domain.slots):
            return None
        if turn.state.script.form not in domain.forms:  # the operator may have removed it since
            turn.state.script.form = None
        performance = Performance(Tracker(turn, domain), self._policy, self._server)
        try:
            reply = self._direct(performance, turn)
        except (ActionFailedError, NeedsPrivacyError) as error:
            performance.tracker.undo_turn()
            turn.finished_forms.clear()
            if isinstance(error, NeedsPrivacyError):
                return turn.move_to_private()
            return turn.reply(turn.say("action_failed"), status="error", confidence=0)
        turn.state.script.last_heard = turn.now.timestamp()
        return reply

    def _direct(self, performance: Performance, turn: Turn) -> Reply | None:
        tracker = performance.tracker
        self._open_session(performance)
        finished, tracker.script.just_finished = tracker.script.just_finished, None
        if turn.parse.intent and self._questions.claims(turn):
            turn.parse = replace(turn.parse, intent=None)
        tracker.intent = self._intent(turn)
        if tracker.intent in _RASA_INTENTS:
            performance.act(_RASA_INTENTS[tracker.intent])
            return performance.reply()
        if tracker.script.paused:
            return self._questions.decline(turn, "paused")
        if tracker.script.form:
            return self._in_form(performance, turn)
        form = tracker.domain.forms.get(finished or "")
        if form and correction(tracker, form.slots).is_correction:
            return self._questions.decline(turn, "form_already_sent")
        return self._outside_forms(performance, turn)

    def _open_session(self, performance: Performance) -> None:
        tracker = performance.tracker
        script, minutes = tracker.script, tracker.domain.session_minutes
        is_over = minutes and tracker.turn.now.timestamp() - script.last_heard > 60 * minutes
        if tracker.turn.is_private and (is_over or not script.last_heard):
            abandoned = tracker.domain.forms[script.form].slots if script.form else ()
            spent = [*script.spent, *abandoned]
            with suppress(ActionFailedError):  # questions can be answered while the action server is down
                performance.act(SESSION_START)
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

    def _outside_forms(self, performance: Performance, turn: Turn) -> Reply | None:
        tracker = performance.tracker
        performance.hear()
        performance.set_slots(fill(tracker))
        prediction = performance.predict()
        if tracker.intent in (None, *_NOT_REQUESTS) or not (prediction and prediction.action):
            return self._fall_back(performance, turn)
        if stated_fact(turn.text) and turn.parse.confidence < _SURE_INTENT and not turn.parse.entities:
            return None
        return self._played(performance, turn)

    def _fall_back(self, performance: Performance, turn: Turn) -> Reply | None:
        """The knowledge has its chance first; the operator's own words for "I don't know" replace only ours."""
        prediction = performance.predict()
        if performance.tracker.intent in (None, *_NOT_REQUESTS) and prediction and prediction.action:
            turn.own_refusal = lambda: self._played(performance, turn).model_copy(update={"status": "declined"})
        return None

    def _in_form(self, performance: Performance, turn: Turn) -> Reply:
        tracker, forms = performance.tracker, performance.forms
        slot = tracker.domain.slot(tracker.requested or "")
        performance.hear()
        prediction = performance.predict()
        is_expected = bool(prediction and prediction.action and prediction.knows_form)
        if turn.builtin is Builtin.CANCEL and not is_expected:
            forms.cancel()
            return turn.reply(respond(tracker, "utter_cancelled").get("text") or turn.say("form_cancelled"))
        is_aside = turn.builtin not in (None, Builtin.AFFIRM, Builtin.DENY)
        asks = is_question(turn.text) and not takes_any_text(slot) and not turn.text.startswith("/")
        is_request = bool(prediction and prediction.action) and tracker.intent not in (None, *_NOT_REQUESTS)
        if asks and not (is_aside or is_request or _is_plain_value(turn)) and self._questions.can_answer(turn):
            tracker.script.trail.pop()
            return self._resumed(performance, self._questions.answer(turn, turn.text))
        is_other_matter = is_aside or (asks and not is_request and not _is_plain_value(turn))
        filling = Filling() if is_other_matter else fill(tracker, open_entities=self._open_entities)
        is_elsewhere = asks or (is_request and not turn.builtin and not takes_any_text(slot))
        is_recognised = slot.choices or any(found.value == turn.text for found in turn.parse.entities)
        if is_elsewhere and not is_recognised and filling.values.get(slot.name) == turn.message.text.strip():
            del filling.values[slot.name]  # "do you have parking?" is nobody's name
        # After a story's own question ("Switch to a transfer?"), "yes" answers that and not the form.
        answers_story = is_expected and tracker.script.trail[-2].name != tracker.script.form
        if not answers_story and forms.take(filling):
            return self._played(performance, turn)
        if is_request and not (prediction and prediction.action == tracker.script.form):
            performance.set_slots(filling)
            return self._played(performance, turn)
        tracker.script.trail.pop()
        if is_aside and (aside := self._aside(turn)):
            return self._resumed(performance, aside)
        if asks and not is_request:
            return self._resumed(performance, self._questions.answer(turn, turn.text))
        performance.speech.texts += [] if is_request else [complaint(slot, turn.say)]
        forms.ask_next()
        return performance.reply()

    def _resumed(self, performance: Performance, interruption: Reply) -> Reply:
        performance.forms.ask_next()
        return joined(interruption, performance.reply())

    def _played(self, performance: Performance, turn: Turn) -> Reply:
        tracker = performance.tracker
        performance.play()
        form, trail = tracker.script.form, tracker.script.trail
        if form and not performance.awaits_reply and not (trail and trail[-1].name == form):
            performance.act(form)  # a rule interrupted the form, and did not come back to it
        if turn.finished_forms and trail and trail[-1].name == turn.finished_forms[-1][0]:
            performance.speech.texts.append(performance.forms.summary(turn.finished_forms[-1][1]))
        reply = performance.reply()
        if turn.parse.intent:
            turn.state.last = LastAnswer(steps=[Step("step_intent", {"intent": turn.parse.intent})])
            reply.steps = turn.worded(turn.state.last.steps)
        return reply


def _is_plain_value(turn: Turn) -> bool:
    """ "Friday?" and "how about Friday?" offer a value; "are you open on Friday?" asks something."""
    rest = turn.text
    for entity in turn.parse.entities:
        rest = rest.replace(turn.text[entity.start : entity.end], "")
    return bool(turn.parse.entities) and bool(_OFFER.fullmatch(" ".join(words(rest))))
