"""Times of day in English and Russian. "At 8" could be either half of the day, and is not guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time

from core.text.quantities import NUMBER_WORDS, number_value

_HOURS = "|".join(word for word, value in NUMBER_WORDS.items() if 1 <= value <= 12)
_MINUTES = {"fifteen": 15, "thirty": 30, "forty five": 45, "тридцать": 30}
_FRACTIONS = {"half past": 30, "half": 30, "quarter past": 15, "quarter to": -15}
_CLOCK = re.compile(
    rf"(?<![\w.:/-])(?:(?P<lead>at|around|about|by|в|к) )*(?P<time>(?:(?P<fraction>{'|'.join(_FRACTIONS)}) )?"
    rf"(?P<hour>\d{{1,2}}|(?:{_HOURS})\b)(?:(?P<mark>[:.])(?P<minute>\d\d)| (?P<spoken>{'|'.join(_MINUTES)}))?"
    r"(?P<oclock> ?o'?clock| ?-?ish| час(?:а|ов|ам)?\b)?"
    r"(?: ?(?P<half>[ap]\.?m\b\.?|in the (?:morning|afternoon|evening)|утра|дня|вечера|ночи))?)(?![\w/]|[.:-]\d)"
    r"|\b(?P<named>noon|midday|midnight|полдень|полночь)\b"
)
_MAY_FOLLOW = re.compile(
    r"\s*(?:$|[^\w\s]|(?:on|tomorrow|today|tonight|for|in|please|next|this|в|во|на|завтра|сегодня)\b)"
)
_LATE = re.compile(r"^p\.?m|afternoon|evening|tonight|dinner|\bдня|вечер")
_EARLY = re.compile(r"^a\.?m\.?$|morning|breakfast|утр|ночи")
_AFTERNOON_HOURS, _DOUBTFUL_HOURS = range(1, 7), (7, 8)


@dataclass(frozen=True)
class Clock:
    time: time
    start: int
    end: int


def clocks(text: str) -> Iterator[Clock]:
    """`text` is folded."""
    for match in _CLOCK.finditer(text):
        if match["named"]:
            yield Clock(time(0 if match["named"] in ("midnight", "полночь") else 12), *match.span())
        elif _is_a_time(match, text) and (hour := _hour(match, text)) is not None:
            minute = int(match["minute"] or _MINUTES.get(match["spoken"], 0))
            minutes = 60 * hour + minute + _FRACTIONS.get(match["fraction"], 0)
            if hour < 24 and minute < 60:
                yield Clock(time(*divmod(minutes % (24 * 60), 60)), *match.span("time"))


def _is_a_time(match: re.Match[str], text: str) -> bool:
    if match["half"] == "дня" or "час" in (match["oclock"] or ""):  # "три дня" and "два часа" are lengths of time
        return bool(match["lead"])
    is_led = match["lead"] not in (None, "about") and _MAY_FOLLOW.match(text, match.end())
    return bool(match["half"] or match["mark"] == ":" or match["oclock"] or match["fraction"] or is_led)


def _hour(match: re.Match[str], text: str) -> int | None:
    hour, cues = int(number_value(match["hour"])), match["half"] or text
    if hour > 12 or match["hour"][0] == "0":
        return hour
    if _LATE.search(cues):
        return hour % 12 + 12
    if _EARLY.search(cues):
        return hour % 12
    if hour in _AFTERNOON_HOURS:  # nobody who says "at 3" means the night
        return hour + 12
    # Russian speakers write the evening's hours as 19 and 20.
    return None if hour in _DOUBTFUL_HOURS and text.isascii() else hour
