"""Builds the C library and runs commands, for the tests of the examples."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    """Give a command's output, or fail with all that it said."""
    if shutil.which(command[0]) is None:
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _latest_python_build():
    """The objects of an extension module's build make the library at the cost of one link."""
    modules = sorted(ROOT.glob("build/*/_core*.so"), key=lambda module: -module.stat().st_mtime)
    for module in modules:
        if "HWFAST_SANITIZE:STRING=\n" in module.with_name("CMakeCache.txt").read_text():
            return module.parent
    return None


def install_library(prefix):
    build = _latest_python_build()
    if build is None:
        build = ROOT / "build" / "library"
        run("cmake", "-S", ROOT, "-B", build)
    run("cmake", "--build", build, "--target", "hwfast")
    run("cmake", "--install", build, "--component", "library", "--prefix", prefix)
