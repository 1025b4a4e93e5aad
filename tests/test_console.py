"""The console's guards and its plainer pages, over HTTP."""

import csv
import io
import re

import httpx
import pytest

from tests.console import Operator


def test_a_browser_is_sent_to_sign_in_and_never_on_to_another_site(served):
    with httpx.Client(base_url=served.url, headers={"accept": "text/html"}) as stranger:
        assert stranger.get("/review").headers["location"] == "/signin?next=/review"
        assert stranger.post("/signin", data={"name": "admin", "password": "wrong"}).status_code == 401
        right = {"name": "Admin ", "password": served.password}
        assert stranger.post("/signin", data=right, headers={"sec-fetch-site": "cross-site"}).status_code == 403
        response = stranger.post("/signin?next=//example.com", data=right)
    assert response.headers["location"] == "/"
    assert "HttpOnly" in response.headers["set-cookie"]


@pytest.mark.parametrize("path", ["/team/tokens", "/knowledge/delete", "/try", "/signout", "/corrections/1/undo"])
def test_a_forged_form_is_refused(served, path):
    fields = {"name": "forged", "path": "faq.csv", "text": "hi"}
    assert {served.operator.post(path, data=fields | csrf).status_code for csrf in ({}, {"csrf": "é"})} == {403}


def test_a_colleague_has_their_own_sign_in_until_they_are_removed(served):
    password = re.search(r'id="secret">(\w+)', served.operator.submit("/team/operators", name="Bea").text)[1]
    with Operator(served.url, "bea", password) as colleague:
        assert colleague.submit("/team/password", current="wrong", password="a new password").status_code == 400
        assert "is changed" in colleague.submit("/team/password", current=password, password="a new password").text
        served.operator.submit("/team/operators/remove", name="bea")
        assert colleague.get("/conversations").url.path == "/signin"


def test_upload_replace_and_delete(served, chat):
    def upload(text, **fields):
        return served.operator.submit("/knowledge", {"files": ("Café menu.md", text.encode())}, folder="new", **fields)

    assert "new/Café menu.md" in upload("# Cafe\n\nAn espresso costs £2.").text
    assert "£2" in served.telegram.ask(chat, "how much is an espresso")["text"]
    assert "already there" in upload("# Cafe\n\nAn espresso costs £9.").text
    upload("# Cafe\n\nAn espresso costs £3.", replace="yes")
    assert "£3" in served.telegram.ask(chat, "how much is an espresso")["text"]
    assert "was not replaced" in upload("\0\1\2", replace="yes").text
    assert "Café menu" not in served.operator.submit("/knowledge/delete", path="new/Café menu.md").text
    assert "Not read: it is damaged" in served.operator.submit("/knowledge", {"files": ("bad.docx", b"no")}).text


@pytest.mark.parametrize(
    ("folder", "name"),
    [("..", "a.md"), ("", "../a.md"), ("a/../..", "a.md"), ("", ".env"), ("", "..\\a.md"), (".out", "a.md")],
)
def test_an_upload_cannot_leave_the_knowledge(served, folder, name):
    assert served.operator.submit("/knowledge", {"files": (name, b"text")}, folder=folder).status_code == 400
    assert not list(served.folder.rglob("a.md"))


def test_nor_can_a_link_a_deletion_or_a_download(served):
    link = served.folder / "knowledge/out"
    link.symlink_to(served.folder / "data")
    assert served.operator.submit("/knowledge", {"files": ("a.md", b"text")}, folder="out").status_code == 400
    link.unlink()
    assert served.operator.submit("/knowledge/delete", path="../domain.yml").status_code == 400
    assert served.operator.get("/knowledge/file?path=../.askwell/first-password").status_code == 404


def test_search_filters_and_the_export(served, chat):
    served.telegram.ask(chat, "=cmd|ring me on 07700 900456 about zeppelins")
    served.telegram.ask(chat, "how much is a safety check")
    assert "safety check" not in served.operator.read(f"/conversations?user={chat}&search=Zeppelin")
    assert "zeppelins" not in served.operator.read(
        f"/conversations?user=telegram:{chat}&status=answered&route=documents"
    )
    assert served.operator.get("/conversations?since=yesterday").status_code == 422
    [row] = csv.DictReader(io.StringIO(served.operator.read(f"/conversations.csv?user={chat}&search=zeppelins")))
    assert row["text"] == "'=cmd|ring me on [phone] about zeppelins"
