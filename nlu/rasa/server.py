import logging
from typing import Any
from urllib.parse import urlsplit

from core.web import ServerError, post_json
from nlu.parse import Entity, Parse, Reported

log = logging.getLogger(__name__)

_SECONDS = 10
_LIKENESS_WHEN_SURE = 0.8  # Rasa is sure of nearly everything, so the knowledge must still get its chance
_FALLBACK = "nlu_fallback"


class RasaServer:
    """Hands intents and entities to a running Rasa's /model/parse."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix("/model/parse") + "/model/parse").geturl()

    def parse(self, text: str) -> Parse:
        try:
            parsed = post_json(self._url, {"text": text}, _SECONDS)
        except ServerError as error:
            log.warning("The Rasa server gave no intent (%s), so this message goes to the knowledge", error)
            return Parse()
        top = parsed.get("intent") or {}
        selected = (parsed.get("response_selector") or {}).get(top.get("name")) or (
            parsed.get("response_selector") or {}
        ).get("default", {})
        key = (selected.get("response") or {}).get("intent_response_key") or ""
        name = key if key.partition("/")[0] == top.get("name") else top.get("name")
        entities = list(map(_entity, parsed.get("entities", [])))
        ranking = [(rank["name"], rank["confidence"]) for rank in parsed.get("intent_ranking", [])]
        ranking = [rank for rank in ranking if rank[0] != _FALLBACK]
        confidence = top.get("confidence") or 0
        return Parse(
            None if name == _FALLBACK else name, confidence, ranking, entities, _LIKENESS_WHEN_SURE * confidence
        )


def _entity(found: dict[str, Any]) -> Entity:
    fields: dict[str, Any] = {name: found.get(name) for name in ("entity", "value", "start", "end", "role", "group")}
    return Entity(**fields, detail=Reported(found["additional_info"]) if found.get("additional_info") else None)
