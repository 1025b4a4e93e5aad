"""Cyrillic, by the Tesseract program."""

import csv
import io
import os
import re
import shutil
import subprocess
from itertools import groupby
from typing import TYPE_CHECKING

from core.errors import RefusedMediaError
from core.media.layout import Piece

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL = "apt install tesseract-ocr tesseract-ocr-rus"
_LEGIBLE = 60  # per cent
_LATIN = str.maketrans("АВСЕНКМРТХЗО", "ABCEHKMPTX30")
_SECONDS = 60


def is_installed() -> bool:
    return bool(shutil.which("tesseract")) and "rus" in _run("--list-langs").split()


def read_cyrillic(image: "Image") -> list[Piece]:
    """The lines that it is sure of."""
    if not is_installed():
        raise RefusedMediaError(f"its letters need Tesseract: {INSTALL}", "needs_tesseract", command=INSTALL)
    file = io.BytesIO()
    image.convert("L").save(file, "PPM")
    table = _run("-", "-", "-l", "rus+eng", "--psm", "6", "tsv", given=file.getvalue())
    words = [
        row for row in csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE) if row["text"].strip()
    ]
    pieces = []
    for _, grouped in groupby(words, key=lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        line = list(grouped)
        if sum(float(word["conf"]) for word in line) >= _LEGIBLE * len(line):
            top, height = min(int(word["top"]) for word in line), max(int(word["height"]) for word in line)
            right = int(line[-1]["left"]) + int(line[-1]["width"])
            text = " ".join(_as_code(word["text"]) for word in line)
            pieces.append(Piece(text, int(line[0]["left"]), right, top + height / 2, 1.4 * height))
    return pieces


def _as_code(word: str) -> str:
    """Among Russian words, E33 is read as three Cyrillic letters."""
    is_code = re.fullmatch(r"[АВСЕНКМРТХ]-?[\dЗО]{2,4}\W?", word) and (re.search(r"\d|ЗЗ", word))
    return word.translate(_LATIN) if is_code else word


def _run(*arguments: str, given: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(
        ["tesseract", *arguments], input=given, capture_output=True, env=environment, timeout=_SECONDS
    )
    return done.stdout.decode(errors="replace")
