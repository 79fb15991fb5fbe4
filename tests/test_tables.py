"""Tables as people really save them."""

import gzip

import pytest
from conftest import read

import keyspan
from keyspan import Document

CLEAN = 'id,text,keyphrases\n007,"Café pump, leaking",pump; leak\n8,naïve valve,valve\n'
EXPECTED = [
    Document("Café pump, leaking", "007", keyphrases=("pump", "leak")),
    Document("naïve valve", "8", keyphrases=("valve",)),
]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id,text,keyphrases", " ID , Text ,Key Phrases"),
        "Monthly report\nExported,2026-01-05\n\n" + CLEAN,
        *(CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        'sep=;\nid;text;keyphrases\n007;Café pump, leaking;"pump; leak"\n8;naïve valve;valve',
        "id\ttext\tkeyphrases\n007\tCafé pump, leaking\tpump|leak\n8\tnaïve valve\tvalve\n",
        CLEAN.replace("pump; leak", '"pump, leak"'),
        CLEAN.replace("pump; leak", '"[""pump"", ""leak""]"'),
        CLEAN.replace("pump; leak", "\"['pump', 'leak']\""),
    ],
)
def test_csv_variant_reads_like_the_clean_file(save, content):
    assert read(save("table.csv", content)) == EXPECTED


def test_gzipped_files(save):
    assert read(save("table.CSV.gz", gzip.compress(CLEAN.encode()))) == EXPECTED
    with pytest.raises(keyspan.InputError, match=r"cut\.csv\.gz: cannot be read"):
        read(save("cut.csv.gz", gzip.compress(CLEAN.encode())[:-12]))


def test_separators_in_a_single_column_are_text(save):
    texts = ["leak; replaced seal", "noisy, hot; stopped", "a; b"]
    assert [document.text for document in read(save("t.csv", "\n".join(["text", *texts])))] == texts


def test_line_break_in_a_cell(save):
    assert read(save("t.csv", 'text,n\n"one\ntwo",1\n')) == [Document("one\ntwo", "1")]


def test_commas_stay_inside_keyphrases_where_they_belong(save):
    table = 'text,keywords\na,"1,2-diol, water"\n'
    assert read(save("a.csv", table))[0].keyphrases == ("1,2-diol", "water")
    table = 'text,keywords\na,"x; y"\nb,"Perth, Australia"\n'
    assert read(save("b.csv", table))[1].keyphrases == ("Perth, Australia",)


def test_named_columns_are_joined_by_a_blank_line(save):
    table = save("t.csv", "no,head,fault,work,terms\n5,Pump,seal leaks,seal replaced,seal\n")
    fields = {"id_field": "no", "title_field": "head", "keyphrase_field": "terms"}
    assert read(table, text_field=["fault", "WORK"], **fields) == [
        Document("seal leaks\n\nseal replaced", "5", "Pump", ("seal",))
    ]


def test_text_column_is_found_unaided(data):
    documents = read(data / "maintenance/excavators.csv")
    assert len(documents) == 5485
    assert documents == read(data / "maintenance/excavators.csv", text_field="OriginalShorttext")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "fault,work\nseal leaks,seal replaced\n", "'fault', 'work'.*text_field"),
        ("t.csv", "id,text\n1,pump\n2,pump, seal\n", "line 3: the row has 3 cells"),
        ("t.csv", 'id,text\n1,"pump\n2,seal\n', "line 2: a quoted cell does not end"),
        ("t.csv", "1,pump seal leaks\n2,belt is worn\n", "line 1: .*Add a header"),
        ("t.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0", "not text"),
        ("t.jsonl", '{"text": "a"}\n\n{"text": "b\n', "line 3: broken JSON"),
        ("t.jsonl", '{"text": "a"}\n5\n', "line 2: .*not an object"),
        ("t.jsonl", '{"text": "a"}\n{"txt": "b"}\n', "line 2: there is no 'text'"),
        ("t.jsonl", '{"text": {"a": 1}}\n', "line 1: 'text' holds a dict"),
        ("t.jsonl", '{"text": "a", "keyphrases": [["b"]]}\n', "line 1: a keyphrase is a list"),
        ("t.jsonl", '{"text": ' + "[" * 100_000, "line 1: .*nested too deeply"),
        ("t.json", '[\n{"text": "a"},\n{"text" "b"}]', "line 3: broken JSON"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_table_names_the_file_and_the_place(save, name, content, message):
    with pytest.raises(keyspan.InputError, match=f"{name}.*{message}"):
        read(save(name, content))


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "007", "text": "Café pump, leaking", "keyphrases": ["pump", "leak"]}\n'
        '{"id": 8, "text": "naïve valve", "keyphrases": ["valve"]}',
        '[{"ID": "007", "abstract": "Café pump, leaking", "keyword": "pump;leak"},\n'
        '{"ID": 8.0, "abstract": "naïve valve", "keyword": "valve"}]',
    ],
)
def test_json_lines_and_arrays(save, content):
    assert read(save("records.json", content)) == EXPECTED
