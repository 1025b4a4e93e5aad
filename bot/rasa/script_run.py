"""One turn of the script: the user's move, then actions until it is time to listen."""

from bot.rasa.actions import ActionServer
from bot.rasa.filling import Filling
from bot.rasa.forms import Forms
from bot.rasa.policy import Policy, Prediction
from bot.rasa.responses import Speech, respond
from bot.rasa.tracker import Event, Tracker, form_event, slot_event
from bot.turn.exchange import Reply
from bot.turn.memory import LastAnswer
from core.answers import Step
from nlu.rasa.domain import REQUESTED_SLOT

_MOST_ACTIONS = 10  # in one turn, as in Rasa, so that rules that call each other end
_SLOT_VALIDATOR = "action_validate_slot_mappings"
NOT_REQUESTS = (None, "out_of_scope", "nlu_fallback")
SESSION_START = "action_session_start"


class NeedsPrivacyError(Exception):
    """A form or a custom action was reached in a group."""


class ScriptRun:
    def __init__(self, tracker: Tracker, policy: Policy, server: ActionServer) -> None:
        self.tracker, self._policy, self._server = tracker, policy, server
        self.speech = Speech(tracker)
        self.forms = Forms(tracker, self.speech, server)
        self.awaits_reply = False

    def hear(self) -> None:
        """Put the user's message on record."""
        tracker, turn = self.tracker, self.tracker.turn
        entities = {entity.entity: entity.value for entity in turn.parse.entities}
        tracker.begin("intent", (tracker.intent or "nlu_fallback").partition("/")[0], entities)
        heard = {"event": "user", "text": turn.text, "parse_data": tracker.latest_message()}
        heard |= {"input_channel": tracker.channel, "message_id": turn.message.key}
        tracker.apply([{"event": "action", "name": "action_listen"}, heard])

    def set_slots(self, filling: Filling) -> None:
        """Outside a form's own validation."""
        tracker, domain = self.tracker, self.tracker.domain
        events = [slot_event(name, value) for name, value in filling.values.items()]
        if tracker.turn.is_private:
            for action in {mapping.action for slot in domain.slots.values() for mapping in slot.mappings} - {""}:
                events += self._server.call(action, tracker, self.speech) or []
            if _SLOT_VALIDATOR in domain.actions:
                events += self._server.call(_SLOT_VALIDATOR, tracker, self.speech, events) or []
        tracker.apply(events)

    def predict(self) -> Prediction | None:
        return self._policy.predict(self.tracker.script.trail)

    def requested(self) -> Prediction | None:
        """What the script would do for the user's message, if that is a request that it knows."""
        prediction = self.predict()
        return prediction if prediction and prediction.action and self.tracker.intent not in NOT_REQUESTS else None

    def played(self) -> Reply:
        self._play()
        turn, script = self.tracker.turn, self.tracker.script
        last = script.trail[-1].name if script.trail else None
        if script.form and not self.awaits_reply and last != script.form:
            self.act(script.form)  # a rule interrupted the form, and did not come back to it
        if turn.finished_forms and last == turn.finished_forms[-1][0]:
            self.speech.say(self.forms.summary(turn.finished_forms[-1][1]))
        steps = [Step("step_intent", {"intent": turn.parse.intent})] if turn.parse.intent else []
        turn.state.last = LastAnswer(steps=steps) if steps else None
        return self.reply().model_copy(update={"steps": turn.worded(steps)})

    def _play(self) -> None:
        tracker = self.tracker
        for _ in range(_MOST_ACTIONS):
            action, tracker.followup = tracker.followup, None
            if not action:
                last = tracker.script.trail[-1:]
                if tracker.rewound or (last and last[0].name == tracker.script.form):
                    return
                prediction = self.predict()
                action, self.awaits_reply = (
                    (prediction.action, prediction.awaits_reply) if prediction else (None, False)
                )
            if not action or action == "action_listen":
                return
            self.act(action)

    def act(self, name: str) -> None:
        tracker, domain = self.tracker, self.tracker.domain
        is_custom = name in domain.custom_actions
        if (is_custom or name in domain.forms) and not tracker.turn.is_private:
            raise NeedsPrivacyError
        tracker.begin("action", name)
        if name in domain.forms:
            self.forms.run(name)
            return
        tracker.turn.trace.setdefault("actions", []).append(name)
        events = self._server.call(name, tracker, self.speech) if is_custom else self._built_in(name)
        tracker.apply([{"event": "action", "name": name}, *(events or [])])

    def reply(self) -> Reply:
        turn, speech = self.tracker.turn, self.speech
        text = "\n\n".join(filter(None, speech.texts)) or turn.say("done")
        in_form = bool(self.tracker.script.form)
        is_asking = in_form or (self.awaits_reply and text.endswith("?"))
        is_stock_answer = "/" in (self.tracker.intent or "") and not is_asking
        return turn.reply(
            text,
            status="asking" if is_asking else "answered",
            confidence=round(turn.parse.confidence, 3) if turn.parse.intent and not in_form else 1,
            values=[text] if is_stock_answer else [],
            buttons=speech.buttons,
            buttons_answer_question=is_asking,
        )

    def _built_in(self, name: str) -> list[Event]:
        tracker = self.tracker
        utterance = {"action_restart": "utter_restart", "action_default_fallback": "utter_default"}.get(name, name)
        self.speech.add(respond(tracker, utterance))
        kept = tracker.script.slots if tracker.domain.carry_over_slots else {}
        carried = [slot_event(slot, value) for slot, value in kept.items() if slot != REQUESTED_SLOT]
        return {
            "action_restart": [{"event": "restart"}],
            SESSION_START: [{"event": "session_started"}, *carried],
            "action_deactivate_loop": [form_event(None), slot_event(REQUESTED_SLOT, None)],
            "action_default_fallback": [{"event": "rewind"}],
        }.get(name, [])
