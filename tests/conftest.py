import os
from itertools import count

import pytest
from hypothesis import settings

from bot.store.database import Database
from tests.console import console_of
from tests.helpers import Person, bot_in, demo_copy
from tests.postgres import INITDB, Postgres
from tests.telegram_server import TelegramServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
_CHATS = count(10_000)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """A developer's token and settings stay out of the tests; the model cache is shared."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ASKWELL_") and name != "ASKWELL_CACHE"]:
            patch.delenv(name)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory, _own_environment):
    return bot_in(demo_copy(tmp_path_factory.mktemp("demo")), judged=True)


@pytest.fixture
def customer(demo):
    return Person(demo)


@pytest.fixture
def telegram():
    server = TelegramServer()
    yield server
    server.close()


@pytest.fixture(scope="session")
def postgres():
    if not INITDB:
        pytest.skip("PostgreSQL is not installed, so storage on it and workers are not tested")
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def database_url(request):
    """Empty for SQLite."""
    return request.getfixturevalue("postgres").new_database() if request.param == "PostgreSQL" else ""


@pytest.fixture
def database(database_url, tmp_path):
    opened = Database(database_url or tmp_path / "askwell.db")
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def served(tmp_path_factory, _own_environment):
    """The demo with a restricted folder and an operators' group, in a real `askwell serve`."""
    folder = demo_copy(
        tmp_path_factory.mktemp("served"), {"knowledge/staff/codes.md": "# Safe\n\nThe safe's code is 4417."}
    )
    server, variables = TelegramServer(), {"ASKWELL_OPERATORS_CHAT": "-900", "ASKWELL_RESTRICTED": '{"staff": [7]}'}
    with console_of(folder, server, **variables) as process:
        yield process
    server.close()


@pytest.fixture
def chat():
    """A Telegram user that no other test has been."""
    return next(_CHATS)
