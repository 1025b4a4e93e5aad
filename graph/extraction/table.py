"""Documents into rows, with the mentions of one thing merged and each value's quote kept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.files.blocks import Block
from core.models.registry import Models
from core.text.sentences import sentences
from core.text.words import stems
from graph.extraction import relations
from graph.extraction.fields import Labelled, Value, find_value
from graph.extraction.template import Template
from graph.loading.assembling import QUOTE


@dataclass(frozen=True)
class Text:
    file: str
    heading: str
    body: str


def texts_of(file: str, blocks: Sequence[Block], per: str) -> Iterator[Text]:
    heading, lines = "", list[str]()
    for block in [*blocks, None]:
        is_boundary = (
            not block
            or (per != "file" and block.kind == "heading")
            or (per == "paragraph" and block.kind == "paragraph")
        )
        if is_boundary and lines:
            yield Text(file, heading, "\n".join(lines))
            lines = []
        if block and block.kind == "heading" and per != "file":
            heading = block.text
        elif block and block.text:
            lines.append(block.text)


def extract(texts: Sequence[Text], template: Template, models: Models, labelled: Labelled) -> list[list[str]]:
    """The header, then the rows."""
    if template.relations:
        return _relations(texts, template)
    return _names(texts, models) if template.names else _records(texts, template, models, labelled)


def _records(texts: Sequence[Text], template: Template, models: Models, labelled: Labelled) -> list[list[str]]:
    records: dict[object, tuple[str, dict[str, list[Value]]]] = {}
    headings = {""}
    for number, text in enumerate(texts):
        # What the body says comes before what a heading does, and a repeated heading says nothing new.
        found = {
            field.name: value
            for body in (f"{text.heading}.\n{text.body}" if text.heading not in headings else "", text.body)
            for field in template.fields
            if body and (value := find_value(field, body, models, labelled))
        }
        headings.add(text.heading)
        title = (
            text.heading
            if template.per == "section" and text.heading
            else text.file + f" {number + 1}" * (template.per == "paragraph")
        )
        identity = (
            frozenset(stems(found[template.key].text))
            if template.key in found
            else (text.file, title)
            if template.per == "paragraph"
            else title
        )
        for name, value in found.items():
            records.setdefault(identity, (title, defaultdict(list)))[1][name].append(
                Value(value.text, f"{text.file}: {value.quote}")
            )
    names = sorted((field.name for field in template.fields), key=lambda name: name != template.key)
    rows = [
        [
            *[title] * (not template.key),
            *(_agreed(values[name], name == template.key) for name in names),
            *(" | ".join(one.quote for one in values[name]) for name in names),
        ]
        for title, values in records.values()
    ]
    return [[*["name"] * (not template.key), *names, *(f"{name} {QUOTE}" for name in names)], *rows]


def _agreed(values: list[Value], is_key: bool) -> str:
    """Where two mentions differ both are kept, for the operator to settle."""
    return " / ".join(dict.fromkeys(value.text for value in values[: 1 if is_key else None]))


def _relations(texts: Sequence[Text], template: Template) -> list[list[str]]:
    spelling: dict[tuple[str, ...], str] = {}
    rows: dict[tuple[str, str, str], str] = {}
    for text in texts:
        for name, wordings in template.relations.items():
            topic = text.heading
            for sentence in sentences(text.body):
                for pair in relations.pairs(sentence, relations.links(wordings), topic):
                    subject, value = (spelling.setdefault(tuple(stems(thing)), thing) for thing in pair)
                    rows.setdefault((subject, name, value), f"{text.file}: {sentence}")
                    topic = subject if stems(sentence)[: len(stems(pair[0]))] == stems(pair[0]) else topic
    lines = [
        [subject, *(value * (name == column) for column in template.relations), quote]
        for (subject, name, value), quote in rows.items()
    ]
    return [["name", *template.relations, QUOTE], *lines]


def _names(texts: Sequence[Text], models: Models) -> list[list[str]]:
    mentions = [
        (sentence[name.start : name.end], name.kind, f"{text.file}: {sentence}")
        for text in texts
        for sentence in sentences(text.body)
        for name in models.tagger.names(sentence)
    ]
    things: dict[tuple[frozenset[str], str], list[tuple[str, str]]] = {}
    for written, kind, quote in sorted(mentions, key=lambda mention: -len(mention[0].split())):
        # "Lee" is "Ann Lee", unless there is a Tom Lee too.
        own = frozenset(stems(written))
        fuller = [key for key in things if key[1] == kind and (own == key[0] or (kind != "place" and own < key[0]))]
        things.setdefault(fuller[0] if len(fuller) == 1 else (own, kind), []).append((written, quote))
    rows = [[found[0][0], kind, str(len(found)), found[0][1]] for (_, kind), found in things.items()]
    return [["name", "kind", "mentions", QUOTE], *rows]
