"""Sources that the operator named in graph.yml, asked for one property of one thing."""

import logging
import re
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from pyoxigraph import Literal

from core.answers import Ask, Candidate, Place, Question, Source, Step
from core.web import ServerError, get_json
from graph.teaching import Outside

log = logging.getLogger(__name__)

_LONGEST_THING, _LONGEST_VALUE, _MOST_VALUES = 80, 500, 20
_CONFIDENCE = 0.9


class OutsideAnswerer:
    def __init__(self, sources: Sequence[Outside]) -> None:
        self._sources = list(sources)
        self._cached = lru_cache(maxsize=1024)(self._fetch)

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        for number, source in enumerate(self._sources):
            if thing := _thing(source, question.text):
                try:
                    values = self._cached(number, thing, time.monotonic() // max(1e-6, source.cache_seconds))
                except ServerError as error:
                    log.warning("%s did not answer: %s", source.name, error)
                    continue
                if values:
                    return [_candidate(source, thing, values)]
        return []

    def _fetch(self, number: int, thing: str, _period: float) -> tuple[str, ...]:
        source = self._sources[number]
        if source.sparql:
            query = urlencode({"query": source.sparql.replace("$x", str(Literal(thing)))})
            reply = get_json(
                f"{source.url}{'&' if '?' in source.url else '?'}{query}",
                source.seconds,
                "application/sparql-results+json",
            )
            found = _at(reply, ["results", "bindings", "value", "value"])
        else:
            reply = get_json(source.url.replace("$x", quote(thing, safe="")), source.seconds, "application/json")
            found = _at(reply, list(filter(None, source.path.split("."))))
        return tuple(str(value)[:_LONGEST_VALUE] for value in found[:_MOST_VALUES])


def _thing(source: Outside, text: str) -> str:
    for wording in source.wordings:
        before, after = (r"\W+".join(map(re.escape, re.findall(r"\w+", part))) for part in wording.split("$x"))
        if found := re.fullmatch(rf"\W*{before}\W*\b(\w.{{0,{_LONGEST_THING}}}?)\b\W*{after}\W*", text, re.IGNORECASE):
            return found[1]
    return ""


def _at(content: Any, path: list[str]) -> list[Any]:
    """A list on the way gives a value for each of its items, unless the path numbers one."""
    if isinstance(content, list):
        if path and path[0].isdecimal():
            return _at(content[int(path[0]) :][:1], path[1:])
        return [value for item in content for value in _at(item, path)]
    if isinstance(content, dict):
        return _at(content.get(path[0]), path[1:]) if path else []
    return [] if path or content in (None, "") else [content]


def _candidate(source: Outside, thing: str, values: tuple[str, ...]) -> Candidate:
    blanks = {"x": thing, "value": ", ".join(values)}
    text = re.sub(r"\$(x|value)\b", lambda blank: blanks[blank[1]], source.answer or "$value")
    cited = Source(source.name, Place("heading", ""), text, text)
    return Candidate(
        "graph",
        _CONFIDENCE,
        text,
        values,
        (cited,),
        steps=(Step("step_outside", {"name": source.name, "thing": thing}),),
    )
