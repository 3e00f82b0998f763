"""Batches as a user's script runs them, and as they end."""

import os
import signal

import pytest

PATIENCE = 120


def output_of(process):
    output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, errors) == (0, "")
    return output.split()


def test_a_script_without_a_main_guard_runs_once(start_script):
    script = start_script(
        "print('start')",
        "outcomes = list(describe_pages(pile, Probe(dies_at=7), jobs=2))",
        "print(len(outcomes), sum(isinstance(one, Failed) for one in outcomes))",
    )
    assert output_of(script) == ["start", "40", "1"]


def test_workers_have_one_blas_thread(start_script):
    script = start_script(
        "print(max(one.description.max() for one in describe_pages(pile, BlasThreads(), jobs=2)))"
    )
    assert output_of(script) == ["1"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no CPU affinity here")
def test_the_default_follows_cpu_affinity(start_script):
    script = start_script(
        "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
        "print({one.description[1] for one in describe_pages(pile, Probe())} == {os.getpid()})",
    )
    assert output_of(script) == ["True"]


def test_a_forked_child_runs_its_own_batch_and_leaves_the_parents_alone(start_script):
    script = start_script(
        "import warnings; warnings.simplefilter('ignore', DeprecationWarning)",
        "list(describe_pages(pile, Probe(), jobs=1))",
        "batch = describe_pages(pile, Probe(), jobs=2)",
        "next(batch)",
        "if os.fork() == 0:",
        "    batch = describe_pages(pile, Probe(), jobs=2)",
        "else:",
        "    os.wait()",
        "print(sum(isinstance(one, Described) for one in batch))",
    )
    assert output_of(script) == ["40", "39"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_busy_workers_end_with_their_caller(start_script, ending):
    script = start_script(
        "try:",
        "    list(describe_pages(pile, Probe(seconds=3600, announces=True), jobs=2))",
        "except KeyboardInterrupt:",
        "    pass",
    )
    workers = [int(script.stdout.readline()) for _ in range(2)]
    (os.killpg if ending == signal.SIGINT else os.kill)(script.pid, ending)
    # The workers share the script's output, which therefore ends only when they all have.
    assert script.communicate(timeout=PATIENCE) == ("", "")
    assert len(set(workers)) == 2


def test_a_class_of_the_script_s_own_reaches_the_workers(start_script):
    script = start_script(
        "class Mine:",
        "    def describe(self, page): return np.array([os.getpid()])",
        "pids = {one.description[0] for one in describe_pages(pile, Mine(), jobs=2)}",
        "print(len(pids - {os.getpid()}))",
    )
    assert output_of(script) == ["2"]
