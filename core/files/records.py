"""JSON records: a list of objects, an object that holds such lists, or one object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import SEVERAL, Block, Sheet, tidy
from core.files.decoding import read_text
from core.files.layout.faq import faq_pairs
from core.files.layout.grid import Grid


def read_records(path: Path) -> list[Block]:
    text, is_lines = read_text(path), path.suffix.lower() != ".json"
    try:
        content = [json.loads(line) for line in text.split("\n") if line.strip()] if is_lines else json.loads(text)
    except json.JSONDecodeError as error:
        raise UnreadableFileError(f"it is not valid JSON: {error}") from None
    blocks = [block for name, records in _lists(content, "") for block in _blocks(name, records)]
    if not blocks:
        raise UnreadableFileError("it holds no list of records")
    return blocks


def _lists(content: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(content, list) and content and all(isinstance(record, dict) for record in content):
        yield "" if name in ("data", "rows", "records", "results", "items") else name, content
    elif isinstance(content, dict):
        for key, value in content.items():
            yield from _lists(value, key)


def _blocks(name: str, records: list[Any]) -> list[Block]:
    flat = [_flattened(record) for record in records]
    header = list(dict.fromkeys(key for record in flat for key in record))
    rows = [[record.get(key, "") for key in header] for record in flat]
    return faq_pairs(Grid([header, *rows]), lambda number: Place("row", str(number - 1))) or [
        Block("table", "", sheet=Sheet(name, header, rows, list(range(1, len(rows) + 1))))
    ]


def _flattened(value: Any, name: str = "") -> dict[str, str]:
    """A nested field is named by its path, and a list gives a cell several values."""
    if not isinstance(value, dict | list):
        return {name: "" if value is None else ("no", "yes")[value] if isinstance(value, bool) else tidy(str(value))}
    parts = (
        [(f"{name} {key}".strip(), inner) for key, inner in value.items()]
        if isinstance(value, dict)
        else [(name, inner) for inner in value]
    )
    cells: dict[str, str] = {}
    for path, inner in parts:
        for key, cell in _flattened(inner, path).items():
            cells[key] = f"{cells[key]}{SEVERAL}{cell}" if key in cells else cell
    return cells
