"""What a task is made of: wordings, typed parameters, and a solver that explains itself."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

NUMBER = r"-?\d+(?:,\d{3})*(?:[.,]\d+)?"
_LONGEST_NUMBER = 60


class Words:
    """A sentence in English and in Russian. Calling it fills its blanks."""

    def __init__(self, english: str, russian: str = "", **values: object) -> None:
        self._english, self._russian, self._values = english, russian or english, values

    def __call__(self, **values: object) -> "Words":
        return Words(self._english, self._russian, **values)

    def in_(self, language: str) -> str:
        text = self._russian if language == "ru" else self._english
        return text.format(**self._values) if self._values else text


class UnsolvableError(Exception):
    def __init__(self, reason: Words) -> None:
        self.reason = reason


TOO_LARGE = Words("That is too large for me: the limit is {limit}.", "Это слишком много для меня: предел — {limit}.")


@dataclass(frozen=True)
class Parameter:
    name: str
    find: Callable[[str], Any]  # its value in the text, or None
    question: Words | None = None  # without one, a text that lacks the value is not this task
    lead: str = ""  # put before the user's reply, so that `find` knows it


@dataclass(frozen=True)
class Solution:
    value: str | Words
    steps: list[Words] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    wordings: str  # a pattern that shows the user wants this worked out
    parameters: list[Parameter]
    solve: Callable[..., Solution]
    order: int = 5  # the more particular tasks are tried first


def ungrouped(text: str) -> str:
    """1 000 is one number."""
    return re.sub(r"(?<=\d)[ \u00a0\u202f](?=\d{3}(?!\d))", "", text)


def exact(written: str) -> Fraction:
    if len(written) > _LONGEST_NUMBER:
        raise UnsolvableError(TOO_LARGE(limit=f"10^{_LONGEST_NUMBER}"))
    return Fraction(re.sub(r"(?<!^0),(?=\d{3}(?!\d))", "", written).replace(",", "."))


def shown(number: Fraction | float) -> str:
    if number == int(number) and (isinstance(number, Fraction) or abs(number) < 1e15):
        return str(int(number))
    return f"{float(number):.10g}"
