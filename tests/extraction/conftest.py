import pytest

from hwfast.synthetic import write_collection


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    """The files and writers of three pages each by two writers."""
    return write_collection(tmp_path_factory.mktemp("collection"), 2, 3, lines=3)
