"""A Rasa project, with a real rasa-sdk action server."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from bot.store.conversations import Address
from core.errors import AskwellError
from nlu.rasa.project import read_project
from tests.helpers import Person, askwell, bot_in, eventually, write

BANK = Path(__file__).parent / "bank"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = shutil.copytree(BANK, tmp_path_factory.mktemp("rasa") / "bank")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "rasa_sdk", "--actions", "actions", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | {"SANIC_HOST": "127.0.0.1"}, start_new_session=True
    ) as server:
        try:
            eventually(lambda: is_listening(port))
            yield bot_in(folder, {"endpoints.yml": f"action_endpoint:\n  url: http://127.0.0.1:{port}/webhook"})
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def client(bank):
    return Person(bank)


def test_buttons_payloads_and_conditions(client):
    [button] = client("hey").buttons
    assert client(button.says).text == "Welcome back, gold member."


def test_retrieval_intents(client):
    assert client("what are your opening hours?").values == ["We never close."]
    assert client("are there any fees").values == ["There are no fees."]


def test_an_action_names_a_response_for_the_bot_to_fill(client):
    assert client("what's my balance?").text == "You have $100."


def test_an_action_sees_the_channel_and_what_the_bot_said(client):
    client.address = Address("api", client.name, client.name)
    assert client("are there any fees").text == "No fees over HTTP."
    assert client("/repeat").text == "rest, utter_faq/fees: No fees over HTTP."


def test_a_form_is_validated_by_the_action_server(client):
    assert client("I want to transfer money").text == "Who gets the money?"
    assert client("Zed").text == "I don't know Zed.\n\nWho gets the money?"
    assert client("bob").text == "How much for Bob?"
    assert client("what is my balance").text == "You have $100.\n\nHow much for Bob?"
    assert client("twenty dollars").text.startswith("Sent 20 to Bob")


def test_a_turn_that_runs_again_has_the_same_key(bank):
    first, again, other = (Person(bank)("send $5 to Ada", key=key).text for key in ("one", "one", "two"))
    assert first == again != other


@pytest.mark.parametrize(
    ("answer", "reply"), [("yes", "The card is frozen."), ("no", "The card still works.\n\nHow much for Ada?")]
)
def test_a_story_interrupts_a_form(client, answer, reply):
    client("I want to transfer money")
    client("Ada")
    assert client("freeze my card").text == "Drop the transfer and freeze the card?"
    assert client(answer).text == reply


def test_a_failed_action_is_owned_up_to(client):
    assert client("/break_down").status == "error"
    assert client("what is my balance").text == "You have $100."


def test_actions_do_not_run_in_a_group(bank):
    reply = Person(bank, chat="group")("what is my balance")
    assert reply.continue_in_private
    assert "100" not in reply.text


def test_eval_runs_test_stories_and_names_the_failing_line(bank, tmp_path):
    assert "1 of 1 passed" in askwell("eval", "--bot", bank.folder.path).stdout
    write(
        tmp_path,
        {"t.yml": "stories:\n- story: s\n  steps:\n  - {user: hello, intent: balance}\n  - action: action_balance"},
    )
    result = askwell("eval", "--bot", bank.folder.path, tmp_path / "t.yml")
    assert result.returncode == 1
    assert "t.yml:4: wanted the intent balance, got greet" in result.stdout
    assert "1 × balance taken for greet" in result.stdout


def test_what_is_unsupported_is_named_with_its_line(tmp_path):
    files = {
        "domain.yml": "slots:\n  a:\n    type: addons.Custom\nresponses:\n  utter_a:\n  - custom: {a: 1}\n",
        "data/stories.yml": "stories:\n- story: s\n  steps:\n  - bot: Hi\n  - action: action_back\n",
    }
    notices = read_project(write(tmp_path, files)).notices
    assert [notice.partition(": ")[0] for notice in notices] == [
        "domain.yml:3",
        "domain.yml:6",
        "data/stories.yml:4",
        "data/stories.yml:5",
    ]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("nlu:\n- intent: a\n\texamples: x", "nlu.yml:3"),
        ("nlu:\n- regex: a\n  examples: |\n    - ok\n    - (", "nlu.yml:5"),
        ('nlu:\n- intent: a\n  examples: |\n    - [x]{"role": "to"}', "nlu.yml:4"),
        ("slots: [a]", "nlu.yml:1"),
    ],
)
def test_a_broken_file_stops_the_bot_with_its_line(tmp_path, text, place):
    with pytest.raises(AskwellError, match=place):
        read_project(write(tmp_path, {"data/nlu.yml": text}))


class ModelParse(BaseHTTPRequestHandler):
    """Answers in the shape of Rasa 3.6.21; benchmarks/intents.py checks the client against the real server."""

    def do_POST(self):
        assert self.path == "/model/parse?token=t"
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        intent = {"name": "faq" if "zzz" in text else "nlu_fallback", "confidence": 0.9}
        selector = {"faq": {"response": {"intent_response_key": "faq/fees"}}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"intent": intent, "intent_ranking": [intent], "response_selector": selector}).encode()
        )


def test_nlu_can_be_handed_to_a_rasa_server(tmp_path):
    with HTTPServer(("127.0.0.1", 0), ModelParse) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"askwell.toml": f'rasa_server = "http://127.0.0.1:{server.server_port}?token=t"'}
        bot = bot_in(shutil.copytree(BANK, tmp_path / "bank"), settings)
        assert Person(bot)("zzz").text == "There are no fees."
        assert Person(bot)("do you charge fees").status == "declined"
        server.shutdown()
    assert Person(bot)("zzz").status == "declined"
