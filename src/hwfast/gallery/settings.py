"""The record of how a gallery's pages were described, so that unlike pages are never compared."""

import json
import sqlite3
from dataclasses import asdict
from typing import Any

from hwfast.gallery.database import Database
from hwfast.gallery.schema import typed
from hwfast.methods import DEFAULT_METHOD, make_method
from hwfast.methods.base import Method


def open_method(
    database: Database, name: str | None, options: dict[str, Any], *, create: bool
) -> Method:
    """Open or create the file, and give its method. What is not asked for is as recorded."""
    if database.is_vacant():
        if not create:
            cause = "is an empty file, not a gallery" if database.path.exists() else "no such file"
            raise database.error(f"{cause}; enrolling scans makes a gallery")
        settings = _settings(make_method(name or DEFAULT_METHOD, **options))
        database.create(lambda sql: sql.execute("INSERT INTO gallery VALUES (?,?,?,0)", settings))
    database.check_layout()
    with database.reading() as sql:
        recorded, _ = _recorded(database, sql)
        inherited = asdict(recorded) if name in (None, recorded.name) else {}
        method = make_method(name or recorded.name, **inherited | options)
        if method != recorded and _has_pages(sql):
            raise _mismatch(database, recorded, method)
    return method


def check_method(database: Database, sql: sqlite3.Connection, method: Method) -> None:
    """Raise unless `method` describes pages as the gallery's were described."""
    if not _has_pages(sql):
        return
    recorded, version = _recorded(database, sql)
    if recorded != method:
        raise _mismatch(database, recorded, method)
    if version != method.version:
        raise database.error(
            f"its pages were described by version {version} of {method.name}, and this hwfast has"
            f" version {method.version}; enrol the scans in a new gallery"
        )


def is_current(database: Database, sql: sqlite3.Connection, method: Method) -> bool:
    """Whether there are pages, and this version of `method` described them."""
    return _has_pages(sql) and _recorded(database, sql) == (method, method.version)


def claim_method(database: Database, sql: sqlite3.Connection, method: Method) -> None:
    """Check the method of pages about to be added. An empty gallery takes any."""
    check_method(database, sql, method)
    if not _has_pages(sql):
        sql.execute("UPDATE gallery SET method=?, method_version=?, options=?", _settings(method))


def _has_pages(sql: sqlite3.Connection) -> bool:
    return sql.execute("SELECT 1 FROM pages LIMIT 1").fetchone() is not None


def _settings(method: Method) -> tuple[str, int, str]:
    options = json.dumps(asdict(method), default=lambda number: number.item())  # NumPy's numbers
    return method.name, method.version, options


def _recorded(database: Database, sql: sqlite3.Connection) -> tuple[Method, int]:
    row = sql.execute("SELECT method, method_version, options FROM gallery").fetchone()
    name, version, text = typed(row, str, int, str)
    try:
        options = {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(text).items()}
        return make_method(name, **options), version
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise database.error(f"is damaged or needs a newer hwfast: {error}") from None


def _mismatch(database: Database, recorded: Method, asked: Method) -> Exception:
    was, wanted = recorded.name, asked.name
    if was == wanted:
        differing = [name for name, v in asdict(asked).items() if v != getattr(recorded, name)]
        was, wanted = (
            ", ".join(f"{name}={getattr(method, name)}" for name in differing)
            for method in (recorded, asked)
        )
    return database.error(f"was made with {was}, not {wanted}; use another gallery for that")
