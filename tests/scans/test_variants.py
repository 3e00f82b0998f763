"""One page, saved the many ways that scanners, phones and editors do."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from hwfast.batch import Failed, describe_pages
from hwfast.methods import make_method
from hwfast.page import read_page, read_pages


@pytest.fixture(scope="module")
def variants(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    with Image.open(min(real_data.glob("iam/*/*.png"))) as page:
        page.crop((0, 0, 1501, 800)).save(folder / "page.png")
    script = real_data.parent / "tools" / "scan_variants.py"
    subprocess.run([sys.executable, script, folder / "page.png", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def reference(variants):
    return read_page(variants / "reference.png").ink


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def test_lossless_forms_give_the_same_ink(variants, reference):
    same = {f.name: np.array_equal(read_page(f).ink, reference) for f in variants.glob("same/*")}
    assert len(same) >= 17
    assert [name for name in same if not same[name]] == []


def test_lossy_forms_give_nearly_the_same_ink(variants, reference):
    overlaps = {f.name: overlap(read_page(f).ink, reference) for f in variants.glob("close/*")}
    assert min(overlaps.values()) >= 0.9, overlaps


@pytest.mark.parametrize("name", ["pages.tif", "pages.pdf"])
def test_each_of_three_pages_gives_the_ink(variants, reference, name):
    pages = list(read_pages(variants / "three" / name))
    assert [page.number for page in pages] == [1, 2, 3]
    assert min(overlap(page.ink, reference) for page in pages) >= 0.9


def test_bad_files_are_named_and_do_not_stop_a_batch(variants):
    *bad, good = describe_pages([variants / "bad", variants / "reference.png"], make_method())
    assert [one.file for one in bad] == sorted(map(str, variants.glob("bad/*")))
    assert all(isinstance(one, Failed) and one.file in str(one.error) for one in bad)
    assert good.description.any()
