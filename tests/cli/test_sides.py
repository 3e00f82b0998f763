"""Verifying with many pages a side, with a gallery and without."""

import shutil

import numpy as np
import pytest
from PIL import Image

import hwfast as library
from tests.gallery.world import save_document


def test_a_side_is_pooled_without_its_blank_repeated_and_odd_pages(world, enrolled, tmp_path):
    mixed = save_document(tmp_path / "d.tif", (1, 5), None, (101, 1), (1, 6), (1, 5))
    clean = save_document(tmp_path / "clean.tif", (1, 5), (1, 6))
    found, plain = (library.verify(a, world.queries[:2], enrolled, jobs=1) for a in (mixed, clean))
    assert [page.page for page in found.first_pages] == [1, 4]
    assert [page.page for page in found.first_odd_pages] == [3]
    assert [page.file for page in found.second_pages] == world.queries[:2]
    assert (found.first, found.second) == (found.first_pages[0], found.second_pages[0])
    assert found.caveats[0].endswith("d.tif (page 3).")
    assert found.score == plain.score
    assert found.score > library.verify(*world.queries[:2], enrolled, jobs=1).score


def test_folders_that_share_a_scan(hwfast, records, world, enrolled, tmp_path):
    folder = shutil.copytree(world.folder / "unknown" / "writer-01", tmp_path / "side")
    command = ["verify", world.queries[0], folder, "-g", enrolled]
    (line,) = records(*command, "--report", tmp_path / "r.html")
    assert (len(line["first_pages"]), len(line["second_pages"])) == (1, 2)
    assert "on both sides" in line["caveats"][0]
    assert "Pooled on the second side" in (tmp_path / "r.html").read_text()
    inside = line["second_pages"][1]["file"]
    assert "input" in hwfast(*command, "--output", inside, status=2).stderr


def test_no_gallery_is_needed(hwfast, world, tmp_path):
    pair = world.queries[0], world.folder / "unknown" / "writer-02"
    hwfast("verify", *pair, "--method", "contour", "--report", tmp_path / "r.html")
    assert "support for two different writers" in (tmp_path / "r.html").read_text()
    first, *second = (np.asarray(Image.open(file)) for file in world.queries[:2])
    result = library.verify(first, second, jobs=1)
    assert library.explain(result, sources=[first, second]).known_pages == 1
    assert result.log10_likelihood_ratio > 1
    assert result.resemblance == result.different_writer_pairs == 0


def test_what_does_not_go_together_is_refused(hwfast, world, enrolled):
    pair = world.queries[:2]
    assert "--gallery" in hwfast("verify", *pair, "--claims", "c.csv", status=2).stderr
    assert "no effect" in hwfast("verify", *pair, "--per", "document", status=2).stderr
    with library.Gallery(enrolled) as gallery, pytest.raises(ValueError, match="has its method"):
        library.verify(*pair, gallery, "contour")
