"""What a task is made of: wordings, typed parameters, and a solver that explains itself."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, Self

from core.text import packs

NUMBER = r"-?\d+(?:,\d{3})*(?:[.,]\d+)?"
INTO = packs.entries("solver.into")[0].partition("|")[0]  # every language's words are looked for, so any one serves
_LONGEST_NUMBER = 60


class Say(Protocol):
    language: str

    def __call__(self, key: str, /, **values: object) -> str: ...


class Words:
    """A line that is the same in every language, such as a formula. Calling it fills its blanks."""

    def __init__(self, text: str, **values: object) -> None:
        self._text, self._values = text, values

    def __call__(self, **values: object) -> Self:
        return type(self)(self._text, **values)

    def in_(self, say: Say) -> str:
        return self._text.format(**self._filled(say)) if self._values else self._text

    def _filled(self, say: Say) -> dict[str, object]:
        return {name: value.in_(say) if isinstance(value, Words) else value for name, value in self._values.items()}


class Message(Words):
    """A sentence of the language packs, by its key."""

    def in_(self, say: Say) -> str:
        return say(self._text, **self._filled(say))


def said(name: str) -> str:
    """A pattern for what any language's solver.toml has under this name."""
    return f"(?:{packs.pattern(f'solver.{name}').pattern})"


class UnsolvableError(Exception):
    def __init__(self, reason: Words) -> None:
        self.reason = reason


TOO_LARGE = Message("task_too_large")


@dataclass(frozen=True)
class Parameter:
    name: str
    find: Callable[[str], Any]  # its value in the text, or None
    question: Words | None = None  # without one, a text that lacks the value is not this task
    lead: str = ""  # put before the user's reply, so that `find` knows it


@dataclass(frozen=True)
class Solution:
    value: str | Words
    steps: Sequence[Words] = ()


@dataclass(frozen=True)
class Task:
    wordings: str  # a pattern that shows the user wants this worked out
    parameters: list[Parameter]
    solve: Callable[..., Solution]
    order: int = 5  # the more particular tasks are tried first


def ungrouped(text: str) -> str:
    """1 000 is one number."""
    return re.sub(r"(?<=\d)[ \u00a0\u202f](?=\d{3}(?!\d))", "", text)


def latin(text: str) -> str:
    return text.upper().translate(str.maketrans(packs.table("solver.lookalikes")))


def exact(written: str) -> Fraction:
    if len(written) > _LONGEST_NUMBER:
        raise UnsolvableError(TOO_LARGE(limit=f"10^{_LONGEST_NUMBER}"))
    return Fraction(re.sub(r"(?<!^0),(?=\d{3}(?!\d))", "", written).replace(",", "."))


def shown(number: Fraction | float) -> str:
    if number == int(number) and (isinstance(number, Fraction) or abs(number) < 1e15):
        return str(int(number))
    return f"{float(number):.10g}"
