"""The `nlu:` section: examples, synonyms, regexes and lookups."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.files.yaml import Node
from nlu.parse import Entity

_ANNOTATION = re.compile(
    r"\[(?P<text>[^\[\]]+)\](?:\((?P<entity>[^:)]+)(?::(?P<value>[^)]+))?\)|(?P<json>\{[^}]+\}|\[\s*\{.*?\}\s*\]))"
)


@dataclass(frozen=True)
class Example:
    text: str
    intent: str
    entities: tuple[Entity, ...] = ()


@dataclass
class TrainingData:
    examples: list[Example] = field(default_factory=list)
    synonyms: dict[str, str] = field(default_factory=dict)
    regexes: dict[str, list[str]] = field(default_factory=dict)
    lookups: dict[str, list[str]] = field(default_factory=dict)

    def read(self, section: Node) -> None:
        for item in section.items():
            kind = next((kind for kind in ("intent", "synonym", "regex", "lookup") if item.has(kind)), None)
            if not kind:
                item.notice("an `nlu` item needs one of intent, synonym, regex or lookup; this one is ignored")
                continue
            item.notice_other_keys({kind, "examples", "metadata"})
            name = item[kind].text()
            for line in _lines(item["examples"]):
                self._add(kind, name, line)

    def _add(self, kind: str, name: str, line: Node) -> None:
        if kind == "intent":
            example = read_example(line, name)
            self.examples.append(example)
            for entity in example.entities:
                if entity.value != (written := example.text[entity.start : entity.end]):
                    self.synonyms[written.casefold()] = entity.value
        elif kind == "synonym":
            self.synonyms[line.value.casefold()] = name
        elif kind == "lookup":
            self.lookups.setdefault(name, []).append(line.value)
        else:
            try:
                self.regexes.setdefault(name, []).append(re.compile(line.value).pattern)
            except re.error as error:
                raise line.error(f"this regex is not valid: {error}") from None


def read_example(line: Node, intent: str) -> Example:
    annotated = str(line.value).strip()
    text, entities, position = "", [], 0
    for found in _ANNOTATION.finditer(annotated):
        text += annotated[position : found.start()]
        span = (len(text), len(text) + len(found["text"]))
        try:
            labels = json.loads(found["json"]) if found["json"] else found.groupdict()
            entities += [
                Entity(
                    label["entity"], label.get("value") or found["text"], *span, label.get("role"), label.get("group")
                )
                for label in (labels if isinstance(labels, list) else [labels])
            ]
        except (ValueError, KeyError, TypeError):
            raise line.error(f'{found[0]} should look like [Oslo]{{"entity": "city"}}') from None
        text, position = text + found["text"], found.end()
    return Example(text + annotated[position:], intent, tuple(entities))


def _lines(examples: Node) -> Iterator[Node]:
    if isinstance(examples.value, list):
        for item in examples.items():
            written = item["text"] if item.has("text") else item
            yield replace(written, value=written.text().strip())
        return
    for number, line in enumerate(str(examples.value or "").splitlines(), examples.line + 1):
        written = replace(examples, value=line.strip().removeprefix("-").strip(), line=number)
        if line.strip().startswith("-") and written.value:
            yield written
        elif written.value and not written.value.startswith("#"):
            written.notice("an example must start with `- `; this line is ignored")
