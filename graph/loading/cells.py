"""A column of text as a column of terms."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.files.blocks import SEVERAL, UNKNOWN
from core.packed import Integers, PackedColumn, Texts
from core.text.packs import listed
from core.text.words import fold
from graph.loading.cache import Cache
from graph.loading.formats import Format, MixedUnitsError, format_of, has_decimal_commas
from graph.tables import Column, Kind
from graph.terms import Cells, Numbers, keys_of, spread

_BLANK = {"", "-", "–", "—", "?"} | listed("tables.blank")
_FAILED = {fold(UNKNOWN)} | listed("tables.formula_errors")


@dataclass(frozen=True)
class _Typed:
    kind: Kind
    unit: str
    note: str
    texts: Texts
    numbers: Numbers
    keys: Integers
    bounds: Integers  # of the parts of each text that was given
    parts: Integers  # numbers in `texts`
    failed: Integers  # of the texts that were given


def typed_columns(cells: dict[str, PackedColumn], cache: Cache) -> list[Column]:
    decimal_comma = any(has_decimal_commas(column.texts) for column in cells.values())
    return [typed_column(title, column, decimal_comma, cache) for title, column in cells.items()]


def typed_column(name: str, cells: Iterable[str], decimal_comma: bool, cache: Cache | None = None) -> Column:
    """`decimal_comma` is the habit of the whole sheet, which settles 1,234 and 1.234."""
    packed = cells if isinstance(cells, PackedColumn) else PackedColumn.of(cells)
    typed = (cache or Cache()).get(_typed, packed.texts, name, decimal_comma)
    starts, ends = typed.bounds[packed.codes], typed.bounds[packed.codes + 1]
    bounds = np.concatenate([[0], np.cumsum(ends - starts)], dtype=np.int32)
    made = Cells(typed.texts, typed.numbers, typed.keys, bounds, typed.parts[spread(starts, ends)[1]])
    unknown = np.flatnonzero(np.isin(packed.codes, typed.failed))
    failure = f"{len(unknown):,} of the formulas have no value, so no ranking, sum or comparison may include their rows"
    note = "; ".join(filter(None, [typed.note, failure * bool(len(unknown))]))
    return Column(name, typed.kind if len(made.texts) else "number", made, typed.unit, note, unknown)


def _typed(written: Texts, name: str, decimal_comma: bool) -> _Typed:
    failed = [number for number, text in enumerate(written) if fold(text) in _FAILED]
    skipped = _BLANK | _FAILED
    sizes = (sum(fold(part) not in skipped for part in text.split(SEVERAL)) for text in written)
    bounds = np.concatenate([[0], np.cumsum(np.fromiter(sizes, np.int32))], dtype=np.int32)
    parts = PackedColumn.of(part for text in written for part in text.split(SEVERAL) if fold(part) not in skipped)
    texts = parts.texts
    found = format_of(name, lambda: map(fold, texts), decimal_comma)
    try:
        numbers = np.fromiter(
            (np.nan if (one := found.read(fold(text))) is None else one for text in texts), np.float64
        )
    except MixedUnitsError as error:
        found, numbers = Format(note=str(error)), np.full(len(texts), np.nan)
    is_words = np.isnan(numbers)
    keys = (numbers + 0.0).view(np.int64)
    keys[is_words] = keys_of(fold(text) for text, wanted in zip(texts, is_words, strict=True) if wanted)
    note = found.note
    if found.kind != "text" and is_words.any():
        note = f"{texts[is_words.argmax()]!r} is not a {found.kind}, and is left out of comparisons and sums"
    return _Typed(found.kind, found.unit, note, texts, numbers, keys, bounds, parts.codes, np.array(failed, np.int32))
