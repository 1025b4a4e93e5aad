from pathlib import Path

import charset_normalizer

from core.errors import UnreadableFileError

# With every code page in the running, a short text is often taken for a rare one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "koi8_r", "cp866"]


def read_text(path: Path) -> str:
    match = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise UnreadableFileError("it is not text in a known encoding; save it as UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
