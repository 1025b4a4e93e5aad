"""Choosing and filling in the domain's responses."""

import random
import re
from typing import Any

from bot.rasa.tracker import Tracker
from bot.turn.exchange import Button

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^\s{}\"]+)\}")


class Speech:
    """What the bot has said so far in this turn."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self.texts: list[str] = []
        self.buttons: list[Button] = []

    def add(self, message: dict[str, Any]) -> None:
        texts = [str(message[key]).strip() for key in ("text", "image") if message.get(key)]
        buttons = [
            Button(title=str(button["title"]), says=str(button.get("payload") or button["title"]))
            for button in message.get("buttons") or []
            if button.get("title")
        ]
        self.texts += texts
        self.buttons += buttons
        if texts or buttons:
            self._tracker.note_said("\n\n".join(texts), buttons, message.get("response"))

    def say(self, text: str) -> None:
        self.add({"text": text})


def respond(tracker: Tracker, name: str, variables: dict[str, Any] | None = None) -> dict[str, Any]:
    """The response called `name`, or nothing if none of its variations applies."""
    responses, channels = tracker.domain.responses, (tracker.channel, tracker.turn.message.address.channel)
    retrieved = f"utter_{tracker.intent}"
    name = retrieved if retrieved.startswith(f"{name}/") else name
    ranked = [
        ((bool(variation.get("channel")), bool(variation.get("condition"))), variation)
        for variation in responses.get(name, [])
        if variation.get("channel") in (None, "", *channels)
        and all(_same(tracker.get(slot), value) for slot, value in variation.get("condition", {}).items())
    ]
    if not ranked:
        return {}
    best = max(rank for rank, _ in ranked)
    chosen = random.choice([variation for rank, variation in ranked if rank == best])
    values = tracker.slots() | (variables or {})
    return {
        "response": name,
        "text": _filled(chosen.get("text", ""), values),
        "image": _filled(chosen.get("image", ""), values),
        "buttons": [
            {key: _filled(text, values) for key, text in button.items()} for button in chosen.get("buttons", [])
        ],
    }


def shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _filled(template: str, values: dict[str, Any]) -> str:
    """Not str.format, under which "{slot.__class__}" would mean something. An unknown name changes nothing."""
    if any(name and name not in values for name in _PLACEHOLDER.findall(template)):
        return template
    return _PLACEHOLDER.sub(lambda found: shown(values[found[1]]) if found[1] else found[0][0], template)


def _same(value: Any, wanted: Any) -> bool:
    return (
        value.casefold() == wanted.casefold() if isinstance(value, str) and isinstance(wanted, str) else value == wanted
    )
