"""Components and template tags: MDX, Liquid, Jinja, GitBook, Markdoc and Hugo. Nothing in them is run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from core.files.sites import boxes

UNKNOWN = "…"  # stands for a value that the site fills in when it is built

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TAG = re.compile(
    rf"""<(?P<end>/)?(?P<name>[A-Z][\w.]*)(?P<arguments>(?:\s(?:"[^"]*"|'[^']*'|{_BRACES}|[^<>"'{{])*?)?)(?P<lone>/)?>"""
)
_TEMPLATE_TAG = re.compile(
    r"(?:\{%-?|\{\{[<%])\s*(?P<end>/\s*|end)?(?P<name>(?>[\w./-]*\w))"
    r"(?P<arguments>(?:(?!\{%|\{\{<)[\s\S])*?)(?P<lone>/)?\s*(?:[>%]\}\}|-?%\})"
)
_UNSEEN_SPANS = (
    (r"\{%-?\s*comment\s*-?%\}", r"\{%-?\s*endcomment\s*-?%\}"),
    (r"\{\{[<%]\s*comment\s*[>%]\}\}", r"/\s*comment\s*[>%]\}\}"),
    (r"\{% content-ref ", r"endcontent-ref %\}"),
    (r"\{::comment\}", r"\{:/(?:comment)?\}"),
    (r"\{#(?![\w:.-]+(?: [^{}#\n]*)?\})", r"#\}"),
    (r"\{\{?\s*/\*", r"\*/\s*\}?\}"),
)
# None is searched past the next of its kind, or a page of unclosed ones would take minutes.
_COMMENT = re.compile("|".join(rf"{start}(?:(?!{start}).)*?{end}" for start, end in _UNSEEN_SPANS), re.DOTALL)
_VARIABLE = re.compile(r"\{\{-?\s*([^{}]*?)\s*-?\}\}|\{((?:props|frontMatter|frontmatter)\.[\w.]+)\}")
_ARGUMENT = re.compile(r"""(?:([\w-]+)\s*=\s*\{?)?(?:"([^"]*)"|'([^']*)')|([\w-]+)=([^\s{]+)""")
_TITLES = (
    "label",
    "title",
    "header",
    "heading",
    "question",
    "summary",
    "tabname",
    "caption",
    "name",
    "tab",
    "path",
    "body",
)
_UNSEEN = re.compile(r"class|style|alt$|aria|^on|key|^id$|src|icon|query", re.IGNORECASE)
_LOGIC = {"if", "unless", "for", "case", "when", "ifversion", "block", "capture", "with", "assign", "set", "macro"}
_VALUES = {"data", "param", "t", "translate", "var"}
_CODE = {"highlight", "codeblock"}
_SHORTEST_PROSE = 3  # words
_NEARBY = 500  # characters


@dataclass(frozen=True)
class _Tag:
    match: re.Match[str]
    named: dict[str, str]
    unnamed: list[str]

    @classmethod
    def of(cls, match: re.Match[str]) -> "_Tag":
        found = [
            ((one[1] or one[4] or "").lower(), one[2] or one[3] or one[5] or "")
            for one in _ARGUMENT.finditer(match["arguments"])
        ]
        return cls(match, {key: value for key, value in found if key}, [value for key, value in found if not key])

    @property
    def title(self) -> str:
        titles = [self.named[key] for key in _TITLES if key in self.named]
        return next(iter([*titles, *self.unnamed, self.named.get("value", "")]))

    @property
    def link(self) -> str:
        return next((value for value in [*self.named.values(), *self.unnamed] if re.match("https?://", value)), "")

    @property
    def shown(self) -> str:
        """What a tag with no children puts on the page."""
        values = [*(value for key, value in self.named.items() if not _UNSEEN.search(key)), *self.unnamed]
        prose = [value for value in values if len(value.split()) >= _SHORTEST_PROSE]
        is_picture = re.search("im(?:a?ge?)|figure|picture", self.match["name"], re.IGNORECASE)
        sentences = [value if value[-1] in ".!?:" else f"{value}." for value in prose]
        return " ".join([*sentences, "" if is_picture else self.link]).strip()


def without_components(text: str) -> str:
    text = re.sub(rf"(?<=\w)={_BRACES}(?=[\s/>])", lambda found: found[0] if found[0][2] in "\"'" else '=""', text)
    text = re.sub(r"""(?<!=)\{(["'])([^{}\n]*)\1\}(?!\})|</?>""", lambda found: found[2] or "", text)
    return _replaced(_TAG, text)


def without_templates(text: str, variables: Mapping[str, object]) -> str:
    text = _replaced(_TEMPLATE_TAG, _COMMENT.sub("", text))
    return _VARIABLE.sub(lambda found: _value(found, variables), text)


def _replaced(syntax: re.Pattern[str], text: str) -> str:
    paired = {found["name"] for found in syntax.finditer(text) if found["end"]}
    opened: list[str] = []  # what will close each open tag

    def replacement(found: re.Match[str]) -> str:
        tag, name = _Tag.of(found), found["name"]
        before, after = _rest_of_line(found)
        is_block = not before.strip()
        if name in _LOGIC:
            return ""
        if name in _CODE:
            return "```"
        if name in ("else", "elif", "elsif"):
            return " / " if before.strip() and after.strip() else ""
        if found["end"]:
            closing = opened.pop() if opened else ""
            return _on_its_own(closing, re.sub(r"\S.*", "", before)) if closing == boxes.CLOSING else closing
        if found["lone"] or name not in paired:
            is_placeholder = syntax is _TAG and not found["lone"] and "=" not in found["arguments"]  # <Your Name>
            if is_placeholder or _in_link(found):
                return found[0] if is_placeholder else ""
            return UNKNOWN if name in _VALUES else tag.shown or tag.named.get("text", "")
        is_a_word = f"</{name}>" in after and not after.rstrip().endswith(f"</{name}>")
        if is_block and not is_a_word:
            opened.append(boxes.CLOSING)
            link = f"\n{before}{tag.link}\n" if tag.link else ""
            return _on_its_own(boxes.opening(name, tag.title), before) + link
        opened.append("</a>" if tag.link else "")
        return f'<a href="{escape(tag.link)}">' if tag.link else ""

    return syntax.sub(replacement, text)


def _on_its_own(markup: str, indent: str) -> str:
    """Markdown is read inside HTML only after an empty line."""
    return f"\n\n{indent}{markup}\n\n{indent}"


def _rest_of_line(found: re.Match[str]) -> tuple[str, str]:
    before = found.string[max(0, found.start() - _NEARBY) : found.start()]
    return before.rpartition("\n")[2], found.string[found.end() : found.end() + _NEARBY].partition("\n")[0]


def _in_link(found: re.Match[str]) -> bool:
    return bool(re.search(r"""(?:\]\(|\]: *|=["'])[^\s)"']*$""", _rest_of_line(found)[0]))


def _value(found: re.Match[str], variables: Mapping[str, object]) -> str:
    expression = (found[1] or found[2] or "").partition("|")[0].strip()
    value = variables.get(re.sub(r"^(?:page\.meta|page|\$?front[mM]atter)\.", "", expression))
    if isinstance(value, str | int | float):
        return str(value)
    if literal := re.fullmatch(r"""(["'])(.*)\1""", expression):
        return literal[2]
    return "" if _in_link(found) or not "".join(_rest_of_line(found)).strip() else UNKNOWN
