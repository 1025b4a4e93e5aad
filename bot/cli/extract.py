import re
import sys
from pathlib import Path

from bot.cli.opening import locate, show_progress, tell
from core.errors import AskwellError, UnreadableFileError
from core.files.formats import read_file
from core.files.perception import Perception
from core.files.spreadsheet import csv_lines
from core.media.layout import Piece, Row
from core.models.registry import Models
from core.text.detection import language_of
from core.text.shapes import MONEY
from graph.extraction.table import Text, extract, texts_of
from graph.extraction.template import read_template
from nlu.question import analyse
from retrieval.folder import scan
from vqa.reading import field_in


def write_table(given: Path | None, template_path: Path, sources: list[Path], output: Path | None) -> None:
    if missing := next((path for path in (template_path, *sources) if not path.exists()), None):
        raise AskwellError(f"There is no file {missing}.")
    if output and output.exists():
        raise AskwellError(f"{output} already exists, and may hold your corrections. Remove it or name another file.")
    template, models = read_template(template_path), Models(locate(given)[1])
    files = [
        file
        for path in sources
        for file in ([one.location for one in scan(path, ()).values()] if path.is_dir() else [path])
    ]
    texts: list[Text] = []
    for file in show_progress(files, "Reading files"):
        try:
            texts += texts_of(file.name, read_file(file, Perception(models.ocr, models.recogniser)), template.per)
        except UnreadableFileError as error:
            tell(f"Skipped {file}: {error}")
    rows = extract(texts, template, models, labelled)
    written = "".join(csv_lines(rows))
    try:
        output.write_text(written, encoding="utf-8", newline="") if output else sys.stdout.write(written[1:])
    except OSError as error:
        raise AskwellError(f"{output} cannot be written: {error.strerror}.") from None
    tell(f"Rows: {len(rows) - 1}. Check them against their quotes.")


def labelled(question: str, text: str) -> tuple[str, str] | None:
    """Labels and letterheads are found as in a photo. Prose has neither, so only short lines are looked at."""
    lines = re.sub(
        rf"\n(?=\W{{0,2}}(?:[A-Z]{{2,3}} ?)?-?(?:{MONEY.pattern})$)", " ", text, flags=re.MULTILINE
    ).splitlines()
    rows = [Row((Piece(line, 0, 1, number, 1),)) for number, line in enumerate(lines) if 0 < len(line.split()) <= 10]
    is_a_form = len(rows) > max(4, len(lines) / 2)
    rows = rows if is_a_form else [row for row in rows if ":" in row.text]
    found = field_in(analyse(question, language_of(question) or "en"), rows) if rows else None
    return (found.value, found.quote) if found and (is_a_form or found.confidence > 0.7) else None
