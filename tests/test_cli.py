import csv
import gzip
import json
import subprocess
import sys

import pytest
from conftest import EXAMPLES, json_lines, run

ABSTRACTS = EXAMPLES / "abstracts.jsonl"


def test_extract_writes_the_documented_line():
    (line,) = json_lines(run("extract", "-", "--include-text", stdin="the hydraulic pump").stdout)
    assert 0 < line["keyphrases"][0].pop("score") < 1
    span = {"field": "text", "start": 4, "end": 18}
    assert line == {
        "id": "-",
        "title": "",
        "text": "the hydraulic pump",
        "keyphrases": [
            {
                "phrase": "hydraulic pump",
                "lemma": "hydraulic pump",
                "present": True,
                "selected": True,
                "spans": [span],
            }
        ],
    }


def test_documents_without_phrases_keep_their_line():
    lines = '{"text": ""}\n{"text": "pump"}\n{"text": "of the"}\n{"text": null}\n'
    found = json_lines(run("extract", "-", stdin=lines).stdout)
    assert [(line["id"], len(line["keyphrases"])) for line in found] == [
        ("1", 0),
        ("2", 1),
        ("3", 0),
        ("4", 0),
    ]


def test_format_follows_the_ending(tmp_path):
    for name in ("out.csv", "out.jsonl.gz"):
        run("extract", ABSTRACTS, "-k", "2", "-o", tmp_path / name)
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    lines = json_lines(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode())
    assert [(row["id"], row["keyphrases"]) for row in rows] == [
        (line["id"], "; ".join(keyphrase["phrase"] for keyphrase in line["keyphrases"]))
        for line in lines
    ]


def test_table_shows_markup_and_control_codes_as_text():
    line = json.dumps({"id": "[bold]x", "text": "\x1b[31m pump"})
    shown = run("extract", "-", "--format", "table", stdin=line).stdout
    assert "[bold]x" in shown
    assert "\x1b" not in shown


def test_train_extract_and_evaluate_work_together(tmp_path):
    gold, model, output = (
        EXAMPLES / "labelled-work-orders.csv",
        tmp_path / "m",
        tmp_path / "o.jsonl",
    )
    report = run("train", gold, "-o", model, "--set", "trees=50").stdout
    assert "24 labelled" in report
    assert "Cross-validated on 24 documents" in report
    run("extract", gold, "-m", model, "-k", "50", "--absent", "20", "-o", output)
    direct, from_file = (
        json.loads(run("evaluate", gold, *source, "--format", "json").stdout)
        for source in (["-m", model], ["--predictions", output])
    )
    assert direct == from_file
    assert (direct["protocol"], direct["documents"]) == ("generation", 24)
    assert direct["scores"]["present_f1@M"] > 80


def test_evaluate_prints_a_table_with_intervals():
    shown = run("evaluate", ABSTRACTS, "--method", "tfidf", "--protocol", "extraction").stdout
    assert "4 documents, extraction protocol" in shown
    assert " to " in next(line for line in shown.splitlines() if line.startswith("f1@10"))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["extract", "nothing.txt"], 1, "nothing.txt: there is no such file"),
        (["extract", ABSTRACTS, "--text-field", "body"], 1, "no column 'body'"),
        (["extract", ABSTRACTS, "-m", "nothing"], 1, "No model at nothing"),
        (["extract", ABSTRACTS, "-k", "lots"], 2, "-k is 'lots'"),
        (["extract", ABSTRACTS, "--method", "magic"], 2, "ranker, encoder, thesaurus"),
        (["extract", ABSTRACTS, "-m", "author", "--method", "tfidf"], 2, "not both"),
        (["extract", ABSTRACTS, "-o", ABSTRACTS], 2, "also an input"),
        (["extract", ABSTRACTS, "-o", ABSTRACTS / "out.csv"], 1, "abstracts.jsonl"),
        (["evaluate", ABSTRACTS, "--predictions", ABSTRACTS, "--protocol", "candidates"], 2, "-m"),
        (["train", ABSTRACTS, "-o", EXAMPLES], 1, "not a keyspan model"),
        (["train", ABSTRACTS, "-o", "m", "--set", "trees"], 2, "KEY=VALUE"),
    ],
)
def test_mistake_gives_one_clear_line(arguments, status, message, tmp_path):
    (line,) = run(*arguments, status=status, cwd=tmp_path).stderr.splitlines()
    assert message in line


def test_failed_run_leaves_the_earlier_output_whole(save):
    output = save("out.jsonl", "earlier")
    broken = save("in.jsonl", '{"text": "pump"}\n' * 3000 + '{"text": \n')
    assert "in.jsonl, line 3001" in run("extract", broken, "-o", output, status=1).stderr
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import keyspan, keyspan.cli", ["numpy", "regex"]),
        ("import keyspan; keyspan.extract('pump')", ["lightgbm", "nltk", "scipy"]),
    ],
)
def test_heavy_libraries_load_only_when_used(code, unwanted):
    script = f"{code}; import sys; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
