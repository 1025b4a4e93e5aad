"""RTF."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from core.errors import UnreadableFileError
from core.files.blocks import Block, notice
from core.files.plain import text_blocks

_TOKEN = re.compile(r"\\[a-zA-Z]+-?\d* ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)


def read_rich_text(path: Path) -> list[Block]:
    source = path.read_bytes().decode("latin-1")  # its own letters are escaped
    if not source.lstrip().startswith("{\\rtf"):
        raise UnreadableFileError("it is not an .rtf file")
    visible, has_hidden = _without_hidden_text(source)
    text = re.sub(r'\("(\w+:[^"]+)"\)', r" (\1)", rtf_to_text(visible, errors="replace"))
    lines = [line[:-1].replace("|", "\t") if line.endswith("|") else f"\n{line}\n" for line in text.split("\n")]
    blocks = text_blocks("\n".join(lines))
    return blocks + [notice("Text that is marked hidden is left out.")] * has_hidden


def _without_hidden_text(source: str) -> tuple[str, bool]:
    """striprtf keeps it, and what was deleted with changes tracked."""
    kept, groups, has_hidden = [], [False], False
    for token in _TOKEN.findall(source):
        word = token.strip()
        if token == "{":
            groups.append(groups[-1])
        elif token == "}":
            groups = groups[:-1] or [False]
        elif word in ("\\v", "\\v1", "\\deleted", "\\v0", "\\deleted0", "\\plain"):
            groups[-1] = word in ("\\v", "\\v1", "\\deleted")
        elif groups[-1] and word and not re.match(r"\\(?!u-?\d)[a-zA-Z*]", token):
            has_hidden = True
            continue
        kept.append(token)
    return "".join(kept), has_hidden
