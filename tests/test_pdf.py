"""Two-column articles set by pdfTeX and by groff; their sources are in fixtures/pdf."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium
import pytest
from conftest import FIXTURES, json_lines, read, run

import keyspan

PDFS = FIXTURES / "pdf"


@pytest.fixture(scope="module")
def latex():
    return read(PDFS / "latex.pdf")[0]


@pytest.fixture(scope="module")
def groff():
    return read(PDFS / "groff.pdf")[0]


def test_title_and_doi(latex, groff):
    assert latex.title == "Early Detection of Cavitation in Centrifugal Pumps"
    assert latex.doi == "10.5555/ijrm.2026.0042"
    assert (groff.title, groff.doi) == ("Viscosity of an Ionic Liquid under Pressure", "")


def test_hyphens_ligatures_and_accents(latex, groff):
    assert "reduces the efficiency of centrifugal pumps long before the flow falls" in latex.text
    assert "The high-frequency band" in latex.text
    assert "Schrödinger" in latex.text
    assert "and so the efficiency of any process" in groff.text


def test_sentences_run_on_past_captions_footnotes_and_tables(latex):
    assert "high-frequency sensors can pick it up without touching the liquid" in latex.text
    assert "the level of the tanks and with the season." in latex.text
    assert latex.text.index("Figure 1 shows the loop.") < latex.text.index("3 Results")
    assert latex.text.index("Figure 1: Test loop") > latex.text.index("early enough to act upon")


def test_heads_page_numbers_and_references_are_left_out(latex, groff):
    for text in (latex.text, groff.text):
        assert not any(word in text for word in ("Invented", "Imaginary", "References"))
        assert not any(line.strip("- ").isdigit() for line in text.splitlines())
    assert "The calibration constant" in groff.text  # an appendix after the references


def test_keywords_become_labels():
    assert [
        document.keyphrases for document in read(PDFS / "latex.pdf", embedded_keywords="label")
    ] == [("cavitation", "centrifugal pumps", "acoustic emission", "condition monitoring")]


def test_spans_have_pages_and_fit_the_included_text():
    (line,) = json_lines(run("extract", PDFS / "latex.pdf", "--include-text").stdout)
    (found,) = (
        keyphrase for keyphrase in line["keyphrases"] if keyphrase["phrase"] == "acoustic emission"
    )
    assert [span["page"] for span in found["spans"]] == [1, 1, 2, 2, 2]
    slices = {line["text"][span["start"] : span["end"]].lower() for span in found["spans"]}
    assert slices == {"acoustic emission"}


def test_locked_file_says_so():
    with pytest.raises(keyspan.InputError, match=r"locked\.pdf: it is locked"):
        read(PDFS / "locked.pdf")


def test_scan_says_so(tmp_path):
    source, scan = pdfium.PdfDocument(PDFS / "groff.pdf"), pdfium.PdfDocument.new()
    page, picture = scan.new_page(612, 792), pdfium.PdfImage.new(scan)
    picture.set_bitmap(source[0].render(scale=0.5))
    page.insert_obj(picture)
    page.gen_content()
    scan.save(tmp_path / "scan.pdf")
    with pytest.raises(keyspan.InputError, match=r"scan\.pdf: it has no text.*OCR"):
        read(tmp_path / "scan.pdf")
    scan.import_pages(source)
    scan.save(tmp_path / "partly.pdf")
    with pytest.warns(keyspan.KeyspanWarning, match="no text on page 1"):
        read(tmp_path / "partly.pdf")


def test_a_stamp_does_not_make_a_scan_text(tmp_path):
    source, scan = pdfium.PdfDocument(PDFS / "groff.pdf"), pdfium.PdfDocument.new()
    page, picture = scan.new_page(612, 792), pdfium.PdfImage.new(scan)
    picture.set_bitmap(source[0].render(scale=0.5))
    picture.set_matrix(pdfium.PdfMatrix().scale(612, 792))
    page.insert_obj(picture)
    stamp = pdfium.raw.FPDFPageObj_NewTextObj(scan, b"Helvetica", 9)
    words = ctypes.create_string_buffer("Downloaded on 3 March\0".encode("utf-16-le"))
    pdfium.raw.FPDFText_SetText(stamp, ctypes.cast(words, pdfium.raw.FPDF_WIDESTRING))
    pdfium.raw.FPDFPage_InsertObject(page, stamp)
    page.gen_content()
    scan.save(tmp_path / "scan.pdf")
    assert "March" in pdfium.PdfDocument(tmp_path / "scan.pdf")[0].get_textpage().get_text_range()
    with pytest.raises(keyspan.InputError, match="OCR"):
        read(tmp_path / "scan.pdf")


def test_threads_may_read_at_once(latex):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, [PDFS / "latex.pdf"] * 16)) == [[latex]] * 16
