"""What trips other extractors, bad files in a run, and the limits."""

import gzip
import io
import os
import signal
import subprocess
import sys
import time
import unicodedata
import zipfile

import docx
import openpyxl
import pytest
from conftest import json_lines, phrases, read, run

import keyspan

COMMAND = [sys.executable, "-m", "keyspan", "extract"]
GERMAN = "Die Kreiselpumpe wurde nach der Wartung mit einer neuen Dichtung versehen, und sie läuft."
FRENCH = "La pompe centrifuge a été remise en service après le remplacement du joint et de la roue."


def test_document_of_over_a_million_characters(abstracts):
    text = "\n\n".join([abstracts[0].text] * 2200)
    found = {keyphrase.phrase.lower(): keyphrase for keyphrase in keyspan.extract(text)}
    assert len(text) > 1_000_000
    assert len(found["acoustic emission"].spans) == 4400
    assert found["acoustic emission"].spans[-1].start == text.rindex("Acoustic emission")


def test_all_capitals(abstracts):
    assert {"ACOUSTIC EMISSION", "CENTRIFUGAL PUMPS"} <= set(phrases(abstracts[0].text.upper(), 6))


def test_spans_are_exact_in_decomposed_text_with_emoji_and_windows_line_ends(save):
    text = unicodedata.normalize("NFD", "👩‍🔧 the\r\n\r\n🙂 Ölpumpe, the café\r\nmachine 🙂\r\n")
    (line,) = json_lines(run("extract", save("a.txt", text)).stdout)
    slices = {
        text[s["start"] : s["end"]] for keyphrase in line["keyphrases"] for s in keyphrase["spans"]
    }
    assert slices == {"O\u0308lpumpe", "cafe\u0301\r\nmachine"}


def test_duplicate_ids_keep_their_lines(save):
    result = run("extract", save("a.csv", "id,text\n1,pump\n1,seal\n"))
    found = [(line["id"], line["keyphrases"][0]["phrase"]) for line in json_lines(result.stdout)]
    assert found == [("1", "pump"), ("1", "seal")]
    assert "more than once" in result.stderr


def test_semicolon_in_the_text_never_enters_a_phrase(save):
    table = save("a.csv", "id,text\n1,oil pump;fan belt\n")
    cell = run("extract", table, "--format", "csv").stdout.splitlines()[1].removeprefix("1,")
    assert sorted(cell.split("; ")) == ["fan belt", "oil pump"]


@pytest.mark.parametrize(
    ("text", "language", "term", "stop_word"),
    [(GERMAN, "de", "Kreiselpumpe", "der"), (FRENCH, "fr", "pompe centrifuge", "la")],
)
def test_german_and_french_with_and_without_the_language(text, language, term, stop_word, recwarn):
    found = phrases(text, language=language)
    assert term in found
    assert stop_word not in " ".join(found).lower().split()
    assert not recwarn
    assert phrases(text) == found


@pytest.fixture
def mixed(save, tmp_path):
    save("in/b/deep/note.txt", "pump")
    save("in/a.pdf", "not a PDF")
    save("in/c.csv", "text\nvalve\n")
    save("in/photo.jpg", "x")
    save("in/.git/config.txt", "hidden")
    save("in/~$lock.docx", "x")
    (tmp_path / "in/b/loop").symlink_to(tmp_path / "in")
    return tmp_path / "in"


def test_unreadable_files_in_a_folder_are_listed_at_the_end(mixed):
    result = run("extract", mixed)
    assert [line["id"] for line in json_lines(result.stdout)] == ["b/deep/note.txt", "c.csv:1"]
    first, second = [line for line in result.stderr.splitlines() if not line.startswith("Read ")]
    assert "a.pdf: it is damaged" in first
    assert "photo.jpg: this type of file is not read" in second
    assert "a.pdf" in run("extract", mixed, "--on-error", "stop", status=1).stderr


def test_output_in_the_input_folder_is_not_read_back(mixed):
    for _ in range(2):
        assert "out.html" not in run("extract", mixed, "-o", mixed / "out.html").stderr
    assert (mixed / "out.html").read_text().count("<article>") == 2


def test_folder_with_nothing_readable_is_an_error(save):
    assert "No file could be read" in run("extract", save("in/a.jpg", "x").parent, status=1).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "pump"}\n\n{"text"\n{"text": "seal"}\n'),
        ("a.csv", 'text,n\npump,1\n"x" y,2\nseal,3\n'),
    ],
)
def test_bad_record_stops_the_run_unless_skipped(save, name, content):
    folder = save(f"in/{name}", content).parent
    with pytest.raises(keyspan.InputError, match="line 3"):
        read(folder)
    with pytest.warns(keyspan.KeyspanWarning, match="Skipped .*line 3"):
        found = read(folder / name, on_error="skip")
    assert [(document.id, document.text) for document in found] == [("1", "pump"), ("3", "seal")]


@pytest.fixture
def endless(save):
    return save("many.jsonl", '{"text": "hydraulic pump seal leaking"}\n' * 500_000)


def test_output_grows_as_partial_and_ctrl_c_is_quiet(endless, save):
    output = save("out.jsonl", "earlier")
    partial = output.with_name("out.jsonl.partial")
    process = subprocess.Popen(
        [*COMMAND, endless, "-o", output],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not (partial.exists() and partial.stat().st_size):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    said = process.communicate()[1].decode()
    assert "--resume" in said.splitlines()[-1]
    assert "Traceback" not in said, said
    assert (process.returncode, output.read_text()) == (130, "earlier")


@pytest.mark.parametrize("output_format", ["jsonl", "csv", "table"])
def test_closed_pipe_is_quiet(endless, output_format):
    command = [*COMMAND, endless, "--format", output_format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def repacked(document, part, change):
    """An office file with one part changed."""
    whole, changed = io.BytesIO(), io.BytesIO()
    document.save(whole)
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return changed.getvalue()


def far_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(content)
    return content.getvalue()


ENTITIES = b'<!DOCTYPE x [<!ENTITY a0 "ha">%s]>' % b"".join(
    b'<!ENTITY a%d "%s">' % (level + 1, b"&a%d;" % level * 10) for level in range(10)
)
BOMBS = {
    "long.txt.gz": lambda: gzip.compress(b"pump " * 2_000_000) * 500,
    "line.jsonl.gz": lambda: gzip.compress(b"a" * 10_000_000) * 500,
    "blank.csv.gz": lambda: gzip.compress(b"\n" * 10_000_000) * 500,
    "blank.jsonl.gz": lambda: gzip.compress(b"\n" * 10_000_000) * 500,
    "record.jsonl": lambda: b'{"text": "%s"}' % (b"pump " * 4_000_001),
    "zip.docx": lambda: repacked(
        docx.Document(), "word/document.xml", lambda old: old + b" " * 10**8
    ),
    "entities.docx": lambda: repacked(docx.Document(), "word/document.xml", ENTITIES.__add__),
    "far.xlsx": far_cell,
    "entities.xml": lambda: ENTITIES + b"<DataReport>&a10;</DataReport>",
    "deep.xml": lambda: b"<DataReport>" * 100_000,
    "deep.html": lambda: b"<div>" * 100_000,
    "deep.md": lambda: b"> " * 1000 + b"pump",
}


@pytest.mark.parametrize("name", BOMBS)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(save, name):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    result = run("extract", save(name, BOMBS[name]()), status=1, preexec_fn=cap, env=environment)
    (message,) = result.stderr.splitlines()
    assert name in message
    assert "limit of" in message or "entities, which" in message
