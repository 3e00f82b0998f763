import pytest

from hwfast import Gallery
from hwfast.synthetic import write_collection

WRITERS = 24


@pytest.fixture(scope="package")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    with Gallery(folder / "writers.db") as gallery:
        gallery.enroll(*write_collection(folder, WRITERS, 2, lines=4), jobs=1)
        yield gallery


@pytest.fixture(scope="package")
def queries(tmp_path_factory):
    """Two new pages by each of two enrolled writers and a stranger."""
    folder = tmp_path_factory.mktemp("unknown")
    return write_collection(folder, [1, 2, WRITERS + 1], [3, 4], lines=4)[0]
