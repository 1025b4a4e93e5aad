import json
import tomllib

import pytest

from core.errors import AskwellError
from core.settings_files import load_settings
from tests.helpers import askwell, write

CONTRACT = {
    "status",
    "text",
    "values",
    "route",
    "confidence",
    "sources",
    "question",
    "transcript",
    "intent",
    "intent_ranking",
    "entities",
    "slots",
    "steps",
}


def imported(result):
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_ask_uses_the_demo_says_so_and_imports_nothing_heavy(tmp_path):
    askwell("index", cwd=tmp_path)
    result = askwell("ask", "how much is a full service", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert "£75" in result.stdout
    assert "Using the demo bot" in result.stderr
    assert "onnxruntime" in imported(result)
    assert not imported(result) & {"torch", "transformers", "aiogram", "alembic"}


def test_jsonl_answers_every_line_and_prints_nothing_else(demo):
    lines = [
        '{"user": 1, "text": "how much is the Towpath"}',
        "nonsense",
        "",
        '{"user": 1, "text": "what does it weigh"}',
        '{"user": 1}',
    ]
    result = askwell("ask", "--bot", demo.folder.path, "--jsonl", stdin="\n".join(lines))
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert [reply["status"] for reply in replies] == ["answered", "error", "answered", "error"]
    assert all(reply.keys() >= CONTRACT for reply in replies)
    [source] = replies[2]["sources"]
    assert (source["file"], source["locator"]) == ("handbook.md", "Our bikes › Towpath") and "13 kg" in source["quote"]


def test_chat_suggests_questions_and_takes_their_numbers(demo):
    output = askwell("chat", "--bot", demo.folder.path, stdin="1\n").stdout
    assert "#1 How much is a full service?" in output
    assert "£75" in output


@pytest.mark.parametrize(
    ("typed", "audience"), [("", "owner"), ("Everyone\n", "everyone"), ("12, @Ada\n", ["12", "@ada"])]
)
def test_init_asks_who_may_use_the_bot(tmp_path, typed, audience):
    assert askwell("init", tmp_path / "bot", stdin=typed).returncode == 0
    assert tomllib.loads((tmp_path / "bot/askwell.toml").read_text()) == {"audience": audience}
    assert load_settings(tmp_path / "bot").telegram_token is None
    assert "already exists" in askwell("init", tmp_path / "bot").stderr


def test_index_in_the_bots_own_folder_names_what_it_skipped(tmp_path):
    write(tmp_path, {"knowledge/[b]good.md": "We open at nine.", "knowledge/bad.pdf": "x"})
    result = askwell("index", cwd=tmp_path)
    assert "Skipped bad.pdf: it is damaged" in result.stderr
    assert "[b]good.md" in result.stdout


def test_the_demo_passes_its_own_cases(demo):
    result = askwell("eval", "--bot", demo.folder.path)
    assert result.returncode == 0, result.stdout


def test_eval_reports_figures_and_misses(demo, tmp_path):
    cases = [
        {"question": "how much is a full service", "answers": ["£75"], "source": "handbook.md"},
        {"question": "how much is a safety check", "answers": ["£99"], "source": "nowhere.md"},
        {"question": "what time is breakfast", "answers": []},
        {"question": "who won the world cup", "answers": ["Spain"]},
    ]
    write(tmp_path, {"cases.jsonl": "\n".join(map(json.dumps, cases))})
    result = askwell("eval", "--bot", demo.folder.path, tmp_path / "cases.jsonl")
    report = " ".join(result.stdout.split())
    assert result.returncode == 1
    assert "right 50.0 % wrong answers 25.0 % declined 50.0 % exact match 50.0 % F1 50.0 %" in report
    assert "helped 33.3 % source MRR 0.50" in report
    assert "'how much is a safety check': wanted '£99', got '£25'" in report


def test_variables_override_dotenv_which_overrides_the_file(tmp_path, monkeypatch):
    write(
        tmp_path,
        {"askwell.toml": 'name = "a"\ncontact = "a"\ngreeting = "a"', ".env": "ASKWELL_NAME=b\nASKWELL_CONTACT=b"},
    )
    monkeypatch.setenv("ASKWELL_NAME", "c")
    settings = load_settings(tmp_path)
    assert (settings.name, settings.contact, settings.greeting) == ("c", "b", "a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('telegram_token = "1:a"', "is a secret"),
        ('audiense = "everyone"', "no setting 'audiense'"),
        ('audience = "all"', "not a Telegram user id"),
        ("min_confidence = 50", "min_confidence"),
        ("name = Acme", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, cause):
    with pytest.raises(AskwellError, match=cause):
        load_settings(write(tmp_path, {"askwell.toml": text}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_an_env_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / ".env").write_bytes(
        '# mine\r\naskwell_contact = "ada@example.com"\r\nASKWELL_EXAMPLES=["a"]\r\n'.encode(encoding)
    )
    assert load_settings(tmp_path).model_dump(include={"contact", "examples"}) == {
        "contact": "ada@example.com",
        "examples": ["a"],
    }


def test_misspelt_variables_and_misnamed_files_are_pointed_out(tmp_path):
    write(tmp_path, {".env": "ASKWELL_DB_URL=postgresql://x", "askwell.toml.txt": ""})
    said = askwell("forms", "--bot", tmp_path).stderr
    assert "ASKWELL_DATABASE_URL?" in said and "Rename it askwell.toml" in said
