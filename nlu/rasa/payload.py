"""Messages such as /inform{"city": "Oslo"}, which name their intent and entities outright."""

import json
import re
from collections.abc import Collection

from nlu.parse import Entity, Parse

_PAYLOAD = re.compile(r"/(?P<intent>[^{@\s]+)(?:@(?P<confidence>[01](?:\.\d+)?))?\s*(?P<json>\{.*\})?", re.DOTALL)


def read_payload(text: str, intents: Collection[str], entities: Collection[str]) -> Parse | None:
    found = _PAYLOAD.match(text)
    if not found or found["intent"] not in intents:
        return None
    try:
        given = json.loads(found["json"] or "{}")
    except (ValueError, RecursionError):
        given = {}
    listed = [
        Entity(name, value, *found.span("json"))
        for name, values in given.items()
        if name in entities
        for value in (values if isinstance(values, list) else [values])
    ]
    confidence = min(1.0, float(found["confidence"] or 1))
    return Parse(found["intent"], confidence, [(found["intent"], confidence)], listed)
