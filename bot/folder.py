"""A bot is a folder."""

from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

import data
from core.errors import AskwellError

DEMO = data.FOLDER / "demo"
_SIGNS_OF_A_BOT = ("askwell.toml", "knowledge", "domain.yml", "domain.yaml", "domain", "data/nlu.yml", "data/nlu")


@dataclass(frozen=True)
class BotFolder:
    path: Path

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
        return self.path / "knowledge"

    def database(self) -> Path:
        return self.state() / "askwell.db"

    def state(self) -> Path:
        """The demo is part of the installation, which may be read-only, so its state lives with the user."""
        state = user_data_path("askwell") / "demo" if self.is_demo else self.path / ".askwell"
        try:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AskwellError(
                f"Askwell keeps its database in {state}, but cannot write there: {error.strerror}."
            ) from None
        return state
