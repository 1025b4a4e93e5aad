"""What is in the operator's files, but is not for users."""

import json

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from bot.cli.publishing import publish, restrict
from bot.folder import BotFolder
from core.errors import AskwellError
from core.files import chat_export
from core.files.formats import read_file
from core.files.personal import personal_blocks
from core.scope import EVERYONE, folder_scope
from core.settings_files import load_settings
from retrieval.index import Index
from retrieval.indexer import Indexer, Rows
from tests.helpers import write

CUSTOMERS = "Customer,Phone,Item\nZed Quill,07700 900123,Lock\nOlu Banjo,07700 900456,Pump\n"


def as_markdown(table):
    header, *rows = table.strip().replace(",", "|").split("\n")
    return "\n".join(f"|{line}|" for line in [header, "|".join("-" for _ in header.split("|")), *rows])


def is_held(path, text):
    path.write_text(text, encoding="utf-8")
    return bool(personal_blocks(read_file(path, None), path.name))


@pytest.mark.parametrize("suffix", [".csv", ".md"])
@pytest.mark.parametrize(
    ("table", "held"),
    [
        (CUSTOMERS, True),
        ("Name,Email\nAnna Reed,a@one.example\nZed Quill,z@two.example", True),
        ("first_name,last_name,mobile\nZed,Quill,07700 900123\nOlu,Banjo,07700 900456", True),
        ("Store,Client name,Address\nYork,Zed Quill,1 Mill Lane\nBath,Olu Banjo,2 High Street", True),
        ("Name,Phone\nZed Quill,07700 900123\nOlu Banjo,07700 900456", True),
        ("Name,Email\nZed Quill,z.quill@one.example\nOlu Banjo,olu.banjo@two.example", True),
        ("Job,Salary,Contact\nCook,21000,Tom Reed\nWaiter,19000,Ann Lee", False),
        ("Name,Position,Salary\nTom Reed,Cook,21000\nZed Quill,Waiter,19000", True),
        ("Email,Joined\na@one.example,2026-01-02\nb@two.example,2026-01-03\nc@two.example,2026-02-03", True),
        ("Кто,Связь\nИванов И.И.,+7 900 123-45-67\nПетрова Анна,+7 900 765-43-21", True),
        (
            "Branch,Manager,Phone,Address\nYork,Tom Reed,01904 496000,1 Mill Lane\nBath,Ann Lee,01225 496001,2 Hill Rd",
            False,
        ),
        ("City,Manager,Phone\nYork,Tom Reed,01904 496000\nBath,Ann Lee,01225 496001", False),
        ("Name,Email,Phone\nLeeds Central,l@shop.example,0113 496 0000\nYork,y@shop.example,01904 496000", False),
        ("Филиал,Адрес,Телефон\nЦентр,ул. Ленина 1,+7 900 123-45-67\nЮг,ул. Мира 2,+7 900 765-43-21", False),
        ("Name,Barcode,Price\nRuby ring,0501234567890,40\nAda lamp,0501234567891,12", False),
        ("Teacher,Class,Born\nTom Reed,Yoga,1980-01-02\nAnna Lee,Barre,1990-03-04", False),
    ],
)
def test_people_are_told_from_branches_and_products(tmp_path, suffix, table, held):
    assert is_held(tmp_path / f"a{suffix}", table if suffix == ".csv" else as_markdown(table)) == held


def test_a_files_name_may_say_whose_records_they_are(tmp_path):
    table = "Name,Address\nQuill,1 Mill Lane\nBanjo,2 High Street"
    assert (is_held(tmp_path / "clients-2026.csv", table), is_held(tmp_path / "shops.csv", table)) == (True, False)


def test_a_handbooks_table_of_whom_to_ask_is_public(tmp_path):
    table = "Name,Role,Email\nTom Reed,Payroll,tom@firm.example\nAnna Lee,Safety,anna@firm.example"
    assert not is_held(tmp_path / "a.md", as_markdown(table))


def test_records_written_as_lines_are_held(tmp_path):
    lines = [f"{name}, 07700 90012{n}, {n + 1} Mill Lane" for n, name in enumerate(["Tom Reed", "Ann Lee", "Bob Fry"])]
    assert is_held(tmp_path / "a.txt", "\n".join(lines))


@pytest.mark.parametrize(("name", "bullet"), [("a.txt", ""), ("a.md", "- ")])
@pytest.mark.parametrize(
    ("line", "names", "is_personal"),
    [
        ("{}, 07700 900555, me@example.com", "Greta Voss,Zed Quill,Olu Banjo", True),
        ("{} - 07700 900555", "Greta Voss,Zed Quill,Olu Banjo", True),
        ("{}; 01632 960555; me@example.com", "Tom Reed,Ann Lee,Bob Fry", True),
        ("{}, duty manager, 07700 900555", "Tom Reed,Ann Lee,Bob Fry", False),
        ("{}, 01632 960555, hello@example.com", "Market Harborough,Milton Keynes,Leighton Buzzard", False),
    ],
)
def test_people_listed_with_their_own_numbers_are_held(tmp_path, name, bullet, line, names, is_personal):
    lines = [bullet + line.format(one) for one in names.split(",")]
    assert is_held(tmp_path / name, "\n".join(["Tuesday group", "", *lines])) == is_personal


class Watched:
    """A folder with the indexer of a running bot."""

    def __init__(self, path, files):
        self.folder, self.index = BotFolder(write(path, files)), Index(None)
        self.indexer = Indexer(self.folder.knowledge, load_settings(path), self.index, None, Rows())

    def files(self):
        self.indexer.read_changes()
        return self.index.files()

    def text(self):
        self.indexer.read_changes()
        sheets = [list(sheet.rows) for path in self.index.sheets.files() for sheet in self.index.sheets.of(path)]
        return repr([sheets, [entry.passage.text for entry in self.index.entries(self.index.passage_ids())]])


