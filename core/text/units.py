"""Units as people write them, converted by Pint."""

from functools import cache
from typing import Any

from core.text import packs
from core.text.words import fold, stem

# Pint is only ever handed the packs' names for units, since it would evaluate anything else as an expression.
_UNITS = {
    stem(word) if len(word) > 3 else word: name
    for names in reversed(packs.entries("measures.names"))
    for name, words in names.items()
    for word in (name.lower(), *words.split())
}


def unit_named(word: str) -> str | None:
    word = fold(word).strip(".°")
    return _UNITS.get(word) or (_UNITS.get(stem(word)) if len(word) > 3 else None)


def convert(value: float, unit: str, into: str) -> float | None:
    """None where the two do not measure the same thing. Both are names that `unit_named` gave."""
    if unit == into:
        return value
    quantity = _registry().Quantity(value, unit)
    return float(f"{quantity.to(into).magnitude:.12g}") if quantity.is_compatible_with(into) else None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
