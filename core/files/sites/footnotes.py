"""A footnote often limits what it marks, so it is read there, and not under the page's last heading."""

from lxml.html import HtmlElement


def inline_footnotes(page: HtmlElement) -> None:
    notes = {
        f"#{note.get('id')}": note for note in page.xpath("//li[contains(@id, 'fn') or contains(@id, 'footnote')]")
    }
    marks = [mark for mark in page.xpath("//sup/a|//a[sup]") if mark.get("href") in notes]
    cited = {notes[mark.get("href")] for mark in marks}
    for back in (
        link for note in cited for link in note.xpath(".//a[contains(@href, 'fnref') or contains(@href, 'note-ref')]")
    ):
        back.drop_tree()
    for mark in marks:
        note = notes[mark.get("href")]
        links = "".join(f" {link}" for link in note.xpath(".//a/@href[starts-with(., 'http')]"))
        mark.clear(keep_tail=True)
        mark.text = f" ({note.text_content().strip().removesuffix('.')}{links})"
    for note in cited:
        note.drop_tree()
