import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from hwfast import Page
from hwfast.scans import find_scans, read_scan
from tests.handwriting.sheets import assert_same_writing, astray, cleaned, overlap, rules, scan


def greys(folder, step=1):
    return ((file, read_scan(file).grey) for file in find_scans([folder])[::step])


def written_lines(form):
    return json.loads(Path(form).with_suffix(".json").read_text())["lines"]


@pytest.mark.parametrize(("folder", "step"), [("iam", 4), ("arabic", 2), ("iam/155", 1)])
def test_clean_pages_come_out_all_but_unchanged(real_data, folder, step):
    # Writer 155 writes along a ruler.
    for file, grey in greys(real_data / folder, step):
        assert overlap(cleaned(grey), grey < 128) > 0.99, file


def test_bangla_keeps_its_headlines(real_data):
    for file, grey in greys(real_data / "bangla"):
        inner = np.s_[:, 60:-60]  # Some have a margin line.
        assert astray(grey[inner] < 100, cleaned(grey)[inner]) < 0.01, file


def test_ruling_a_page_changes_little(real_data):
    for _, grey in greys(real_data / "iam", 30):
        ink = grey < 128
        assert_same_writing(cleaned(scan(ink | rules(ink.shape))), ink, 0.01)


def test_jpeg_changes_little(real_data, tmp_path):
    for file, grey in greys(real_data / "iam", 30):
        Image.fromarray(grey).save(tmp_path / "page.jpg", quality=75)
        assert overlap(Page(read_scan(tmp_path / "page.jpg")).ink, cleaned(grey)) > 0.9, file


def test_forms_keep_their_handwritten_lines_and_nothing_else(real_data):
    for file, grey in greys(real_data / "iam-forms", 2):
        written = np.zeros(grey.shape, bool)
        for top, left, bottom, right in written_lines(file):
            written[top:bottom, left:right] = True
        ink = cleaned(grey)
        assert astray(ink, written, slack=15) < 0.01, file
        assert astray(written & (grey < 128), ink) < 0.005, file


def test_a_form_that_nobody_filled_in_is_blank(real_data):
    for file, grey in greys(real_data / "iam-forms", 3):
        lines = np.array(written_lines(file))
        unfilled = np.delete(grey, np.s_[lines[:, 0].min() - 15 : lines[:, 2].max() + 15], axis=0)
        assert Page(unfilled).is_blank, file
