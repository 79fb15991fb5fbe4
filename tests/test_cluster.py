"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys

import pytest
from conftest import run, start, wait_for
from distributed import Client

import keyspan

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self._folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count):
        for _ in range(count):
            self._start("worker", self.address, "--nthreads", "1", "--no-nanny")
        with Client(self.address) as client:
            client.wait_for_workers(2, 100)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self._folder))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.add_workers(2)
        yield cluster
    finally:
        cluster.stop()


def test_output_is_that_of_a_local_run(cluster, many_orders, many_results):
    result = run("extract", ".", "--cluster", cluster.address, cwd=many_orders)
    assert result.stdout == many_results
    assert result.stderr.count("photo.jpg") == 1


def test_output_is_the_same_when_a_worker_is_killed(cluster, many_orders, many_results, tmp_path):
    output, parts = tmp_path / "out.jsonl", tmp_path / "out.jsonl.resume.partial"
    process = start("extract", many_orders, "-o", output, "--cluster", cluster.address)
    wait_for(lambda: len(list(parts.glob("?" * 32))) >= 2)  # both are writing a shard
    cluster.processes[-1].kill()
    said = process.communicate(timeout=100)[1]
    cluster.add_workers(1)
    assert process.returncode == 0, said
    assert output.read_text() == many_results
    assert list(tmp_path.iterdir()) == [output]


def test_a_model_with_files_of_its_own_runs_there(cluster, generator, work_orders):
    there = list(generator.pipe(work_orders, cluster=cluster.address))
    assert there == list(generator.pipe(work_orders))


def test_counts_are_those_of_a_local_run(cluster, many_orders, tmp_path):
    documents = list(keyspan.read(many_orders / "00.jsonl"))
    assert keyspan.find_terms(documents, cluster=cluster.address) == keyspan.find_terms(documents)
    keyspan.train(documents).save(tmp_path / "here")
    run("train", many_orders / "00.jsonl", "-o", tmp_path / "there", "--cluster", cluster.address)
    here, there = ((tmp_path / name / "manifest.json").read_text() for name in ("here", "there"))
    assert here == there


@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_cluster_without_workers_or_scheduler_says_so(many_orders, tmp_path, monkeypatch):
    monkeypatch.setattr("keyspan.runtime.cluster._SECONDS_FOR_A_WORKER", 1)
    cluster = Cluster(tmp_path)
    try:
        cluster.add_workers(2)
        results = keyspan.load().pipe(keyspan.read(many_orders), cluster=cluster.address)
        next(results)
        for worker in cluster.processes[1:]:
            worker.kill()
        with pytest.raises(keyspan.KeyspanError, match="no workers"):
            list(results)
        cluster.add_workers(2)
        process = start(
            "extract", many_orders, "-o", tmp_path / "out", "--cluster", cluster.address
        )
        wait_for((tmp_path / "out.resume.partial" / "state.json").exists)
        cluster.processes[0].kill()
        said = process.communicate(timeout=100)[1]
        assert (process.returncode, "was lost" in said) == (1, True)
        assert "Traceback" not in said, said
    finally:
        cluster.stop()


def test_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("keyspan.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(keyspan.KeyspanError, match=f"No Dask scheduler answers at {address}"):
            list(keyspan.load().pipe(["pump"], cluster=address))
    with pytest.raises(keyspan.OptionError, match="tcp://HOST:PORT"):
        list(keyspan.load().pipe(["pump"], cluster="nothing://127.0.0.1"))
