"""The database: SQLite in the user's data folder, or what BPNN_DATABASE_URL names."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select

from bpnn.classroom.location import default_file
from bpnn.errors import InputError

REST_SECONDS = 2.0  # after a failure nobody waits for the database, for so long
WAIT_SECONDS = 4
_MIGRATION_LOCK = 0x62706E6E
_migrating = threading.Lock()  # Alembic's context is one for the whole process


class StoreDownError(InputError):
    """The database cannot be used for now."""


class Store:
    """It connects, and brings the schema up to date, when it is first used."""

    def __init__(self, url: str = "") -> None:
        self._url = url
        self._engine: Engine | None = None
        self._down: tuple[float, str] = 0.0, ""  # until when, and why

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """When it ends, what it wrote is on the disk."""
        if time.monotonic() < self._down[0]:
            raise StoreDownError(self._down[1])
        try:
            with self._ready().begin() as connection:
                yield connection
        except exc.IntegrityError:
            raise
        except (exc.SQLAlchemyError, OSError, CommandError, ImportError) as error:
            self._down = time.monotonic() + REST_SECONDS, _why(error)
            logging.getLogger(__name__).warning("%s (%s)", self._down[1], getattr(error, "orig", type(error).__name__))
            raise StoreDownError(self._down[1]) from None

    def forget_deleted(self) -> None:
        """SQLite's log would hold old copies of the rows for a while."""
        with self.transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()

    def _ready(self) -> Engine:
        if self._engine is None:
            with _migrating:
                if time.monotonic() < self._down[0]:  # the thread before this one has just failed
                    raise StoreDownError(self._down[1])
                self._engine = self._engine or _migrated(_engine_for(self._url))
        return self._engine


def _why(error: Exception) -> str:
    if isinstance(error, CommandError):
        return "The classes were stored by a newer bpnn. Upgrade this server."
    if isinstance(error, exc.ArgumentError | ImportError):
        return "BPNN_DATABASE_URL is not valid. It should begin with postgresql:// or sqlite:///"
    return "The server cannot reach its store of classes just now."


def _engine_for(named: str) -> Engine:
    if not named:
        default_file().parent.mkdir(0o700, parents=True, exist_ok=True)
        default_file().touch(0o600)
    try:
        url = make_url(named) if named else URL.create("sqlite", database=str(default_file()))
    except ValueError:  # its message would quote a part of the address, which may be the password
        raise exc.ArgumentError from None
    options: dict[str, Any] = {"hide_parameters": True, "pool_timeout": WAIT_SECONDS}  # parameters hold names
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        limits = {"connect_timeout": WAIT_SECONDS, "tcp_user_timeout": 1000 * WAIT_SECONDS}
        return create_engine(url, pool_pre_ping=True, connect_args=limits, **options)
    engine = create_engine(url, connect_args={"timeout": WAIT_SECONDS}, **options)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: Any) -> None:
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")

    return engine


def _migrated(engine: Engine) -> Engine:
    """Replicas that start together take turns."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(config, "head")
    return engine
