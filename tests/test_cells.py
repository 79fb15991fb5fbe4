"""Dates and amounts mean the same to `themes` and to the workbench."""

import csv
import random
import subprocess
import sys
from datetime import date, timedelta

import pytest
from conftest import run
from servers import started

import keyspan

NOTES = ["fuel pump leaking", "fuel pump noisy", "door hinge bent", "door hinge loose"]


def rows(cells, column="Date"):
    return [{"text": note, column: cell} for cell in cells for note in NOTES]


def periods(cells, column="Date", **options):
    groups = keyspan.find_themes(rows(cells, column), **options).groups
    return {name: size for name, size in groups.items() if size}


@pytest.fixture
def table(tmp_path):
    def write(name, cells, column="Date"):
        with (tmp_path / name).open("w", newline="") as stream:
            writer = csv.DictWriter(stream, ["text", column])
            writer.writeheader()
            writer.writerows(rows(cells, column))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("cell", "period"),
    [
        ("2020/03", "2020-03"),
        ("2020-Q1", "2020-Q1"),
        ("2020.0", "2020"),
        ("2020 Jan 15", "2020-01"),
        ("20220105", "2022-01"),
        ("45660", "2025-01"),
        ("Mar-21", "2021-03"),
        ("3. März 2021", "2021-03"),
        ("01.04.2025 08:30", "2025-04"),
    ],
)
def test_ways_to_write_a_date(cell, period):
    assert periods([cell] * 3, by="Date") == {period: 12}


@pytest.mark.parametrize("column", ["PubYear", "coverDate", "Publication Year", "PY"])
def test_the_year_is_found_under_its_usual_names(column):
    assert periods(["2015", "2020", "2020"], column) == {"2015": 4, "2020": 8}


@pytest.mark.parametrize("seed", range(4))
def test_any_day_falls_in_its_month(seed):
    draw = random.Random(seed)
    days = [date(2024, 1, 20) + timedelta(draw.randrange(300)) for _ in range(20)]
    form = ["%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y"][seed]
    months = [day.strftime("%Y-%m") for day in days]
    expected = {month: 4 * months.count(month) for month in months}
    assert periods([day.strftime(form) for day in days]) == expected


def test_each_file_has_its_own_order(table):
    american = table("us.csv", ["2/14/2025"])
    april = table("april.csv", [f"{day:02}/04/2025" for day in range(1, 13)])
    with pytest.raises(keyspan.InputError, match=r"april\.csv, column 'Date'.*dates='dmy'"):
        keyspan.find_themes(keyspan.read(american, april), by="Date")
    found = keyspan.find_themes(keyspan.read(american, april), by="Date", dates="dmy")
    assert found.groups == {"2025-02": 4, "2025-03": 0, "2025-04": 48}


def test_an_order_that_changes_no_period_is_not_asked_for():
    assert periods(["1/2/2015", "2/1/2020", "3/1/2020"]) == {"2015": 4, "2020": 8}


def test_a_monthly_log_needs_its_order_in_both_commands(table, tmp_path):
    log = table("log.csv", [f"{month}/1/2025" for month in range(1, 13)])
    months = {f"2025-{month:02}": 4 for month in range(1, 13)}
    for command in [("themes", log, "-o", tmp_path / "r.json"), ("annotate", tmp_path / "p", log)]:
        port = ("--port", 0, "--no-browser") if command[0] == "annotate" else ()
        assert "--dates dmy or --dates mdy" in run(*command, *port, status=1).stderr
    assert keyspan.find_themes(keyspan.read(log), dates="mdy").groups == months
    with started("annotate", tmp_path / "p", log, "--dates", "mdy") as workbench:
        assert workbench.totals("Date (month)") == months
        amounts = 'text,Cost\nhose worn,"1,234"\nbelt worn,"2,345"\n'
        refusal = workbench.post("/api/import/documents?name=b.csv", content=amounts)
        assert "“Amounts” 1,234.50 or “Amounts” 1.234,50" in refusal.json()["detail"]


def test_several_outputs_keep_their_formats_and_change_together(table, tmp_path):
    source, page, listing = table("a.csv", ["2020"] * 3), tmp_path / "r.html", tmp_path / "d.csv"
    run("themes", source, "-o", page, "-o", listing, "--format", "documents")
    assert page.read_text().startswith("<!doctype html>")
    assert listing.read_text("utf-8-sig").startswith("id,doi,title")
    before = page.read_bytes()
    run(
        "themes",
        table("a.csv", ["1999"] * 4),
        "-o",
        page,
        "-o",
        "/dev/full",
        "--format",
        "csv",
        status=1,
    )
    assert (page.read_bytes(), list(tmp_path.glob("*.partial"))) == (before, [])


def test_finding_themes_leaves_igraph_to_the_callers_seed():
    code = f"""
import igraph, keyspan, random
def graph():
    random.seed(1)
    return igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist()
before = graph()
keyspan.find_themes({NOTES} * 3)
assert graph() == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)
