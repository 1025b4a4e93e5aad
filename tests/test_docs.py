"""The examples in the manual work."""

import re
from pathlib import Path

from core.settings import Settings
from tests.helpers import Person, askwell, bot_in, write

ROOT = Path(__file__).parent.parent


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_readmes_conversation(customer):
    for exchange in example("README.md", "text").split("> ")[1:]:
        asked, _, reply = exchange.strip().partition("\n")
        assert customer(asked).text.startswith(reply)


def test_the_form_in_ten_lines(tmp_path):
    form = example("docs/dialogue.md", "yaml")
    assert len(form.splitlines()) == 10
    person = Person(bot_in(tmp_path, {"domain.yml": form}))
    assert person("please call me back on friday").text == "What number should we call?"
    assert "recorded" in person("07700 900123").text
    assert '"phone": "07700900123"' in askwell("forms", "--bot", tmp_path).stdout


def test_the_cases(demo, tmp_path):
    write(tmp_path, {"cases.jsonl": example("docs/commands.md", "json")})
    assert "5 of 5 passed" in askwell("eval", "--bot", demo.folder.path, tmp_path / "cases.jsonl").stdout


def test_every_setting_is_documented():
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(listed) == Settings.model_fields.keys()
