"""The console's guards and its plainer pages, over HTTP."""

import csv
import io
import re

import httpx
import pytest

from bot.console import knowledge
from tests.console import Operator
from tests.helpers import bot_in
from tests.media import ball, saved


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
        colleague.csrf = colleague.field(colleague.read("/team"), "csrf")
        token = re.search(r'id="secret">(\w+)', colleague.submit("/team/tokens", name="beas-shop").text)[1]
        assert "by bea" in served.operator.read("/team")
        assert httpx.get(f"{served.url}/metrics?token={token}").status_code == 200
        assert "tokens: beas-shop" in served.operator.submit("/team/operators/remove", name="bea").text
        assert colleague.get("/conversations").url.path == "/signin"
        assert httpx.get(f"{served.url}/metrics?token={token}").status_code == 401


def test_a_form_that_is_sent_twice_acts_once_and_its_notice_shows_once(served):
    def add():
        fields = {"csrf": served.operator.csrf, "once": "a", "name": "twice"}
        return served.operator.post("/team/operators", data=fields, follow_redirects=False).status_code

    assert (add(), add()) == (303, 303)
    assert 'id="secret"' not in served.operator.get("/team", headers={"x-background": "yes"}).text
    assert 'id="secret"' in served.operator.read("/team")
    assert 'id="secret"' not in served.operator.read("/team")


def test_upload_replace_and_delete(served, chat):
    def upload(text, **fields):
        return served.operator.submit("/knowledge", {"files": ("Café menu.md", text.encode())}, folder="new", **fields)

    assert "new/Café menu.md" in upload("# Cafe\n\nAn espresso costs £2.").text
    assert "£2" in served.telegram.ask(chat, "how much is an espresso")["text"]
    assert "already there" in upload("# Cafe\n\nAn espresso costs £9.").text
    served.operator.replace("new/Café menu.md", "menu (1).md", "# Cafe\n\nAn espresso costs £3.".encode())
    assert "£3" in served.telegram.ask(chat, "how much is an espresso")["text"]
    assert "was not replaced" in served.operator.replace("new/Café menu.md", "a.md", b"\0\1\2").text
    served.operator.submit("/knowledge/delete", path="new/Café menu.md")
    assert "Café menu" not in served.operator.settled()
    served.operator.submit("/knowledge", {"files": ("bad.docx", b"no")})
    assert "Not read: it is damaged" in served.operator.settled()


def test_a_restricted_file_gets_no_open_copy(served, chat):
    new = b"# Safe\n\nThe safe's code is 4417, and the till's is 9035."
    for name in ("codes.md", "Codes.txt"):
        assert "staff/codes.md is restricted" in served.operator.submit("/knowledge", {"files": (name, new)}).text
    served.operator.replace("staff/codes.md", "codes.md", new)
    assert [file.parent.name for file in (served.folder / "knowledge").rglob("[Cc]odes.*")] == ["staff"]
    assert "9035" in served.telegram.ask(7, "what is the till's code")["text"]
    assert "9035" not in served.telegram.ask(chat, "what is the till's code")["text"]


def test_a_picture_keeps_its_annotation_in_the_list_and_outlasts_a_damaged_one(served):
    picture = saved(ball("green"))
    served.operator.submit(
        "/knowledge", [("files", ("yard.png", picture)), ("files", ("yard.txt", b"A map of the yard"))]
    )
    assert re.search(r"yard\.txt</b>\s+<span[^>]*>Describes yard\.png", served.operator.settled())
    assert "was not replaced" in served.operator.replace("yard.png", "yard.png", picture[:200]).text
    assert (served.folder / "knowledge/yard.png").read_bytes() == picture
    for name in ("yard.png", "yard.txt"):
        served.operator.submit("/knowledge/delete", path=name)


def test_each_figure_opens_the_turns_that_it_counts(served, chat):
    for text in ("hello", "how much is a full service", "who painted the sistine chapel"):
        served.telegram.ask(chat, text)
    served.telegram.ask(chat + 500_000, "how much is a full service")
    served.operator.read("/")
    served.telegram.ask(chat + 500_000, "/forget")
    cards = re.findall(
        r'<a class="card" href="([^"]+)"><small>([^<]+)</small><b>(\d+)', served.operator.read("/?days=7")
    )
    assert [name for _, name, _ in cards] == ["Turns", "Answered", "Closest passages", "Declined", "Thumbs down"]
    for path, _, count in cards:
        assert len(served.operator.read(path.replace("?", ".jsonl?")).splitlines()) == int(count)
        assert f'"total">{count} turn' in served.operator.read(path) or count == "0"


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
    assert "a safety check" not in served.operator.read(f"/conversations?user={chat}&search=Zeppelin")
    assert "zeppelins" not in served.operator.read(
        f"/conversations?user=telegram:{chat}&status=answered&route=documents"
    )
    assert served.operator.get("/conversations?since=yesterday").status_code == 422
    [row] = csv.DictReader(io.StringIO(served.operator.read(f"/conversations.csv?user={chat}&search=zeppelins")))
    assert row["text"] == "'=cmd|ring me on [phone] about zeppelins"


def test_the_list_and_the_notice_are_true_while_the_bot_has_not_caught_up(tmp_path, monkeypatch):
    monkeypatch.setattr(knowledge, "_SECONDS_WAITED", 0)
    bot = bot_in(tmp_path, {"knowledge/old.md": "# Old\n\nIt was so."})
    (tmp_path / "knowledge/old.md").rename(tmp_path / "knowledge/new.md")

    def shown():
        states = {path: file.state for path, file in knowledge.listed_files(bot).items()}
        return states, knowledge.once_read(bot, [], "done", "not yet").text

    assert shown() == ({"old.md": "being removed", "new.md": "being read"}, "not yet")
    bot.knowledge.update()
    assert shown() == ({"new.md": "indexed"}, "done")


def test_a_misread_table_is_not_shown_as_sound(served):
    rows = "".join(
        f"Lamp {n},{price}\n" for n, price in enumerate(["£4", "£5", "£6", "£7", "£8", "£9", "ask Jo", "£3"])
    )
    served.operator.submit("/knowledge", {"files": ("lamps.csv", f"Lamp,Price\n{rows}".encode())})
    assert re.search(r"lamps\.csv</b>(?:(?!</li>).)*tag check-it", served.operator.settled(), re.DOTALL)
    assert re.search('notice warn">In “Price”', served.operator.read("/knowledge/view?path=lamps.csv"))
    served.operator.submit("/knowledge/delete", path="lamps.csv")


def test_an_operator_erases_a_user_who_asked_some_other_way(served, chat):
    served.telegram.ask(chat, "hello")
    served.operator.submit(f"/turns/{served.operator.last_turn(chat)}/erase").raise_for_status()
    assert "No turns match" in served.operator.read(f"/conversations?user={chat}")
