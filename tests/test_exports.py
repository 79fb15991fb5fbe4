"""The exports of literature databases."""

import json

import pytest
from conftest import read, run

import keyspan
from keyspan import InputError

SAMPLES = {
    "acm.enw": 20,
    "csl.json": 1,
    "endnote.xml": 12,
    "jats.xml": 1,
    "openalex.json": 1,
    "pubmed.nbib": 15,
    "pubmed.xml": 1,
    "scopus.csv": 8,
    "wos-plain.txt": 12,
    "wos-tab-utf8.txt": 12,
}
RIS = "TY  - JOUR\nTI  - Pump wear\nAB  - Sand wears impellers.\nKW  - erosion\nER  - \n"


def contents(documents):
    return [
        (document.title, document.text, document.keyphrases, document.doi) for document in documents
    ]


@pytest.mark.parametrize(("name", "count"), SAMPLES.items())
def test_a_sample_reads_whole_however_it_is_saved(data, tmp_path, name, count):
    source = data / "exports" / name
    documents = read(source)
    assert len(documents) == count
    assert all(document.title for document in documents)
    text = source.read_text("utf-8-sig")
    for end, encoding in [("\r\n", "utf-8"), ("\r", "utf-8-sig"), ("\r\n", "utf-16")]:
        (tmp_path / name).write_text(text, encoding, newline=end)
        assert contents(read(tmp_path / name)) == contents(documents)


@pytest.mark.parametrize("name", sorted(SAMPLES.keys() - {"scopus.csv"}))
def test_an_export_is_known_by_its_first_lines(data, tmp_path, name):
    (tmp_path / "savedrecs.txt").write_bytes((data / "exports" / name).read_bytes())
    assert contents(read(tmp_path / "savedrecs.txt")) == contents(read(data / "exports" / name))


def test_both_forms_of_web_of_science_agree(data):
    plain, table = (
        read(data / "exports" / f"wos-{layout}.txt") for layout in ("plain", "tab-utf8")
    )
    assert contents(plain) == contents(table)
    assert plain[0].keyphrases[:2] == ("knowledge networks", "economic geography")
    for first in (plain[0], table[0]):
        assert first.fields["index_terms"][0] == "STRATEGIC ALLIANCE FORMATION"
        assert (str(first.fields["year"]), first.doi) == ("2004", "10.1287/orsc.1030.0054")


def test_mesh_terms_are_not_the_authors_keywords(data):
    [paper] = read(data / "exports" / "pubmed.xml")
    assert not paper.keyphrases
    assert "Asthma" in paper.fields["index_terms"]
    [paper] = read(data / "exports" / "pubmed.xml", keyphrase_field="index_terms")
    assert "Administration, Inhalation" in paper.keyphrases


@pytest.mark.parametrize("name", ["wos-plain.txt", "endnote.xml", "pubmed.xml", "csl.json"])
def test_an_export_that_is_cut_short_says_so(data, save, name):
    text = (data / "exports" / name).read_text("utf-8-sig")
    with pytest.raises(InputError, match=rf"{name}, line \d+"):
        read(save(name, text[: len(text) // 2]))


@pytest.mark.parametrize(
    "text",
    [
        RIS,
        "AB  - Sand wears impellers.\nKW  - erosion\nTI  - Pump wear\nTY  - JOUR\nER  - \n",
        RIS.replace("  - ", " - "),
        RIS.replace("TI", "BT"),
        RIS.replace("TI", "CT"),
        RIS.replace("wears imp", "wears\nimp"),
        "Provider: A database\nContent: text/plain\n\n" + RIS,
    ],
)
def test_ris_as_databases_write_it(save, text):
    expected = [("Pump wear", "Sand wears impellers.", ("erosion",), "")]
    assert contents(read(save("a.ris", text))) == expected


def test_ris_keeps_repeated_and_wrapped_lines_and_joined_files(save):
    text = RIS.replace("KW  - erosion", "AB  - Silt too.\nKW  - slurry\n      erosion\nKW  - sand")
    first, second = read(save("a.txt", f"\ufeff{text}\ufeff{RIS}"))
    assert first.text.split() == ["Sand", "wears", "impellers.", "Silt", "too."]
    assert (first.keyphrases, second.title) == (("slurry erosion", "sand"), "Pump wear")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\texttt{numpy} and \textsf{R} in \mbox{C}", "numpy and R in C"),
        (r"p {\textless} 0.05", "p < 0.05"),
        ("from $5 to $3", "from $5 to $3"),
        (r"TiO$_{\textrm{2}}$ films", "TiO2 films"),
        (r"see \href{https://example.org}{the code}", "see the code"),
        ("50% less wear", "50% less wear"),
    ],
)
def test_latex_in_bibtex(save, latex, text):
    [entry] = read(save("a.bib", f"@article{{a, title={{T}}, abstract={{{latex}}}}}"))
    assert entry.text == text


@pytest.mark.parametrize(
    "fields",
    [
        "keywords={pump wear\nsand\nslurry erosion}",
        "keywords={Pumps; Wear}, author_keywords={pump wear; sand; slurry erosion}",
        "keywords={pump wear}, keywords={sand}, keywords={slurry erosion}",
        "keywords={pump wear, sand, slurry\n  erosion}, note={a}, note={b}",
    ],
)
def test_keywords_in_bibtex(save, fields):
    [entry] = read(save("a.bib", f"@article{{a,\ntitle={{T}},\n{fields}\n}}"))
    assert entry.keyphrases == ("pump wear", "sand", "slurry erosion")


def test_zotero_gives_the_abstract_and_never_the_notes(save):
    table = (
        "Key,Item Type,Publication Year,Title,DOI,Abstract Note,Notes,Manual Tags,Automatic Tags\n"
        "K1,journalArticle,2020,Pump wear,10.1/a,Sand wears it.,I doubt this,sand; wear,Pumps\n"
        "K2,journalArticle,2021,Seals,,,Ask the author about this,,\n"
    )
    first, second = read(save("library.csv", table))
    assert contents([first]) == [("Pump wear", "Sand wears it.", ("sand", "wear"), "10.1/a")]
    assert (second.title, second.text) == ("Seals", "")


def test_a_page_of_openalex(save):
    index = {"the": [0, 3], "pump": [1], "and": [2], "seal": [4]}
    work = {"id": "https://openalex.org/W1", "title": "T", "abstract_inverted_index": index}
    documents = read(
        save("works.json", json.dumps({"meta": {}, "results": [work, work | {"id": "2"}]}))
    )
    assert [document.text for document in documents] == ["the pump and the seal"] * 2


def test_xml_keeps_named_characters_and_refuses_its_own_entities(save):
    article = (
        "<article><front><article-meta><title-group><article-title>5 &micro;m CO<sub>2</sub>"
        "</article-title></title-group></article-meta></front></article>"
    )
    [paper] = read(save("a.xml", '<!DOCTYPE article PUBLIC "x" "JATS.dtd">' + article))
    assert paper.title == "5 µm CO2"
    with pytest.raises(InputError, match="entities"):
        read(save("b.xml", '<!DOCTYPE article [<!ENTITY micro "u">]>' + article))


def test_the_format_can_be_named(save):
    path = save("references.dat", RIS)
    with pytest.raises(InputError, match="input_format"):
        read(path)
    assert read(path, input_format="ris")[0].title == "Pump wear"
    assert read(save("a.txt", RIS), input_format="text")[0].text == RIS
    with pytest.raises(keyspan.OptionError, match="ris"):
        read(path, input_format="risotto")
    assert "Pump wear" in run("extract", "-", "--include-text", stdin=RIS).stdout
