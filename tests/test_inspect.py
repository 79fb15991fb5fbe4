"""What is guessed about a file is shown, and can be overruled."""

import openpyxl
import pytest
from conftest import json_lines, read, run

from keyspan import InputError, KeyspanWarning, OptionError

HEADER = ["id", "asset", "description"]
ROWS = [["101", "P-1", "pump seal leaking oil"], ["102", "F-2", "replace worn fan belt"]]
TEXTS = [row[2] for row in ROWS]


@pytest.fixture
def table(tmp_path):
    def write(name, **sheets):
        if name.endswith(".csv"):
            [rows] = sheets.values()
            (tmp_path / name).write_text("".join(",".join(row) + "\n" for row in rows))
            return tmp_path / name
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return write


def texts(path, **options):
    return [document.text for document in read(path, **options)]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("header", [HEADER, ["WO", "Asset", "Description"]])
@pytest.mark.parametrize(
    "above",
    [
        [["Summary"]],
        [["Notes"], []],
        [["Plant North", "", "Printed 2025-03-01"]],
        [["Title", "Work orders March"]],
        [["Report"], ["Description", "All open orders"], []],
    ],
)
def test_a_title_may_stand_above_the_header(table, name, header, above):
    assert texts(table(name, rows=[*above, header, *ROWS])) == TEXTS


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_title_above_one_column_and_a_named_header_row(table, name):
    column = [[text] for text in TEXTS]
    assert texts(table(name, rows=[["Work orders March"], ["description"], *column])) == TEXTS
    path = table(name, rows=[["text", "id", "title"], [], ["a", "b", "what"], *ROWS])
    assert texts(path, header_row=3) == TEXTS
    assert texts(table(name, rows=ROWS), header_row=0) == TEXTS
    with pytest.raises(InputError, match="header_row"):
        read(table(name, rows=ROWS))


@pytest.mark.parametrize(
    "other",
    [
        [["Summary"], ["Orders", 2], ["Open", 1]],
        [["Work orders of the north plant"], ["Prepared by the planning office in March"]],
        [["Code", "Description"], ["PM", "planned work"], ["CM", "corrective work"]],
    ],
)
def test_a_cover_or_a_legend_is_left_out_with_a_warning(table, other):
    path = table("a.xlsx", Summary=other, March=[HEADER, *ROWS], April=[HEADER, ["103", "", "a b"]])
    with pytest.warns(KeyspanWarning, match="'Summary'.*with sheet"):
        assert texts(path) == [*TEXTS, "a b"]
    assert texts(path, sheet="march") == texts(path, sheet=2) == TEXTS
    with pytest.raises(InputError, match="'March', 'April'"):
        read(path, sheet="May")


def test_a_formula_without_a_value_is_reported(table):
    with pytest.raises(InputError, match="row 4: a cell holds a formula without its value"):
        read(table("a.xlsx", Orders=[HEADER, *ROWS, ["103", "P-3", "=C2"]]))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Wymiana łożyska pompy", "cp1250"),
        ("Αντικατάσταση ρουλεμάν", "cp1253"),
        ("Yağ pompası", "cp1254"),
        ("Pompe à eau usée", "mac-roman"),
        ("ポンプの軸受を交換", "shift-jis"),
        ("更换水泵轴承", "gbk"),
    ],
)
def test_a_code_page_is_warned_of_and_can_be_named(tmp_path, recwarn, text, encoding):
    path = tmp_path / "a.csv"
    path.write_text(f"id,text\n1,{text}\n", encoding)
    assert (texts(path, encoding=encoding), len(recwarn)) == ([text], 0)
    with pytest.warns(KeyspanWarning, match=r"a\.csv.* read as \w+.*with encoding") as caught:
        read(path)
    assert len(caught) == 1


def test_mixed_encodings_do_not_pass_in_silence(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("text\nÖlpumpe undicht\n".encode() + "Kühler prüfen\n".encode("cp1252"))
    result = run("extract", path, "--encoding", "utf-8", status=1)
    assert "a.csv, line 3" in result.stderr
    with pytest.raises(InputError, match=r"a\.csv, line 3.*with encoding"):
        read(path)


@pytest.mark.parametrize(
    "option", [{"encoding": "klingon"}, {"encoding": "hex"}, {"header_row": -1}]
)
def test_a_wrong_option_is_refused(save, option):
    with pytest.raises(OptionError):
        read(save("a.csv", "text\npump\n"), **option)


def test_a_broken_table_is_told_by_its_cause(save):
    with pytest.raises(InputError, match="line 2: a quoted cell does not end"):
        read(save("a.csv", 'id,what\n1,"pump seal\n2,fan belt\n'))
    assert "no rows" in run("extract", save("b.csv", "id,asset,what\n"), status=1).stderr


def test_inspect_shows_how_a_file_is_read(table):
    path = table("a.xlsx", Orders=[["Plant North"], HEADER, *ROWS])
    lines = [" ".join(line.split()) for line in run("inspect", path).stdout.splitlines()]
    wanted = ["sheet 'Orders'", "header row 2", "id 'id'", "text 'description'", "records 2"]
    assert {*wanted, f"text {TEXTS[1]}"} <= set(lines)


@pytest.mark.parametrize("command", ["extract", "terms"])
def test_a_command_sums_up_what_it_read_and_warns_of_empty_documents(table, command):
    empty = [[str(number), "P-1", ""] for number in range(8)]
    result = run(command, table("a.csv", rows=[HEADER, *ROWS, *empty]))
    assert "Read 10 documents" in result.stderr
    assert "text 'description'" in result.stderr
    assert "Warning: 8 of 10" in result.stderr
    assert json_lines(result.stdout)
