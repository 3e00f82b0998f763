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
RELEASE = "a0165e1"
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


def examples(text):
    return "\n".join(as_python(*block) for block in BLOCK.findall(text))


def released_examples():
    """Those of the released manual's pages that today's manual does not run word for word."""

    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout

    names = git("ls-tree", "-r", "--name-only", RELEASE).split() if shutil.which("git") else []
    if not names:
        yield pytest.param("", marks=pytest.mark.skip(reason="the release is not in a git history"))
    for name in (name for name in names if name.endswith(".md")):
        script = examples(git("show", f"{RELEASE}:{name}"))
        if script and not any(now.startswith(script) for now in EXAMPLES.values()):
            yield pytest.param(script, id=f"{RELEASE}-{name}")


EXAMPLES = {page.name: script for page in PAGES if (script := examples(page.read_text()))}


@pytest.mark.parametrize(
    "script",
    [*(pytest.param(script, id=name) for name, script in EXAMPLES.items()), *released_examples()],
)
def test_examples_run(script, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "demo")
    (tmp_path / "examples.py").write_text(f"import subprocess\n{script}")
    run([sys.executable, tmp_path / "examples.py"], folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
