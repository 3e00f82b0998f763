"""Where a scan's bytes come from, and what happens when a file changes under its reader."""

import io
import os
import pickle
import subprocess
import sys
import tracemalloc
from hashlib import sha256

import numpy as np
import psutil
import pytest
import tifffile
from PIL import Image

from hwfast.errors import UnreadableScanError
from hwfast.scans import ScanFile, content, contents_of, file_digest, read_scan, read_scans

PAGES = {"tif": 20, "pdf": 20, "png": 1, "bmp": 1}


def write(path, grey):
    first, *others = (Image.fromarray(grey > 0) for _ in range(PAGES[path.suffix[1:]]))
    first.save(path, **{"save_all": True, "append_images": others} if others else {})
    os.utime(path, (1e9, 1e9))
    return path


@pytest.fixture(params=PAGES)
def path(request, tmp_path, grey):
    return write(tmp_path / f"scan.{request.param}", grey)


def assert_all_pages(scans, grey):
    for page in range(1, scans.page_count + 1):
        np.testing.assert_array_equal(scans.read(page).grey, grey)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, io.BytesIO])
def test_contents_stand_for_a_file(path, grey, kind):
    with ScanFile(kind(path.read_bytes())) as scans:
        assert (scans.file, scans.stamp, scans.page_count) == (None, None, PAGES[path.suffix[1:]])
        assert scans.digest == file_digest(path) == sha256(path.read_bytes()).hexdigest()
        assert_all_pages(scans, grey)


def test_a_binary_file_is_read_from_its_position_and_left_open(path, grey):
    path.write_bytes(b"label" + path.read_bytes())
    with path.open("rb") as file:
        file.seek(5)
        np.testing.assert_array_equal(next(read_scans(file)).grey, grey)
        assert not file.closed


def test_a_text_file_is_refused(path):
    with path.open() as file, pytest.raises(TypeError, match=r'scan\..* is open as text.*"rb"'):
        read_scan(file)


def test_paths_and_pictures_are_not_contents(tmp_path, grey):
    assert list(map(contents_of, ["a.png", tmp_path, grey, Image.fromarray(grey)])) == [None] * 4


def test_a_file_that_is_replaced_is_still_the_one_opened(path, grey, either_way):
    digest = file_digest(path)
    with ScanFile(path) as scans:
        write(path.with_stem("new"), ~grey).replace(path)
        assert_all_pages(scans, grey)
        assert scans.digest == digest


def overwrite(path):
    """In place, and with the size and the time of change that it had."""
    before, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(data)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = [overwrite, lambda path: os.truncate(path, 0)]


@pytest.mark.parametrize("change", CHANGES)
def test_a_small_file_may_change_once_it_is_open(path, grey, change):
    digest = file_digest(path)
    with ScanFile(path) as scans:
        change(path)
        assert_all_pages(scans, grey)
        assert scans.digest == digest


@pytest.mark.parametrize("change", CHANGES)
def test_a_large_file_that_changes_in_place_says_so(path, change, large):
    with ScanFile(path) as scans:
        scans.read(1)
        change(path)
        for use in (lambda: scans.read(scans.page_count), lambda: scans.digest):
            with pytest.raises(UnreadableScanError, match=r"scan\..*changed while it was being"):
                use()


@pytest.mark.parametrize("size", [0, 10**7])
def test_a_change_in_the_middle_of_a_page_is_seen(tmp_path, grey, size, large, monkeypatch):
    path, preadv = write(tmp_path / "scan.tif", grey), os.preadv
    with ScanFile(path) as scans:
        monkeypatch.setattr(os, "preadv", lambda *args: os.truncate(path, size) or preadv(*args))
        with pytest.raises(UnreadableScanError, match="changed while"):
            scans.read(2)


def test_a_known_digest_serves_only_for_a_large_file_that_is_unchanged(path, monkeypatch):
    def digest(stamp):
        with ScanFile(path, known=(stamp, "known")) as scans:
            return scans.digest

    with ScanFile(path) as scans:
        stamp = pickle.loads(pickle.dumps(scans.stamp))
    assert digest(stamp) == file_digest(path)
    monkeypatch.setattr(content, "_LARGEST_HELD", 0)
    assert digest(stamp) == "known"
    overwrite(path)
    assert digest(stamp) == file_digest(path)


def test_no_descriptor_is_left_open(path, large):
    with ScanFile(path) as scans:
        scans.read(1)
    os.truncate(path, 9)
    with pytest.raises(UnreadableScanError) as kept:
        read_scan(path)
    assert kept.value.file not in [file.path for file in psutil.Process().open_files()]


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_page_of_a_huge_book_costs_only_a_page(tmp_path, grey):
    with tifffile.TiffWriter(tmp_path / "book.tif", bigtiff=True) as tiff:
        for _ in range(5):
            tiff.write(shape=(1 << 15, 1 << 15), dtype=np.uint8)  # a hole on the disk
        tiff.write(grey, compression="lzw")
    np.testing.assert_array_equal(read_scan(tmp_path / "book.tif", 6).grey, grey)
    assert peak_memory(lambda: read_scan(tmp_path / "book.tif", 6)) < 10 * grey.size


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"no scan", "not an image"),
        (b"%PDF-1.4", "cut short"),
        (b"\xff\xd8\xff\xc0\0\x0b\x08\xff\0\xff\0\1\1\x11\0", "too large"),
        (b"P5 20000 20000 255\n", "too large"),
    ],
)
def test_a_huge_file_is_refused_from_its_ends(tmp_path, start, cause):
    def refuse():
        with pytest.raises(UnreadableScanError, match=cause):
            read_scan(tmp_path / "huge")

    (tmp_path / "huge").write_bytes(start)
    os.truncate(tmp_path / "huge", 5 << 30)
    refuse()  # loads the decoder
    assert peak_memory(refuse) < 1 << 20


NO_POSIX = """
import os, sys
import logging, random, threading  # these look for fork as they load
del os.preadv, os.register_at_fork
sys.modules["fcntl"] = sys.modules["mmap"] = None
exists = os.path.exists
os.path.exists = lambda path: not str(path).startswith("/dev/") and exists(path)
from hwfast.scans import content, read_scans
content._LARGEST_HELD = 0
print(*(sum(scan.grey.sum() for scan in read_scans(file)) for file in sys.argv[1:]))
"""


def test_nothing_is_needed_that_only_posix_has(tmp_path, grey):
    files = [write(tmp_path / f"scan.{suffix}", grey) for suffix in PAGES]
    sums = subprocess.check_output([sys.executable, "-c", NO_POSIX, *files]).split()
    assert list(map(int, sums)) == [count * grey.sum() for count in PAGES.values()]
