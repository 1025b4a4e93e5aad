"""Calling servers as they really behave, and a model's trial."""

import json
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.store.llm_usage import DailyUsage
from core.answers import Question
from core.settings import Settings
from core.text import packs
from core.web import ServerError
from generation.figures import compared
from generation.llm import opinions
from generation.llm.completion import Completion
from generation.llm.endpoint import Endpoint, Prompt, Usage
from generation.llm.opinions import Option, Said
from generation.llm.trial import Record, Trial
from tests.helpers import ASKWELL, eventually, free_port
from tests.llm_server import NOTHING, TOKENS, LlmServer, completion, refusal

OPTIONS = [Option("Pool", ["The pool is heated.", "It shuts at 21:00."]), Option("Dogs", ["Dogs cannot stay here."])]
PROMPT = opinions.prompt(Question("my name is Ada Lovelace and I wonder if the pool is warm"), OPTIONS)
SAID = json.dumps({"evidence": [{"passage": 1, "quote": "The pool is heated."}]})


class Tally(list):
    add = list.append

    def tokens_today(self):
        return sum(usage.tokens for usage in self)


@contextmanager
def calling(says, ledger=None, **settings):
    with LlmServer(says, passes_trial=False) as server:
        yield server, Endpoint(Settings(llm_url=server.url, **{"llm_seconds": 100} | settings), ledger or Tally())


