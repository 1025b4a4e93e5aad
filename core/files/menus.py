"""Telling a web page's content from its menus, banners and footers."""

import re

from lxml.html import HtmlElement

_FURNITURE = """.//nav | .//aside[not(@data-lead)] | .//select | .//dialog | .//sup[a[starts-with(@href, '#')]]
    | .//*[self::header or self::footer][not(ancestor::article or ancestor::section or ancestor::main)]
    | .//*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='search' or @role='dialog']"""
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navbox|navigation|dropdown|sidebar|breadcrumbs?|footer|toc|editsection|noprint"
    r"|references|reflist|(?:main|top|site|side)-?menu|cookie-?(?:banner|bar|consent|notice))(?:$|[\s_-])",
    re.IGNORECASE,
)


def main_content(page: HtmlElement) -> HtmlElement:
    content = next(iter(page.xpath("//main | //*[@role='main']")), page)
    whole = len(content.text_content())
    # An accordion's answers are hidden until a reader opens them, but are content.
    opened_by_click = set(page.xpath("//@aria-controls"))
    for element in content.xpath(_FURNITURE):
        element.drop_tree()
    for element in content.xpath(".//*[@class or @id or @hidden or @style] | .//ul | .//div"):
        hidden = _is_hidden(element) and element.get("id") not in opened_by_click and not element.get("data-label")
        named = _FURNITURE_NAME.search(f"{element.get('class', '')} {element.get('id', '')}")
        # A wrapper around the whole page may be named "has-sidebar".
        if hidden or ((named or _is_mostly_links(element)) and len(element.text_content()) < whole / 2):
            element.drop_tree()
    return content


def _is_hidden(element: HtmlElement) -> bool:
    return "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", "")


def _is_mostly_links(element: HtmlElement) -> bool:
    links = element.findall(".//a") if element.tag in ("ul", "div") else []
    if len(links) < 3:
        return False
    linked = sum(len("".join(link.text_content().split())) for link in links)
    return linked > 0.8 * len("".join(element.text_content().split()))
