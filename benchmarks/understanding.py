"""Question types on TREC, and slots on SNIPS with its whole training set.

python -m benchmarks.understanding DATA
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.intents import write_examples
from benchmarks.peers import ASKWELL, rows
from core.answers import AnswerType
from nlu.question import analyse

# Every other type is a description.
TREC_CLASSES = {
    AnswerType.PERSON: "HUM",
    AnswerType.PLACE: "LOC",
    AnswerType.DATE: "NUM",
    AnswerType.QUANTITY: "NUM",
    AnswerType.THING: "ENTY",
    AnswerType.LIST: "ENTY",
    AnswerType.ABBREVIATION: "ABBR",
}


def main(data: Path) -> None:
    cases = rows(data / "trec/cases.jsonl")
    right = (TREC_CLASSES.get(analyse(case["text"], "en").expects, "DESC") == case["intent"] for case in cases)
    print(f"TREC coarse classes: {100 * statistics.fmean(right):.1f}% of {len(cases)}")
    with tempfile.TemporaryDirectory() as folder:
        write_examples(Path(folder), rows(data / "snips/train.jsonl"))
        started = time.perf_counter()
        subprocess.run([ASKWELL, "index", "--bot", folder], check=True, capture_output=True)
        print(f"SNIPS, trained in {time.perf_counter() - started:.0f} s:")
        command = [ASKWELL, "eval", "--bot", folder, "--fail-under", "0", data / "snips/cases.jsonl"]
        print(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("\n\n")[-2])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
