"""Changing a conversation's script state, always by events, as an action server does."""

from collections.abc import Iterable
from typing import Any, Literal

from bot.turn.exchange import Button
from bot.turn.memory import Played, Script
from bot.turn.turn import Turn
from nlu.rasa.domain import REQUESTED_SLOT, Domain

Event = dict[str, Any]

# Both are stored with every turn. No story looks back further, and few actions do.
_MOVES_KEPT = 40
_EVENTS_KEPT = 100
_RASA_CHANNELS = {"api": "rest"}


def slot_event(name: str, value: Any) -> Event:
    return {"event": "slot", "name": name, "value": value}


def form_event(name: str | None) -> Event:
    return {"event": "active_loop", "name": name}


class Tracker:
    """One turn's view of the script state."""

    def __init__(self, turn: Turn, domain: Domain) -> None:
        self.turn, self.domain = turn, domain
        self.intent = turn.parse.intent
        self.followup: str | None = None
        self.rewound = False
        self._at_start = turn.state.script.model_copy(deep=True)

    @property
    def script(self) -> Script:
        return self.turn.state.script

    @property
    def requested(self) -> str | None:
        return self.script.slots.get(REQUESTED_SLOT) if self.script.form else None

    @property
    def required(self) -> tuple[str, ...]:
        """The active form's slots."""
        form = self.domain.forms.get(self.script.form or "")
        return form.slots if form else ()

    @property
    def channel(self) -> str:
        """By the name that Rasa gives it."""
        own = self.turn.message.address.channel
        return _RASA_CHANNELS.get(own, own)

    def get(self, name: str) -> Any:
        return self.script.slots.get(name, self.domain.slot(name).initial_value)

    def slots(self) -> dict[str, Any]:
        return {name: self.get(name) for name in (REQUESTED_SLOT, *self.domain.slots, *self.script.slots)}

    def undo_turn(self) -> None:
        self.turn.state.script = self._at_start.model_copy(deep=True)

    def apply(self, events: Iterable[Event]) -> None:
        for event in events:
            self._change(event)
            self.script.events = [
                *self.script.events[1 - _EVENTS_KEPT :],
                event | {"timestamp": self.turn.now.timestamp()},
            ]
        if self.script.trail:
            last = self.script.trail[-1]
            last.form_after, last.slots_after = self.script.form, self._influences()

    def note_said(self, text: str, buttons: Iterable[Button] = (), response: str | None = None) -> None:
        """Only an action server reads what the bot said, so a bot without one does not keep it twice."""
        if self.domain.custom_actions:
            data = {"buttons": [{"title": button.title, "payload": button.says} for button in buttons]}
            metadata = {"utter_action": response} if response else {}
            self.apply([{"event": "bot", "text": text, "data": data, "metadata": metadata}])

    def begin(self, kind: Literal["intent", "action"], name: str, entities: dict[str, Any] | None = None) -> None:
        """Add a move to the trail. A form's further runs, and the replies that it takes, fold into its first."""
        trail, form = self.script.trail, self.script.form
        if name == form and kind == "action":
            if trail and trail[-1].kind == "intent" and trail[-2:-1] and trail[-2].name == form:
                trail.pop()
            if trail and trail[-1].name == form:
                trail[-1].slots_before = self._influences()
                return
        slots = self._influences()
        move = Played(kind=kind, name=name, entities=entities or {}, form_before=form, slots_before=slots)
        move.form_after, move.slots_after = form, slots
        self.script.trail = [*trail[1 - _MOVES_KEPT :], move]

    def latest_message(self) -> dict[str, Any]:
        parse = self.turn.parse
        return {
            "text": self.turn.text,
            "intent": {"name": self.intent and self.intent.partition("/")[0], "confidence": parse.confidence},
            "intent_ranking": [{"name": name, "confidence": score} for name, score in parse.ranking],
            "entities": [entity.as_json() for entity in parse.entities],
        }

    def _influences(self) -> dict[str, Any]:
        return {name: self.get(name) for name, slot in self.domain.slots.items() if slot.influences}

    def _change(self, event: Event) -> None:
        script = self.script
        match event.get("event"):
            case "slot":
                script.slots[event["name"]] = event.get("value")
                script.spent = [name for name in script.spent if name != event["name"]]
            case "active_loop":
                script.form, script.offered = event.get("name"), {}
            case "followup":
                self.followup = event["name"]
            case "reset_slots":
                script.slots = {}
            case "restart" | "session_started":
                self.turn.state.script = Script(last_heard=script.last_heard)
            case "pause" | "resume":
                script.paused = event["event"] == "pause"
            case "rewind":
                self.undo_turn()
                self.rewound = True
