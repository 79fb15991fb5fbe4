"""The real `serve` and `annotate` commands, on a free port of loopback."""

import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
from conftest import wait_for


class Server(httpx.Client):
    def __init__(self, process, address):
        super().__init__(base_url=address.partition("#")[0], timeout=120, trust_env=False)
        self.process, self.address = process, address

    def ask(self, method, path, body=None, status=200, **parameters):
        answer = self.request(method, path, json=body, params=parameters)
        assert answer.status_code == status, answer.text
        return answer.json()

    def look(self, path, **parameters):
        return self.ask("GET", f"/api/{path}", **parameters)

    def term(self, form):
        found = self.look("terms", search=form)["terms"]
        return next(term for term in found if form in term["forms"])

    def decide(self, form, type=None, state="accepted", status=200, **changes):
        term = self.term(form)
        decision = {"version": term["version"], "name": term["name"], "state": state, "type": type}
        return self.ask("PUT", f"/api/terms/{term['id']}", decision | changes, status)

    def review(self, number, keyphrases, version=0, status=200):
        verdict = {"version": version, "keyphrases": keyphrases}
        return self.ask("PUT", f"/api/documents/{number}", verdict, status)

    def undo(self):
        return self.ask("POST", "/api/undo", {"change": self.look("status")["undo"]["change"]})

    def trained(self):
        wait_for(lambda: not self.look("status")["training"]["running"])
        return self.look("status")["training"]


@contextmanager
def started(command, *arguments):
    quiet = ["--no-browser"] if command == "annotate" else []
    line = [sys.executable, "-m", "keyspan", command, *map(str, arguments), "--port", "0", *quiet]
    with tempfile.NamedTemporaryFile() as log:
        process, said = subprocess.Popen(line, stderr=log), Path(log.name).read_text

        def address():
            assert process.poll() is None, said()
            return re.search(r"(http://\S+)\s", said())

        try:
            with Server(process, wait_for(address)[1]) as server:
                server.get("/health")
                yield server
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(30)
        assert "Traceback" not in said(), said()
