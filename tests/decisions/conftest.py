from functools import cache

import pytest

import hwfast
from hwfast.methods import make_method
from hwfast.synthetic import write_page


@pytest.fixture(scope="session")
def method():
    return make_method("contour")


@pytest.fixture(scope="session")
def page(method):
    """Describes a synthetic page, once."""

    @cache
    def described(writer, number, lines=5):
        return method.describe(hwfast.Page(write_page(writer, number, lines=lines)))

    return described
