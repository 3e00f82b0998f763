import os
from contextlib import suppress
from itertools import islice

import pytest

from hwfast.batch import Journal, describe_pages
from hwfast.errors import HwfastError
from hwfast.scans import ReadOptions
from tests.batch.describers import Probe


@pytest.fixture
def journal_file(pile):
    """Left by a run that was interrupted after ten pages, half-way through a TIFF."""
    with suppress(KeyboardInterrupt), Journal(pile.parent / "out") as journal:
        list(islice(describe_pages(pile, Probe(), jobs=1, journal=journal), 10))
        raise KeyboardInterrupt
    (file,) = pile.parent.glob(".*")
    return file


def rerun(pile, method=None, jobs=1, **batch):
    with Journal(pile.parent / "out") as journal:
        outcomes = describe_pages(pile, method or Probe(), journal=journal, jobs=jobs, **batch)
        return [one.description[0] for one in outcomes], journal.resumed


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rerun_goes_on_from_where_it_was(pile, journal_file, jobs):
    assert journal_file.stat().st_mode & 0o777 == 0o600
    assert rerun(pile, jobs=jobs) == ([*range(1, 41)], 10)
    assert not journal_file.exists()


def test_a_changed_file_is_read_again(pile, journal_file):
    before = (pile / "01.png").stat()
    (pile / "01.png").write_bytes((pile / "40.png").read_bytes())
    os.utime(pile / "01.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rerun(pile) == ([40, *range(2, 41)], 9)


@pytest.mark.parametrize(
    "change", [{"method": Probe(raises_at=0)}, {"read": ReadOptions("0,0,1,.5")}]
)
def test_other_options_reuse_nothing(pile, journal_file, change):
    assert rerun(pile, **change)[1] == 0


def test_a_damaged_record_is_made_again(pile, journal_file):
    journal_file.write_bytes(journal_file.read_bytes().replace(b"NUMPY", b"numpy", 1))
    assert rerun(pile) == ([*range(1, 41)], 9)


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: b"no journal" * 99])
def test_a_ruined_journal_costs_only_its_work(pile, journal_file, damage):
    journal_file.write_bytes(damage(journal_file.read_bytes()))
    assert rerun(pile) == ([*range(1, 41)], 0)
    assert not list(pile.parent.glob(".*"))


def test_two_runs_do_not_share_a_journal(tmp_path):
    with Journal(tmp_path / "out"), pytest.raises(HwfastError, match="another run"):
        Journal(tmp_path / "out")
