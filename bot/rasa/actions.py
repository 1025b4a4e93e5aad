"""Custom actions, on a Rasa action server."""

import hashlib
import logging
from typing import Any

from bot.rasa.responses import Speech, respond
from bot.rasa.tracker import Event, Tracker
from core.web import ServerError, post_json

log = logging.getLogger(__name__)

_SECONDS = 30
_DECLINED = 400
_PROTOCOL_VERSION = "3.6.21"
_UNSUPPORTED_EVENTS = {"reminder", "cancel_reminder", "undo"}


class ActionFailedError(Exception):
    pass


class ActionServer:
    def __init__(self, url: str) -> None:
        self._url = url

    def call(
        self, name: str, tracker: Tracker, speech: Speech, candidates: list[Event] | None = None
    ) -> list[Event] | None:
        """Say the action's responses and return its events; None if it declines. `candidates` are slots to validate."""
        if not self._url:
            log.error("The action %s needs an action server: set action_server, or name one in endpoints.yml", name)
            raise ActionFailedError
        request = _request(name, tracker, candidates or [])
        calls = tracker.turn.trace.setdefault("calls", [])
        calls.append(name)
        # A turn that a crash interrupted runs again with the same keys, so the server can do each thing once.
        key = hashlib.sha256(f"{tracker.turn.message.key} {len(calls)} {name}".encode()).hexdigest()[:32]
        request["tracker"]["latest_message"] |= {
            "message_id": tracker.turn.message.key,
            "metadata": {"idempotency_key": key},
        }
        try:
            answer = post_json(self._url, request, _SECONDS, {"Idempotency-Key": key})
        except ServerError as error:
            if error.status == _DECLINED:
                return None
            log.error("The action %s failed: %s", name, error)
            raise ActionFailedError from None
        for response in answer.get("responses") or []:
            speech.add(_rendered(tracker, response))
        events = answer.get("events") or []
        for kind in _UNSUPPORTED_EVENTS.intersection(event.get("event") for event in events):
            log.warning("The action %s sent a `%s` event, which is not supported", name, kind)
        return events


def _request(name: str, tracker: Tracker, candidates: list[Event]) -> dict[str, Any]:
    script, address = tracker.script, tracker.turn.message.address
    latest_action = next((event["name"] for event in reversed(script.events) if event["event"] == "action"), None)
    # The SDK validates the unbroken run of slot events that ends the list.
    marker = (
        [{"event": "action", "name": script.form or name}] if name.startswith(("validate_", "action_validate")) else []
    )
    return {
        "next_action": name,
        "sender_id": address.user,
        "version": _PROTOCOL_VERSION,
        "domain": tracker.domain.as_written,
        "tracker": {
            "sender_id": address.user,
            "slots": tracker.slots() | {event["name"]: event["value"] for event in candidates},
            "latest_message": tracker.latest_message(),
            "latest_event_time": tracker.turn.now.timestamp(),
            "latest_input_channel": tracker.channel,
            "latest_action": {"action_name": latest_action},
            "latest_action_name": latest_action,
            "events": [*script.events, *marker, *candidates],
            "paused": script.paused,
            "followup_action": None,
            "active_loop": {"name": script.form} if script.form else {},
        },
    }


def _rendered(tracker: Tracker, response: dict[str, Any]) -> dict[str, Any]:
    name = response.get("response") or response.get("template")
    base = respond(tracker, name, response) if name else {}
    given = {key: value for key, value in response.items() if value}
    return base | given | {"buttons": [*base.get("buttons", []), *given.get("buttons", [])]}
