"""Turtle and N-Triples: a table for each class, a row for each subject and a column for each property."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pyoxigraph import Literal, RdfFormat, parse

from core.errors import UnreadableFileError
from core.files.blocks import SEVERAL, Block, Sheet, tidy
from core.files.decoding import read_text

_LABELS = ("label", "pref label", "name", "title")
_RENAMED = {"sub class of": "is a", "alt label": "other name"}
_TYPE, _OTHER_NAME = "type", "other name"
_SCHEMA_TYPES = {"Class", "Property", "Object Property", "Datatype Property", "Named Individual", "Ontology"}

Facts = dict[str, list[Any]]


def read_rdf(path: Path) -> list[Block]:
    subjects: dict[Any, Facts] = defaultdict(lambda: defaultdict(list))
    try:
        # N-Triples is a subset of Turtle.
        for triple in parse(read_text(path), RdfFormat.TURTLE, base_iri="file:///"):
            subjects[triple.subject][_property(triple.predicate.value)].append(triple.object)
    except SyntaxError as error:
        raise UnreadableFileError(f"it is not valid RDF: {error}") from None
    names, classes = _names(subjects), defaultdict(list)
    for subject, facts in subjects.items():
        row = {key: [_shown(value, names) for value in values] for key, values in facts.items() if key not in _LABELS}
        labels = [_shown(label, names) for key in _LABELS for label in facts.get(key, ())]
        if others := [label for label in labels if not names[subject].startswith(label)]:
            row[_OTHER_NAME] = [*row.get(_OTHER_NAME, []), *others]
        types = [kind for kind in row.pop(_TYPE, []) if kind not in _SCHEMA_TYPES]
        if row or types:
            # A class that has a parent is a row of the hierarchy, and so are its members.
            is_in_hierarchy = any("is a" in subjects.get(kind, ()) for kind in facts.get(_TYPE, ()))
            extra = {"is a": [*row.get("is a", []), *types]} if is_in_hierarchy else {_TYPE: types} if types[1:] else {}
            classes[types[0] if types and not is_in_hierarchy else ""].append({"name": [names[subject]]} | row | extra)
    return [Block("table", "", sheet=_sheet(name, rows)) for name, rows in classes.items()]


def _sheet(name: str, rows: list[dict[str, list[str]]]) -> Sheet:
    header = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[SEVERAL.join(row.get(key, ())) for key in header] for row in rows]
    return Sheet(name, header, cells, [], is_exact=True)


def _names(subjects: dict[Any, Facts]) -> dict[Any, str]:
    """Two things with one label must stay two things, so the second is numbered."""
    names, taken = {}, Counter[str]()
    for subject, facts in subjects.items():
        labels = [label for key in _LABELS for label in facts.get(key, ()) if isinstance(label, Literal)]
        label = min(labels, key=lambda label: (label.language or "en")[:2] != "en", default=None)
        name = tidy(label.value) if label else _local_name(subject.value)
        taken[name.casefold()] += 1
        names[subject] = name if taken[name.casefold()] == 1 else f"{name} ({taken[name.casefold()]})"
    return names


def _shown(value: Any, names: dict[Any, str]) -> str:
    return tidy(value.value) if isinstance(value, Literal) else names.get(value) or _local_name(value.value)


@lru_cache(maxsize=4096)
def _property(iri: str) -> str:
    name = _local_name(iri).lower().removeprefix("has ")
    return _RENAMED.get(name, name)


def _local_name(iri: str) -> str:
    last = unquote(re.split("[#/:]", iri.rstrip("/#"))[-1])
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", last)
