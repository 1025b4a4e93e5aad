"""Slots on SNIPS with its whole training set.

python -m benchmarks.understanding DATA
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.intents import write_examples
from benchmarks.peers import ASKWELL, rows


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_examples(Path(folder), rows(data / "snips/train.jsonl"))
        started = time.perf_counter()
        subprocess.run([ASKWELL, "index", "--bot", folder], check=True, capture_output=True)
        print(f"SNIPS, trained in {time.perf_counter() - started:.0f} s:")
        command = [ASKWELL, "eval", "--bot", folder, "--fail-under", "0", data / "snips/cases.jsonl"]
        print(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("\n\n")[-2])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
