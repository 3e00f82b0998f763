import pytest

from hwfast import Gallery
from tests.gallery.world import enrolled, world  # noqa: F401


@pytest.fixture
def gallery(enrolled):  # noqa: F811
    with Gallery(enrolled) as opened:
        yield opened
