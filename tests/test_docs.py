"""The examples in the manual work."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from core.settings import Settings
from retrieval.passages import cut_passages
from tests.helpers import ASKWELL, ROOT, Person, askwell, bot_in, examples, write


@pytest.mark.parametrize("page", ["README.md", "docs/tables.md", "docs/solver.md"])
def test_the_conversations(customer, page):
    for exchange in examples(page, "text")[0].split("> ")[1:]:
        asked, _, reply = exchange.strip().partition("\n")
        assert customer(asked).text.startswith(reply)


def test_the_form_in_ten_lines(tmp_path):
    form = examples("docs/dialogue.md", "yaml")[0]
    assert len(form.splitlines()) == 10
    person = Person(bot_in(tmp_path, {"domain.yml": form}))
    assert person("please call me back on friday").text == "What number should we call?"
    assert "recorded" in person("07700 900123").text
    assert '"phone": "07700900123"' in askwell("forms", "--bot", tmp_path).stdout


def test_the_cases(demo, tmp_path):
    write(tmp_path, {"cases.jsonl": examples("docs/commands.md", "json")[0]})
    assert "5 of 5 passed" in askwell("eval", "--bot", demo.folder.path, tmp_path / "cases.jsonl").stdout


def test_the_new_file_format(tmp_path):
    module = {}
    exec(examples("docs/architecture.md", "python")[0], module)
    write(tmp_path, {"a.srt": "1\n00:00:01,000 --> 00:00:02,000\nWe open\nat nine.\n\n"})
    assert [passage.text for passage in cut_passages(module["read_subtitles"](tmp_path / "a.srt"))] == [
        "We open at nine."
    ]


def test_the_new_skill(demo, monkeypatch):
    module = {}
    exec(examples("docs/architecture.md", "python")[1], module)
    monkeypatch.setattr(demo.assistant, "_skills", [module["Clock"](), *demo.assistant._skills])
    assert re.fullmatch(r"\d\d:\d\d", Person(demo)("What time is it?").text)


def test_the_api_and_log_examples(served):
    variables = {"PATH": f"{Path(ASKWELL).parent}:{os.environ['PATH']}", "ASKWELL_RESTRICTED": '{"staff": [7]}'}

    def run(*command):
        command = [part.replace("http://127.0.0.1:8080", served.url) for part in command]
        return subprocess.check_output(command, cwd=served.folder, env=os.environ | variables, text=True)

    reply, token = run("sh", "-ec", examples("docs/api.md", "sh")[0] + 'echo; echo "$TOKEN"').splitlines()
    assert "£75" in reply
    assert "£75" in run(sys.executable, "-c", f"TOKEN = {token!r}\n" + examples("docs/api.md", "python")[0])
    run("sh", "-ec", examples("docs/review.md", "sh")[0])
    assert "id,at,user,text" in (served.folder / "refunds.csv").read_text(encoding="utf-8")


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)\s]*)\)", re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
        ):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (
                f"{page.name}: {anchor}"
            )


def test_every_setting_is_documented():
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(listed) == Settings.model_fields.keys()
