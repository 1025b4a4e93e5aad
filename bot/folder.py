"""A bot is a folder."""

from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

import data
from core.errors import AskwellError
from core.settings import Settings

DEMO = data.FOLDER / "demo"
_SIGNS_OF_A_BOT = ("askwell.toml", "knowledge", "domain.yml", "domain.yaml", "domain", "data/nlu.yml", "data/nlu")


@dataclass(frozen=True)
class BotFolder:
    path: Path
    is_workers: bool = False  # a worker has its own copy of the knowledge, and its own index

    @classmethod
    def find(cls, given: Path | None) -> "BotFolder":
        if given and not given.is_dir():
            raise AskwellError(f"There is no folder {given}. `askwell init {given}` makes a bot there.")
        is_here = any(Path(sign).exists() for sign in _SIGNS_OF_A_BOT)
        return cls((given or (Path() if is_here else DEMO)).resolve())

    @property
    def is_demo(self) -> bool:
        return self.path == DEMO.resolve()

    @property
    def knowledge(self) -> Path:
        return (self.state() if self.is_workers else self.path) / "knowledge"

    def database(self, settings: Settings) -> Path | str:
        if not settings.database_url:
            return self.state() / "askwell.db"
        if not (url := settings.database_url.get_secret_value().strip()).startswith("postgres"):
            raise AskwellError("ASKWELL_DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")
        return url

    def service_lock(self) -> Path:
        return self.state() / "serve.lock"

    def state(self) -> Path:
        """The demo is part of the installation, which may be read-only, so its state lives with the user."""
        state = user_data_path("askwell") / "demo" if self.is_demo else self.path / ".askwell"
        own = state / "worker" if self.is_workers else state
        try:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
            own.mkdir(exist_ok=True)
        except OSError as error:
            raise AskwellError(
                f"Askwell keeps its database in {state}, but cannot write there: {error.strerror}."
            ) from None
        return own
