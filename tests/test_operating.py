"""`doctor`, `backup`, `restore` and `add`."""

import gzip
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sqlmodel import SQLModel

from bot.cli import doctor
from bot.folder import BotFolder
from bot.store.database import Database
from core.errors import AskwellError
from core.settings import Settings
from tests.console import console_of
from tests.helpers import Person, askwell, bot_in, free_port, write
from tests.telegram_server import TOKEN

FAQ = {"knowledge/faq.csv": "question,answer\nWhen do you open?,At nine.\n"}


def contents(database):
    tables = [table for table in SQLModel.metadata.sorted_tables if table.name in ("users", "turns", "corrections")]
    with database.snapshot() as connection:
        return [connection.execute(table.select().order_by(*table.primary_key)).all() for table in tables]


def test_a_live_bot_is_backed_up_restored_in_place_and_moved(tmp_path, telegram, database_url, monkeypatch):
    old, new, backup = write(tmp_path / "old", FAQ), tmp_path / "new", tmp_path / "bot.zip"
    with console_of(old, telegram) as site:
        telegram.ask(1, "my city is Whitby")
        telegram.ask(1, "do you sell kayaks")
        site.operator.submit(site.operator.group("kayaks"), kind="answer", answer="Only canoes.")
        assert askwell("backup", backup, "--bot", old).returncode == 0
        saved = contents(Database(old / ".askwell/askwell.db"))
        telegram.ask(1, "my city is Leeds")
        assert "--replace" in askwell("restore", backup, "--bot", old).stderr
        assert askwell("restore", backup, "--bot", old, "--replace").returncode == 0
        assert "Whitby" in telegram.ask(1, "/profile")["text"]
    assert backup.stat().st_mode & 0o077 == 0

    monkeypatch.setenv("ASKWELL_DATABASE_URL", database_url)
    assert askwell("restore", backup, "--bot", new).returncode == 0
    moved = bot_in(new)
    assert contents(moved.database) == saved
    assert [Person(moved)(text).values for text in ("any kayaks for sale", "when do you open")] == [
        ["Only canoes."],
        ["At nine."],
    ]
    assert askwell("backup", backup, "--bot", new).returncode == 0
    moved.database.close()


def test_the_doctor_names_each_fault_and_its_remedy(tmp_path, telegram):
    reaching = {"ASKWELL_TELEGRAM_API": telegram.url, "ASKWELL_CACHE": str(tmp_path / "cache")}
    well = askwell("doctor", "--bot", write(tmp_path, FAQ), ASKWELL_TELEGRAM_TOKEN=TOKEN, **reaching)
    assert well.returncode == 0
    assert all(words in well.stdout for words in ("@test_bot", "askwell index", "askwell fetch"))

    names = ["Ann Lee", "Tom Hardy", "Mary Jones", "John Smith", "Sarah Brown", "David Clark"]
    rows = (f"{name},07700 90012{n},{name.replace(' ', '.').lower()}@gmail.com\n" for n, name in enumerate(names))
    customers = "customer,phone,email\n" + "".join(rows)
    files = {"knowledge/torn.pdf": "no", "knowledge/customers.csv": customers, ".env": "ASKWELL_LLM_KEY=secret"}
    askwell("index", "--bot", write(tmp_path, files))
    (tmp_path / ".env").chmod(0o644)
    closed = f"postgresql://ada:hunter22@127.0.0.1:{free_port()}/bot"
    ill = askwell(
        "doctor", "--bot", tmp_path, ASKWELL_TELEGRAM_TOKEN="1:wrong", ASKWELL_DATABASE_URL=closed, **reaching
    )
    failures = [line for line in ill.stdout.splitlines() if line.startswith("FAIL")]
    assert ill.returncode == 1 and "hunter22" not in ill.stdout + ill.stderr
    for failure, remedy in zip(failures, ("chmod 600", "@BotFather", "ASKWELL_DATABASE_URL", "torn.pdf"), strict=True):
        assert remedy in failure
    assert "askwell publish customers.csv" in ill.stdout


def test_the_doctor_finds_a_damaged_index(tmp_path, monkeypatch):
    index = bot_in(tmp_path, FAQ).knowledge.index
    index.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with index.path.open("r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(b"\xff" * 4096)
    monkeypatch.setattr("retrieval.index._CHECKED_AT_START", 0)  # as if it were large
    with pytest.raises(AskwellError, match="index is damaged"):
        list(doctor._index(BotFolder(tmp_path), Settings()))


class Site(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=tmp_path / "site")) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_sitemaps_pages_are_saved_as_far_as_robots_txt_allows(tmp_path, site):
    def listing(kind, entry, urls):
        entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
        return f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'

    pages = [f"{site.url}/{path}" for path in ("help", "private/pay.html", "old.html?print=1", "gone.html")]
    files = {
        "robots.txt": "User-agent: *\nDisallow: /private/\nDisallow: /*?print=",
        "sitemap.xml": listing("sitemapindex", "sitemap", [f"{site.url}/pages.xml.gz"]),
        "help/index.html": "<h1>Delivery</h1><p>Delivery to France takes five days.</p>",
        "private/pay.html": "<p>Secret.</p>",
    }
    write(tmp_path / "site", files)
    elsewhere = [f"http://localhost:{site.server_port}/other.html", f"file://{tmp_path}/site/private/pay.html"]
    (tmp_path / "site/pages.xml.gz").write_bytes(gzip.compress(listing("urlset", "url", pages + elsewhere).encode()))
    bot = write(tmp_path / "bot", FAQ)

    result = askwell("add", f"{site.url}/sitemap.xml", "--bot", bot)
    assert [result.stderr.count(cause) for cause in ("robots.txt forbids", "HTTP 404", "another site")] == [2, 1, 2]
    assert not any(word in path for path in site.asked for word in ("private", "print", "other"))
    assert askwell("add", f"{site.url}/help/", "--bot", bot).returncode == 0
    assert [path.name for path in bot.glob("knowledge/web/*/*")] == ["help.html"]
    assert Person(bot_in(bot))("how long does delivery to France take").values == ["five days"]
    assert askwell("add", pages[1], "--bot", bot).returncode == 1
