"""Files as people really save them give what a clean one gives, or name the cause."""

import openpyxl
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from conftest import phrases, read

import keyspan
from keyspan import InputError

pytestmark = pytest.mark.filterwarnings("ignore::keyspan.KeyspanWarning")
JOBS = [["WO", "Problem"], *([number, f"pump {number} is leaking oil"] for number in range(1, 5))]
PROBLEMS = [problem for _, problem in JOBS[1:]]


def texts(path, **options):
    return [document.text for document in read(path, **options)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Wyciek oleju z łożyska wału głównego", "cp1250"),
        ("Únik oleje z ložiska hlavní hřídele", "cp1250"),
        ("Утечка масла из подшипника", "cp1251"),
        ("Kühler prüfen, Ölpumpe undicht", "cp1252"),
        ("gap 5 µm ± 2", "cp1252"),
        ("Διαρροή λαδιού από το ρουλεμάν", "cp1253"),
        ("Ana mil yatağından yağ sızıntısı", "cp1254"),
        ("油圧ポンプのシールを交換しました", "cp932"),
        ("主轴承漏油，需要更换密封件", "gb18030"),
        ("유압 펌프의 씰을 교체했습니다", "cp949"),
    ],
)
def test_code_pages(save, text, encoding):
    assert texts(save("a.csv", f'id,text\n1,"{text}"\n'.encode(encoding))) == [text]


@pytest.mark.parametrize("title", ["Legend", "Sheet1"])
def test_a_legend_does_not_beat_the_data(tmp_path, title):
    legend = [["Code", "Description"], ["PM", "planned preventive maintenance job"]]
    workbook(tmp_path / "a.xlsx", **{title: legend}, Jobs=JOBS)
    assert texts(tmp_path / "a.xlsx") == PROBLEMS


def test_two_tables_that_could_be_meant_are_listed(tmp_path):
    audits = [["Ref", "Finding"], *([number, "guard is missing here"] for number in range(4))]
    workbook(tmp_path / "a.xlsx", Jobs=JOBS, Audits=audits)
    with pytest.raises(InputError, match=r"'Jobs' has the columns.*'Audits'.*sheet"):
        read(tmp_path / "a.xlsx")


def test_a_stray_cell_far_away_is_passed_over(tmp_path):
    book = workbook(tmp_path / "a.xlsx", Jobs=JOBS[:3])
    book["Jobs"]["AW1000000"] = "x"
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == PROBLEMS[:2]


def test_an_id_keeps_the_zeros_that_the_sheet_shows(tmp_path):
    book = workbook(tmp_path / "a.xlsx", Jobs=[["id", "text"], [7, "pump leaking"]])
    book["Jobs"]["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")[0].id == "007"


@pytest.mark.parametrize(("before", "after"), [("", "\x1a"), ("", "```\n"), ("```csv\n", "```")])
def test_what_stands_around_a_table_is_no_row(save, before, after):
    table = f"{before}id,description\n1,Replace pump seal\n{after}"
    assert texts(save("a.csv", table)) == ["Replace pump seal"]


def test_colour_codes_and_form_feeds_are_text(save, recwarn):
    log = "Replace the \x1b[31mhydraulic pump\x1b[0m today.\n\fCheck the drive belt.\n"
    [document] = read(save("a.txt", log))
    assert (len(document.text), len(recwarn)) == (len(log), 0)
    assert {"hydraulic pump", "drive belt"} <= set(phrases(document)) & set(phrases(log))


def test_a_note_is_no_vocabulary(save):
    note = save("v.txt", "Hi team,\nThe pump is leaking again.\nPlease check it today.\n")
    with pytest.raises(InputError, match=r"v\.txt, line 2.*running text"):
        keyspan.extract("pump", vocabulary=note)


def test_a_time_past_the_year_9999_does_not_damage_parquet(tmp_path):
    times = Array([0, 300_000_000_000_000], DataType.int64()).cast(DataType.timestamp("ms"))
    notes = Array(PROBLEMS[:2], DataType.string())
    write_parquet(Table.from_pydict({"text": notes, "until": times}), tmp_path / "a.parquet")
    assert texts(tmp_path / "a.parquet") == PROBLEMS[:2]


def test_a_broken_table_in_a_folder_stops_the_run(save):
    save("in/a.txt", "pump leaking")
    broken = save("in/b.xlsx", b"PK\3\4 cut short")
    with pytest.raises(InputError, match=r"b\.xlsx.*on_error='skip'"):
        read(broken.parent)
    assert texts(broken.parent, on_error="skip") == ["pump leaking"]


def test_commas_are_judged_by_the_whole_column(save):
    rows = "a pump,pump\n" * 300 + 'b,"pumps, rotary"\n' + "c,pump; seal\n"
    assert read(save("a.csv", f"text,keywords\n{rows}"))[300].keyphrases == ("pumps, rotary",)


def test_a_cell_that_is_forced_to_be_text_reads_as_that_text(save):
    [document] = read(save("a.csv", 'id,text,Date\n"=""007""",pump leaking,"=""Jun2023"""\n'))
    assert (document.id, document.fields["Date"]) == ("007", "Jun2023")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "key,title,abstract,keywords,pubmed_id,pmc_id\nk,T,A,nonhuman;gut flora,,\n"),
        ("a.ris", "TY  - JOUR\nTI  - T\nKW  - Forests -- Management\nER  - \n"),
        ("a.ris", "TY  - JOUR\nTI  - T\nKW  - Fiscal Policy (E62)\nER  - \n"),
        ("a.ris", "TY  - JOUR\nTI  - T\nKW  - empathy\nKW  - Empathy\nDB  - psyh\nER  - \n"),
    ],
)
def test_a_databases_headings_are_not_the_authors_keywords(save, name, content):
    [document] = read(save(name, content))
    assert (bool(document.keyphrases), bool(document.fields["index_terms"])) == (False, True)
