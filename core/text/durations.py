from functools import cache

from core.text import packs
from core.text.quantities import Quantity
from core.text.words import stem


def minutes(quantity: Quantity) -> float | None:
    """None if it is no length of time. A month is thirty days."""
    each = _minutes_in().get(quantity.unit)
    return each * quantity.value if each else None


@cache
def _minutes_in() -> dict[str, int]:
    return {stem(unit): n for units, n in packs.table("wording.minutes").items() for unit in units.split()}
