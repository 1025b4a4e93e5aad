"""reStructuredText, with the roles and directives of Sphinx and its extensions."""

import re
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from docutils.parsers.rst import Directive, directives
from docutils.statemachine import StringList

from core.files.blocks import Block
from core.files.decoding import read_text
from core.files.html import html_blocks
from core.files.sites import boxes
from core.files.sites.tags import UNKNOWN

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "embed_stylesheet": False,
    "output_encoding": "unicode",
}
_ROLE = re.compile(r"(?<![\w`]):([\w:.+-]+):`([^`]+)`")
_DIRECTIVE = re.compile(r"^\s*\.\. +([\w:.+-]+?) ?::(?=\s|$)", re.MULTILINE)
_STANDARD = {"table", "list-table", "csv-table", "rubric"}
_CODE = {"code", "code-block", "sourcecode", "code-tab", "prompt", "parsed-literal", "math"}
_TITLED = {"admonition", "topic", "sidebar", "card", "grid-item-card", "option", "envvar", "confval", "describe"}
_UNTITLED = {"only", "container", "figure", "grid", "ifconfig", "class", "rst-class"}
_VERSIONS = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
_UNSEEN = re.compile(
    r"toctree|contents|index|meta|raw|todo|image|\w*include|highlight|auto\w+|\w*author|\w*module|(?:default-)?role"
    r"|sectnum|tabularcolumns|graphviz|mermaid|uml|title"
)


def read_restructured(path: Path) -> list[Block]:
    text = _ROLE.sub(_role_text, read_text(path).replace("\xa0", " "))
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - _STANDARD - {"image", "replace"}:
        directives.register_directive(name, _AnyDirective)
    tree = publish_doctree(text, settings_overrides=_SETTINGS)
    for node in list(tree.findall(nodes.problematic)):  # defined elsewhere in the site
        written = node.astext()
        node.parent.replace(node, nodes.Text(UNKNOWN if written.startswith("|") else written.strip("`_*")))
    for unseen in list(tree.findall(lambda node: isinstance(node, nodes.system_message | nodes.docinfo))):
        unseen.parent.remove(unseen)
    return html_blocks(publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS))


def _role_text(role: re.Match[str]) -> str:
    text, is_titled = re.subn(r"(?<=\S)\s*<[^<>]+>$", "", role[2])
    if role[1] in ("ref", "doc") and not is_titled:
        text = re.sub("[-_]", " ", text.rpartition("/")[2])
    return re.sub(r"([*|_])", r"\\\1", text.lstrip("~!").replace("-->", "›").replace("&", ""))


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, lines = self.name.lower(), list(self.content)
        if _UNSEEN.fullmatch(name):
            return []
        has_argument = bool(self.block_text.partition("\n")[0].partition("::")[2].strip())
        is_title = name in _TITLED | _CODE | _UNTITLED | set(_VERSIONS) or "data-label" in boxes.opening(name, "")
        argument = lines.pop(0) if has_argument and is_title else ""
        while lines and re.match(r":[\w-]+:(?: |$)", lines[0]):
            lines.pop(0)
        inner = nodes.container()
        if name in _CODE:
            inner += nodes.literal_block(text="\n".join(lines))
        else:
            self.state.nested_parse(StringList(lines, source=""), self.content_offset, inner)
        is_shown = name == "code-tab" or name not in _CODE | _UNTITLED
        opening = boxes.opening(name, f"{_VERSIONS.get(name, '')} {argument}" if is_shown else "")
        return [nodes.raw("", opening, format="html"), inner, nodes.raw("", boxes.CLOSING, format="html")]
