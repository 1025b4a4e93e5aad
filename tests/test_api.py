"""The HTTP API of the real `askwell serve`, and the gate in front of it."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.helpers import askwell, serving
from tests.media import saved, spoken, writing


@pytest.fixture(scope="module")
def token(served):
    return askwell("token", "add", "site", "--bot", served.folder).stdout.strip()


@pytest.fixture(scope="module")
def api(served, token):
    with httpx.Client(base_url=served.url, headers={"authorization": f"Bearer {token}"}, timeout=180) as client:
        yield client


def ask(api, **body):
    return api.post("/api/ask", json=body).raise_for_status().json()


def test_everything_but_health_and_signing_in_is_closed(served, api):
    paths = {
        *api.get("/openapi.json").json()["paths"],
        "/",
        "/conversations.csv",
        "/files/a",
        "/docs",
        "/telegram",
        "/x",
    }
    for path in paths - {"/healthz"}:
        for method in ("GET", "POST"):
            response = httpx.request(method, served.url + path, headers={"authorization": "Bearer wrong"})
            assert response.status_code == 401, path
    assert httpx.get(f"{served.url}/healthz").json() == {"status": "ok"}
    assert served.password not in served.log()


def test_a_token_reads_no_log_and_a_session_is_no_token(served, api):
    assert {api.get(path).status_code for path in ("/conversations", "/conversations.csv", "/turns/1", "/team")} == {
        401
    }
    assert served.operator.post("/api/ask", json={"text": "hi"}).status_code == 401


def test_a_token_cannot_pose_as_a_telegram_user(served, api):
    served.telegram.ask(7, "my city is Whitby")
    assert "4417" in served.telegram.ask(7, "what is the safe's code")["text"]
    for user in (7, "telegram:7", "../telegram:7"):
        assert "Whitby" not in ask(api, user=user, text="/profile")["text"]
        assert "4417" not in ask(api, user=user, text="what is the safe's code")["text"]


def test_the_reply_is_that_of_jsonl_and_a_user_is_one_conversation(served, api):
    reply = ask(api, user="ada", text="how much is the Ridgeway")
    line = askwell(
        "ask",
        "--jsonl",
        "--bot",
        served.folder,
        stdin='{"text": "how much is the Ridgeway"}',
        ASKWELL_RESTRICTED='{"staff": [7]}',
    )
    assert reply == json.loads(line.stdout)
    assert ask(api, user="ada", text="what does it weigh")["values"] == ["10 kg"]
    assert ask(api, text="what does it weigh")["values"] != ["10 kg"]


def test_photos_and_voice(api):
    photo = saved(writing("Total £12.50"))
    assert "12.50" in ask(api, text="what is the total", image=base64.b64encode(photo).decode())["values"][0]
    heard = api.post("/api/ask", files={"voice": ("a.ogg", spoken("How much is a full service?"))}).json()
    assert "£75" in heard["text"] and "service" in heard["transcript"]


def test_one_users_requests_at_once_are_all_answered(api):
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(lambda _: ask(api, user="hasty", text="thanks"), range(16)))
    assert {reply["status"] for reply in replies} == {"answered"}


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"{}", 422, "no "),
        (b'{"user": "a\\u0000", "text": "hi"}', 422, "user"),
        (b'{"image": "a"}', 422, "image"),
        (b" " * 41 * 2**20, 413, "40 MB"),
    ],
    ids=range(5),
)
def test_bad_requests_name_their_cause(api, content, status, cause):
    response = api.post("/api/ask", content=content)
    assert response.status_code == status
    assert cause in response.json()["message"]


def test_rasas_endpoints(served, token):
    def post(path, **body):
        return httpx.post(f"{served.url}{path}?token={token}", json=body).json()

    assert "£75" in post("/webhooks/rest/webhook", sender="bo", message="how much is a full service")[0]["text"]
    [greeting] = post("/webhooks/rest/webhook", sender="bo", message="hi")
    assert greeting["recipient_id"] == "bo" and greeting["buttons"][0].keys() == {"title", "payload"}
    parse = post("/model/parse", text="book a full service for friday")
    assert parse["intent"]["name"] == parse["intent_ranking"][0]["name"] == "book_service"
    assert "friday" in [parse["text"][found["start"] : found["end"]] for found in parse["entities"]]
    assert post("/model/parse", text="penguins of antarctica")["intent"]["name"] == "nlu_fallback"
    assert token not in served.log()


def test_the_openai_client(served, token):
    client = openai.OpenAI(base_url=f"{served.url}/v1", api_key=token)
    history = [{"role": "system", "content": "Say nothing."}, {"role": "user", "content": "how much is the Ridgeway"}]
    first = client.chat.completions.create(model=client.models.list().data[0].id, messages=history).choices[0].message
    assert "£1,150" in first.content
    history += [{"role": "assistant", "content": first.content}, {"role": "user", "content": "what does it weigh"}]
    for _ in range(2):  # as when a reply is asked for again
        chunks = client.chat.completions.create(model="askwell", messages=history, stream=True)
        assert "10 kg" in "".join(chunk.choices[0].delta.content for chunk in chunks)
    assert client.models.retrieve("askwell").id == "askwell"
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("other")
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="wrong").models.list()


class Chatter:
    """Someone in a client that sends no `user`."""

    def __init__(self, api):
        self.api, self.history = api, []

    def __call__(self, content):
        self.history.append({"role": "user", "content": content})
        completion = self.api.post("/v1/chat/completions", json={"messages": self.history}).raise_for_status().json()
        self.history.append(completion["choices"][0]["message"])
        self.answer = completion["askwell"]
        return self.answer["text"]

    def edit(self, content):
        del self.history[-2:]
        return self(content)


def test_people_with_equal_histories_each_have_their_own_form(served, api):
    first, second = Chatter(api), Chatter(api)
    for text in ("book a full service", "friday"):
        assert first(text) == second(text)
    first("Ada Typo")
    first.edit("Ada Marsh")
    second("Bo Fenwick")
    assert "Marsh" not in second("07700 900222") + json.dumps(second.answer)
    assert first("07700 900111") == first.edit("07700 900111")
    forms = [line for line in askwell("forms", "--bot", served.folder).stdout.splitlines() if "api:site" in line]
    assert [("Fenwick" in form, "900222" in form, "Marsh" in form, "900111" in form) for form in forms] == [
        (True, True, False, False),
        (False, False, True, True),
    ]


def test_an_erased_history_cannot_be_taken_up_again(api):
    person = Chatter(api)
    for text in ("my city is Whitby", "/forget"):
        person(text)
    assert "Whitby" not in person.edit("/profile")


def test_forget_reaches_the_branches_that_edits_left_and_no_stranger(served, api):
    person, stranger = Chatter(api), Chatter(api)
    assert person("what is 19 + 23") == stranger("what is 19 + 23")
    stranger("my city is Strangford")
    person("my city is Ullapool")
    person("my name is Ina Firstdraft")
    person.edit("my name is Ina Seconddraft")
    assert "Firstdraft" not in person("/export") + json.dumps(person.answer)
    assert "does not tell me who you are" in person("/forget")
    log = askwell("logs", "--format", "jsonl", "--unmasked", "--bot", served.folder).stdout
    assert [word for word in ("Ullapool", "Firstdraft", "Seconddraft", "Strangford") if word in log] == ["Strangford"]


def test_a_file_part_is_read_or_refused(api):
    data = base64.b64encode(b"# Trip\n\nThe ferry to Arran leaves at 9:45.").decode()
    file = {"type": "file", "file": {"filename": "trip.md", "file_data": f"data:text/markdown;base64,{data}"}}
    assert "9:45" in Chatter(api)([file, {"type": "text", "text": "when does the ferry leave?"}])
    for part in ({"type": "file", "file": {"file_id": "file-1"}}, {"type": "video_url", "video_url": {"url": ""}}):
        response = api.post("/v1/chat/completions", json={"messages": [{"role": "user", "content": [part]}]})
        assert response.status_code == 422 and "file" in response.json()["message"]


def test_open_webuis_own_prompts_are_not_logged(served, api):
    prompt = "### Task:\nGive a title.\n<chat_history>\nUSER: any zeppelins?\nASSISTANT: No.\n</chat_history>"
    assert json.loads(Chatter(api)(prompt))["title"] == "any zeppelins?"
    assert "zeppelins" not in served.operator.read("/conversations")


def test_metrics_count_turns(api):
    def read():
        families = text_string_to_metric_families(api.get("/metrics").text)
        return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}

    before = read()
    ask(api, text="what is 2 + 2")
    after = read()
    for key in (("askwell_turns_total", "solver", "answered"), ("askwell_turn_seconds_count",)):
        assert after[key] == before.get(key, 0) + 1


def test_http_is_served_without_telegram_and_each_user_has_a_rate(tmp_path):
    token = askwell("token", "add", "site", "--bot", tmp_path).stdout.strip()
    with serving(tmp_path, ASKWELL_MESSAGES_PER_MINUTE="2") as process:
        url = f"{process.url}/api/ask?token={token}"
        statuses = [httpx.post(url, json={"user": user, "text": "hi"}).status_code for user in "aaab"]
    assert statuses == [200, 200, 429, 200]
    assert process.returncode == 0
    assert all(json.loads(line)["level"] for line in process.log().splitlines())
