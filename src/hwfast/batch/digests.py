"""Knows pages by their content."""

import os


def file_digest(path: str | os.PathLike[str]) -> str:
    """The file's SHA-256 in hexadecimal, as sha256sum prints it."""
    import hashlib  # loads OpenSSL, which most runs can do without

    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.file_digest(file, "sha256").hexdigest()
