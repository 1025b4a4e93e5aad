"""A message that arrives while a form is waiting: its answer, a correction, a question, or another request."""

from collections.abc import Callable

from bot.rasa.corrections import correction
from bot.rasa.filling import fill_from_reply, fill_outside_form
from bot.rasa.responses import respond
from bot.rasa.script_run import ScriptRun
from bot.rasa.slot_types import complaint, takes_any_text
from bot.rasa.wordings import asks, gives_up
from bot.skills.questions import Questions
from bot.turn.exchange import Reply
from bot.turn.turn import Turn, joined
from nlu.builtin import Builtin

_SURELY_A_REQUEST = 0.8  # likeness to an example


class FormReplies:
    def __init__(
        self, questions: Questions, aside: Callable[[Turn], Reply | None], open_entities: frozenset[str]
    ) -> None:
        """`aside` replies to the built-in intents."""
        self._questions, self._aside, self._open_entities = questions, aside, open_entities

    def __call__(self, run: ScriptRun, turn: Turn) -> Reply:
        tracker, forms = run.tracker, run.forms
        form, slot = str(tracker.script.form), tracker.domain.slot(tracker.requested or "")
        run.hear()
        prediction = run.requested()
        is_expected = bool(prediction and prediction.knows_form)
        if gives_up(tracker) and not is_expected:
            forms.cancel()
            return turn.reply(respond(tracker, "utter_cancelled").get("text") or turn.say("form_cancelled"))
        is_aside = turn.builtin not in (None, Builtin.AFFIRM, Builtin.DENY)
        if not prediction and is_aside and (aside := self._aside(turn)):
            return _resumed(run, aside)
        if not prediction and not takes_any_text(slot) and asks(turn):
            return _resumed(run, self._questions.answer(turn, turn.text))
        is_another_request = prediction is not None and (
            prediction.action != form or turn.parse.likeness >= _SURELY_A_REQUEST
        )
        as_text = not is_aside and (takes_any_text(slot) or bool(turn.builtin) or not is_another_request)
        filling = correction(tracker, tracker.required)
        filling = filling or fill_from_reply(tracker, self._open_entities, as_text=as_text)
        # After a story's own question ("Switch to a transfer?"), "yes" answers that and not the form.
        answers_story = is_expected and tracker.script.trail[-2].name != form
        if not answers_story and forms.take(filling):
            return run.played()
        if prediction and prediction.action != form:
            run.set_slots(fill_outside_form(tracker, for_forms=prediction.action not in tracker.domain.forms))
            return run.played()
        if not (turn.builtin or turn.parse.entities or prediction) and self._questions.can_answer(turn):
            return _resumed(run, self._questions.answer(turn, turn.text))
        return _resumed(run, turn.reply(complaint(slot, turn.say), status="asking"))


def _resumed(run: ScriptRun, interruption: Reply) -> Reply:
    run.tracker.script.trail.pop()  # rules and stories need not know of the interruption
    run.forms.ask_next()
    return joined(interruption, run.reply())
