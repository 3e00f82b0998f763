"""A real scheduler and real worker processes, every port of them on loopback."""

import socket
import subprocess
import sys
from dataclasses import astuple
from itertools import islice

import numpy as np
import psutil
import pytest
from distributed import Client

from hwfast.batch import dask, describe_pages
from hwfast.errors import HwfastError
from hwfast.methods import make_method
from hwfast.page import Page
from hwfast.results import Described
from hwfast.synthetic import write_page
from tests.batch.describers import Probe

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start_cluster(tmp_path, environment):
    started = []

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        command += ["--scheduler-file", tmp_path / "scheduler.json"]
        started.append(subprocess.Popen(command, env=environment, cwd=tmp_path))

    def start(workers):
        dask("scheduler", "--port", "0")
        for _ in range(workers):
            dask("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        client = Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False)
        clients.append(client)
        client.wait_for_workers(workers, timeout=300)
        ports = [port for one in started for port in psutil.Process(one.pid).net_connections()]
        assert {port.laddr.ip for port in ports} == {"127.0.0.1"}
        return client, started[1:]

    clients = []
    yield start
    for client in clients:
        client.close()
    for process in started:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_same_results_and_survives_a_killed_worker(start_cluster, pile):
    client, workers = start_cluster(2)
    grey = write_page(1, 1, lines=2)
    sources = [grey, Page(grey), pile / "gone.png"]
    there = list(describe_pages(sources, make_method(), scheduler=client))
    here = list(describe_pages(sources, make_method(), jobs=1))
    np.testing.assert_equal(*([astuple(one) for one in both[:2]] for both in (there, here)))
    assert str(there[2].error) == str(here[2].error)

    batch = describe_pages([pile] * 2, Probe(seconds=0.02), scheduler=client.scheduler.address)
    outcomes = list(islice(batch, 30))
    workers[0].kill()
    outcomes += batch
    assert [one.description[0] for one in outcomes] == [*range(1, 41)] * 2
    assert {one.description[1] for one in outcomes} == {worker.pid for worker in workers}


def test_an_address_with_no_scheduler_gets_a_clear_message(pile, monkeypatch):
    monkeypatch.setattr(dask, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(HwfastError, match="no Dask scheduler answers"):
            list(describe_pages(pile, Probe(), scheduler=address))


def test_a_page_that_kills_workers_costs_only_itself(start_cluster, pile, environment):
    environment["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "0"
    client, _ = start_cluster(3)
    outcomes = list(describe_pages(pile, Probe(seconds=0.01, dies_at=3), scheduler=client))
    assert [isinstance(one, Described) for one in outcomes] == [page != 2 for page in range(40)]
