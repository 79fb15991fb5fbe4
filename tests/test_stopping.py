"""A stopped or failed command leaves no copy of the text, except what resuming needs."""

import os
import resource
import signal
import subprocess
import sys

import pytest
from conftest import run, wait_for

LINE = '{"text": "hydraulic pump seal leaking"}\n'


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


def start(temporary, *arguments, hangup=signal.SIG_DFL):
    def set_signals():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, hangup)

    return subprocess.Popen(
        [sys.executable, "-m", "keyspan", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=temporary.parent,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=set_signals,
        start_new_session=True,
    )


def files_beside(temporary):
    folder = temporary.parent
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")} - {temporary.name}


@pytest.mark.parametrize(
    ("command", "stop"),
    [("extract", signal.SIGTERM), ("terms", signal.SIGHUP), ("train", signal.SIGINT)],
)
def test_the_copy_of_standard_input_is_removed(temporary, command, stop):
    process = start(temporary, command, "-", "-o", "out")
    process.stdin.write(LINE * 5000)
    process.stdin.flush()
    wait_for(lambda: any(temporary.glob("*/input")))
    process.send_signal(stop)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, files_beside(temporary)) == (128 + stop, set())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_workers_leave_only_what_resuming_needs(temporary, save, stop):
    source = save("in.jsonl", LINE * 300_000)
    process = start(temporary, "extract", source, "-o", "out.csv", "--jobs", 2)
    wait_for(source.with_name("out.csv.resume.partial").joinpath("state.json").exists)
    os.killpg(process.pid, stop)
    said = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in said, "--resume" in said) == (
        128 + stop,
        False,
        True,
    )
    journal = {f"out.csv.resume.partial{name}" for name in ("", "/state.json", "/lines")}
    assert files_beside(temporary) == {"in.jsonl", *journal}


def test_nohup_still_protects_a_run(temporary):
    process = start(temporary, "extract", "-", "-o", "out.jsonl", hangup=signal.SIG_IGN)
    wait_for(lambda: any(temporary.glob("*/input")))
    process.send_signal(signal.SIGHUP)
    process.communicate(LINE, timeout=60)
    assert (process.returncode, files_beside(temporary)) == (0, {"out.jsonl"})


@pytest.mark.parametrize("command", ["extract", "terms"])
def test_a_full_disk_leaves_nothing_that_cannot_be_resumed(save, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    source, output = save("in.jsonl", LINE * 3), save("out.jsonl", "earlier")
    run(command, source, "-o", output, status=1, preexec_fn=limit_files)
    assert (set(source.parent.iterdir()), output.read_text()) == ({source, output}, "earlier")


def test_the_journal_of_a_private_output_is_private(save):
    source, output = save("in.jsonl", LINE * 9000 + "{broken\n"), save("out.html", "earlier")
    output.chmod(0o600)
    run("extract", source, "-o", output, status=1)
    assert output.with_name("out.html.resume.partial").stat().st_mode & 0o077 == 0