def test_it_gives_up_what_a_server_refuses_and_remembers():
    def fussy(call):
        if "max_tokens" in call.body:
            return refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in call.body:
            return refusal(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if call.body["response_format"]["type"] == "json_schema":
            return refusal(400, "This response_format type is unavailable now")
        return SAID

    with calling(fussy) as (server, endpoint):
        assert endpoint.ask(PROMPT, Said) == endpoint.ask(PROMPT, Said) == Said.model_validate_json(SAID)
    assert len(server.calls) == 5
    assert server.calls[0].body["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    assert server.calls[-1].body.keys() == {"model", "messages", "max_completion_tokens", "response_format"}


@pytest.mark.parametrize(
    "cut", [completion(None, "length", reasoning_content="Let me see"), completion("<think>Let me see", "length")]
)
def test_a_model_that_thinks_is_given_room(cut):
    def thinker(call):
        return f'<think>Is it {{"evidence": []}}? No.</think>\n{SAID}' if call.body["max_tokens"] > 2000 else cut

    with calling(thinker) as (server, endpoint):
        assert endpoint.ask(PROMPT, Said).evidence
        assert endpoint.ask(PROMPT, Said).evidence
    assert len(server.calls) == 3


@pytest.mark.parametrize("content", [f"```json\n{SAID}\n```", f'First {{"evidence": []}}, but no: {SAID} There.'])
def test_the_last_object_is_the_answer(content):
    assert Completion.model_validate(completion(content)[1]).answer(Said).evidence


@given(st.text('{}[]":,<>/ evidnthk1'))
def test_no_text_breaks_the_reader(content):
    assert Completion.model_validate(completion(content)[1]).answer(Said) in (None, Said(evidence=[]))


@pytest.mark.parametrize("reply", [refusal(500, "Oops"), refusal(401, "No key"), (200, [b"<html>"]), (200, {})])
def test_a_server_that_fails_is_left_alone(reply):
    with calling(lambda _call: reply) as (server, endpoint):
        assert endpoint.ask(PROMPT, Said) is endpoint.ask(PROMPT, Said) is None
    assert len(server.calls) == 1


def test_the_log_has_the_servers_words_but_not_the_users(caplog):
    with calling(lambda call: refusal(400, f"Filtered for content: {call.data['message']}")) as (_, endpoint):
        assert endpoint.ask(PROMPT, Said) is None
        assert endpoint.is_up  # one message must not switch it off for everyone
    assert "HTTP 400: Filtered for content" in caplog.text and "Ada" not in caplog.text


@pytest.mark.parametrize("url", ["localhost:11434", "http://[", "http://127.0.0.1:{port}/v1"])
def test_a_wrong_address_is_a_failure_like_any_other(url):
    assert Endpoint(Settings(llm_url=url.format(port=free_port())), Tally()).ask(PROMPT, Said) is None


def test_a_slow_call_outlives_its_turn_so_that_a_cold_model_loads(monkeypatch):
    def trickling():
        while not server.released.wait(0.01):
            yield b" "
        yield json.dumps(completion(SAID)[1]).encode()

    monkeypatch.setattr("generation.llm.endpoint._FIRST_REST", 0)
    ledger = Tally([Usage()])
    with calling(lambda _call: (200, trickling()), ledger, llm_seconds=0.2) as (server, endpoint):
        assert endpoint.ask(PROMPT, Said) is None
        assert not endpoint.is_up
        server.released.set()
        eventually(lambda: endpoint.is_up)
    assert ledger.tokens_today() == TOKENS  # so the whole reply was read


def test_one_daily_limit_holds_for_every_worker(database, caplog):
    with calling(lambda _call: SAID, DailyUsage(database), llm_daily_tokens=2 * TOKENS) as (server, endpoint):
        other = Endpoint(Settings(llm_url=server.url, llm_daily_tokens=2 * TOKENS), DailyUsage(database))
        assert [bool(one.ask(PROMPT, Said)) for one in (endpoint, other, endpoint, other)] == [True, True, False, False]
    assert "llm_daily_tokens are used up" in caplog.text
    assert len(server.calls) == 2


def test_only_its_own_key_is_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "someone-elses")
    for settings, sent in (({}, "Bearer none"), ({"llm_key": "ours"}, "Bearer ours")):
        with calling(lambda _call: SAID, **settings) as (server, endpoint):
            endpoint.ask(PROMPT, Said)
        assert server.calls[0].headers["Authorization"] == sent


@pytest.mark.parametrize(
    "number,quote,found",
    [
        (1, "the pool is HEATED", (0, [0])),
        (1, "The pool is ... shuts at 21:00", (0, [0, 1])),
        (7, "Dogs cannot stay here.", (1, [0])),
        (2, "Dogs can stay here.", None),
        (1, "The pool is heated. It is free.", None),
        (1, "pool", None),
        (1, "", None),
    ],
)
def test_a_quote_must_stand_in_a_passage(number, quote, found):
    picks = opinions.picks(Said(evidence=[{"passage": number, "quote": quote}]), OPTIONS)
    assert picks == (found and [opinions.Pick(*found)])


@pytest.mark.parametrize(
    "message,rule,side",
    [
        ("bought three weeks ago", "within 30 days", "below"),
        ("my order is £62", "Free for orders over £50.", "above"),
        ("купил 6 недель назад", "в течение 30 дней", "above"),
        ("bought 1 month ago", "within 31 days", None),
        ("it has been 6 days", "within 5 working days", None),
        ("it has been 20 days", "within 14 days, or 30 days for members", None),
        ("bought over three weeks ago", "within 30 days", None),
        ("my order is $62", "Free for orders over £50.", None),
    ],
)
def test_a_figure_is_held_against_a_limit(message, rule, side):
    assert getattr(compared(message, rule), "side", None) == side


def test_only_a_figure_that_meets_the_rule_is_put_in_its_words():
    rule = "Bags of no more than 23 kg are free."
    assert compared("mine is 20 kg, is it free", rule).meeting == "mine is no more than 23 kg, is it free"
    assert compared("mine is 25 kg, is it free", rule).meeting == ""


@pytest.mark.parametrize("language", packs.languages())
def test_a_model_that_reads_well_earns_the_right_to_rescue_and_overrule(tmp_path, language):
    with calling(lambda call: call.by_the_book()) as (server, endpoint):
        record = Trial(endpoint, language, tmp_path).earned()
        assert Trial(endpoint, language, tmp_path).earned() == record == Record(16, 8, 8, 0, 0, 0)
    assert len(server.calls) == 16
    assert record.picked(0.001) > 0.5 > record.passed_over(0.84)


@pytest.mark.parametrize(
    "says",
    [
        lambda _call: NOTHING,
        lambda _call: "Happy to help!",
        lambda call: call.by_the_book() if call.by_the_book()["evidence"] else call.quoting(call.passages[0]["text"]),
    ],
    ids=["never picks", "no JSON", "always picks"],
)
def test_a_weak_model_earns_no_say(tmp_path, says):
    with calling(says) as (_, endpoint):
        trial = Trial(endpoint, "en", tmp_path)
        assert trial.earned() is None and not trial.record().has_a_say


def test_a_trial_goes_on_after_a_failure_and_anew_for_another_model(tmp_path):
    with calling(lambda call: refusal(503, "Busy") if len(server.calls) == 5 else call.by_the_book()) as (
        server,
        endpoint,
    ):
        with pytest.raises(ServerError):
            Trial(endpoint, "en", tmp_path).finish()
        assert Trial(endpoint, "en", tmp_path).finish().has_a_say
        assert len(server.calls) == 17
        endpoint.model = "another"
        assert Trial(endpoint, "en", tmp_path).record() is None


def test_a_real_server():
    """It has no structured output, and says so in its own way."""
    port, model = free_port(), "HuggingFaceTB/SmolLM2-135M-Instruct"
    command = [Path(ASKWELL).with_name("transformers"), "serve", model, "--host", "127.0.0.1", "--device", "cpu"]

    def is_up():
        with suppress(OSError):
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health").status

    with subprocess.Popen([*command, "--port", str(port)]) as server:
        try:
            eventually(is_up)
            ledger = Tally([Usage()])
            endpoint = Endpoint(Settings(llm_url=f"http://127.0.0.1:{port}/v1", llm_model=model), ledger)
            endpoint.insist(Prompt("test", "Answer in one word.", {"question": "What is the capital of France?"}), Said)
            assert ledger.tokens_today() > 20 and endpoint.is_up
        finally:
            server.kill()
