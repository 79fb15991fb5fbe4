"""The workbench's requests, and the service under load: python benchmarks/serving.py"""

import csv
import http.client
import json
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from commands import print_header, print_row
from common import DATA, corpus

import keyspan

WORK_ORDERS = 100_000
CLIENTS = 16
SECONDS = 60


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self.seconds: list[float] = []

    def ask(self, method: str, path: str, body: Any = None) -> Any:
        started = time.perf_counter()
        content = None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, content, {"Content-Type": "application/json"})
        answer = self.connection.getresponse()
        text = answer.read()
        self.seconds.append(time.perf_counter() - started)
        if answer.status != 200:
            raise RuntimeError(f"{path}: {answer.status} {text!r}")
        return None if "/export/" in path else json.loads(text)


@contextmanager
def running(*arguments: str | Path) -> Iterator[int]:
    command = [sys.executable, "-m", "keyspan", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            ports = (re.search(r"http://\S+:(\d+)", line) for line in process.stderr or ())
            yield int(next(filter(None, ports))[1])
        finally:
            process.send_signal(signal.SIGINT)


def write_work_orders(path: Path) -> None:
    """Real rows, each with the text of a second one added, so that few are alike."""
    with (DATA / "maintenance/excavators.csv").open(encoding="utf-8") as stream:
        header, *rows = csv.reader(stream)
    texts = [document.text for document in corpus("maintenance/maintnorm")]
    draw = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        for date, asset, text, *rest in draw.choices(rows, k=WORK_ORDERS):
            writer.writerow([date, asset, f"{text}, {draw.choice(texts)}", *rest])


def actions(turn: int, client: Client) -> Iterator[tuple[str, str, str, Any]]:
    """The first table follows a decision, and so must tag all records anew."""

    def deciding(kind: str) -> tuple[str, str, str, Any]:
        term = client.ask("POST", "/api/terms/list", {"only": "open"})["rows"][0]
        decision = {"version": term["version"], "name": term["name"], "state": "accepted"}
        decision |= {"type": kind, "action": f"{kind}-{turn}"}
        return "decide a term", "PUT", f"/api/terms/{term['id']}", decision

    by_month = {"rows": "Asset", "columns": "BscStartDate (month)", "amount": "Cost"}
    by_month |= {"where": [["Item", "pump"]]}
    yield "search the terms", "POST", "/api/terms/list", {"search": "hyd"}
    yield "list the terms", "POST", "/api/terms/list", {}
    yield deciding("Item")
    yield "the tagged share, after a decision", "GET", "/api/status", None
    top = client.ask("POST", "/api/terms/list", {})["rows"][turn]["id"]
    yield "a term in context, with its suggested type", "GET", f"/api/terms/{top}", None
    yield "undo", "POST", "/api/reverse", {"of": f"Item-{turn}"}
    yield "add a term", "POST", "/api/terms", {"phrase": f"spare part {turn}"}
    yield "search the documents", "POST", "/api/documents/list", {"only": "open", "search": "pump"}
    yield "a document with suggestions", "GET", f"/api/documents/{turn}", None
    yield "save a review", "PUT", f"/api/documents/{turn}", {"version": 0, "keyphrases": []}
    yield "count a type's tags, after a decision", "POST", "/api/pivot", {"rows": "Item"}
    yield "then items by problems", "POST", "/api/pivot", {"rows": "Item", "columns": "Problem"}
    yield "then the triples", "POST", "/api/pivot", {"rows": "triples"}
    yield (
        "then a tag's cost by asset and month",
        "POST",
        "/api/pivot",
        by_month,
    )
    yield deciding("Problem")
    yield "remove a document", "PUT", f"/api/documents/{100 + turn}/removed", {"removed": True}
    yield "the tagged share, after a removal", "GET", "/api/status", None


def workbench() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "orders.csv")
        write_work_orders(source)
        options = ("--no-browser", "--vocabulary", DATA / "maintenance/nestor-vocab-1g.csv")
        started = time.perf_counter()
        with running("annotate", Path(folder, "project"), source, *options) as port:
            client, seconds = Client(port), defaultdict(list)
            seconds["import, once"].append(time.perf_counter() - started)
            for turn in range(10):
                for name, *request in actions(turn, client):
                    client.ask(*request)
                    seconds[name].append(client.seconds[-1])
            client.ask("POST", "/api/export/table", {})
            seconds["export the table"].append(client.seconds[-1])
    print_header(f"with {WORK_ORDERS:,} work orders", "median ms", "slowest of ten")
    for name, own in seconds.items():
        print_row(name, f"{1000 * statistics.median(own):,.0f}", f"{1000 * max(own):,.0f}")


def service() -> None:
    documents, model = corpus("kp20k/test"), keyspan.load()
    started = time.perf_counter()
    for document in documents[:300]:
        model.extract(document)
    in_a_loop = 300 / (time.perf_counter() - started)

    def load(port: int, seed: int) -> list[float]:
        client, draw, end = Client(port), random.Random(seed), time.monotonic() + SECONDS
        while time.monotonic() < end:
            if seed == CLIENTS:
                client.ask("GET", "/health")
                time.sleep(0.1)
            else:
                document = draw.choice(documents)
                body = {"documents": [{"title": document.title, "text": document.text}]}
                client.ask("POST", "/v1/extract", body)
        return client.seconds

    with running("serve") as port, ThreadPoolExecutor(CLIENTS + 1) as clients:
        Client(port).ask("GET", "/health")
        *asked, health = clients.map(load, [port] * (CLIENTS + 1), range(CLIENTS + 1))
    seconds = [request for own in asked for request in own]
    rate, slow = len(seconds) / SECONDS, statistics.quantiles(seconds, n=20)[-1]
    print(
        f"\n{CLIENTS} clients: {rate:.0f} requests a second ({rate / in_a_loop:.1f} times a loop "
        f"over Model.extract), 95% within {1000 * slow:.0f} ms, no errors. "
        f"The slowest /health took {1000 * max(health):.0f} ms."
    )


if __name__ == "__main__":
    workbench()
    service()
