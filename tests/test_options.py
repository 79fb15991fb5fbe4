"""The command, Python and the service take the same options under the same names."""

import inspect
import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import typer.main
from conftest import json_lines, phrases, run
from servers import started

import keyspan
from keyspan import Document
from keyspan.cli.extract import extract

TEXT = "Replace the leaking hydraulic pump and check the drive belt of the cooling fan."
TERMS = [{"phrase": "pump", "variants": ["hydraulic pump"], "type": "Item"}, "belt"]
# These concern files and processes, which a call or a request does not have.
OF_FILES = {"output", "format", "resume", "input_format", "encoding", "sheet", "header_row"}


@pytest.fixture(scope="module")
def service():
    with started("serve") as server:
        yield server


def ask(service, status=200, documents=({"text": TEXT},), **options):
    return service.ask("POST", "/v1/extract", {"documents": documents, **options}, status)


def test_every_flag_of_extract_is_an_argument_and_a_key(service):
    app = typer.Typer(add_completion=False)
    app.command()(extract)
    command = typer.main.get_command(app)
    flags = [
        {flag.lstrip("-").replace("-", "_") for flag in parameter.opts}
        for parameter in command.params
        if parameter.name != "inputs"
    ]
    calls = (keyspan.extract, keyspan.Model.pipe, keyspan.to_frame)
    in_python = {name for call in calls for name in inspect.signature(call).parameters}
    schemas = service.ask("GET", "/openapi.json")["components"]["schemas"]
    in_service = {*schemas["ExtractRequest"]["properties"], "jobs", "cluster", "on_error"}
    assert [names for names in flags if not names & (in_python | OF_FILES)] == []
    assert [names for names in flags if not names & (in_service | OF_FILES)] == [
        {"keyphrase_field"}
    ]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"exclude": ["drive belts"], "k": 3}, "--exclude exclude.txt -k 3"),
        ({"vocabulary": TERMS, "longest": True}, "--vocabulary terms.csv --longest"),
        (
            {"seeds": ["fan"], "max_words": 1, "explain": True},
            "--seeds fan --max-words 1 --explain",
        ),
        ({"model": "notes", "min_words": 2}, "--model notes --min-words 2"),
        ({"method": "tfidf", "language": "de"}, "--method tfidf --language de"),
    ],
)
def test_all_three_give_the_same(service, save, options, flags):
    save("exclude.txt", "drive belts")
    folder = save("terms.csv", "phrase,variants,type\npump,hydraulic pump,Item\nbelt,,\n").parent
    line = json.dumps({"text": TEXT})
    printed = json_lines(run("extract", "-", *flags.split(), stdin=line, cwd=folder).stdout)
    assert ask(service, **options) == {"results": printed}
    found = [keyphrase.phrase for keyphrase in keyspan.extract(TEXT, **options)]
    assert found == [keyphrase["phrase"] for keyphrase in printed[0]["keyphrases"]] != phrases(TEXT)


def test_a_title_is_an_argument():
    assert keyspan.extract(TEXT, title="Fan") == keyspan.extract(Document(TEXT, title="Fan"))


@pytest.mark.parametrize(
    "wrong",
    [
        {"exlude": ["pump"]},
        {"documents": [{"text": TEXT, "titel": "Fan"}]},
        {"exclude": "README.md"},
        {"model": "build/model"},
        {"language": "no such"},
        {"longest": True},
    ],
)
def test_an_unknown_key_or_a_path_is_refused(service, wrong):
    assert "--" not in str(ask(service, 422, **wrong)["detail"])


def test_the_service_reads_named_fields_and_passes_on_warnings(service):
    row = {"wo": "W1", "body": TEXT, "site": "north"}
    answer = ask(service, documents=[row], text_field="body", id_field="wo", keep_fields=True)
    assert (answer["results"][0]["id"], answer["results"][0]["site"]) == ("W1", "north")
    thai = ask(service, documents=[{"text": "ปั๊มไฮดรอลิกรั่วและต้องเปลี่ยนซีล"}])
    assert any("script without spaces" in warning for warning in thai["warnings"])


def test_a_small_request_is_answered_before_an_earlier_large_one(service, abstracts):
    large = [{"text": f"{number} {abstracts[0].text}"} for number in range(1500)]
    with ThreadPoolExecutor(1) as client:
        waiting, answered = client.submit(ask, service, documents=large), 0
        while not waiting.done():
            answered += bool(ask(service)["results"])
    assert answered > 10
    assert waiting.result()["results"][0] == ask(service, documents=large[:1])["results"][0]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([30, 10, 20]),
        pd.Index(["c", "a", "b"], name="ticket"),
        pd.MultiIndex.from_tuples([("x", 1), ("x", 2), ("y", 1)]),
    ],
)
def test_results_join_back_to_their_frame(index):
    notes = ["Check the drive belt.", None, "Replace the hydraulic pump."]
    frame = pd.DataFrame({"body": notes, "remarks": ["seen by the day shift"] * 3}, index)
    results = keyspan.to_frame(keyspan.load().pipe(frame, 1, text_field="body"))
    assert frame.join(results)["phrase"].fillna("").tolist() == ["drive belt", "", "hydraulic pump"]


def test_a_frame_takes_the_inputs_columns_and_the_reasons():
    pairs = list(keyspan.load().pipe([{"text": TEXT, "rank": "A"}, ""], 1, explain=True))
    for library in ("pandas", "polars"):
        frame = keyspan.to_frame(pairs, library, include_text=True, keep_fields=True)
        assert (frame["input_rank"][0], frame["text"][0], frame["why"][0][0]) == ("A", TEXT, "+")
