from pathlib import Path

import charset_normalizer

from core.errors import UnreadableFileError

# With every code page in the running, a short text is often taken for a rare one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "koi8_r", "cp866"]


def read_text(path: Path) -> str:
    matches = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=0.9)
    # Valid UTF-8 is UTF-8, however odd its emoji look to the library.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise UnreadableFileError("it is not text in a known encoding; save it as UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
