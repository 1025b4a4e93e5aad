"""The days of the week that a cell or a word covers: "Mon–Fri", "Tue, Thu", "weekends"."""

import re
from functools import lru_cache

from core.text.packs import entries, pattern

_DAYS = [(names, [day]) for pack in entries("tables.weekdays") for day, names in enumerate(pack)]
_DAYS += [item for pack in entries("tables.weekday_sets") for item in pack.items()]
_DAY = re.compile("|".join(rf"\b({names})\b" for names, _ in _DAYS), re.IGNORECASE)
_THROUGH = re.compile(rf"\.? ?(?:[-–—]|{pattern('tables.through').pattern}) ?", re.IGNORECASE)
_LONGEST = 60


@lru_cache(maxsize=4096)
def weekdays_in(text: str) -> frozenset[int]:
    """Monday is nought. A text that is mostly about something else, as "Sunday roast with gravy" is, covers none."""
    found = list(_DAY.finditer(text)) if len(text) < _LONGEST else []
    if len(re.findall(r"[^\W\d]{4,}", _DAY.sub("", text))) > max(0, len(found) - 1):
        return frozenset()
    days: list[int] = []
    for before, match in zip([None, *found], found, strict=False):
        own = _DAYS[(match.lastindex or 1) - 1][1]
        if before and _THROUGH.fullmatch(text[before.end() : match.start()]):
            days += [(days[-1] + step) % 7 for step in range((own[0] - days[-1]) % 7)]
        days += own
    return frozenset(days)
