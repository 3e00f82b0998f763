"""Runs each page's `python` and `console` blocks in order, in a copy of the demo's folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def as_python(language, text):
    if language == "python":
        return text
    commands = re.findall(r"^\$ (.*)", text, re.MULTILINE)
    assert commands, "a console block starts each command with '$ '"
    return "".join(f"subprocess.run({one!r}, shell=True, check=True)\n" for one in commands)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    run(["hwfast", "demo"], folder)
    return folder / "hwfast-demo"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "demo")
    script = tmp_path / "examples.py"
    blocks = (as_python(*block) for block in BLOCK.findall(page.read_text()))
    script.write_text("\n".join(["import subprocess", *blocks]))
    run([sys.executable, script], folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
