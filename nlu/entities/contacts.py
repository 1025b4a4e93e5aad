"""Telephone numbers and e-mail addresses, typed or dictated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.text import packs
from core.text.quantities import ALL_NUMBER_WORDS
from core.text.shapes import EMAIL
from core.text.words import FUNCTION_WORDS, fold
from nlu.entities.numbers import scale_of

_PHONE_DIGITS = range(7, 16)  # ITU-T E.164
_TYPED_PHONE = re.compile(
    r"(?<![\w.$£€-])\+?\(?\d[\d ()-]{5,20}\d(?![\w:]|\.\d)|(?<![\w.])\+?\d{2,5}(?:\.\d{2,4}){1,4}\.\d{2,4}(?![\w]|\.\d)"
)
_AMOUNT = re.compile(r"[1-9]\d{0,2}(?:[ .]\d{3}){2}|[1-9]0{6,}|\d\d?\.\d\d?\.\d{4}")
_DIGITS = ALL_NUMBER_WORDS | packs.table("dictation.digits")
_REPEATS = packs.table("dictation.repeats")
_SIGNS = packs.table("dictation.signs")
_SIGN = re.compile(rf"[(\[]?(?<![^\W_])({packs.any_of(_SIGNS)})(?![^\W_])[)\]]?")
_TOKEN = re.compile(r"\d+|[^\W\d]+|\+|[^\s,.()-]")
_ADDRESS = re.compile(
    r"(?P<local>[^@]*[^@\s])\s*@\s*(?P<domain>[a-z\d]+(?:\s*-\s*[a-z\d]+| [a-z\d]+(?= ?\.))*(?:(?: \. ?|\.)[a-z\d-]+)+)"
)


@dataclass(frozen=True)
class Contact:
    value: str
    start: int
    end: int
    is_doubtful: bool = False


def phones(text: str, *, is_expected: bool = False) -> Iterator[Contact]:
    """`text` is folded. Where a number `is_expected`, commas may part its digits, as they do in a transcript."""
    for run in _runs(text):
        said = [token[0] for token in run]
        is_dictated = is_expected or sum(word.isalpha() or len(word) == 1 for word in said) >= _PHONE_DIGITS.start - 2
        if is_dictated and _is_phone(number := _spelt(said)) and not _AMOUNT.fullmatch(" ".join(said)):
            yield Contact(number, run[0].start(), run[-1].end())
    for match in _TYPED_PHONE.finditer(text):
        if _is_phone(number := re.sub(r"[^\d+]", "", match[0])) and not _AMOUNT.fullmatch(match[0]):
            yield Contact(number, *match.span())


def emails(text: str, *, is_expected: bool = False) -> Iterator[Contact]:
    """A dictated one counts only where it `is_expected` or announced: "I saw it at example.com" holds none."""
    typed = [Contact(match[0].lower(), *match.span()) for match in EMAIL.finditer(text)]
    announced = packs.pattern("dictation.before_an_email").search(fold(text))
    if not typed and (is_expected or announced):
        start = announced.end() if announced else 0
        return iter(filter(None, [_dictated(fold(text), start, is_expected=is_expected)]))
    return iter(typed)


def _is_phone(number: str) -> bool:
    return bool(re.fullmatch(r"\+?\d+", number)) and len(number.lstrip("+")) in _PHONE_DIGITS


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Unbroken runs of digits and of the words for them."""
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        word = token[0]
        opens = word == "+" or _SIGNS.get(word) == "+"
        goes_on = run and (scale_of(word) == 100 or word in packs.listed("dictation.joins"))
        # "Oh, zero seven" starts with a sigh.
        is_a_sigh = word in packs.table("dictation.digits") and not run and text[token.end() :][:1] == ","
        if opens or is_a_sigh or not (word.isdecimal() or word in _DIGITS or word in _REPEATS or goes_on):
            yield from [run] if run else []
            run = [token] if opens else []
        else:
            run.append(token)
    yield from [run] if run else []


def _spelt(said: list[str]) -> str:
    """ "Forty five" is 45 and "nine hundred four six" is 90046: a word fills the noughts before it, if it may."""
    groups: list[str] = []
    times, room = 1, 0  # `room` is the number below which the next word joins the last group
    for word in said:
        value, previous = _DIGITS.get(word), groups[-1] if groups else ""
        if word in _REPEATS:
            times, room = _REPEATS[word], 0
        elif word in packs.listed("dictation.joins"):
            room = abs(room)
        elif value is None and scale_of(word):
            groups[-1:], room = [f"{previous}00"], -100  # a lone digit joins it only after "and"
        elif value and (value < room or 10 <= value < -room):
            groups[-1], room = str(int(previous) + value), 10 if value >= 20 and not value % 10 else 0
        else:
            groups.append((_SIGNS.get(word, word) if value is None else str(value)) * times)
            times, room = 1, 0 if not value or value < 20 or value % 10 else 100 if value >= 100 else 10
    return "".join(groups)


def _dictated(text: str, start: int, *, is_expected: bool) -> Contact | None:
    said = re.sub(r",|(?<=\b[a-z])-(?=[a-z]\b)", " ", text[start:])  # a transcript spells with these: "j-o-e"
    said = _SIGN.sub(lambda sign: f" {_SIGNS[sign[1]]} ", said)
    match = _ADDRESS.match("@".join(" ".join(said.split()).split("@")[-2:]))  # "write to me at jo at ..."
    if not match:
        return None
    parts: list[str] = []
    for word in reversed(match["local"].split()):
        is_joined = len(word) == 1 or bool(parts and not parts[0].isalnum())
        if not is_joined and (word in FUNCTION_WORDS or word in packs.listed("dictation.around") or word[-1] in ".:!"):
            break
        parts.insert(0, word)
    if not parts and len(match["local"].split()) > 1:
        return None
    local = re.sub(rf"(?:\b{packs.any_of(_DIGITS.keys() - {'o'})}\b ?)+", _in_digits, " ".join(parts) or match["local"])
    address = f"{local}@{match['domain']}"
    is_doubtful = bool(re.search(r"[a-z]{2} [a-z]{2}", address))  # "john smith" may have a dot in it
    address = address.replace(" ", "")
    if not (address.isascii() and EMAIL.fullmatch(address)) or (is_doubtful and not is_expected):
        return None
    return Contact(address, start, len(text), is_doubtful)


def _in_digits(words: re.Match[str]) -> str:
    return _spelt(words[0].split())
