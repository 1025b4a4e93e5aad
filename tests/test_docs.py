"""The examples in the manual work."""

import re

import pytest

from core.settings import Settings
from tests.helpers import ROOT, Person, askwell, bot_in, examples, write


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


def test_every_setting_is_documented():
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(listed) == Settings.model_fields.keys()
