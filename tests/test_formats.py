"""Documents, spreadsheets, bibliographies, corpora and Python objects."""

import datetime
import io
import shutil

import docx
import openpyxl
import pandas as pd
import polars as pl
import pytest
from conftest import FIXTURES, read
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import keyspan
from keyspan import Document

ROWS = {"id": ["007", "8"], "text": ["Café pump", None], "keyphrases": ["pump; leak", "valve"]}
EXPECTED = [
    Document("Café pump", "007", keyphrases=("pump", "leak")),
    Document("", "8", keyphrases=("valve",)),
]
THERMOML = """<DataReport xmlns="http://www.iupac.org/namespaces/ThermoML"><Citation>
<sTitle>Cavitation</sTitle><sDOI>{}</sDOI><sKeyword>Bubble collapse</sKeyword>
</Citation></DataReport>"""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(text, "utf-8") for text in ("fitter 👨‍🔧 ✅", "膘倒本铃 pump", "a\r\nb", "")],
        ("The pump leaks. " * 10 + "\0", "utf-8"),
        *[(text, "cp1252") for text in ("Café pump", "Ø20 shaft", "£5 ½ inch", "won’t at 50 °C")],
        *[("Größe prüfen", encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")],
        ("Замена масляного фильтра", "cp1251"),
    ],
)
@pytest.mark.filterwarnings("ignore::keyspan.KeyspanWarning")
def test_text_file_is_read_as_written(save, text, encoding):
    assert read(save("note.txt", text.encode(encoding))) == [Document(text, "note.txt")]


def test_html(save):
    page = """<html><head><title>Pump care | Site</title><style>p {color: red}</style></head>
    <body><nav>Home</nav><h1>Pump care</h1><script>var x;</script><!-- note -->
    <p>Check the <b>shaft</b>
    seal &amp; CO<sub>2</sub><ul><li>oil<li>grease<br>gun</ul><p hidden>unseen</body></html>"""
    text = "Check the shaft seal & CO2\n\noil\n\ngrease\ngun"
    assert read(save("a.html", page)) == [Document(text, "a.html", "Pump care")]


def test_markdown(save):
    body = "Check the **shaft** [seal](http://x.org).\n\n```\ncode()\n```\n\n|a|b|\n|-|-|\n|c|d|\n"
    expected = [Document("Check the shaft seal.\n\na\n\nb\n\nc\n\nd", "a.md", "Pump care")]
    assert read(save("a.md", f"# Pump care\n\n{body}")) == expected
    assert read(save("a.md", f'---\ntitle: "Pump care"\ndraft: true\n---\n{body}')) == expected


def test_word_with_a_table_and_tracked_changes(tmp_path):
    word = docx.Document()
    word.add_heading("Pump care", 0)
    paragraph = word.add_paragraph("Check the sh")
    paragraph.add_run("aft ").bold = True
    for change in (
        "<w:del {}><w:r><w:delText>key</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>seal</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    word.add_table(1, 2).cell(0, 1).text = "grease gun"
    word.add_paragraph("Done")
    word.save(tmp_path / "a.docx")
    text = "Check the shaft seal\n\ngrease gun\n\nDone"
    assert read(tmp_path / "a.docx") == [Document(text, "a.docx", "Pump care")]


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        ('<w:r {}><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "5 µm"),
        ('<w:r {}><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>W</w:t></w:r>', "5 Ωm"),
        ('<w:r {}><w:t>k</w:t><w:br w:type="page"/></w:r>', "5 k\nm"),
        ("<w:r {}><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>", "5 m"),
        ('<w:r {}><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>k</w:t></w:r>', "5 km"),
        ('<w:r {}><w:rPr><w:rStyle w:val="Aside"/></w:rPr><w:t>secret</w:t></w:r>', "5 m"),
        (
            "<m:oMath {}><m:f><m:num><m:r><m:t>N</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>c</m:t></m:r></m:den></m:f></m:oMath>",
            "5 N/cm",
        ),
    ],
)
def test_word_reads_as_it_shows(tmp_path, middle, text):
    word = docx.Document()
    word.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = word.add_paragraph("5 ")
    paragraph._p.append(parse_xml(middle.format(nsdecls("w", "m"))))
    paragraph.add_run("m")
    word.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")[0].text == text


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_spreadsheet_below_a_title(tmp_path, ending):
    path = tmp_path / f"orders.{ending}"
    with pd.ExcelWriter(path, "odf" if ending == "ods" else "openpyxl") as book:
        pd.DataFrame({"Monthly report": ["for the plant"]}).to_excel(book, sheet_name="Cover")
        pd.DataFrame(ROWS).to_excel(book, index=False, startrow=3, startcol=1)
    with pytest.warns(keyspan.KeyspanWarning, match="left out sheet 'Cover'"):
        assert read(path) == EXPECTED


