"""Which format a file is taken for, whatever its ending says."""

import json
from random import Random

import pytest
from conftest import EXAMPLES, json_lines, read

from keyspan import InputError

TITLE, ABSTRACT = "Pump faults", "We study bearings."
RECORDS = {
    "ris": f"TY  - JOUR\nTI  - {TITLE}\nPY  - 2020\nAB  - {ABSTRACT}\nER  - \n\n",
    "medline": f"PMID- 1\nDP  - 2020\nTI  - {TITLE}\nAB  - {ABSTRACT}\n\n",
    "wos": f"PT J\nTI {TITLE}\nPY 2020\nAB {ABSTRACT}\nER\n\n",
    "endnote": f"%0 Journal Article\n%T {TITLE}\n%D 2020\n%X {ABSTRACT}\n\n",
    "refworks": f"RT Journal Article\nT1 {TITLE}\nYR 2020\nAB {ABSTRACT}\n\n",
    "bibtex": f"@article{{a,\ntitle={{{TITLE}}}, year=2020,\nabstract={{{ABSTRACT}}}}}\n\n",
}
UNKNOWN_RECORDS = {
    "NoteExpress": "{Reference Type}: Journal Article\n{Title}: Pumps\n{Abstract}: We study.\n\n",
    "E-Study": "DataType: 1\nTitle-题名: 泵\nAuthor-作者: X\nYear-年: 2013\nSummary-摘要: 轴承\n\n",
    "ProQuest": "Title: Pumps\n\nAuthor: A\n\nAbstract: We study.\n\n____________\n\n",
    "Ovid": "<1>\nAuthors\n  A\nTitle\n  Pumps\nSource\n  J\nAbstract\n  We study.\n\n",
    "Ovid's tags": "<1>\nUI  - 1\nTI  - Pumps\nAU  - A\nSO  - J\nAB  - We study.\n\n",
    "refer": "%A A\n%T Pumps\n%D 2020\n%X We study.\n\n",
    "Cranfield": ".I 1\n.T\nPumps\n.A\nA\n.W\nWe study.\n",
    "AMiner": "#*Pumps\n#@A\n#t2020\n#!We study.\n\n",
    "two fields": "TI: Pump faults\nAB: We study bearings.\n\n",
    "other tags": "DT Article\nHD Pumps\nYE 2020\nTX We study.\n\n",
}
DOCUMENTS = {
    "mail": "From: a@example.org\nTo: b@example.org\nDate: 1 May\nSubject: Pump\n\nIt leaks.\n\n"
    * 3,
    "form": "Title: Pump leak\nAuthor: Shift 3\nYear: 2020\nAbstract: The seal leaks.\n",
    "minutes": "Item: pump\nOwner: shift 3\nAction: replace the seal\n\n" * 3,
    "interview": "TI: Does it leak?\nAB: It does.\nTI: Since when?\nAB: May.\n",
    "log": "".join(f"10:0{minute}\tWARN\tpump pressure low\n" for minute in range(5)),
    "capitals": "RT is the room temperature.\nUV light cures it.\n\nDC motors run.\nAC ones hum.\n",
    "indents": "\tThe pump leaks.\n\tThe seal is worn.\n\tReplace it.\n",
    "steps": "1.\tStop the pump\n2.\tDrain it\n3.\tReplace the seal\n",
    "commas": "First, stop the pump.\nThen, drain it.\nLast, replace the seal.\n",
    "letter": "Hello,\nthe pump leaks,\nregards,\n",
    "citing": "We wrote on pumps.\n" * 30 + RECORDS["bibtex"],
}


@pytest.mark.parametrize(
    "ending", ["txt", "ris", "nbib", "bib", "enw", "csv", "xls", "json", "xml"]
)
@pytest.mark.parametrize("name", RECORDS)
@pytest.mark.filterwarnings("ignore:.*more than once")
def test_an_export_is_read_under_any_ending(save, name, ending):
    documents = read(save(f"a.{ending}", RECORDS[name] * 2))
    assert [(entry.title, entry.text, entry.fields["year"]) for entry in documents] == [
        (TITLE, ABSTRACT, "2020")
    ] * 2


@pytest.mark.parametrize("gap", ["\n", ""])
def test_refworks_as_cnki_writes_it(save, gap):
    record = (
        "RT Journal Article\nSR 1\nA1 某;\nT1 泵的故障\nJF 水泵\nYR 2020\nvo 3\nK1 轴承;故障诊断;\n"
        "AB We study bearings.\nUV light cures them.\nLA 中文;\nDS CNKI\nDO 10.1/a\n"
    )
    first, second = read(save("CNKI.txt", record + gap + record.replace("10.1/a", "10.1/b")))
    assert (first.title, first.keyphrases) == ("泵的故障", ("轴承", "故障诊断"))
    assert (first.text, second.doi) == ("We study bearings. UV light cures them.", "10.1/b")


def test_records_that_run_together_are_refused(save):
    with pytest.raises(InputError, match="line 1: several records run together"):
        read(save("a.txt", RECORDS["refworks"] + "T1 Seals\nAB They leak.\n"))


@pytest.mark.parametrize("name", UNKNOWN_RECORDS)
def test_records_of_an_unknown_format_are_refused(save, name):
    path = save("a.txt", UNKNOWN_RECORDS[name] * 2)
    with pytest.raises(InputError, match=r"a\.txt: .*records, in a format that keyspan does not"):
        read(path)
    assert len(read(path, input_format="text")) == 1


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.filterwarnings("error")
def test_prose_mail_and_forms_stay_documents(save, name):
    assert [document.text for document in read(save("a.txt", DOCUMENTS[name]))] == [DOCUMENTS[name]]


def test_prose_stays_a_document_however_it_is_wrapped(save):
    random = Random(0)
    for abstract in json_lines((EXAMPLES / "abstracts.jsonl").read_text("utf-8"))[:40]:
        words = (abstract.get("text") or abstract["abstract"]).split()
        text = "".join(word + random.choice([*"      \n", "\n\n", "\n\t"]) for word in words)
        assert [document.text for document in read(save("a.txt", text))] == [text]


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("ending", ["txt", "ris", "xls"])
def test_a_table_with_known_columns_is_read_by_rows(save, separator, ending):
    table = "id,description\n1,Replace pump seal\n2,Fix oil leak\n".replace(",", separator)
    texts = [document.text for document in read(save(f"a.{ending}", table))]
    assert texts == ["Replace pump seal", "Fix oil leak"]


def test_a_table_with_other_columns_needs_its_format_named(save):
    path = save("a.txt", "WO\tJob\n1\tReplace pump seal\n2\tFix oil leak\n")
    with pytest.raises(InputError, match=r"looks like a table.*input_format"):
        read(path)
    assert [len(read(path, input_format=name)) for name in ("csv", "text")] == [2, 1]
    assert len(read(path, text_field="Job")) == 2


def test_json_lines_under_another_ending(save):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in ("pump", "seal"))
    assert [document.text for document in read(save("a.txt", lines))] == ["pump", "seal"]
