"""The fields above a page. Landing pages and FAQs often keep all their text there."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from core.files.sites import boxes

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n|\n)*[\w\"'-]+ *[:=][\s\S]*?\n|)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_UNFENCED = re.compile(r"()((?=(?:.+\n)*?[Tt]itle:)(?:[\w-]+:.*\n(?:[ \t]+\S.*\n)*)+)(?:---+[ \t]*)?\n")
_HEADINGS = ("question", "q", "title", "heading", "header", "name", "label")
_UNSEEN = re.compile(
    r"meta|seo|^og|twitter|keyword|tags|categor|image|alt$|class|style|script|sidebar|nav|menu|link_?title|redirect"
    r"|alias|author|review|owner|date|comment|todo|internal|private|^head$|^_",
    re.IGNORECASE,
)
_SUMMARIES = ("description", "summary", "excerpt")
_SHORTEST_PROSE = 4  # words
_KNOWN_SHARE = 0.6  # of a summary's words, above which it only repeats the page


def split(text: str) -> tuple[dict[str, Any], str]:
    found = _FENCED.match(text) or _UNFENCED.match(text)
    if not found:
        return {}, text
    try:
        fields = tomllib.loads(found[2]) if found[1] == "+++" else YAML(typ="safe").load(found[2])
    except (YAMLError, ValueError):  # "title: Refunds: how they work" is not YAML, but many sites take it
        fields = dict(re.findall(r"^([\w-]+): +[\"']?(.+?)[\"']?$", found[2], re.MULTILINE))
    named = fields.items() if isinstance(fields, dict) else ()
    return {"title" if key == "Title" else str(key): value for key, value in named}, text[found.end() :]


def is_draft(fields: dict[str, Any]) -> bool:
    return fields.get("draft") is True or fields.get("published") is False


def prose(fields: dict[str, Any], body: str) -> str:
    """As Markdown."""
    shown = {
        key: value
        for key, value in fields.items()
        if key != "title" and not (key in _SUMMARIES and _repeats(str(value), body))
    }
    return "\n\n".join(part for key, value in shown.items() for part in _parts(key, value, set()))


def _repeats(summary: str, body: str) -> bool:
    said, known = (set(re.findall(r"\w+", text.casefold())) for text in (summary, body))
    return len(said & known) >= _KNOWN_SHARE * len(said) and not any(word.isdecimal() for word in said - known)


def _parts(key: str, value: Any, seen: set[int], *, is_titled: bool = False) -> Iterator[str]:
    if _UNSEEN.search(key) or id(value) in seen:  # YAML's aliases can repeat a part without end
        return
    if isinstance(value, str):
        if len(value.split()) >= _SHORTEST_PROSE or key in ("answer", "a"):
            yield value
        elif (is_titled and " " in value) or (re.search(r"\d", value) and re.search(r"[ $€£₽%]", value)):
            yield f"{key.replace('_', ' ').capitalize()}: {value}"
    elif isinstance(value, list):
        seen.add(id(value))
        yield from (part for item in value for part in _parts(key, item, seen, is_titled=is_titled))
    elif isinstance(value, dict):
        seen.add(id(value))
        heading = next((name for name in _HEADINGS if isinstance(value.get(name), str)), None)
        inner = [
            part
            for name, item in value.items()
            if name != heading
            for part in _parts(str(name), item, seen, is_titled=bool(heading))
        ]
        yield from [boxes.opening("details", value.get(heading, "")), *inner, boxes.CLOSING] if inner else ()
