import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, event, inspect, text
from sqlmodel import Session, create_engine

from core.errors import AskwellError

REVISION = "0002"  # the newest migration; knowing it saves importing Alembic at each start
MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    def __init__(self, path: Path) -> None:
        self.engine = create_engine(
            f"sqlite:///{path}", connect_args={"timeout": 30}, json_serializer=partial(json.dumps, ensure_ascii=False)
        )
        event.listen(self.engine, "connect", _configure)
        # SQLite makes a second writer sleep and poll; a lock hands over at once.
        self._writing = threading.Lock()
        with FileLock(f"{path}.lock"), self.engine.begin() as connection:
            if _revision(connection) != REVISION:
                _migrate(connection, path)

    def read(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._writing, Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def scrub(self) -> None:
        """Deleted rows linger in the write-ahead log until it is emptied."""
        with self._writing, self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _configure(connection: Any, _record: Any) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))


def _migrate(connection: Connection, path: Path) -> None:
    from alembic import command
    from alembic.config import Config

    if (_revision(connection) or "") > REVISION:
        raise AskwellError(f"{path} was written by a newer Askwell. Upgrade Askwell to open it.")
    # Python's sqlite3 opens no transaction for DDL, and an interrupted migration would leave half its tables.
    connection.exec_driver_sql("BEGIN")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
