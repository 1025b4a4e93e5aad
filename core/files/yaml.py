"""YAML that remembers where each thing was written, so that problems can name a file and a line."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from core.errors import AskwellError, UnreadableFileError
from core.files.decoding import read_text


@dataclass(frozen=True)
class Node:
    value: Any
    file: str
    line: int
    notices: list[str]  # shared by the whole project

    def __getitem__(self, key: str) -> "Node":
        mapping = self._shaped(dict, "a set of `name: value` lines")
        lines = (mapping.lc.data or {}) if hasattr(mapping, "lc") else {}
        return Node(mapping.get(key), self.file, lines[key][0] + 1 if key in lines else self.line, self.notices)

    def __bool__(self) -> bool:
        return self.value is not None

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def entries(self) -> Iterator[tuple[str, "Node"]]:
        return ((str(key), self[key]) for key in self._shaped(dict, "a set of `name: value` lines"))

    def items(self) -> Iterator["Node"]:
        """The items of a list. A lone value counts as a list of one."""
        if not isinstance(self.value, list):
            yield from [self] if self else []
            return
        lines = getattr(self.value, "lc", None)
        for position, value in enumerate(self.value):
            yield Node(value, self.file, lines.item(position)[0] + 1 if lines else self.line, self.notices)

    def text(self) -> str:
        if isinstance(self.value, dict | list):
            raise self.error("text was expected here; put it in quotes if it holds a colon or braces")
        written = "" if self.value is None else str(self.value)
        # With no such variable, "${total}" is a dollar sign and a slot.
        return re.sub(r"\$\{(\w+)\}", lambda found: os.environ.get(found[1], found[0]), written)

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def number(self) -> float | None:
        if self and not isinstance(self.value, int | float):
            raise self.error("a number was expected here")
        return self.plain()

    def plain(self) -> Any:
        """The value in Python's own types."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.entries()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.items()]
        kind = next((kind for kind in (bool, int, float) if isinstance(self.value, kind)), None)
        return kind(self.value) if kind else self.text() if self else None

    def notice(self, message: str) -> None:
        self.notices.append(f"{self.file}:{self.line}: {message}")

    def notice_other_keys(self, known: Collection[str]) -> None:
        for key, node in self.entries():
            if key not in known:
                node.notice(f"`{key}` is not supported, and is ignored")

    def error(self, message: str) -> AskwellError:
        return AskwellError(f"{self.file}:{self.line}: {message}")

    def _shaped(self, kind: type, description: str) -> Any:
        if self and not isinstance(self.value, kind):
            raise self.error(f"{description} was expected here")
        return self.value or {}


def read_yaml(path: Path, name: str, notices: list[str]) -> Node:
    try:
        return Node(YAML().load(read_text(path)), name, 1, notices)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise AskwellError(f"{name}:{line}: this is not valid YAML: {error.problem}") from None
    except (YAMLError, UnreadableFileError) as error:
        raise AskwellError(f"{name}: {error}") from None