def test_spreadsheet_numbers_and_dates_read_as_typed(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Report"], ["id", "day", "job"], [17, datetime.date(2026, 1, 5), "fix oil leak"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (document,) = read(tmp_path / "a.xlsx")
    assert document == Document("fix oil leak", "17")
    assert [str(value) for value in document.fields.values()][:2] == ["17", "2026-01-05"]


def test_parquet(tmp_path):
    frame = pl.DataFrame(ROWS | {"keyphrases": [["pump", "leak"], ["valve"]]})
    frame.write_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == EXPECTED


@pytest.mark.parametrize("ending", ["pdf", "docx", "xlsx", "xls", "ods", "parquet", "xml", "ris"])
def test_damaged_file_is_named(save, ending):
    whole = io.BytesIO()
    docx.Document().save(whole)
    for content in (b"", b"not what its name says", whole.getvalue()[:5000]):
        if ending == "ris" and not content:
            continue  # an export of no records, which gives a warning
        with pytest.raises(keyspan.InputError, match=rf"bad\.{ending}: "):
            read(save(f"bad.{ending}", content))


def test_bibtex(save):
    entry = r"""@string{j = "Journal"}
    @article{key1, Title = {Schr\"{o}dinger's {CO$_2$} pump}, journal = j,
      abstract = "Saves 5% in R&D, or 6\% at the caf\'e", keywords = {pump, gas}}
    @book{key1, title = {Valves}}"""
    with pytest.warns(keyspan.KeyspanWarning, match="more than once"):
        first, second = read(save("a.bib", entry))
    assert (first.id, first.title) == ("key1", "Schrödinger's CO2 pump")
    assert (first.text, first.keyphrases) == ("Saves 5% in R&D, or 6% at the café", ("pump", "gas"))
    assert second == Document("", "key1", "Valves")
    with pytest.raises(keyspan.InputError, match="line 2: the entry is broken"):
        read(save("b.bib", "@book{a, title={x}}\n@book{b, title={y,\n@book{c, title={z}}"))


def test_ris(save):
    record = "TY  - JOUR\r\nT1  - Pump\r\nN2  - They\r\nleak.\r\nKW  - *pump\r\nKW  - seal, oil\r\n"
    assert read(save("a.ris", f"\ufeff{record}ER  - \r\n")) == [
        Document("They leak.", "1", "Pump", ("pump", "seal, oil"))
    ]
    with pytest.raises(keyspan.InputError, match="line 8: the record has no end"):
        read(save("b.ris", f"{record}ER  -\n{record}"))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *(("layouts/one2set", 20), ("layouts/one2set/test_src.txt", 20), ("layouts/maui", 2)),
        *(("layouts/liaad", 3), ("layouts/hulth", 3), ("thermoml/xml", 10)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_published_layouts_are_read_with_their_labels(data, name, count):
    documents = read(data / name)
    assert len(documents) == count
    assert all(document.keyphrases and (document.text or document.title) for document in documents)


def test_layouts_agree_with_the_same_corpora_in_json_lines(data, corpus):
    inspec = {document.id: document for document in corpus("inspec/test")}
    for document in read(data / "layouts/hulth"):
        same = inspec[document.id.removesuffix(".abstr")]
        assert (document.title, document.keyphrases) == (same.title, same.keyphrases)
    for document, same in zip(read(data / "layouts/one2set"), corpus("kp20k/test"), strict=False):
        assert (document.title, document.text, document.keyphrases) == (
            same.title,
            same.text,
            same.keyphrases,
        )


@pytest.mark.parametrize("labels", ['"keyword": "a b;c"', '"keywords": ["a b", "c"]'])
def test_kp20k_and_kptimes(save, labels):
    line = f'{{"id": "ny1", "categories": ["x"], "title": "T", "abstract": "A", {labels}}}\n'
    assert read(save("kp.json", line)) == [Document("A", "ny1", "T", ("a b", "c"))]


def test_pdf_gets_the_keyphrases_of_the_thermoml_file_with_its_doi(save, tmp_path):
    save("a/first.xml", THERMOML.format("10.5555/IJRM.2026.0042"))
    save("a/second.xml", THERMOML.format("10.5555/else"))
    shutil.copy(FIXTURES / "pdf/latex.pdf", tmp_path / "paper.pdf")
    assert [(document.id, document.keyphrases) for document in read(tmp_path)] == [
        ("paper.pdf", ("Bubble collapse",)),
        ("a/second.xml", ("Bubble collapse",)),
    ]


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).convert_dtypes(),
        pl.DataFrame(ROWS),
        pl.DataFrame(ROWS).to_dicts(),
    ],
)
def test_frames_and_dicts(source):
    assert read(source) == EXPECTED
    assert [document for document, _ in keyspan.load().pipe(source)] == EXPECTED


def test_strings_are_texts_inside_an_iterable():
    expected = [Document("a.txt", "1"), Document("", "2"), Document("seal", "3")]
    assert read(["a.txt", None, {"text": "seal"}]) == expected
    assert read(pd.Series(["a.txt", None, "seal"])) == expected
    with pytest.raises(keyspan.InputError, match="Put it in a list"):
        list(keyspan.load().pipe("one text"))
    with pytest.raises(keyspan.InputError, match="item 2: this is a int"):
        read(["pump", 5])
