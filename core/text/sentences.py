import re
import zlib

from core.text import packs

Span = tuple[int, int]

_BOUNDARY = re.compile(r"""(?P<stop>[.!?…]+["'”»)\]]*)[ \t]+(?=["'“«¿¡(\[]?\w)|(?P<wide>[。！？]+[”」]?)|\n""")
_ABBREVIATION = re.compile(
    rf"(?:(?<![\w°'’])(?:[^\W\d]|{packs.any_of(packs.listed('words.abbreviations'))})|^\s*\d{{1,2}})$", re.IGNORECASE
)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. A line break always ends one, so a list item or a row is a sentence."""
    spans, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        if boundary["stop"]:
            before = text[max(start, boundary.start() - 12) : boundary.start()]
            if text[boundary.end()].islower() or (boundary["stop"] == "." and _ABBREVIATION.search(before)):
                continue
        spans.append((start, boundary.end()))
        start = boundary.end()
    spans.append((start, len(text)))
    return [_trimmed(text, start, end) for start, end in spans if text[start:end].strip()]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def fingerprint(sentence: str) -> int:
    return zlib.crc32(sentence.encode())


def split_to_fit(text: str, limit: int) -> list[Span]:
    """Pieces of at most `limit` characters, cut between sentences, or between words where a sentence is too long."""
    pieces: list[Span] = []
    for start, end in sentence_spans(text):
        if pieces and end - pieces[-1][0] <= limit:
            pieces[-1] = (pieces[-1][0], end)
            continue
        while end - start > limit:
            space = text.rfind(" ", start + 1, start + limit + 1)
            cut = space if space > 0 else start + limit
            pieces.append(_trimmed(text, start, cut))
            start = _trimmed(text, cut, end)[0]
        pieces.append((start, end))
    return pieces


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
