"""An output never takes the place of an input, or of another run's work."""

import os
import re
import resource
import signal
import subprocess
import sys

import pytest
from conftest import run, start, wait_for

import keyspan

TABLE = "id,text,keyphrases\n1,pump seal leaking oil,pump seal\n2,pump seal worn,pump seal\n"


@pytest.mark.parametrize("command", ["extract", "terms", "features"])
@pytest.mark.parametrize("way", ["folder", "link", "hard link", "standard input"])
def test_an_input_is_never_replaced(tmp_path, save, command, way):
    path, links = save("in/orders.csv", TABLE), tmp_path / "links"
    save("in/more.txt", "fan belt")
    links.mkdir()
    (os.link if way == "hard link" else os.symlink)(path, links / "other.csv")
    given = {"folder": path.parent, "standard input": "-"}.get(way, links)
    with path.open() as redirected:
        result = subprocess.run(
            [sys.executable, "-m", "keyspan", command, given, "-o", path],
            stdin=redirected,
            capture_output=True,
        )
    assert (result.returncode, path.read_text()) == (2, TABLE)
    assert b"is also an input" in result.stderr


def test_a_model_is_never_replaced(tmp_path, save):
    keyspan.load(method="tfidf").save(tmp_path / "model")
    manifest = tmp_path / "model" / "manifest.json"
    run("extract", save("a.csv", TABLE), "-m", manifest.parent, "-o", manifest, status=2)
    assert keyspan.load(manifest.parent).method == "tfidf"


@pytest.mark.parametrize(
    ("command", "name", "flags"),
    [
        ("extract", "out.jsonl.gz", []),
        ("extract", "out.html", []),
        ("extract", "out.csv", ["--include-text"]),
        ("terms", "out.csv", []),
    ],
)
def test_a_run_may_replace_its_own_result_in_the_folder(save, command, name, flags):
    folder = save("in/orders.csv", TABLE).parent
    run(command, folder, "-o", folder / name, *flags)
    first = (folder / name).read_bytes()
    run(command, folder, "-o", folder / name, *flags)
    assert (folder / name).read_bytes() == first
    assert flags or {file.name for file in folder.iterdir()} == {"orders.csv", name}
    (folder / name).write_text(TABLE)
    run(command, folder, "-o", folder / name, *flags, status=2)


def test_a_second_run_is_refused_and_ctrl_c_tells_how_to_go_on(tmp_path, many_orders, many_results):
    output = tmp_path / "out.jsonl"
    first = start("extract", many_orders, "-o", output)
    wait_for((tmp_path / "out.jsonl.resume.partial" / "state.json").exists)
    first.send_signal(signal.SIGSTOP)
    for command in (["extract", "--resume"], ["terms"]):
        assert "Another run" in run(*command, many_orders, "-o", output, status=1).stderr
    first.send_signal(signal.SIGINT)
    first.send_signal(signal.SIGCONT)
    assert "--resume" in first.communicate()[1]
    assert first.returncode == 130
    run("extract", many_orders, "-o", output, "--resume")
    assert (output.read_text(), list(tmp_path.iterdir())) == (many_results, [output])


@pytest.mark.parametrize("command", ["extract", "terms"])
@pytest.mark.parametrize("name", ["out.jsonl", "out.csv.gz"])
def test_a_failed_write_names_the_file_and_keeps_the_earlier_one(save, many_orders, command, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    output = save(name, "earlier")
    result = run(command, many_orders / "01.jsonl", "-o", output, status=1, preexec_fn=limit_files)
    assert re.search(r"Error: /\S+: File too large", result.stderr)  # or a temporary file
    assert output.read_text() == "earlier"


def test_a_console_without_a_character_shows_its_escape(save):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert r"\u0142" in run("inspect", save("a.txt", "łożysko"), env=environment).stdout.lower()


@pytest.mark.parametrize(
    ("command", "name", "flags"),
    [
        ("extract", "r.HTML.gz", ["--format", "csv"]),
        ("extract", "r.xlsx", ["--format", "csv"]),
        ("extract", "r.csv", ["--format", "annif"]),
        ("terms", "r.json", ["--format", "csv"]),
        ("terms", "r.parquet", []),
    ],
)
def test_no_format_goes_into_a_file_named_for_another(save, command, name, flags):
    output = save(name, "earlier")
    assert name in run(command, "-", "-o", output, *flags, stdin="pump", status=2).stderr
    assert output.read_text() == "earlier"


def test_an_ending_that_names_no_format_takes_any(tmp_path):
    run("extract", "-", "-o", tmp_path / "r.out", "--format", "csv", stdin="pump")
    assert (tmp_path / "r.out").read_text("utf-8-sig").startswith("id,keyphrases")
