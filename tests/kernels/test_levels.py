"""The choice of instruction set, and that AVX2 code stays where only that choice can reach it."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has two levels")


def import_with_level(level):
    script = "from hwfast import _core; print(_core.simd_level())"
    environment = os.environ | {"HWFAST_SIMD": level}
    return subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )


def test_a_variable_forces_the_level():
    assert import_with_level("baseline").stdout.strip() == "baseline"


def test_an_unknown_level_fails_the_import():
    assert "HWFAST_SIMD: 'sse9'" in import_with_level("sse9").stderr


def escaping_code(object_file):
    """Functions that other files could be linked to, and any that would run at load time."""
    symbols = subprocess.check_output(["nm", "--demangle", object_file], text=True)
    return re.findall(r"^\w+ (?:[TWi] |t (?=_GLOBAL__sub_I))(.*)", symbols, re.MULTILINE)


@needs_x86
def test_no_avx2_function_is_visible_to_other_code():
    builds = [
        cache.parent
        for cache in ROOT.glob("build/*/CMakeCache.txt")
        if "HWFAST_SANITIZE:STRING=\n" in (settings := cache.read_text())
        and "CMAKE_BUILD_TYPE:STRING=Debug" not in settings
    ]
    objects = [path for build in builds for path in build.glob("**/hwfast_avx2.dir/**/*.o")]
    if not objects:
        pytest.skip("no release build lies under build/")
    assert {path.name: names for path in objects if (names := escaping_code(path))} == {}


@needs_x86
def test_the_check_finds_a_leak(tmp_path):
    source = """
        #include <cstdlib>
        #include <vector>
        int at_load_time = std::rand();
        static void add(std::vector<int>& numbers) { numbers.push_back(1); }
        auto routine = add;
    """
    command = ["c++", "-mavx2", "-c", "-xc++", "-", "-o", tmp_path / "leak.o"]
    subprocess.run(command, input=source, text=True, check=True)
    names = " ".join(escaping_code(tmp_path / "leak.o"))
    assert "push_back" in names
    assert "_GLOBAL__sub_I" in names
