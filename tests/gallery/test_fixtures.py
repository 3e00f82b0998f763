"""Galleries written by earlier versions must go on working."""

import shutil

import numpy as np
import pytest

from hwfast import Gallery, read_page
from hwfast.methods import METHOD_NAMES
from tests.gallery.make_fixtures import ENROLLED_SCAN, FOLDER, WRITERS, fixture_path, query_scan


@pytest.mark.parametrize("fixture", sorted(FOLDER.glob("*.db")), ids=lambda path: path.stem)
def test_every_fixture_opens(fixture, tmp_path):
    with Gallery(shutil.copy(fixture, tmp_path), create=False) as gallery:
        assert gallery.writers() == dict.fromkeys(WRITERS, 1)
        assert gallery.method.name in fixture.stem


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_fixture_answers_alike_when_fitted_and_when_reopened(method, tmp_path):
    path, queries = shutil.copy(fixture_path(method), tmp_path), list(map(query_scan, WRITERS))
    with Gallery(path) as gallery:
        answers = gallery.identify(queries, jobs=1)
    assert [answer.candidates[0].writer for answer in answers] == list(WRITERS)
    with Gallery(path) as gallery:
        assert gallery.identify(queries, jobs=1) == answers
        assert gallery.search(ENROLLED_SCAN)[0].matches[0].writer == "writer-1"


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_scan_is_still_described_as_it_was(method, tmp_path):
    """If it is not, users' galleries are wrong too: undo the change, or raise Method.version."""
    with Gallery(shutil.copy(fixture_path(method), tmp_path)) as gallery:
        with gallery._database.reading() as tables:
            descriptions = list(map(tables.description, tables.pages()))
        fresh = gallery.method.describe(read_page(ENROLLED_SCAN))
        now, *stored = map(gallery.method.summarise, [fresh, *descriptions])
    drift, *to_other_writers = np.linalg.norm(np.array(stored) - now, axis=1)
    assert drift < 0.1 * min(to_other_writers)
