"""Formulas that have no saved value, as programs write them, worked out by IronCalc.

It runs in a process of its own, since one formula can ask for any amount of time and memory."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core import limits

Address = tuple[str, int, int]  # the sheet's name, then the row and the column from 1


def computed(path: Path, cells: Sequence[Address]) -> list[object]:
    """None for each that cannot be."""
    command = [sys.executable, "-P", "-m", __name__, str(path)]
    with suppress(subprocess.SubprocessError):
        asked = json.dumps([limits.FORMULA_BYTES, cells]).encode()
        done = subprocess.run(command, input=asked, capture_output=True, check=True, timeout=limits.FORMULA_SECONDS)
        return json.loads(done.stdout)
    return [None] * len(cells)


def _compute(path: str) -> None:
    import ironcalc

    memory, cells = json.load(sys.stdin)
    with suppress(ImportError, ValueError):  # not every system has the limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    model = ironcalc.load_from_xlsx(path, "en", "UTC", "en")
    model.evaluate()
    sheets = {sheet["name"]: number for number, sheet in enumerate(model.get_worksheets_properties())}
    values = [model.get_cell_value(sheets[name], row, column) for name, row, column in cells]
    json.dump([None if str(value).startswith("#") else value for value in values], sys.stdout)


if __name__ == "__main__":
    _compute(sys.argv[1])
