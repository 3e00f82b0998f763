"""What a real browser makes of a report."""

import os
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from hwfast.report import write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def report(gallery, queries, tmp_path_factory):
    file = tmp_path_factory.mktemp("browser") / "report.html"
    answers = gallery.identify(queries[::2], digests=True, jobs=1)
    write_report(file, answers, gallery=gallery, settings={"case": "<b>7 & 8</b>"})
    return file


def browse(report, *options):
    """Opens the report with no network, and returns the browser's log."""
    command = [
        CHROMIUM,
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--enable-logging=stderr",
        f"--user-data-dir={report.with_name('profile')}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),  # as Chromium requires of root
        *options,
        report.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stderr


def test_it_shows_on_a_screen_with_nothing_blocked(report):
    picture = report.with_suffix(".png")
    log = browse(report, f"--screenshot={picture}", "--window-size=1200,1600")
    assert "CONSOLE" not in log
    pixels = np.asarray(Image.open(picture).convert("RGB"))
    different_writers_grey = (0xC9, 0xCD, 0xD2)
    assert (pixels == different_writers_grey).all(axis=2).sum() > 500


def test_each_sheet_and_each_comparison_prints_whole_on_one_page(report):
    browse(report, f"--print-to-pdf={report.with_suffix('.pdf')}", "--no-pdf-header-footer")
    with pypdfium2.PdfDocument(report.with_suffix(".pdf")) as document:
        texts = [page.get_textpage().get_text_bounded() for page in document]
        pictures = [
            len(list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) for page in document
        ]
    assert f"Page 1 of {len(texts)}" in texts[0]
    for number in (1, 2, 3):
        first = 3 * number - 2
        assert f"Sheet {number}" in texts[first]
        assert pictures[first] == 5
        for text in texts[first + 1 : first + 3]:
            for part in (
                f"Sheet {number}, in detail",
                "agree most",
                "Line spacing",
                "2 of 2 pages",
            ):
                assert part in text
    assert "<b>7 & 8</b>" in texts[-1]
