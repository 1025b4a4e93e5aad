"""Searching, counting, masking and exporting the log."""

import csv
import io
import json
import random
import re
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlmodel import select

from bot.channels.rate_limit import RateLimit
from bot.review import figures, queue, search
from bot.review.filing import file_new
from bot.review.masking import masked
from bot.store import personal_data, retention
from bot.store.schema import Feedback, TurnTerm
from core.files.spreadsheet import as_written, csv_lines
from tests.helpers import Person, askwell, bot_in
from tests.made_up_log import made_up_log


def test_every_mix_of_filters_finds_what_a_plain_scan_finds(database, monkeypatch):
    monkeypatch.setattr(search, "_LOOKED_AT", 40)
    monkeypatch.setattr(search, "_AT_ONCE", 15)
    made_up_log(database, 600, ["red bikes", "blue bike", "red bell", "what about bells"], days=10)
    while file_new(database):
        pass
    everything, chance = list(search.find_all(database, search.Filters())), random.Random(0)
    assert len(everything) == 600
    day = datetime.now().astimezone().date() - timedelta(days=4)
    conditions = {
        ("search", "Red"): lambda one: "red" in one.turn.text,
        ("route", "faq"): lambda one: one.turn.route == "faq",
        ("status", "declined"): lambda one: one.turn.status == "declined",
        ("user", everything[0].user.id): lambda one: one.user.id == everything[0].user.id,
        ("outcome", "answered"): lambda one: one.turn.status == "answered" and one.turn.route != "dialogue",
        ("confidence", "low"): lambda one: one.turn.confidence < 0.5,
        ("feedback", "down"): lambda one: one.helpful is False,
        ("since", day): lambda one: one.turn.created_at.astimezone().date() >= day,
        ("until", day): lambda one: one.turn.created_at.astimezone().date() <= day,
    }
    for _ in range(40):
        chosen = chance.sample(list(conditions), chance.randint(1, 3))
        wanted = [one.turn.id for one in everything if all(conditions[key](one) for key in chosen)]
        assert [one.turn.id for one in search.find_all(database, search.Filters(**dict(chosen)))] == wanted, chosen
        with database.read() as session:
            assert search.total(session, search.Filters(**dict(chosen))) == (len(wanted), True), chosen
    with database.read() as session:
        total = figures.since(session)
        assert sum(total.turns.values()) == 600
        assert total.declined == sum(one.turn.status == "declined" for one in everything)
        assert total.counts["down"] == sum(one.helpful is False for one in everything)
        assert (
            sum(day.declined for day in figures.by_day(session, day - timedelta(9), day + timedelta(4)).values())
            == total.declined
        )


def test_totals_follow_the_log_when_turns_are_erased_or_expire(database):
    made_up_log(database, 300, ["red bikes"], days=10)
    file_new(database, 1000)
    with database.write() as session:
        personal_data.erase(session, "telegram:25")
    retention.expire(database, turn_days=6, media_days=None)
    for asked in ({}, {"outcome": "answered"}, {"feedback": "up"}, {"source": "faq.csv"}):
        filters = search.Filters(**asked)
        with database.read() as session:
            assert 0 < search.total(session, filters)[0] == len(list(search.find_all(database, filters))) < 180
    with database.read() as session:
        assert sum(figures.since(session).turns.values()) == 300


def test_search_finds_what_is_shown(demo, customer):
    asked = customer("Ёлка? ring me on +44 (7700) 900-321").turn_id
    answered = customer("how much is a full service").turn_id
    with demo.database.write() as session:
        personal_data.remember_name(session, customer.address.user_id, "Пётр Quill", "pq_rides")
    while file_new(demo.database):
        pass

    def found(**filters):
        return {one.turn.id for one in search.find_all(demo.database, search.Filters(**filters))} & {asked, answered}

    for text in ("07700900321", "07700 900 321", "900321", "елка", "ёлки"):
        assert found(search=text) == {asked}, text
    assert found(search="£75") == {answered}
    for filters in ({"search": "петр"}, {"search": "@pq_rides"}, {"user": "@PQ_rides"}, {"user": "пётр quill"}):
        assert found(**filters) == {asked, answered}, filters
    customer("/forget")
    with demo.database.read() as session:
        assert not session.exec(select(TurnTerm).where(TurnTerm.term == "quill")).all()


def test_a_changed_vote_is_counted_once(demo, customer):
    while file_new(demo.database):
        pass

    def state():
        file_new(demo.database)
        with demo.database.read() as session:
            return figures.since(session, date.min).counts["down"], queue.open_turns(session)

    turn_id, before = customer("how much is a full service").turn_id, state()
    for helpful, added in ((False, 1), (False, 1), (True, 0)):
        with demo.database.write() as session:
            session.merge(Feedback(turn_id=turn_id, helpful=helpful))
        assert state() == (before[0] + added, before[1] + added)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("write to o'neil+shop@mail.example.co.uk.", "write to [email]."),
        ("+7 (912) 345-67-89 or 07700900123", "[phone] or [phone]"),
        ("card 4111 1111 1111 1111, 3782-822463-10005", "card [card], [card]"),
        ("on 2027-01-04 555.123.4567 10:30", "on 2027-01-04 [phone] 10:30"),
        ("£1,150 on 04.01.2027 at 9:30, order 12345", "£1,150 on 04.01.2027 at 9:30, order 12345"),
    ],
)
def test_masking(text, shown):
    assert masked({"slots": [text]}) == {"slots": [shown]}


@given(st.lists(st.text("0123456789", min_size=3, max_size=4), min_size=3, max_size=4), st.sampled_from(["", " ", "-"]))
def test_no_long_number_survives_masking(groups, separator):
    assert masked(f"it is {separator.join(groups)}.") in ("it is [phone].", "it is [card].")


@given(st.lists(st.text(st.sampled_from("=+-@\t\r\n \",a(1'")), min_size=2, max_size=4))
def test_cells_come_back_whole_and_never_as_formulas(cells):
    [row] = csv.reader(io.StringIO("".join(csv_lines([cells]))[1:], newline=""))
    assert list(map(as_written, row)) == cells
    assert not any(
        cell.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"-[\d,]+", cell) for cell in row
    )


@given(st.lists(st.floats(0, 40), max_size=40))
def test_a_rate_limit_refuses_exactly_what_is_over_it(gaps):
    now, allowed = [0.0], []
    limit = RateLimit(3, lambda: now[0])
    for gap in gaps:
        now[0] += gap
        has_room = sum(time > now[0] - 60 for time in allowed) < 3
        assert limit.allows("a") == has_room
        allowed += now * has_room


def test_the_logs_command(tmp_path):
    person = Person(bot_in(tmp_path))
    for text in ("hello", "my email is ada@example.com", "\x1b[2Jany canoes"):
        person(text)
    listed = askwell("logs", "--bot", tmp_path).stdout
    assert listed.index("hello") < listed.index("[email]") < listed.index("canoes")
    assert "ada@" not in listed + askwell("logs", "--bot", tmp_path, "--format", "csv").stdout
    assert "\x1b" not in listed
    [line] = askwell("logs", "emails", "--bot", tmp_path, "--format", "jsonl", "--unmasked").stdout.splitlines()
    assert json.loads(line)["text"] == "my email is ada@example.com"
    assert "--route" in askwell("logs", "--bot", tmp_path, "--route", "nowhere").stderr
