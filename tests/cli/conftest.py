import json

import pytest
from click.testing import CliRunner

from hwfast.cli import main
from tests.gallery.world import enrolled, world  # noqa: F401


@pytest.fixture
def hwfast():
    """Runs a command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def records(hwfast):
    """Runs a command, and gives its JSON lines."""

    def run(*arguments, status=0):
        output = hwfast(*arguments, "--format", "jsonl", status=status).stdout
        return list(map(json.loads, output.splitlines()))

    return run