def test_only_the_table_of_a_document_is_held(tmp_path):
    bot = Watched(tmp_path, {"knowledge/a.md": f"We open at nine.\n\n{as_markdown(CUSTOMERS)}"})
    assert bot.files()["a.md"].is_held
    assert "nine" in bot.text()
    assert "900123" not in bot.text()


@pytest.mark.parametrize(
    "sheet", ["Email\na@one.example\nb@two.example\nc@two.example", f"{CUSTOMERS}\nRing b@two.example about the debt."]
)
def test_the_notes_of_a_held_spreadsheet_are_held(tmp_path, sheet):
    assert "b@two" not in Watched(tmp_path, {"knowledge/a.csv": sheet}).text()


def test_publishing_and_restricting_reach_a_running_bot(tmp_path):
    bot = Watched(tmp_path, {"knowledge/a.csv": CUSTOMERS, "askwell.toml": '# ours\nname = "Shop"\n'})
    assert (bot.files()["a.csv"].is_held, bot.files()["a.csv"].problem) == (True, "")
    assert "900123" not in bot.text()
    publish(bot.folder, "a.csv")
    assert (bot.files()["a.csv"].is_held, bot.files()["a.csv"].scope) == (False, EVERYONE)
    assert "900123" in bot.text()
    assert restrict(bot.folder, "a.csv") == "private/a.csv"
    [file] = bot.files().values()
    assert (file.is_held, file.scope) == (False, folder_scope("private"))
    assert (load_settings(tmp_path).published, load_settings(tmp_path).restricted) == ([], {"private": []})
    assert (tmp_path / "askwell.toml").read_text().startswith("# ours")


def test_publishing_writes_above_the_tables_of_the_settings(tmp_path):
    files = {"knowledge/a.csv": CUSTOMERS, "knowledge/staff/b.md": "B", "askwell.toml": "[restricted]\nstaff = [1]\n"}
    publish(BotFolder(write(tmp_path, files)), "a.csv")
    assert (load_settings(tmp_path).published, list(load_settings(tmp_path).restricted)) == (["a.csv"], ["staff"])


@pytest.mark.parametrize(("into", "cause"), [("../out", "not a folder inside"), ("web", "open to everyone")])
def test_restricting_closes_no_other_files_and_stays_inside(tmp_path, into, cause):
    folder = BotFolder(write(tmp_path, {"knowledge/a.csv": CUSTOMERS, "knowledge/web/b.md": "Open."}))
    with pytest.raises(AskwellError, match=cause):
        restrict(folder, "a.csv", into)
    assert (folder.knowledge / "a.csv").exists()


EXPORTS = {
    "result.json": json.dumps(
        {
            "name": "Help",
            "messages": [
                {"id": 1, "type": "service", "date": "2026-03-01T10:00:00", "text": ""},
                {"id": 2, "type": "message", "date": "2026-03-01T10:02:00", "from": "Ada", "text": "Open today?"},
                {
                    "id": 3,
                    "type": "message",
                    "date": "2026-03-01T10:03:00",
                    "from": "Shop",
                    "reply_to_message_id": 2,
                    "text": ["Yes,\n", {"type": "bold", "text": "till six"}],
                },
            ],
        }
    ),
    "messages.html": """<div class="page_header"><div class="text bold">Help</div></div>
<div class="page_body chat_page"><div class="history"><div class="message service" id="message-1"></div>
<div class="message default clearfix" id="message2"><div class="body">
<div class="pull_right date details" title="01.03.2026 10:02:00 UTC+00:00"></div>
<div class="from_name">Ada </div><div class="text">Open today? </div></div></div>
<div class="message default clearfix" id="message3"><div class="body">
<div class="pull_right date details" title="01.03.2026 10:03:00 UTC+00:00"></div><div class="from_name">Shop</div>
<div class="reply_to details">In reply to <a href="#go_to_message2">this message</a></div>
<div class="text">Yes,<br><strong>till six</strong></div></div></div></div></div>""",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_chat_export_is_parsed_but_never_served(tmp_path, name):
    bot = Watched(tmp_path, {f"knowledge/old/{name}": EXPORTS[name], "knowledge/old/files/bill.txt": "Ada owes £5."})
    assert bot.files()[f"old/{name}"].problem == chat_export.PROBLEM
    assert bot.text() == "[[], []]"
    messages = chat_export.read_chat_export(tmp_path / "knowledge/old" / name)
    assert [(one.id, one.sender, one.time.minute, one.text, one.reply_to, one.chat) for one in messages] == [
        (2, "Ada", 2, "Open today?", None, "Help"),
        (3, "Shop", 3, "Yes,\ntill six", 2, "Help"),
    ]


def test_a_whatsapp_export_is_not_served(tmp_path):
    bot = Watched(tmp_path, {"knowledge/chat.txt": "[01/03/2026, 10:02:11] Ada: Call me on 07700 900123\n" * 3})
    assert bot.files()["chat.txt"].problem == chat_export.PROBLEM


def test_hidden_text_in_word_is_left_out_and_reported(tmp_path):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Secret"]
    document.add_paragraph("Refunds take a week.").add_run(" Code 7731.").font.hidden = True
    document.add_paragraph("Margin 40%.", style="Aside").add_run("Ask us.").font.hidden = False
    document.save(tmp_path / "a.docx")
    *text, said = read_file(tmp_path / "a.docx", None)
    assert [block.text for block in text] == ["Refunds take a week.", "Ask us."]
    assert (said.kind, "hidden" in said.text) == ("notice", True)
