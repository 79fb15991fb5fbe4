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

    def rows(self, kind, **query):
        return self.ask("POST", f"/api/{kind}/list", query)["rows"]

    def count(self, **query):
        return self.ask("POST", "/api/documents/list", query)["total"]

    def term(self, form):
        return next(term for term in self.rows("terms", search=form) if form in term["forms"])

    def decide(self, form, type=None, state="accepted", status=200, **changes):
        term = self.term(form)
        decision = {"version": term["version"], "name": term["name"], "state": state, "type": type}
        return self.ask("PUT", f"/api/terms/{term['id']}", decision | changes, status)

    def accept(self, **forms_by_type):
        for kind, forms in forms_by_type.items():
            for form in forms.split(", "):
                added = self.ask("POST", "/api/terms", {"phrase": form})
                term = self.look(f"terms/{added['id']}")
                decision = {"version": term["version"], "name": form, "state": "accepted"}
                self.ask("PUT", f"/api/terms/{term['id']}", decision | {"type": kind})

    def review(self, number, keyphrases, version=0, status=200, **more):
        verdict = {"version": version, "keyphrases": keyphrases, **more}
        return self.ask("PUT", f"/api/documents/{number}", verdict, status)

    def undo(self, change=None, status=200):
        action = change["action"] if change else self.look("status")["history"][0][0]
        return self.ask("POST", "/api/reverse", {"of": action}, status)

    def pivot(self, rows, **question):
        return self.ask("POST", "/api/pivot", {"rows": rows, **question})

    def totals(self, rows, **question):
        side = self.pivot(rows, **question)["rows"]
        return dict(zip(map(", ".join, side["names"]), side["totals"], strict=True))

    def upload(self, name, content, status=200, **options):
        parameters = {"name": name, **options}
        answer = self.post("/api/import/documents", params=parameters, content=content)
        assert answer.status_code == status, answer.text
        return answer.json()

    def exported(self, what, **options):
        answer = self.post(f"/api/export/{what}", json=options)
        assert answer.status_code == 200, answer.text
        return answer.content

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
