"""Where a compiler finds the C interface."""

from pathlib import Path


def get_include() -> str:
    """The folder that holds `hwfast.h`."""
    return str(Path(__file__).with_name("capi"))
