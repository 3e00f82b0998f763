"""Writes a small synthetic gallery of each method: python -m tests.gallery.make_fixtures

Every later version must open these files, so a released one is never written again. A new format
or a new version of a method gets a new file beside it. `--replace` is for unreleased ones.
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from PIL import Image

from hwfast import Gallery
from hwfast.gallery.database import FORMAT_VERSION
from hwfast.methods import METHOD_NAMES, make_method
from hwfast.synthetic import write_page

FOLDER = Path(__file__).parent / "fixtures"
WRITERS = {"writer-1": 1, "writer-2": 2, "writer-3": 3}
ENROLLED_SCAN = FOLDER / "enrolled-writer-1.png"


def query_scan(writer):
    return FOLDER / f"query-{writer}.png"


def fixture_path(method):
    return FOLDER / f"format-{FORMAT_VERSION}-{method}-{make_method(method).version}.db"


def _draw(writer, page):
    return Image.fromarray(write_page(WRITERS[writer], page, lines=4) > 128)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--replace", action="store_true", help="rewrite the current versions' files"
    )
    replace = parser.parse_args().replace
    FOLDER.mkdir(exist_ok=True)

    # The scans are kept too, so that the answers do not depend on later changes to the generator.
    scans = {query_scan(writer): (writer, 2) for writer in WRITERS}
    for path, page in (scans | {ENROLLED_SCAN: ("writer-1", 1)}).items():
        if not path.exists():
            _draw(*page).save(path, optimize=True)

    # As pixels, so that no path of this machine is recorded.
    pages = [Image.open(ENROLLED_SCAN), *(_draw(writer, 1) for writer in list(WRITERS)[1:])]
    for method in METHOD_NAMES:
        path = fixture_path(method)
        if path.exists() and not replace:
            continue
        path.unlink(missing_ok=True)
        with Gallery(path, method) as gallery:
            assert gallery.enroll(pages, WRITERS, jobs=1).added == len(WRITERS)
        # The model is most of the file, and no later version would use it.
        with closing(sqlite3.connect(path)) as sql:
            sql.executescript("DELETE FROM model; PRAGMA page_size = 1024; VACUUM")
        print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
