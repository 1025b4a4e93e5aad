"""A form: take what the message gives, have it validated, and ask for the next slot or finish."""

import json
from typing import Any

from bot.rasa.actions import ActionServer
from bot.rasa.filling import Filling, fill_on_activation
from bot.rasa.responses import Speech, respond, shown
from bot.rasa.slot_types import complaint, expected_entity
from bot.rasa.tracker import Event, Tracker, form_event, slot_event
from core.text import packs
from nlu.builtin import Builtin
from nlu.entities.builtin import EMAIL, PHONE
from nlu.facts import fact_key
from nlu.rasa.domain import REQUESTED_SLOT, Slot

_REMEMBERED = {"name", "city", "email", "phone", "address", "plan"}


class Forms:
    def __init__(self, tracker: Tracker, speech: Speech, server: ActionServer) -> None:
        self._tracker, self._speech, self._server = tracker, speech, server
        self._domain, self._turn = tracker.domain, tracker.turn

    def run(self, name: str) -> None:
        """The form as an action: start it, or take it up again after an interruption."""
        tracker = self._tracker
        if tracker.script.form == name:
            self.ask_next()
            return
        required = self._domain.forms[name].slots
        stale = [slot_event(slot, None) for slot in required if slot in tracker.script.spent]
        tracker.apply([*stale, form_event(name), slot_event(REQUESTED_SLOT, None)])
        filling = Filling() if self._turn.builtin else fill_on_activation(tracker)
        filling.values = {
            slot: tracker.get(slot) for slot in required if tracker.get(slot) is not None
        } | filling.values
        self._advance(filling, self._validated(filling))

    def take(self, filling: Filling) -> bool:
        """Go on with the user's reply; False if it gave the form nothing."""
        tracker = self._tracker
        if tracker.script.offered and self._turn.builtin in (Builtin.AFFIRM, Builtin.DENY):
            offered, tracker.script.offered = tracker.script.offered, {}
            if self._turn.builtin is Builtin.DENY:
                tracker.begin("action", str(tracker.script.form))
                self._ask(next(iter(offered)))
                return True
            filling = Filling(offered)
        # Saying it again confirms it too.
        filling.doubtful = {
            n: key for n, key in filling.doubtful.items() if tracker.script.offered.get(n) != filling.values[n]
        }
        wanted = {*tracker.required, tracker.requested}
        events = self._validated(filling)
        changed = {event["name"] for event in events if event["event"] == "slot"}
        # A validator may extract slots itself, or set the same ones again on every call.
        news = {e["name"] for e in events if e["event"] == "slot" and e["value"] != tracker.get(e["name"])}
        if not wanted & {*news, *(changed & filling.values.keys()), *filling.invalid, *filling.doubtful}:
            return False
        assert tracker.script.form
        tracker.begin("action", tracker.script.form)
        self._advance(filling, events)
        return True

    def ask_next(self, chosen: str | None = None) -> None:
        tracker = self._tracker
        pending = [tracker.requested] if tracker.requested else []
        empty = (name for name in (*pending, *tracker.required) if tracker.get(name) is None)
        name = chosen or next(empty, None)
        if name is None:
            self._finish()
            return
        asked_before = name == tracker.requested and not tracker.script.offered
        tracker.apply([slot_event(REQUESTED_SLOT, name)])
        known = None if asked_before else self._turn.profile.facts.get(_profile_key(self._domain.slot(name)))
        tracker.script.offered = {name: known} if known else {}
        if known:
            question = self._turn.say("form_known", slot=self._label(name), value=known)
            self._speech.add({"text": question[0].upper() + question[1:], "buttons": self._yes_and_no()})
        else:
            self._ask(name)

    def cancel(self) -> None:
        emptied = [slot_event(name, None) for name in (*self._tracker.required, REQUESTED_SLOT)]
        self._tracker.apply([*emptied, form_event(None)])

    def summary(self, slots: dict[str, Any]) -> str:
        lines = [f"• {self._label(name)}: {self._worded(value)}" for name, value in slots.items()]
        return "\n".join([self._turn.say("form_finished"), *lines])

    def complain(self, filling: Filling) -> None:
        for name, key in filling.invalid.items():
            if name in self._tracker.required or not self._tracker.script.form:
                self._speech.say(self._turn.say(key) if key else complaint(self._domain.slot(name), self._turn.say))

    def queries(self, filling: Filling) -> bool:
        """Ask whether doubtful values were meant. They wait in `offered`, where a "yes" finds them."""
        script = self._tracker.script
        held = {name: filling.values[name] for name in (filling.doubtful if script.form else filling.values)}
        if not filling.doubtful or (not script.form and script.offered == held):
            script.offered = script.offered if script.form else {}
            return False
        script.offered, questions = held, []
        for key in dict.fromkeys(filling.doubtful.values()):
            names = [name for name in filling.doubtful if filling.doubtful[name] == key]
            values = [self._worded(held[name]) + (f" ({self._label(name)})" if names[1:] else "") for name in names]
            questions.append(self._turn.say(key, value=", ".join(values)))
        self._speech.add({"text": " ".join(questions), "buttons": self._yes_and_no()})
        return True

    def announce_changes(self, before: dict[str, Any]) -> None:
        for name, old in before.items():
            if None not in (old, value := self._tracker.get(name)) and old != value:
                self._speech.say(self._turn.say("form_changed", slot=self._label(name), value=self._worded(value)))

    def set_aside(self, form: str) -> dict[str, Any]:
        """A finished form's slots, as they are stored. The profile learns from them, and no other form will."""
        tracker, required = self._tracker, self._domain.forms[form].slots
        slots = {name: tracker.get(name) for name in required}
        for name, value in slots.items():
            if isinstance(value, str) and (key := _profile_key(self._domain.slot(name))):
                self._turn.profile.remember(key, value)
        tracker.script.spent = list(dict.fromkeys([*tracker.script.spent, *required]))
        return json.loads(json.dumps(slots))

    def _validated(self, filling: Filling) -> list[Event]:
        candidates = [slot_event(name, value) for name, value in filling.values.items() if name not in filling.doubtful]
        validator = f"validate_{self._tracker.script.form}"
        if validator not in self._domain.actions:
            return candidates
        return candidates + (self._server.call(validator, self._tracker, self._speech, candidates) or [])

    def _advance(self, filling: Filling, events: list[Event]) -> None:
        tracker, form = self._tracker, self._tracker.script.form
        tracker.turn.trace.setdefault("actions", []).append(form)
        before = {name: tracker.get(name) for name in tracker.required if name in filling.values and tracker.requested}
        steered = [event["value"] for event in events if event.get("name") == REQUESTED_SLOT]
        tracker.apply([{"event": "action", "name": form}, *(e for e in events if e.get("name") != REQUESTED_SLOT)])
        self.complain(filling)
        self.announce_changes(before)
        if tracker.script.form != form:
            return
        # A start that was moved past the end leaves the end to be asked again.
        tracker.apply(slot_event(name, None) for name, key in filling.invalid.items() if key == "invalid_order")
        if self.queries(filling):
            tracker.apply([slot_event(REQUESTED_SLOT, next(iter(filling.doubtful)))])
            return
        if steered and steered[-1] is None:
            self._finish()
        else:
            self.ask_next(steered[-1] if steered else None)

    def _ask(self, name: str) -> None:
        tracker, slot = self._tracker, self._domain.slot(name)
        for ending in (f"ask_{tracker.script.form}_{name}", f"ask_{name}"):
            if f"action_{ending}" in self._domain.actions:
                tracker.apply(self._server.call(f"action_{ending}", tracker, self._speech) or [])
                return
            if question := respond(tracker, f"utter_{ending}"):
                break
        else:
            question = {"text": self._turn.say("form_ask", slot=self._label(name))}
        choices = [{"title": str(choice)} for choice in slot.choices] if slot.type != "bool" else self._yes_and_no()
        self._speech.add(question | {"buttons": question.get("buttons") or choices})

    def _finish(self) -> None:
        tracker, form = self._tracker, str(self._tracker.script.form)
        # A validator ends a form early to abandon it as well as to skip slots; what was given is kept either way.
        self._turn.finished_forms.append((form, self.set_aside(form)))
        tracker.script.just_finished = form
        tracker.apply([slot_event(REQUESTED_SLOT, None), form_event(None)])

    def _yes_and_no(self) -> list[dict[str, str]]:
        return [{"title": self._turn.say(key)} for key in ("yes", "no")]

    def _label(self, name: str) -> str:
        return self._turn.say.label(name.replace("_", " ").replace("-", " "))

    def _worded(self, value: Any) -> str:
        return self._turn.say("yes" if value else "no") if isinstance(value, bool) else shown(value)


def _profile_key(slot: Slot) -> str:
    """The fact about the user that a slot holds, if any: `customer_name` does, and `pet_name` does not."""
    owner, _, noun = slot.name.lower().replace("-", "_").removesuffix("_number").rpartition("_")
    key = {EMAIL: "email", PHONE: "phone"}.get(expected_entity(slot) or "") or fact_key(noun)
    return (
        key
        if key in _REMEMBERED and (not owner or owner in packs.listed("slots.users_own") or fact_key(owner) == key)
        else ""
    )
