"""What to extract: fields, relations or names."""

from dataclasses import dataclass
from pathlib import Path

from core.files.yaml import Node, read_yaml
from core.text import packs
from core.text.detection import language_of
from graph.teaching import check_keys

TYPES = ("text", "number", "money", "date", "phone", "email", "person", "place", "organisation")


@dataclass(frozen=True)
class FieldSpec:
    name: str
    type: str
    question: str


@dataclass(frozen=True)
class Template:
    fields: list[FieldSpec]
    key: str  # records with the same value here are one thing
    per: str
    relations: dict[str, list[str]]
    names: bool


def read_template(path: Path) -> Template:
    root = read_yaml(path, path.name, [])
    check_keys(root, ("fields", "key", "per", "relations", "names"))
    if sum(bool(root[part].value) for part in ("fields", "relations", "names")) != 1:
        raise root.error("a template has one of `fields`, `relations` and `names: true`")
    fields = [_field(name, node) for name, node in root["fields"].entries()]
    if root["key"] and root["key"].text() not in [field.name for field in fields]:
        raise root["key"].error("the key must be one of the fields")
    if (per := root["per"].text() or "section") not in ("file", "section", "paragraph"):
        raise root["per"].error("`per` is file, section or paragraph")
    relations = {name: node.texts() or [f"$x {name} $y"] for name, node in root["relations"].entries()}
    for name, wordings in relations.items():
        if not all("$x" in wording and "$y" in wording for wording in wordings):
            raise root["relations"][name].error("each wording needs $x and $y")
    return Template(fields, root["key"].text(), per, relations, bool(root["names"].value))


def _field(name: str, node: Node) -> FieldSpec:
    if isinstance(node.value, dict):
        check_keys(node, ("type", "ask"))
    kind, question = (node["type"].text(), node["ask"].text()) if isinstance(node.value, dict) else (node.text(), "")
    if kind and kind not in TYPES:
        raise node.error(f"the types are {', '.join(TYPES)}")
    language = packs.DEFAULT if name.isascii() else language_of(name) or packs.DEFAULT
    wording = (packs.table("extraction.asks", language) or packs.table("extraction.asks"))[
        "number" if kind == "number" else "other"
    ]
    return FieldSpec(name, kind or "text", question or wording.format(name))
