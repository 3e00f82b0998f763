"""What docs/architecture.md says of the package, and what importing it may need."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src"
MODULES = {
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (SOURCE / "hwfast").rglob("*.py")
}


def imports_of(module):
    """All of hwfast's modules that it names, inside functions and for type checkers too."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names.update(name if name in MODULES else node.module for name in inner)
    return names & MODULES.keys() - {"hwfast"}


def part_of(module):
    return module.split(".")[1]


def documented_order():
    section = (ROOT / "docs/architecture.md").read_text().split("## Python")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return [name for row in rows for name in re.findall(r"`(\w+)`", row)]


def test_a_part_imports_only_from_those_before_it():
    order, modules = documented_order(), MODULES.keys() - {"hwfast", "hwfast.__main__"}
    assert sorted(order) == sorted(set(map(part_of, modules)))
    against = [
        (module, other)
        for module in modules
        for other in imports_of(module)
        if order.index(part_of(other)) > order.index(part_of(module))
    ]
    assert against == []
    assert order.index("matching") < order.index("decisions") < order.index("scans")


def test_no_modules_import_each_other():
    TopologicalSorter({module: imports_of(module) for module in MODULES}).prepare()


def test_all_of_a_gallery_s_sql_is_in_one_file():
    with_sql = [name for name, file in MODULES.items() if ".execute(" in file.read_text()]
    assert sorted(with_sql) == ["hwfast.batch.journal", "hwfast.gallery.database"]


def test_every_documented_name_follows_a_plain_import():
    manual = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    names = set(re.findall(r"(?<![\w/.-])hwfast(?:\.[A-Za-z]\w+)+", manual)) - {"hwfast.pc"}
    assert {"hwfast.batch.Failed", "hwfast.Failed", "hwfast.evaluation.plots"} <= names
    # Each in a process of its own, since one name's imports could supply the next.
    script = f"""
import os, hwfast, numpy, sklearn.base
for name in {sorted(names)}:
    if (child := os.fork()) == 0:
        eval(name)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0, name
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_nothing_of_posix_is_needed_to_import_it_or_to_answer(tmp_path):
    wanted = sorted(MODULES.keys() - {"hwfast.batch.pool", "hwfast.batch.dask"})
    script = f"""
import importlib, os, select, signal, sys
import concurrent.futures.thread, matplotlib.figure, sklearn.base  # these look elsewhere
for name in "fork register_at_fork posix_spawn sched_getaffinity pread O_NOFOLLOW".split():
    delattr(os, name)
del select.poll, signal.SIGPIPE, signal.SIGKILL
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "termios"]))
for name in {wanted}:
    importlib.import_module(name)
import hwfast
files, writers = hwfast.synthetic.write_collection("known", 3, 1, lines=2)
with hwfast.Gallery("g.db") as gallery:
    assert gallery.enroll(files, writers, jobs=2, isolate=True).added == 3
    assert gallery.identify(files[1])[0].candidates[0].writer == writers[1]
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)
