"""What fuzz/gallery.py has found: files whose checksums are right, but not their contents."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from hwfast import Gallery
from hwfast.errors import GalleryError
from hwfast.gallery.arrays import pack, unpack

COLUMNS = "dtype, shape, checksum, data"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_grouping_ends_when_a_description_is_not_a_number(world, tmp_path):
    path = tmp_path / "words.db"
    with Gallery(path, "word-lvq", epochs=1) as gallery:
        gallery.enroll(world.files[:4], world.writers[:4], jobs=1)
    with closing(sqlite3.connect(path)) as sql, sql:
        stored = unpack(*sql.execute(f"SELECT {COLUMNS} FROM descriptions").fetchone())
        forged = pack(np.full_like(stored, np.nan))
        sql.execute(f"UPDATE descriptions SET ({COLUMNS}) = (?, ?, ?, ?) WHERE id = 1", forged)
    with Gallery(path) as gallery, pytest.raises(GalleryError, match="not a number"):
        gallery.cluster(world.queries[:2], jobs=1)


def test_options_cannot_ask_for_an_endless_fit(enrolled):
    with closing(sqlite3.connect(enrolled)) as sql, sql:
        options = json.dumps({"epochs": 2**30})
        sql.execute("UPDATE gallery SET method = 'word-lvq', options = ?", (options,))
    with pytest.raises(GalleryError, match="epochs must be"):
        Gallery(enrolled)
