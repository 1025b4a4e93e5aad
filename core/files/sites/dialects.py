"""What Docusaurus, MkDocs, GitBook, Jekyll, Hugo, VitePress and MyST add to Markdown, rewritten as CommonMark."""

import re
from collections.abc import Iterator, Mapping

from core.files.sites import boxes
from core.files.sites.tags import without_components, without_templates

_CODE = re.compile(
    r"\{%-?\s*raw\s*-?%\}(?P<raw>[\s\S]*?)\{%-?\s*endraw\s*-?%\}"
    r"|^[ \t>]*(?P<fence>`{3,}|~{3,})(?![`~]|\{[\w-]+\}|mdx-code-block)[^`\n]*\n[\s\S]*?^[ \t>]*(?P=fence)[`~]*[ \t]*$"
    r"|(?<!`)(?P<ticks>`{1,2})(?!`)(?:[^\n]|\n(?!\s*\n))+?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE,
)
# Code is the author's text. Its punctuation hides in private characters while the rest is rewritten.
_PUNCTUATION = "{}<>:=!?/[]+*-i"
_HIDE = {ord(mark): 0xF0000 + ord(mark) for mark in _PUNCTUATION}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}

_UNSEEN = re.compile(
    r"""^import\s+(?:[\w*\s,]|\{[^}]*\})*?(?:\sfrom\s*)?["'][^"'\n]+["'];?[ \t]*$
    | ^export\s+(?:const|default|function|let|var|\{).*(?:\n.+)*
    | <(head|script|style)\b[^>]*>[\s\S]*?</\1>
    | ^[-*1.]+\ .*\n\{:\s*toc\s*\} | ^\[\[?_?(?:TOC|toc)_?\]\]?$ | ^[ \t]*-+8<-+.*$ | ^\([\w-]+\)=$ | ^\*\[.+\]:.*$
    | \{:[^{}\n]*\} | [ \t]*\\?\{\ *[\#.][A-Za-z][^{}\n]*\} | (?<=[)\]])\{\ *[\w-]+=[^{}\n]*\}
    | :(?:material|fontawesome|octicons|simple)-[\w-]+: | \{[a-z:-]+\}(?=`) | ^[?!]>\ """,
    re.MULTILINE | re.VERBOSE,
)
_ALERT = re.compile(r"^([ \t]*>[ \t]*)\[!\w+\][+-]?[ \t]*(.*)", re.MULTILINE)
_INDENTED_BOX = re.compile(r"""(\s*)(!!!|\?\?\?\+?|===[!+]?(?= +["'])) *(?=[\w"'])([\w -]*?) *(?:["'](.*)["'])?\s*""")
_FENCED_BOX = re.compile(r"(\s*)(?::{3,}|/{3,}|`{3,}(?=\{|mdx-code-block)) *\{?([\w-]+)\}?[ |]*(.*)")
_FENCE_END = re.compile(r"(\s*)(?::{3,}|/{3,}|`{3,})\s*")
_OPTION = re.compile(r"\s*:[\w-]+:(?: .*)?")


def common_mark(text: str, variables: Mapping[str, object]) -> str:
    text = _CODE.sub(_hidden, text)
    text = _UNSEEN.sub("", without_templates(text, variables))
    text = _ALERT.sub(lambda found: found[1] + (found[2] and f"{found[2].rstrip(':.')}:"), text)
    text = re.sub(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]+)\]\]", r"\1", text)
    text = re.sub(r"(?<![\w+=])(\+\+|==|\^\^)(?=\w)([\w +-]+?)(?<=\w)\1(?![\w+=])", r"\2", text)
    lines = _fenced_boxes(_indented_boxes(without_components(text).split("\n")))
    return "\n".join(lines).translate(_SHOW)


def _hidden(code: re.Match[str]) -> str:
    return re.sub(r"\{%-?\s*(?:end)?raw\s*-?%\}", "", code[0]).translate(_HIDE)


def _indented_boxes(lines: list[str]) -> Iterator[str]:
    """MkDocs: a box holds the lines that are indented under it."""
    number = 0
    while number < len(lines):
        line = re.sub(r"^\s+", lambda space: space[0].expandtabs(4), lines[number])
        number += 1
        if not (box := _INDENTED_BOX.fullmatch(line)):
            yield line
            continue
        indent, inner = box[1], []
        while number < len(lines) and (
            not lines[number].strip() or lines[number].expandtabs(4).startswith(f"{indent}  ")
        ):
            inner.append(lines[number].expandtabs(4))
            number += 1
        depth = min((len(one) - len(one.lstrip()) for one in inner if one.strip()), default=0)
        yield from ("", indent + boxes.opening({"=": "tab", "?": "details"}.get(box[2][0], ""), box[4] or ""), "")
        yield from (indent + one for one in _indented_boxes([one[depth:] for one in inner]))
        yield from ("", indent + boxes.CLOSING, "")


def _fenced_boxes(lines: Iterator[str]) -> Iterator[str]:
    depth, is_at_top = 0, False
    for line in lines:
        if box := _FENCED_BOX.fullmatch(line):
            title = re.sub(r"\{.*\}$|^\[|\]\s*(?:\{.*\})?$", "", box[3].strip())
            yield from ("", box[1] + boxes.opening(box[2], title.removesuffix(":::")), "")
            if title.endswith(":::"):
                yield from (box[1] + boxes.CLOSING, "")
            else:
                depth, is_at_top = depth + 1, True
        elif (end := _FENCE_END.fullmatch(line)) and (depth or ":" in line):
            yield from ("", end[1] + boxes.CLOSING * bool(depth), "")
            depth = max(0, depth - 1)
        elif not (is_at_top and _OPTION.fullmatch(line)):
            is_at_top = False
            yield line
