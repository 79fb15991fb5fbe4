import csv
import io
import json
import os
import subprocess

import lxml.html
from conftest import EXAMPLES, json_lines, run

HOSTILE = '<script>alert(1)</script> pump seal & "gasket" <img src=x onerror=alert(1)>'


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def test_table_comes_back_with_a_keyphrases_column(save, tmp_path):
    orders = save("in.csv", "id,Job,Cost,keyphrases\n007,café pump leaking,-5.5,gold\n")
    run("extract", orders, "--keep-fields", "-k", "1", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,Job,Cost,")
    (row,) = table(tmp_path / "out.csv")
    assert row.pop("keyphrases") in ("café pump", "leaking")
    assert row == {
        "id": "007",
        "Job": "café pump leaking",
        "Cost": "-5.5",
        "input_keyphrases": "gold",
    }


def test_columns_of_later_records_are_kept_too(tmp_path):
    lines = '{"text": "pump"}\n{"text": "seal", "cost": NaN, "site": ["a", "b"]}\n'
    run("extract", "-", "--keep-fields", "-o", tmp_path / "out.csv", stdin=lines)
    assert [row["site"] for row in table(tmp_path / "out.csv")] == ["", "a; b"]
    assert json_lines(run("extract", "-", "--keep-fields", stdin=lines).stdout)[1]["cost"] is None


def test_no_cell_starts_a_formula(tmp_path):
    starts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"]
    lines = "\n".join(json.dumps({"id": start, "text": start, "=name": start}) for start in starts)
    run("extract", "-", "--keep-fields", "--include-text", "-o", tmp_path / "o.csv", stdin=lines)
    rows = table(tmp_path / "o.csv")
    assert [row["'=name"] for row in rows] == [f"'{start}" for start in starts]
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_page_shows_text_as_text_and_marks_phrases_in_place():
    line = json.dumps({"id": HOSTILE, "title": HOSTILE, "text": HOSTILE * 3})
    page = lxml.html.fromstring(run("extract", "-", "--format", "html", stdin=line).stdout)
    assert page.xpath("string(//p[@class='text'])") == HOSTILE * 3
    assert "pump seal" in [mark.text_content() for mark in page.xpath("//mark")]
    assert len(page.xpath("//script")) == 1
    assert not page.xpath("//*[@src or @href or @onerror]")


def test_page_marks_both_of_two_phrases_that_overlap(save):
    vocabulary = save("terms.txt", "oil pump\npump seal\n")
    line = json.dumps({"text": "Oil pump seal"})
    arguments = ("--vocabulary", vocabulary, "--format", "html")
    page = lxml.html.fromstring(run("extract", "-", *arguments, stdin=line).stdout)
    assert "".join(page.xpath("//p[@class='text']//mark//text()")) == "Oil pump seal"


def test_page_shows_absent_phrases_beside_the_text(tmp_path):
    run("train", EXAMPLES / "labelled-work-orders.csv", "-o", tmp_path / "m")
    arguments = "-m", tmp_path / "m", "--absent", "1", "--format", "html"
    page = lxml.html.fromstring(run("extract", "-", *arguments, stdin="fan not working").stdout)
    assert page.xpath("//button[@class='absent']/text()") == ["electrical fault "]


CLICKER = """<iframe src="page.html" onload="
  const page = this.contentDocument, seen = [];
  for (const selector of ['.bar', '#all']) {
    page.querySelector(selector).click();
    seen.push([...page.querySelectorAll('article')].filter(one => one.offsetHeight).length);
  }
  document.body.textContent = 'shown ' + seen.join(' then ');
"></iframe>"""


def test_chart_filters_the_list_in_a_browser(chromium, save, tmp_path):
    orders = save("in.csv", "text\nthe pump\nPUMPS\nthe valve\n")
    run("extract", orders, "-o", tmp_path / "page.html")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--dump-dom"),
        *("--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"),
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    command = [chromium, *flags, save("clicker.html", CLICKER).as_uri()]
    assert "shown 2 then 3" in subprocess.check_output(command, text=True, timeout=60)
