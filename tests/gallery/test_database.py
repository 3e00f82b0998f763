"""The file: who may read it, and what happens when it or its disk is not as it should be."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing, suppress
from functools import partial
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from benchmarks.gallery_kills import contents, survive_kills
from hwfast import Gallery, read_page
from hwfast.errors import GalleryError
from hwfast.gallery.arrays import pack, unpack
from hwfast.gallery.database import Database
from hwfast.gallery.file import GalleryFile
from hwfast.synthetic import write_page
from tests.gallery.world import LINES, in_child

NOBODY = 65534


def alter(path, script):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(script)


def use_fully(path, page):
    with Gallery(path, create=False) as gallery:
        gallery.writers()
        gallery.identify(page, jobs=1)
        gallery.search(page, jobs=1)
        gallery.pages()


@given(
    arrays.arrays(
        arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_come_back_as_they_went_in(array):
    *columns, data = pack(array.T)
    back = unpack(*columns, bytes(data))
    assert (back.shape, back.dtype) == (array.T.shape, array.dtype.newbyteorder("<"))
    np.testing.assert_array_equal(back, array.T)


def test_objects_are_never_stored():
    with pytest.raises(TypeError, match="plain numbers"):
        pack(np.array([print]))


@pytest.mark.parametrize("placeholder", [False, True])
def test_only_the_owner_can_read_the_file_and_its_journal(tmp_path, placeholder):
    path = tmp_path / "odd ?#% name.db"
    umask = os.umask(0)
    try:
        if placeholder:
            path.touch()
        Gallery(path).close()
        with closing(Database(GalleryFile(path))) as database, database.writing() as tables:
            tables.note_change()
            assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 2
    finally:
        os.umask(umask)
    assert list(tmp_path.iterdir()) == [path]


def test_nothing_is_created_unasked_or_for_a_bad_method(tmp_path):
    with pytest.raises(GalleryError, match=r"typo\.db: no such file"):
        Gallery(tmp_path / "typo.db", create=False)
    with pytest.raises(ValueError, match="unknown method"):
        Gallery(tmp_path / "g.db", "guess")
    with pytest.raises(GalleryError, match="cannot be created: No such file"):
        Gallery(tmp_path / "missing" / "g.db")
    assert list(tmp_path.iterdir()) == []


def test_other_files_are_refused_and_left_alone(tmp_path, world):
    alter(tmp_path / "other.db", "CREATE TABLE notes (text)")
    (tmp_path / "x").write_text("x")
    for path in (tmp_path / "other.db", tmp_path / "x", Path(shutil.copy(world.blank, tmp_path))):
        before = path.read_bytes()
        with pytest.raises(GalleryError, match=f"{path.name}: is not an hwfast gallery"):
            Gallery(path)
        assert path.read_bytes() == before
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(GalleryError, match="it is not a file"):
            Gallery(path)


def test_a_newer_format_is_refused(enrolled):
    alter(enrolled, "PRAGMA user_version = 2")
    with pytest.raises(GalleryError, match=r"newer format 2.*upgrade"):
        Gallery(enrolled)


def test_a_closed_gallery_says_so(gallery):
    gallery.close()
    with pytest.raises(GalleryError, match="closed"):
        gallery.writers()


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER t AFTER INSERT ON pages BEGIN DELETE FROM writers; END",
        "DROP TABLE writers; CREATE VIEW writers AS SELECT 1 AS id, 'x' AS name",
        "DELETE FROM gallery",
        "UPDATE gallery SET method = 'os.system'",
        "UPDATE gallery SET options = '[1]'",
        """UPDATE gallery SET options = '{"unheard_of": 1}'""",
        "UPDATE gallery SET revision = 'x'",
        "UPDATE writers SET name = x'00' WHERE id = 1",
        "DELETE FROM writers WHERE id = 1",
        "UPDATE pages SET crop = 'x'",
        "UPDATE model SET dtype = '|O8'",
        "UPDATE model SET shape = '99999999999'",
        "UPDATE model SET data = zeroblob(length(data))",
        "UPDATE model SET name = name || 'x'",
        "DELETE FROM model; DELETE FROM descriptions WHERE id = 3",
        "DELETE FROM model; UPDATE descriptions SET data = 5 WHERE id = 3",
        "DELETE FROM model; UPDATE pages SET writer = 999 WHERE writer = 1",
    ],
)
def test_altered_contents_are_refused(enrolled, world, script):
    alter(enrolled, script)
    with pytest.raises(GalleryError, match=enrolled.name):
        use_fully(enrolled, world.queries[0])


def test_a_description_of_the_wrong_shape_is_refused(enrolled, world):
    with closing(sqlite3.connect(enrolled)) as sql, sql:
        sql.execute("DELETE FROM model")
        sql.execute("REPLACE INTO descriptions VALUES (3, ?, ?, ?, ?)", pack(np.zeros((2, 3))))
    with pytest.raises(GalleryError, match="it is damaged"):
        use_fully(enrolled, world.queries[0])


def test_random_damage_gives_an_answer_or_a_gallery_error(world, tmp_path):
    path, page = tmp_path / "small.db", read_page(world.queries[0])
    with Gallery(path) as gallery:
        gallery.enroll(world.files[:4], world.writers[:4])
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    records = [at for at in range(13 * 4096) if whole[at]]  # the schema, and each table's root
    for trial in range(150):
        damaged = bytearray(whole if trial % 10 else whole[: chance.randrange(1, len(whole))])
        for at in chance.sample(records, 3):
            damaged[at % len(damaged)] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            use_fully(path, page)
        except GalleryError:
            refused += 1
    assert refused > 30


def test_a_full_disk_keeps_what_was_stored(enrolled):
    with Gallery(enrolled) as gallery:
        gallery.remove("writer-01")  # leaves no free space in the file
    before = contents(enrolled)
    pages = [write_page(300, page, lines=LINES) for page in range(2)]

    def enrol_on_a_full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))
        with pytest.raises(GalleryError, match="full"), Gallery(enrolled) as gallery:
            gallery.enroll(pages, "late", jobs=1)

    in_child(enrol_on_a_full_disk)
    assert contents(enrolled) == before


def test_a_disk_that_fills_part_way_leaves_a_gallery_that_answers_and_resumes(world, tmp_path):
    path = tmp_path / "g.db"
    with Gallery(path) as gallery:
        gallery.enroll(world.files[:2], world.writers[:2])
        with gallery._database.reading() as tables:
            tables.sql.execute("PRAGMA max_page_count = 1")  # SQLite then finds the disk full
        with pytest.raises(GalleryError, match="the disk is full"):
            gallery.enroll(world.files, world.writers)
        assert gallery.identify(world.queries[0])[0].candidates[0].writer == "writer-01"
        with suppress(GalleryError):  # the model may not fit either
            gallery.close()
    with Gallery(path) as gallery:
        assert gallery.enroll(world.files, world.writers).already_enrolled >= 2
    assert contents(path) == contents(world.folder / "writers.db")


def test_a_read_only_folder_answers_even_unfitted_and_refuses_changes(enrolled, world):
    page, new_page = read_page(world.queries[0]), read_page(world.strangers[0])
    use_fully(enrolled, page)  # loads every module while the child may still read them
    alter(enrolled, "DELETE FROM model")

    def visit():
        if os.getuid() == 0:  # root may write anywhere
            os.setuid(NOBODY)
        with Gallery(path) as gallery:
            assert gallery.identify(page, jobs=1)[0].writer == "writer-01"
        with pytest.raises(GalleryError, match="read-only"), Gallery(path) as gallery:
            gallery.enroll(new_page, "late", jobs=1)
        with pytest.raises(GalleryError, match="cannot be created: Permission denied"):
            Gallery(path.with_name("new.db"))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(enrolled, folder))
        path.chmod(0o666)
        path.parent.chmod(0o555)
        in_child(visit)
        assert path.read_bytes() == enrolled.read_bytes()


def test_a_deleted_gallery_s_journal_does_not_spoil_a_new_one(enrolled):
    def die_in_a_commit():
        sql = sqlite3.connect(enrolled)
        sql.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE descriptions SET data = x'00'")
        os._exit(0)

    in_child(die_in_a_commit)
    assert Path(f"{enrolled}-journal").stat().st_size
    enrolled.unlink()
    Gallery(enrolled).close()
    assert contents(enrolled)["pages"] == []


def test_killed_enrolments_resume(world, tmp_path):
    assert survive_kills(world.known, tmp_path, kills=3).total() == 3


@pytest.mark.parametrize("ask", ["identify", "search", "cluster", "check_claims", "remove"])
def test_a_mistyped_name_leaves_no_file(tmp_path, ask):
    gallery = Gallery(tmp_path / "typo.db")
    with pytest.raises(GalleryError, match=r"typo\.db: (no such file|has no writer)"):
        getattr(gallery, ask)("page.png")
    gallery.close()
    assert list(tmp_path.iterdir()) == []


def test_removal_makes_no_file_but_a_private_one_beside_the_gallery(enrolled, monkeypatch):
    statements, copies, connect = [], [], sqlite3.connect

    def watched(*arguments, **options):
        sql = connect(*arguments, **options)
        sql.set_trace_callback(statements.append)
        copies.extend(file.stat().st_mode & 0o777 for file in enrolled.parent.glob("*-rebuild"))
        return sql

    monkeypatch.setattr(sqlite3, "connect", watched)
    size = enrolled.stat().st_size
    with Gallery(enrolled) as gallery:
        Path(f"{enrolled}-rebuild").write_text("left by a killed run")
        gallery.remove("writer-01")
        assert list(enrolled.parent.iterdir()) == [enrolled]
        assert enrolled.stat().st_size < size
        alter(enrolled, "BEGIN EXCLUSIVE; COMMIT")  # it holds no lock
    assert copies == [0o600]
    assert [one.split()[:2] for one in statements if "VACUUM" in one] == [["VACUUM", "INTO"]]


def test_a_gallery_is_made_without_serialize(tmp_path, monkeypatch):
    class Plain(sqlite3.Connection):
        serialize = None

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Plain))
    Gallery(tmp_path / "g.db").close()
    assert contents(tmp_path / "g.db")["pages"] == []


@pytest.mark.parametrize("kind", [TimeoutError, ValueError])
@pytest.mark.parametrize("during", ["SQL", "a page"])
def test_the_host_s_alarm_is_the_host_s_own_error(gallery, world, kind, during):
    def ring(*_):
        raise kind("the host's alarm")

    def count_slowly():
        with gallery._database.reading() as tables:
            numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)"
            signal.setitimer(signal.ITIMER_REAL, 0.002)
            tables.sql.execute(f"{numbers} SELECT count(*) FROM n").fetchone()

    def identify_for_ever():
        answers = gallery.iter_identify(repeat(world.queries[0], 500), jobs=1)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        list(answers)

    before = signal.signal(signal.SIGALRM, ring)
    try:
        with pytest.raises(kind, match="the host's alarm"):
            count_slowly() if during == "SQL" else identify_for_ever()
    finally:
        signal.signal(signal.SIGALRM, before)
    assert gallery.writers()


def test_a_seed_that_contour_once_let_through_does_not_lock_its_gallery(enrolled, world):
    with Gallery(enrolled) as gallery:
        gallery.convert("contour", jobs=1)
    alter(enrolled, """UPDATE gallery SET options = '{"seed": "banana"}'""")
    use_fully(enrolled, world.queries[0])
    with pytest.raises(TypeError, match="seed must be a whole number"):
        Gallery(enrolled, seed="banana")
