"""The pages and writers of a gallery. Each function runs within its caller's transaction."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from types import NoneType
from typing import Any

from hwfast.batch import Described
from hwfast.gallery.database import as_text
from hwfast.gallery.schema import DamageError, pack, typed
from hwfast.results import EnrolledPage
from hwfast.scans import Crop

_PAGES = (
    "SELECT pages.id, file, page, digest, name, crop"
    " FROM pages LEFT JOIN writers ON writer = writers.id"
)
_TEXT_OR_NONE = (str, NoneType)


def revision(sql: sqlite3.Connection) -> int:
    """A number that rises with every change that could alter an answer."""
    number: int = typed(sql.execute("SELECT revision FROM gallery").fetchone(), int)[0]
    return number


def note_change(sql: sqlite3.Connection, *, keep_model: bool = False) -> None:
    """The model goes in the transaction that outdates it, so a stored model is never stale."""
    sql.execute("UPDATE gallery SET revision = revision + 1")
    if not keep_model:
        sql.execute("DELETE FROM model")


def writer_names(sql: sqlite3.Connection) -> dict[int, str]:
    """By id, which is the order in which the model numbers them."""
    names = dict(sql.execute("SELECT id, name FROM writers ORDER BY id"))
    if set(map(type, names.values())) - {str}:
        raise DamageError("a writer's name is not text")
    return names


def page_counts(sql: sqlite3.Connection) -> dict[str, int]:
    rows = sql.execute(
        "SELECT name, (SELECT count(*) FROM pages WHERE writer = writers.id)"
        " FROM writers ORDER BY name"
    )
    return dict(typed(row, str, int) for row in rows)


def find_writer(sql: sqlite3.Connection, name: str) -> int | None:
    query = "SELECT id FROM writers WHERE name = CAST(? AS TEXT)"
    row = sql.execute(query, (as_text(name),)).fetchone()
    return None if row is None else int(typed(row, int)[0])


def _add_writer(sql: sqlite3.Connection, name: str | None) -> int | None:
    if name is None:
        return None
    sql.execute("INSERT OR IGNORE INTO writers (name) VALUES (CAST(? AS TEXT))", (as_text(name),))
    return find_writer(sql, name)


def rename_writer(sql: sqlite3.Connection, writer: int, name: str) -> None:
    sql.execute("UPDATE writers SET name = CAST(? AS TEXT) WHERE id = ?", (as_text(name), writer))


def find_pages(sql: sqlite3.Connection, where: str = "1", *values: Any) -> dict[int, EnrolledPage]:
    """The pages that meet a condition, by id, in order of enrolment."""
    pages = {}
    for row in sql.execute(f"{_PAGES} WHERE {where} ORDER BY pages.id", values):
        id_, file, page, digest, writer, crop = typed(
            row, int, _TEXT_OR_NONE, int, str, _TEXT_OR_NONE, str
        )
        try:
            pages[id_] = EnrolledPage(
                file, page, digest, writer, Crop.parse(crop) if crop else None
            )
        except ValueError as error:
            raise DamageError(error) from None
    return pages


def find_scan(
    sql: sqlite3.Connection, digest: str, page: int, crop: Crop | None
) -> dict[int, EnrolledPage]:
    return find_pages(sql, "digest = ? AND page = ? AND crop = ?", digest, page, _crop_text(crop))


def find_twin(sql: sqlite3.Connection, described: Described) -> dict[int, EnrolledPage]:
    """The page with this very description: the same pixels, saved in another way."""
    stored = pack(described.description)
    twin = "pages.id IN (SELECT id FROM descriptions WHERE checksum = ? AND data = ?)"
    return find_pages(sql, twin, stored.checksum, stored.data)


def add_page(
    sql: sqlite3.Connection, described: Described, writer: str | None, crop: Crop | None
) -> None:
    place = (_stored_path(described.file), described.page, described.digest, _crop_text(crop))
    added = sql.execute(
        "INSERT INTO pages VALUES (NULL, ?, CAST(? AS TEXT), ?, ?, ?)",
        (_add_writer(sql, writer), *place),
    )
    stored = pack(described.description)
    sql.execute("INSERT INTO descriptions VALUES (?, ?, ?, ?, ?)", (added.lastrowid, *stored))


def label_pages(sql: sqlite3.Connection, pages: Iterable[int], writer: str) -> None:
    id_ = _add_writer(sql, writer)
    sql.executemany("UPDATE pages SET writer = ? WHERE id = ?", ((id_, page) for page in pages))


def move_page(sql: sqlite3.Connection, page: int, file: str) -> None:
    sql.execute("UPDATE pages SET file = CAST(? AS TEXT) WHERE id = ?", (_stored_path(file), page))


def remove_pages(sql: sqlite3.Connection, pages: Iterable[int]) -> None:
    sql.executemany("DELETE FROM pages WHERE id = ?", ((page,) for page in pages))


def drop_writers_without_pages(sql: sqlite3.Connection) -> None:
    sql.execute(
        "DELETE FROM writers WHERE NOT EXISTS (SELECT 1 FROM pages WHERE writer=writers.id)"
    )


def absolute(file: str) -> str:
    """The path by which a file is recorded. It keeps the name of a link, which the user knows."""
    path = Path(file)
    return str(path.parent.resolve() / path.name)


def _stored_path(file: str | None) -> bytes | None:
    return None if file is None else as_text(absolute(file))


def _crop_text(crop: Crop | None) -> str:
    return ",".join(map(str, crop or ()))
