import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from bot.folder import BotFolder
from bot.wiring import build_bot
from core.errors import AskwellError
from core.models.budget import Budget, Priority, working_at
from core.models.cache import revision
from core.models.registry import Models
from core.scope import PUBLIC, scopes_for
from core.settings import Settings
from retrieval.index import Index
from tests.helpers import Person, bot_in, eventually, write

FILES = {"knowledge/a.md": "The gate code is 1111.", "knowledge/sub/b.txt": "The canteen opens at 7:30."}


def test_only_changed_files_are_read_again(tmp_path):
    assert bot_in(tmp_path, FILES).changes.read == ["a.md", "sub/b.txt"]
    assert not bot_in(tmp_path).changes
    (tmp_path / "knowledge/sub/b.txt").unlink()
    bot = bot_in(tmp_path, {"knowledge/a.md": "The gate code is 2222."})
    assert (bot.changes.read, bot.changes.removed) == (["a.md"], ["sub/b.txt"])
    assert Person(bot)("what is the gate code").values == ["2222"]
    assert Person(bot)("when does the canteen open").status == "declined"


def test_a_bad_file_is_named_and_litter_is_passed_over(tmp_path):
    litter = {"knowledge/.hidden.md": "x", "knowledge/~$lock.docx": "x", "knowledge/.git/c.md": "x"}
    files = bot_in(tmp_path, FILES | litter | {"knowledge/bad.pdf": "x"}).knowledge.search.files
    assert {path: bool(file.problem) for path, file in files.items()} == {
        "a.md": False,
        "bad.pdf": True,
        "sub/b.txt": False,
    }


def test_an_interrupted_run_leaves_the_old_index_whole(tmp_path):
    before = bot_in(tmp_path, FILES).knowledge.search.files
    write(tmp_path, dict.fromkeys(FILES, "Changed."))

    def interrupted(items, _description):
        yield items[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_bot(BotFolder(tmp_path), Settings(), interrupted)
    index = Index(tmp_path / ".askwell")
    assert index.files() == before
    assert index.matching(["gate"], PUBLIC, 5)


def damage(index, table):
    """Overwrite the first page of one table, as a bad sector would."""
    [(page,)] = index.connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    index.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with index.path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize("table", ["files", "passages", "vectors", "keywords_data"])
def test_a_damaged_page_is_found_and_the_index_rebuilt(tmp_path, table):
    damage(bot_in(tmp_path, FILES).knowledge.index, table)
    bot = bot_in(tmp_path)
    assert not bot.knowledge.index.is_damaged()
    assert Person(bot)("what is the gate code").values == ["1111"]


def test_damage_met_in_a_turn_costs_the_user_no_answer(tmp_path):
    bot = bot_in(tmp_path, FILES)
    damage(bot.knowledge.index, "passages")
    with ThreadPoolExecutor(1) as thread:  # whose connection has no page in its cache
        assert thread.submit(Person(bot), "what is the gate code").result().values == ["1111"]


def test_every_default_model_has_its_revision_pinned():
    names = [model.name for model in Models(Settings()).fetchable() if "/" in model.name]
    assert len(names) > 8
    assert all(len(revision(name) or "") == 40 for name in names)


def test_restricting_a_folder_hides_it_from_answers_and_spelling(tmp_path):
    secret = {"knowledge/Staff/a.csv": "question,answer\nWhat is project Zephyrine?,A merger."}
    assert Person(bot_in(tmp_path, FILES | secret))("what is project zephyrine").values == ["A merger."]
    (tmp_path / "knowledge/link.csv").symlink_to(tmp_path / "knowledge/Staff/a.csv")
    bot = bot_in(tmp_path, {"askwell.toml": "[restricted]\nstaff = [1]"})
    for text in ("what is project zephyrin", "/start"):
        shown = Person(bot)(text).model_dump_json().lower()
        assert "zephyrine" not in shown
        assert "merger" not in shown
    assert Person(bot, scopes=scopes_for(["staff"], ["staff"]))("what is project zephyrin").values == ["A merger."]


def test_a_misspelt_restricted_folder_stops_the_bot(tmp_path):
    with pytest.raises(AskwellError, match="no such folder"):
        bot_in(tmp_path, FILES | {"askwell.toml": "[restricted]\nsbu = [1]"})


def test_an_inner_folder_needs_both_grants():
    assert scopes_for(["staff/pay"], ["staff", "staff/pay"]) == PUBLIC
    assert len(scopes_for(["staff", "staff/pay"], ["staff", "staff/pay"])) == 3


def test_text_goes_before_indexing_that_waited_longer():
    budget, order, threads = Budget(1), [], []

    def work(priority):
        with working_at(priority), budget.turn("reader"):
            order.append(priority)

    with budget.turn("reader"):
        for priority in reversed(Priority):
            threads.append(threading.Thread(target=work, args=(priority,)))
            threads[-1].start()
            eventually(lambda: len(budget._waiting) == len(threads))
    for thread in threads:
        thread.join()
    assert order == sorted(Priority)


def test_small_talk_runs_beside_the_judge_and_the_judge_beside_a_recording():
    budget = Budget(2)
    with budget.long_turn("recogniser"), budget.long_turn("judge", Priority.JUDGING), budget.turn("embedder"):
        assert len(budget._running) == 3


def test_renaming_a_restricted_folder_while_running_does_not_open_it(tmp_path, caplog):
    bot = bot_in(tmp_path, FILES | {"askwell.toml": "[restricted]\nsub = [1]"})
    with bot.knowledge.watched():
        (tmp_path / "knowledge/sub").rename(tmp_path / "knowledge/team")
        eventually(lambda: "no such folder" in caplog.text)
        assert Person(bot)("when does the canteen open").status == "declined"


def test_a_crowd_gets_the_same_answers_side_by_side(demo):
    questions = ["how much is the Ridgeway", "can i pay monthly", "who runs the workshop", "when do you open"] * 2
    alone = [Person(demo)(question).text for question in questions]
    budget = demo.models.budget
    with ExitStack() as crowd, ThreadPoolExecutor(8) as threads:
        for _ in range(budget.threads):
            crowd.enter_context(budget.attending())
        assert list(threads.map(lambda question: Person(demo)(question).text, questions)) == alone
