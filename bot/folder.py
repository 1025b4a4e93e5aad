"""A bot is a folder."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

import data
from core.errors import AskwellError
from core.scope import scope_of
from core.settings import Settings
from core.settings_files import SETTINGS_FILE
from retrieval.folder import Found, files_in

DEMO = data.FOLDER / "demo"
_FILES = ("domain.yml", "domain.yaml", "graph.yml", "endpoints.yml", "cases.jsonl")
_FOLDERS = ("data", "domain", "messages", "tests")
_SIGNS_OF_A_BOT = ("askwell.toml", "knowledge", "domain.yml", "domain.yaml", "domain", "data/nlu.yml", "data/nlu")


@dataclass(frozen=True)
class BotFolder:
    path: Path

    @classmethod
    def find(cls, given: Path | None) -> "BotFolder":
        if given and not given.is_dir():
            raise AskwellError(f"There is no folder {given}. `askwell init {given}` makes a bot there.")
        return cls((given or (Path() if cls(Path()).is_a_bot else DEMO)).resolve())

    @property
    def is_a_bot(self) -> bool:
        return any((self.path / sign).exists() for sign in _SIGNS_OF_A_BOT)

    @property
    def is_demo(self) -> bool:
        return self.path == DEMO.resolve()

    def refuse_if_demo(self) -> None:
        if self.is_demo:
            raise AskwellError("The demo's files are part of the installation. `askwell init` makes a bot of your own.")

    @property
    def knowledge(self) -> Path:
        return self.path / "knowledge"

    def knowledge_files(self, restricted: Collection[str] = ()) -> dict[str, Found]:
        """By their path in the folder. A link to a restricted file is left out, since a copy of it would be open."""
        found = files_in(self.knowledge, restricted).items()
        return {f"knowledge/{path}": file for path, file in found if file.scope == scope_of(path, restricted)}

    def dialogue_files(self) -> dict[str, Found]:
        """The rest of what the operator wrote, without the settings."""
        found = {name: Found.at(self.path / name) for name in _FILES if (self.path / name).is_file()}
        for name in _FOLDERS:
            found |= {f"{name}/{path}": file for path, file in files_in(self.path / name, ()).items()}
        return found

    def own_files(self, restricted: Collection[str] = ()) -> dict[str, Path]:
        """All that the operator wrote, but for the secrets."""
        files = {
            name: file.location for name, file in (self.knowledge_files(restricted) | self.dialogue_files()).items()
        }
        return files | {path.name: path for path in self.path.glob(SETTINGS_FILE)}

    def make_folders(self, names: Collection[str]) -> None:
        """In knowledge/. A restricted folder must exist even if it is empty."""
        for place in map(self.place_of, names):
            if not place.exists():
                place.mkdir(parents=True, exist_ok=True)

    def place_of(self, name: str) -> Path:
        """Of a folder in knowledge/, whose name may be written in either case."""
        place = self.knowledge
        for part in Path(name).parts:
            place = next((one for one in place.glob("*") if one.name.casefold() == part.casefold()), place / part)
        return place

    def misnamed(self) -> list[str]:
        """Such as Knowledge/ or .env.txt, which are not read."""
        known = {*_FILES, *_FOLDERS, SETTINGS_FILE, ".env", "knowledge"}
        meant = {path.name: path.name.lower().removesuffix(".txt") for path in self.path.iterdir()}
        return [
            f"{name} is not read. Rename it {proper}."
            for name, proper in meant.items()
            if proper in known and not (self.path / proper).exists()
        ]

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
        try:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AskwellError(
                f"Askwell keeps its database in {state}, but cannot write there: {error.strerror}."
            ) from None
        return state
