"""One interface to SQLite and PostgreSQL."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, Engine, Float, StaticPool, event, exc, inspect, literal_column, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlmodel import Session, SQLModel, create_engine

from core.errors import AskwellError

REVISION = "0004"  # the newest migration; knowing it saves importing Alembic at each start
MIGRATIONS = Path(__file__).parent / "migrations"
# A lock, a restart or a full disk: no fault of the message, and worth trying again.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
# The drivers also file a statement's own faults under those, and no wait would mend them.
_SQLITE_FAULTS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISUSE, sqlite3.SQLITE_RANGE)
_POSTGRESQL_FAULTS = ("26", "27", "2F", "38", "39", "3B", "54")  # classes of SQLSTATE
_OLDEST_SQLITE = (3, 24)  # for ON CONFLICT DO UPDATE

_OPTIONS: dict[str, Any] = {
    "json_serializer": partial(json.dumps, ensure_ascii=False),
    "hide_parameters": True,  # they hold users' messages, and errors are logged
}
_POOL: dict[str, Any] = {"max_overflow": 30}
_MIGRATION_LOCK, _SERVICE_LOCK = 0x41534B01, 0x41534B02


class Database:
    def __init__(self, location: Path | str | sqlite3.Connection) -> None:
        """A SQLite file, a PostgreSQL URL, or the one connection to a file that has no name."""
        self.is_shared = isinstance(location, str)
        self.engine = _postgresql(location) if isinstance(location, str) else _sqlite(location)
        event.listen(self.engine, "handle_error", _as_programming_error, retval=True)
        self.name: object = location if isinstance(location, Path) else "in the backup"
        if self.is_shared:
            self.name = self.engine.url.set(drivername="postgresql", query={})
        self._reading = self.engine.execution_options(isolation_level="AUTOCOMMIT") if self.is_shared else self.engine
        # SQLite makes a second writer sleep and poll; a lock hands over at once.
        self._writing: AbstractContextManager[Any] = nullcontext() if self.is_shared else threading.Lock()
        # Workers' own clocks may disagree.
        seconds = "extract(epoch FROM now())" if self.is_shared else "((julianday('now') - 2440587.5) * 86400)"
        self.clock = literal_column(seconds, Float)
        try:
            opening = FileLock(f"{location}.lock") if isinstance(location, Path) else nullcontext()
            with opening, self.engine.begin() as connection:
                self._migrate(connection)
        except exc.DatabaseError as error:
            raise AskwellError(f"The database {self.name} cannot be opened: {cause(error)}") from None

    def read(self) -> Session:
        return Session(self._reading)

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._writing, Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Everything as it was at one moment, while others go on writing."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if self.is_shared else "BEGIN")
            yield connection

    @contextmanager
    def sole_service(self) -> Iterator[bool]:
        """Whether this is the only `serve` on the database. Two would send each reply twice."""
        with self._reading.connect() as connection:
            try:
                yield not self.is_shared or bool(
                    connection.scalar(text(f"SELECT pg_try_advisory_lock({_SERVICE_LOCK})"))
                )
            finally:
                connection.invalidate()

    def insert(self, table: type[SQLModel]) -> Any:
        """With `on_conflict_do_nothing` and `on_conflict_do_update`, which SQLAlchemy keeps apart for each database."""
        return resolve_name(f"sqlalchemy.dialects.{self.engine.dialect.name}:insert")(table)

    def scrub(self) -> None:
        """Deleted rows linger in SQLite's write-ahead log until it is emptied."""
        if not self.is_shared:
            with self._writing, self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self, connection: Connection) -> None:
        if self.is_shared:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
        is_new = not inspect(connection).has_table("alembic_version")
        revision = "" if is_new else connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
        if revision > REVISION:
            raise AskwellError(f"The database {self.name} was written by a newer Askwell. Upgrade Askwell to open it.")
        if revision == REVISION:
            return
        from alembic import command
        from alembic.config import Config

        if not self.is_shared:  # sqlite3 opens no transaction for DDL, and an interruption would leave half the tables
            connection.exec_driver_sql("BEGIN")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def cause(error: Exception) -> str:
    """The driver's first line. The later ones may quote a row."""
    return str(getattr(error, "orig", None) or error).partition("\n")[0]


def _as_programming_error(context: ExceptionContext) -> Exception | None:
    error = context.original_exception
    is_fault = getattr(error, "sqlite_errorcode", None) in _SQLITE_FAULTS
    is_fault |= (getattr(error, "sqlstate", None) or "").startswith(_POSTGRESQL_FAULTS)
    if is_fault and isinstance(context.sqlalchemy_exception, OUTAGES):
        return exc.ProgrammingError(context.statement, None, error)
    return None


def _sqlite(location: Path | sqlite3.Connection) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise AskwellError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Askwell needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Use a Python from uv, conda-forge or a newer system."
        )
    if isinstance(location, Path):
        journal = "WAL"
        engine = create_engine(f"sqlite:///{location}", connect_args={"timeout": 30}, **_POOL, **_OPTIONS)
    else:
        journal = "MEMORY"
        engine = create_engine("sqlite://", creator=lambda: location, poolclass=StaticPool, **_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        for pragma in (f"journal_mode = {journal}", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: str) -> Engine:
    # A frozen worker's open transaction would hold its locks for ever.
    arguments = {"connect_timeout": 5, "options": "-c idle_in_transaction_session_timeout=10s -c timezone=UTC"}
    try:
        location = make_url(url).set(drivername="postgresql+psycopg")
        return create_engine(location, connect_args=arguments, pool_pre_ping=True, **_POOL, **_OPTIONS)
    except (exc.ArgumentError, ValueError):
        raise AskwellError("ASKWELL_DATABASE_URL must look like postgresql://user:password@host/database.") from None
    except ImportError:
        raise AskwellError("PostgreSQL needs an extra. In Askwell's checkout: pip install '.[postgres]'") from None
