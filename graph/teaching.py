"""graph.yml: what the operator teaches about their tables."""

from dataclasses import dataclass, field
from pathlib import Path

from core.files.yaml import Node, read_yaml
from core.text.words import fold
from graph.query import Test

FILE = "graph.yml"
_RULES = ("symmetric", "transitive", "inherit", "inverse", "implies")


@dataclass(frozen=True)
class Annotation:
    wordings: list[str]
    property: str
    where: Node
    answer: str = ""
    test: Test | None = None
    bound: float = 0


@dataclass(frozen=True)
class Rule:
    kind: str
    property: str
    other: str
    where: Node


@dataclass(frozen=True)
class Outside:
    name: str
    wordings: list[str]
    url: str
    path: str = ""  # to the value in a JSON reply
    sparql: str = ""
    answer: str = ""
    seconds: float = 3
    cache_seconds: float = 600


@dataclass
class Teaching:
    excluded: dict[str, Node] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    outside: list[Outside] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_teaching(folder: Path) -> Teaching:
    teaching = Teaching()
    if not (folder / FILE).exists():
        return teaching
    root = read_yaml(folder / FILE, FILE, teaching.notices)
    check_keys(root, ("exclude", "annotations", "rules", "outside"))
    teaching.excluded = {fold(item.text()): item for item in root["exclude"].items()}
    for item in root["annotations"].items():
        check_keys(item, ("say", "property", "value", "answer", "above", "below"), needed=("say",))
        if item["value"]:
            teaching.aliases |= dict.fromkeys(item["say"].texts(), item["value"].text())
            continue
        test: Test | None = ">" if item["above"] else "<" if item["below"] else None
        bound = float((item["above"] or item["below"]).number() or 0)
        teaching.annotations.append(
            Annotation(item["say"].texts(), item["property"].text(), item, item["answer"].text(), test, bound)
        )
    for item in root["rules"].items():
        check_keys(item, _RULES)
        for kind, node in item.entries():
            names = node.texts()
            if len(names) != 1 + (kind in ("inverse", "implies")):
                raise node.error(
                    f"`{kind}` takes {'two properties' if kind in ('inverse', 'implies') else 'one property'}"
                )
            teaching.rules.append(Rule(kind, names[0], names[-1], node))
    teaching.outside = [_outside(item) for item in root["outside"].items()]
    return teaching


def _outside(item: Node) -> Outside:
    check_keys(
        item, ("name", "say", "url", "path", "sparql", "answer", "seconds", "cache_seconds"), ("name", "say", "url")
    )
    url = item["url"].text()
    if not url.startswith(("http://", "https://")) or "$x" in url.split("/")[2].partition("?")[0]:
        raise item["url"].error("the address must start with http:// or https://, and $x may not be in its host")
    if not all(wording.count("$x") == 1 for wording in item["say"].texts()):
        raise item["say"].error("each wording needs one $x")
    times = {key: item[key].number() or 0 for key in ("seconds", "cache_seconds") if item[key]}
    return Outside(
        item["name"].text(),
        item["say"].texts(),
        url,
        item["path"].text(),
        item["sparql"].text(),
        item["answer"].text(),
        **times,
    )


def check_keys(node: Node, known: tuple[str, ...], needed: tuple[str, ...] = ()) -> None:
    """A misspelt `exclude` must not leave a column open."""
    for key, value in node.entries():
        if key not in known:
            raise value.error(f"there is no `{key}` here; there are {', '.join(known)}")
    for key in needed:
        if not node[key]:
            raise node.error(f"`{key}` is missing")
