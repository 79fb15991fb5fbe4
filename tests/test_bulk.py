"""Large runs: several cores, and going on after a kill."""

import gzip
import shutil
import subprocess
import sys

import psutil
import pytest
from conftest import json_lines, run, start, wait_for

import keyspan


def under_way(source, output, *options):
    process = start("extract", source, "-o", output, *options)
    wait_for(output.with_name(f"{output.name}.resume.partial").joinpath("state.json").exists)
    return process


def kill(process):
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=30)  # which ends when the workers have closed their end too
    assert process.returncode == -9
    return workers


def script(first, last):
    """A program that shares out several batches, between these two lines."""
    call = "found = keyspan.load().pipe(['seal leak'] * 9000, jobs=2)"
    return f"import keyspan\n{first}\n{call}\n{last}\n"


def run_python(path):
    return subprocess.run([sys.executable, path], capture_output=True, text=True, timeout=60)


def test_the_command_gives_what_the_library_does(many_orders, many_results):
    with pytest.warns(keyspan.KeyspanWarning, match="Skipped .*photo.jpg"):
        expected = [
            (document.id, [keyphrase.phrase for keyphrase in found])
            for document, found in keyspan.load().pipe(keyspan.read(many_orders))
        ]
    lines = json_lines(many_results)
    assert len(lines) == 11_000
    assert [
        (line["id"], [keyphrase["phrase"] for keyphrase in line["keyphrases"]]) for line in lines
    ] == expected


@pytest.mark.parametrize(("name", "jobs"), [("out.jsonl", 1), ("out.jsonl.gz", 2)])
def test_killed_run_resumes_with_each_document_once(many_orders, many_results, save, name, jobs):
    output = save(name, "earlier")
    workers = kill(under_way(many_orders, output, "--jobs", jobs))
    assert len(workers) == (jobs if jobs > 1 else 0)
    assert output.read_text() == "earlier"
    with output.with_name(f"{name}.partial").open("ab") as partial:
        partial.write(b'{"id": "half a li')

    result = run("extract", many_orders, "-o", output, "--resume", "--jobs", 3 - jobs)
    written = gzip.decompress(output.read_bytes()) if jobs == 2 else output.read_bytes()
    assert written.decode() == many_results
    assert result.stderr.count("photo.jpg") == 1
    assert list(output.parent.iterdir()) == [output]


def test_csv_is_the_same_after_a_resume_on_two_cores(many_orders, tmp_path):
    source, whole, resumed = many_orders / "00.jsonl", tmp_path / "a.csv", tmp_path / "b.csv"
    run("extract", source, "-o", whole, "--keep-fields", "--resume")
    kill(under_way(source, resumed, "--keep-fields"))
    run("extract", source, "-o", resumed, "--keep-fields", "--resume", "--jobs", 2)
    assert resumed.read_bytes() == whole.read_bytes()


def test_resume_after_a_mended_line_keeps_what_was_done(many_orders, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    text = (many_orders / "00.jsonl").read_text()
    source.write_text(text + "{broken\n")
    assert "line 5001" in run("extract", source, "-o", output, status=1).stderr
    partial = tmp_path / "out.jsonl.partial"
    partial.write_bytes(partial.read_bytes().replace(b'"1"', b'"x"', 1))

    source.write_text(text.replace("a", "b", 1))
    refused = run("extract", source, "-o", output, "--resume", status=1).stderr
    assert "input that it had read has changed" in refused
    source.write_text(text + '{"text": "pump"}\n')
    assert (
        "another -k" in run("extract", source, "-o", output, "--resume", "-k", 1, status=1).stderr
    )
    run("extract", source, "-o", output, "--resume")
    ids = [line["id"] for line in json_lines(output.read_text())]
    assert ids == ["x", *map(str, range(2, 5002))]


def test_resume_needs_a_file():
    assert "-o" in run("extract", "-", "--resume", status=2).stderr


@pytest.mark.parametrize("halfway_through_a_result", [False, True])
def test_dead_worker_gives_a_message(many_orders, save, halfway_through_a_result):
    # Long enough that work is left when the worker dies.
    source = save("in.jsonl", (many_orders / "00.jsonl").read_text() * 30)
    process = under_way(source, source.with_name("out.jsonl"), "--jobs", 2)
    command = psutil.Process(process.pid)
    workers = command.children()
    if halfway_through_a_result:
        command.suspend()  # so the workers stall on results that are larger than a pipe holds
        wait_for(lambda: not any(worker.cpu_percent(0.2) for worker in workers))
        for worker in workers:
            worker.kill()
        command.resume()
    else:
        workers[-1].kill()
    assert process.communicate(timeout=30)[1].startswith("Error: A worker process died")
    assert process.returncode == 1


def test_workers_that_die_as_they_start_give_a_message(save):
    # With a thread alive the workers are spawned, and each runs the unguarded script again.
    thread = "from threading import *; Thread(target=Event().wait, daemon=True).start()"
    said = run_python(save("unguarded.py", script(thread, "list(found)"))).stderr
    assert "Error: A worker process died" in said


def test_a_program_ends_though_it_left_results_unread(save):
    handler = "import signal; signal.signal(signal.SIGTERM, lambda *_: None)"
    ended = run_python(save("early.py", script(handler, "print(next(found)[0].text)")))
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "seal leak\n", "")


def test_warnings_and_errors_come_back_from_workers(many_orders, tmp_path):
    for name in ("00", "01", "02", "03"):
        shutil.copy(many_orders / f"{name}.jsonl", tmp_path)
    (tmp_path / "04.jsonl").write_text('{"text": "ปั๊มไฮดรอลิกรั่ว"}\n{"text": "ปั๊มน้ำ"}\n', "utf-8")
    (tmp_path / "05.jsonl").write_text("{broken\n")
    assert "05.jsonl, line 1" in run("extract", tmp_path, "--jobs", 2, status=1).stderr
    said = run("extract", tmp_path, "--jobs", 2, "--on-error", "skip").stderr
    assert (said.count("without spaces"), said.count("Skipped")) == (1, 1)
