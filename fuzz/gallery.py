"""Fuzzes the opening and querying of galleries with atheris. Run it through tools/fuzz.

Each input damages a copy of a small gallery. Random bytes alone would stop at SQLite's checks and
at the checksums, so most inputs forge the file: they change rows, options and stored arrays, and
put the checksums right. Whatever the file holds, a gallery must answer or raise HwfastError.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["hwfast.gallery", "hwfast.answers", "hwfast.methods"]):
    import hwfast.methods.allograph
    import hwfast.methods.contour
    import hwfast.methods.fragments
    import hwfast.methods.word_geometry
    import hwfast.methods.word_lvq  # noqa: F401
    from hwfast import Gallery, HwfastError, Page
    from hwfast.gallery.arrays import pack, unpack
    from hwfast.synthetic import write_page

# Small models, so that a run is quick. Verifying needs many writers.
GALLERIES = [
    ("allograph", 3, {}),
    ("contour", 12, {}),
    ("contour", 2, {}),
    ("word-lvq", 3, {"epochs": 1}),
    ("word-geometry", 3, {"networks": 1, "epochs": 1}),
    ("fragments", 3, {"shapes": 4}),
]
TABLES = ["gallery", "writers", "pages", "descriptions", "model"]
NUMBERS = [0, 1, -1, 2, 3, 255, 2**31 - 1, 2**31, 2**63 - 1, -(2**63), 0.5, 1e-40, 3e38, 1e300]
NUMBERS += [float("inf"), float("nan")]
TEXTS = ["", *dict.fromkeys(name for name, *_ in GALLERIES), "[]", "{}", "0,0,1,1", "\0"]
DTYPES = ["?", "u1", "i1", "i2", "i4", "i8", "u8", "f2", "f4", "f8"]


def any_value(choose):
    kind = choose.ConsumeIntInRange(0, 3)
    if kind == 0:
        return choose.ConsumeUnicodeNoSurrogates(12)
    return choose.PickValueInList([None, *TEXTS] if kind == 1 else NUMBERS)


def any_row(choose, sql, table):
    rows = sql.execute(f"SELECT rowid FROM {table}").fetchall()
    return choose.PickValueInList(rows or [(0,)])[0]


def change_cell(choose, sql):
    table = choose.PickValueInList(TABLES)
    column = choose.PickValueInList(sql.execute(f"PRAGMA table_info({table})").fetchall())[1]
    value = any_value(choose) if choose.ConsumeIntInRange(0, 7) else choose.ConsumeBytes(8)
    row = any_row(choose, sql, table)
    sql.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, row))


def delete_rows(choose, sql):
    table, relation = choose.PickValueInList(TABLES), choose.PickValueInList(["=", ">="])
    sql.execute(f"DELETE FROM {table} WHERE rowid {relation} ?", (any_row(choose, sql, table),))


def change_option(choose, sql):
    for (text,) in sql.execute("SELECT options FROM gallery").fetchall():
        options = json.loads(text)
        options[choose.PickValueInList([*options] or ["other"])] = any_value(choose)
        sql.execute("UPDATE gallery SET options = ?", (json.dumps(options),))


def altered(choose, array):
    kind = choose.ConsumeIntInRange(0, 6)
    if kind == 0:
        return array.astype(choose.PickValueInList(DTYPES))
    if kind == 1:
        return choose.PickValueInList(
            [array.T, array.ravel(), array[None], array.ravel()[:1].sum()]
        )
    if kind == 2 and array.ndim:
        axis = choose.ConsumeIntInRange(0, array.ndim - 1)
        return array.take(np.arange(choose.ConsumeIntInRange(0, 40)), axis, mode="wrap")
    changed = array.copy()
    start = choose.ConsumeIntInRange(0, array.size)
    places = slice(None) if kind == 3 else slice(start, start + 1)
    changed.reshape(-1)[places] = np.array(choose.PickValueInList(NUMBERS)).astype(array.dtype)
    return changed


def forge_array(choose, sql):
    table = choose.PickValueInList(["model", "model", "descriptions"])
    where, columns = f"WHERE rowid = {any_row(choose, sql, table)}", "dtype, shape, checksum, data"
    for row in sql.execute(f"SELECT {columns} FROM {table} {where}").fetchall():
        with np.errstate(all="ignore"):
            forged = pack(np.asarray(altered(choose, unpack(*row))))
        sql.execute(f"UPDATE {table} SET ({columns}) = (?, ?, ?, ?) {where}", forged)


def drop_model(choose, sql):
    sql.execute("DELETE FROM model")


CHANGES = [change_cell, delete_rows, change_option, forge_array, forge_array, drop_model]


def damaged(choose, image):
    if choose.ConsumeIntInRange(0, 4) == 0:
        image = bytearray(image)
        for _ in range(choose.ConsumeIntInRange(1, 8)):
            # SQLite keeps a block's header at its start and its rows at its end.
            block = choose.ConsumeIntInRange(0, choose.PickValueInList([12, len(image) // 4096]))
            place = block * 4096 + choose.ConsumeIntInRange(-1500, 120)
            image[place % len(image)] = choose.ConsumeIntInRange(0, 255)
        return image[: choose.PickValueInList([None, None, None, -1, -4096, len(image) // 2, 50])]
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as sql:
        sql.deserialize(image)
        for _ in range(choose.ConsumeIntInRange(1, 3)):
            # A change that breaks a constraint, or meets an earlier one's damage, is left out.
            with suppress(sqlite3.Error, AttributeError, IndexError, TypeError, ValueError):
                choose.PickValueInList(CHANGES)(choose, sql)
        return sql.serialize()


QUERIES = [
    lambda gallery, pages: gallery.identify(pages[:1], jobs=1),
    lambda gallery, pages: gallery.identify(pages[:1], per="document", jobs=1),
    lambda gallery, pages: gallery.search(pages[:1], jobs=1),
    lambda gallery, pages: gallery.verify(*pages, jobs=1),
    lambda gallery, pages: gallery.check_claims(pages[:1], "1", jobs=1),
    lambda gallery, pages: gallery.cluster(pages, jobs=1),
    lambda gallery, pages: (gallery.distributions(), gallery.distributions("pages")),
    lambda gallery, pages: (gallery.writers(), gallery.pages()),
]


def small_page(writer, page):
    return Page(write_page(writer, page, lines=2, words=4))


def make_gallery(path, method, writers, options):
    pairs = [(writer, page) for writer in range(1, writers + 1) for page in (1, 2)]
    with Gallery(path, method, **options) as gallery:
        gallery.enroll([small_page(*pair) for pair in pairs], [w for w, _ in pairs], jobs=1)
    image = path.read_bytes()
    path.unlink()
    return image


def main():
    with tempfile.TemporaryDirectory(prefix="hwfast-fuzz-") as folder:
        path = Path(folder, "gallery.db")
        images = [make_gallery(path, *recipe) for recipe in GALLERIES]
        pages = [small_page(1, 3), small_page(2, 3)]

        def try_input(data):
            choose = atheris.FuzzedDataProvider(data)
            query = choose.PickValueInList(QUERIES)
            path.write_bytes(damaged(choose, choose.PickValueInList(images)))
            with suppress(HwfastError), Gallery(path, create=False) as gallery:
                query(gallery, pages)

        atheris.Setup(sys.argv, try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
