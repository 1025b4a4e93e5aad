"""What Docusaurus, MkDocs, GitBook, Jekyll, Hugo, VitePress and MyST add to Markdown, rewritten as CommonMark."""

import re
from collections.abc import Iterator, Mapping

from rich.emoji import Emoji

from core.files.sites import boxes
from core.files.sites.tags import without_components, without_templates

_FENCE = re.compile(r"([ \t>]*(?:[-*+] +|\d+[.)] +)?)(`{3,}|~{3,})([^`]*)")
_DIRECTIVE = re.compile(r"\{(?!code|sourcecode|math)([a-z-]{3,})\}.*|mdx-code-block")
_UNSEEN_DIRECTIVE = re.compile(r"toctree|contents|image|\w*include|index|raw|eval-rst|mermaid|todo")
_CODE = re.compile(
    r"\{%-?\s*raw\s*-?%\}[\s\S]*?(?:\{%-?\s*endraw\s*-?%\}|\Z)"
    r"|(?<!`)(?P<ticks>`{1,2})(?!`)(?:[^\n]|\n(?!\s*\n)){1,1000}?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE,
)
# Code is the author's text. Its punctuation hides in private characters while the rest is rewritten.
_PUNCTUATION = "{}<>:=!?/[]+*-i"
_HIDE = {ord(mark): 0xF0000 + ord(mark) for mark in _PUNCTUATION}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}

_UNSEEN = re.compile(
    r"""^import\s+(?:[\w*,\ ]|\{[^{}]*\})*?(?:\sfrom\s*)?["'][^"'\n]+["'];?[ \t]*$
    | ^export\s+(?:const|default|function|let|var|\{).*(?:\n.+)*
    | <(head|script|style)\b[^>]*>(?:(?!<\1\b)[\s\S])*?</\1>
    | ^[-*1.]+\ .*\n\{:\s*toc\s*\} | ^\[\[?_?(?:TOC|toc)_?\]\]?$ | ^[ \t]*-+8<-+.*$ | ^\([\w-]+\)=$ | ^\*\[.+\]:.*$
    | \{:[^{}\n]*\} | [ \t]*\\?\{\ *[\#.][A-Za-z][^{}\n]*\} | (?<=[)\]])\{\ *[\w-]+=[^{}\n]*\}
    | :(?:material|fontawesome|octicons|simple)-[\w-]+: | \{[a-z:-]+\}(?=`) | ^[?!]>\ """,
    re.MULTILINE | re.VERBOSE,
)
_MARKS = {"check": "✓", "close": "✗", "x": "✗"}
_ALERT = re.compile(r"^([ \t]*>[ \t]*)\[!\w+\][+-]?[ \t]*(.*)", re.MULTILINE)
_INDENTED_BOX = re.compile(r"""(\s*)(!!!|\?\?\?\+?|===[!+]?(?= +["'])) *(?=[\w"'])([\w -]*?) *(?:["'](.*)["'])?\s*""")
_FENCED_BOX = re.compile(r"(\s*)(?::{3,}|/{3,}) *\{?([\w-]+)\}?[ |]*(.*)")
_FENCE_END = re.compile(r"(\s*)(?::{3,}|/{3,})\s*")
_OPTION = re.compile(r"\s*:[\w-]+:(?: .*)?")


def common_mark(text: str, variables: Mapping[str, object]) -> str:
    text = _CODE.sub(lambda code: _hidden(code[0]), "\n".join(_fenced_code(text.split("\n"))))
    text = re.sub(
        r":(?:material|fontawesome|octicons)-(?:solid-)?(check|close|x)[\w-]*:", lambda icon: _MARKS[icon[1]], text
    )
    text = re.sub(r"(?<![\w:]):[a-z][a-z_]*:(?!\w)", lambda code: Emoji.replace(code[0]), text)
    text = _UNSEEN.sub("", without_templates(text, variables))
    text = _ALERT.sub(lambda found: found[1] + (found[2] and f"{found[2].rstrip(':.')}:"), text)
    text = re.sub(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]+)\]\]", r"\1", text)
    text = re.sub(r"(?<![\w+=])(\+\+|==|\^\^)(?=\w)([\w +-]+?)(?<=\w)\1(?![\w+=])", r"\2", text)
    lines = _fenced_boxes(_indented_boxes(without_components(text).split("\n")))
    return "\n".join(lines).translate(_SHOW)


def _fenced_code(lines: list[str]) -> Iterator[str]:
    """Hides code. MyST and Docusaurus also put backticks round text, and those become boxes."""
    opened: list[tuple[str, str]] = []  # each fence, and whether it holds "code", a "box" or what is "unseen"
    for line in lines:
        fence, (marks, inside) = _FENCE.fullmatch(line), opened[-1] if opened else ("", "box")
        if fence and opened and fence[2].startswith(marks) and not fence[3].strip():
            opened.pop()
            yield {"code": line, "box": f"{fence[1]}:::", "unseen": ""}[inside]
        elif fence and inside == "box":
            directive = _DIRECTIVE.fullmatch(fence[3].strip())
            kind = "code" if not directive else "unseen" if _UNSEEN_DIRECTIVE.fullmatch(directive[1] or "") else "box"
            opened.append((fence[2], kind))
            yield {"code": _hidden(line), "box": f"{fence[1]}:::{fence[3]}", "unseen": ""}[kind]
        elif inside != "unseen":
            yield _hidden(line) if inside == "code" else line


def _hidden(code: str) -> str:
    return re.sub(r"\{%-?\s*(?:end)?raw\s*-?%\}", "", code).translate(_HIDE)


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
