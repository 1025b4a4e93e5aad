import re
from itertools import islice
from pathlib import Path

import chardet

from core.errors import UnreadableFileError

_TELLING_WORDS = 2000
_IN_USE = chardet.EncodingEra.ALL & ~(chardet.EncodingEra.LEGACY_MAC | chardet.EncodingEra.MAINFRAME)


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())


def decoded(data: bytes) -> str:
    guess = chardet.detect(_telling(data), encoding_era=_IN_USE, prefer_superset=True, empty_input_encoding="cp1252")
    if not guess["encoding"] or "\0" in (text := data.decode(guess["encoding"], errors="replace")):
        raise UnreadableFileError("it is not text in a known encoding, or has control characters; save it as UTF-8")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _telling(data: bytes) -> bytes:
    """Only words tell one code page from another. Shown a whole price list, chardet takes its £ for a Polish letter."""
    if data.isascii() or b"\0" in data:
        return data
    words = (word for word in re.finditer(rb"[A-Za-z\x80-\xff]{2,}", data) if not word[0].isascii())
    return b" ".join(word[0] for word in islice(words, _TELLING_WORDS))
