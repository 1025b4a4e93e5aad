"""Tabs, accordions and admonitions on a finished page, marked as `boxes` marks them in a site's source."""

from lxml.html import HtmlElement


def mark_boxes(page: HtmlElement) -> None:
    for summary in page.xpath("//details/summary[1]"):
        _move(summary, summary.getparent(), "data-label")
    for heading in page.find_class("admonition-title"):
        _move(heading, heading.getparent(), "data-lead")
    for box in page.xpath("//aside[contains(@class, 'admonition') or contains(@class, 'note')][not(@data-lead)]"):
        box.set("data-lead", "")
    tabs, panels = page.xpath("//*[@role='tab']"), page.xpath("//*[@role='tabpanel']")
    if len(tabs) == len(panels):
        for tab, panel in zip(tabs, panels, strict=True):
            _move(tab, panel, "data-label")
    for group in page.find_class("tabbed-set"):  # MkDocs
        for tab, panel in zip(group.xpath("./*/label"), group.xpath("./*/*[@class='tabbed-block']"), strict=False):
            _move(tab, panel, "data-label")


def _move(label: HtmlElement, box: HtmlElement, attribute: str) -> None:
    box.set(attribute, label.text_content())
    label.drop_tree()
