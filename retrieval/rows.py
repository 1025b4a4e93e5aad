"""The cell of a table's row that a question asks for. The reader was trained on prose, and makes little of rows."""

import re

from core.text.answer_types import could_be
from core.text.sentences import Span
from core.text.words import stems
from retrieval.hits import Hit

_CELL = re.compile(r"(?:^|; )(?P<column>[^:;]+): (?P<value>[^;]+)")


def cell_asked_for(hit: Hit, line: Span) -> Span | None:
    """The cell whose column the question names, else the only one of the right type, else the row. None for prose."""
    query, (start, end) = hit.query, line
    cells = list(_CELL.finditer(hit.passage.text[start:end]))
    if not cells or not any(cell.start() for cell in cells):
        return None
    # A cell that repeats the question's words is the one that names the row.
    fitting = [
        cell for cell in cells if not query.share_in(stems(cell["value"])) and could_be(query.question, cell["value"])
    ]
    named = [query.share_near(stems(cell["column"])) for cell in fitting]
    best = [cell for cell, share in zip(fitting, named, strict=True) if share == max(named)]
    return (start + best[0].start("value"), start + best[0].end("value")) if len(best) == 1 else line
