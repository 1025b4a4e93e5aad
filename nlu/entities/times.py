"""Times of day. "At 8" could be either half of the day, and is not guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from functools import cache

from core.text import packs
from core.text.calendar import leftmost
from core.text.quantities import number_value

_AFTERNOON_HOURS = range(1, 7)  # nobody who says "at 3" means the night


@dataclass(frozen=True)
class Clock:
    time: time
    start: int
    end: int


def clocks(text: str, language: str = packs.DEFAULT, *, is_expected: bool = False) -> list[Clock]:
    """`text` is folded. Where a time `is_expected`, "3" alone is one."""
    found = [
        Clock(time(hour), *match.span())
        for name, hour in packs.table("times.named").items()
        for match in re.finditer(rf"\b(?:{name})\b", text)
    ]
    for kind in ("spellings", "expected") if is_expected else ("spellings",):
        found += (clock for spelling in _spellings(kind) for clock in _read(spelling, text, language))
    return leftmost(found)


def _read(spelling: re.Pattern[str], text: str, language: str) -> Iterator[Clock]:
    for match in spelling.finditer(text):
        parts = match.groupdict()
        hour, minute = _hour(parts, text, language), int(parts.get("minute") or 0)
        if hour is not None and hour < 24 and minute < 60:
            minute += packs.table("times.minutes").get(parts.get("spoken") or "", 0)
            minute += packs.table("times.fractions").get(parts.get("fraction") or "", 0)
            span = match.span("time" if "time" in parts else 0)
            yield Clock(time(*divmod((60 * hour + minute) % (24 * 60), 60)), *span)


def _hour(parts: dict[str, str], text: str, language: str) -> int | None:
    hour = int(number_value(parts["hour"]))
    said = packs.named_patterns("times.halves" if parts.get("half") else "times.hints")
    is_late, is_early = (bool(said[half].search(parts.get("half") or text)) for half in ("late", "early"))
    if hour > 12 or (parts["hour"][0] == "0" and not parts.get("half")):
        return hour
    if is_late or is_early:
        crosses_noon = hour % 12 > int(parts.get("later") or hour) % 12  # "11-1pm"
        return hour % 12 + 12 * (is_late != crosses_noon)
    if any(hour in hours for hours in packs.entries("times.doubtful_hours", language)):
        return None
    return hour + 12 * (hour in _AFTERNOON_HOURS)


@cache
def _spellings(kind: str) -> list[re.Pattern[str]]:
    found: list[re.Pattern[str]] = []
    for language in packs.languages():
        numbers = packs.table("numerals.words", language)
        hours = packs.any_of(word for hour in range(1, 13) for word in numbers.get(str(hour), "").split())
        spoken = packs.any_of(packs.table("times.minutes", language))
        found += packs.patterns(
            f"times.{kind}",
            language,
            hour=rf"(?P<hour>\d\d?|{hours}\b)",
            minutes=rf"(?:[:.](?P<minute>\d\d)| (?P<spoken>{spoken}))?",
            fraction=f"(?P<fraction>{packs.any_of(packs.table('times.fractions', language))})",
            half=f"(?P<half>{packs.any_of(packs.table('times.halves', language).values())})",
            ends="".join(packs.entries("times.ends", language)),
        )
    return [re.compile(rf"(?<![\w.:/])(?:{one.pattern})(?![\w/]|[.:]\d)") for one in found]
