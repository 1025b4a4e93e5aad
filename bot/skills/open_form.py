"""A message that arrives while a form is waiting: its answer, a correction, another request, or none of these."""

from collections.abc import Callable

from bot.rasa.corrections import correction
from bot.rasa.filling import Filling, fill_from_reply, fill_outside_form
from bot.rasa.responses import respond
from bot.rasa.script_run import ScriptRun
from bot.rasa.slot_types import complaint, takes_any_text
from bot.rasa.tracker import Tracker
from bot.rasa.wordings import asks, gives_up, is_stalling
from bot.turn.exchange import Reply
from bot.turn.proposals import Priority
from nlu.builtin import Builtin
from nlu.rasa.project import Project

_SURELY_A_REQUEST = 0.8  # the cosine to an example, at which a message is no slot's value


class OpenForm:
    def __init__(self, project: Project, read_again: Callable[[Tracker], Filling] | None) -> None:
        """`read_again` is given a reply in which nothing was found."""
        self._open_entities = frozenset(project.entities - {*project.training.lookups, *project.training.regexes})
        self._read_again = read_again

    def claim(self, rehearsal: ScriptRun) -> Priority | None:
        """None where the message is an aside or a question, which other skills take."""
        tracker, turn, prediction = rehearsal.tracker, rehearsal.tracker.turn, rehearsal.requested()
        if prediction or gives_up(tracker):
            return Priority.FOCUS
        if _is_aside(turn.builtin) or (asks(turn) and not takes_any_text(tracker.domain.slot(tracker.requested or ""))):
            return None
        return Priority.FOCUS if turn.builtin or turn.parse.entities or self._filling(rehearsal) else Priority.FALLBACK

    def take(self, run: ScriptRun) -> Reply:
        tracker, turn, form = run.tracker, run.tracker.turn, run.tracker.script.form
        run.hear()
        prediction = run.requested()
        is_expected = bool(prediction and prediction.knows_form)
        if gives_up(tracker) and not is_expected:
            run.forms.cancel()
            return turn.reply(respond(tracker, "utter_cancelled").get("text") or turn.say("form_cancelled"))
        # After a story's own question ("Switch to a transfer?"), "yes" answers that and not the form.
        answers_story = is_expected and tracker.script.trail[-2].name != form
        if not answers_story and run.forms.take(self._filling(run)):
            return run.played()
        if prediction and prediction.action != form:
            run.set_slots(fill_outside_form(tracker, for_forms=prediction.action not in tracker.domain.forms))
            return run.played()
        filling = self._read_again(tracker) if self._read_again and not is_stalling(turn.text) else None
        if filling and run.forms.take(filling):
            return run.played()
        tracker.script.trail.pop()  # rules and stories need not know of it
        run.speech.texts.append(complaint(tracker.domain.slot(tracker.requested or ""), turn.say))
        run.forms.ask_next()
        return run.reply()

    def _filling(self, run: ScriptRun) -> Filling:
        tracker, turn, prediction = run.tracker, run.tracker.turn, run.requested()
        is_another_request = prediction is not None and (
            prediction.action != tracker.script.form or turn.parse.likeness >= _SURELY_A_REQUEST
        )
        is_open_text = takes_any_text(tracker.domain.slot(tracker.requested or ""))
        as_text = not _is_aside(turn.builtin) and (is_open_text or bool(turn.builtin) or not is_another_request)
        return correction(tracker, tracker.required) or fill_from_reply(tracker, self._open_entities, as_text=as_text)


def _is_aside(builtin: Builtin | None) -> bool:
    return builtin not in (None, Builtin.AFFIRM, Builtin.DENY)
