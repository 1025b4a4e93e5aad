import os

import pytest
from hypothesis import settings

from tests.helpers import Person, bot_in, demo_copy
from tests.telegram_server import TelegramServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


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
    return bot_in(demo_copy(tmp_path_factory.mktemp("demo")))


@pytest.fixture
def customer(demo):
    return Person(demo)


@pytest.fixture
def telegram():
    server = TelegramServer()
    yield server
    server.close()
