"""Imports: known and updated records, each file's own conventions, and taking them back."""

import io

import pandas
import pytest
from conftest import run
from servers import started

JULY = """\
WO,Date,Asset,Problem,Action,Cost
101,2024-07-01,A,PUMP LEAKING,REPLACED PUMP,"1,000.50"
102,2024-07-20,B,BAFFLE CRACKED,STOP DRILLED,(500.00)
103,2024-07-21,B,HOSE WORN,REPLACED HOSE,AUD 700
104,2024-07-22,A,BELT WORN,NONE,"12,50"
"""
AUGUST = """\
WO;Date;Asset;Problem;Action;Cost
101;01.07.2024;A;PUMP LEAKING;REPLACED PUMP;1.000,50 €
103;21.07.2024;B;HOSE WORN;REPLACED HOSE;800
105;02.08.2024;A;WINCH NOISY;GREASED WINCH;2,25
"""
OPTIONS = ("--text-field", "Problem", "--text-field", "Action")


def counts(preview):
    return [preview[name] for name in ("new", "updated", "known", "unreadable")]


@pytest.fixture
def july(tmp_path, save):
    options = (*OPTIONS, "--id-field", "WO")
    with started("annotate", tmp_path / "p", save("july.csv", JULY), *options) as server:
        yield server


def test_a_later_file_is_previewed_read_its_own_way_and_taken_back(july, tmp_path):
    status = july.look("status")
    assert status["amounts"] == ["Cost"]
    assert "WO" not in status["dimensions"]
    assert status["unread"] == [{"column": "Cost", "cells": 1, "examples": ["12,50"]}]
    before = july.totals("Date (month)", amount="Cost")
    assert before == {"2024-07": 1200.5}

    assert counts(july.upload("august.csv", AUGUST, preview=True)) == [1, 1, 1, 0]
    assert july.look("status") == status
    added = july.upload("august.csv", AUGUST)
    after = {"2024-07": 1300.5, "2024-08": 2.25}
    assert july.totals("Date (month)", amount="Cost") == after
    assert july.upload("august.csv", AUGUST) == {"changed": []}

    july.review(4, ["winch"])
    undone = july.undo(added)
    assert july.totals("Date (month)", amount="Cost") == before
    assert (july.count(), july.look("status")["reviewed"]) == (4, 0)
    assert july.rows("terms", search="winch") == []
    july.undo(undone)
    assert (july.count(), july.look("status")["reviewed"]) == (5, 1)

    july.accept(Item="pump, hose")
    options = ("--rows", "Asset", "--columns", "Date (month)", "--sum", "Cost")
    result = run("export", tmp_path / "p", "pivot", *options, "-o", tmp_path / "all.csv")
    assert "'12,50'" in result.stderr
    table = pandas.read_csv(tmp_path / "all.csv", index_col=0)
    assert table.loc["A"].to_dict() == {"Cost": 1002.75, "2024-07": 1000.5, "2024-08": 2.25}
    run("export", tmp_path / "p", "pivot", *options, "--where", "Item=hose", "-o", tmp_path / "b")
    assert pandas.read_csv(tmp_path / "b")["Cost"].tolist() == [800]
    run("export", tmp_path / "p", "pivot", "--where", "Item=hos", "-o", tmp_path / "b", status=2)


def test_a_removed_document_counts_nowhere(july):
    july.accept(Problem="worn")
    july.ask("PUT", "/api/documents/2/removed", {"removed": True})
    assert july.totals("Problem") == {"worn": july.term("worn")["documents"]} == {"worn": 1}
    assert len(pandas.read_csv(io.BytesIO(july.exported("table")))) == 3
    assert [row["id"] for row in july.rows("documents", only="removed")] == [2]


def test_a_file_that_cannot_be_used_says_why_in_the_words_of_the_page(july):
    assert "empty.csv" in july.upload("empty.csv", "", 422)["detail"]
    unclear = "a,b\nsome more words,other words here\n"
    assert "“Text columns”" in july.upload("two.csv", unclear, 422)["detail"]
    lines = '{"text": "pump"}\n{broken\n{"text": "hose"}\n'
    preview = july.upload("lines.jsonl", lines, preview=True)
    assert counts(preview) == [2, 0, 0, 1]
    assert preview["warnings"][0].startswith("lines.jsonl, line 2")


def test_records_without_ids_are_known_by_what_their_cells_mean(tmp_path, save):
    first = "date,text,cost\n2024-08-03,pump noisy,407.4\n2024-08-03,pump noisy,407.4\n"
    later = "cost,text,date,site\n" + "$407.40,pump noisy,8/3/2024,N\n" * 3 + "1,fan,8/30/2024,N\n"
    files = save("first.csv", first), save("later.csv", later)
    with started("annotate", tmp_path / "p", *files) as server:
        assert counts(server.look("status")["imports"][1]) == [2, 0, 2, 0]
        assert server.totals("date (month)", amount="cost") == {"2024-08": 1223.2}


def test_dates_in_another_order_are_counted_and_change_no_others(tmp_path, save):
    days = ["13/01/2024", "14/01/2024", "01/02/2024", "03/25/2024", "5-Feb-24", "soon", ""]
    table = "date,text\n" + "".join(f"{day},pump noisy\n" for day in days)
    with started("annotate", tmp_path / "p", save("a.csv", table)) as server:
        months = {"(empty)": 1, "(not read)": 2, "2024-01": 2, "2024-02": 2}
        assert server.totals("date (month)") == months
        [source] = server.look("status")["imports"]
        amended = {"version": source["version"], "decimal": ".", "taken_back": False}
        server.ask("PUT", "/api/imports/1", amended | {"dates": "mdy"})
        assert server.totals("date (month)")["2024-03"] == 1


def orders(column, ids, cost="10", more=""):
    rows = (f"{id},2024-03-0{id % 9 + 1},pump number {id} noisy,{cost}\n" for id in ids)
    return f"{column},Date,Description,Cost\n{''.join(rows)}{more}"


@pytest.mark.parametrize("column", ["WO", "IDENT", "Auftrag"])
def test_the_id_column_is_found_by_its_values(column, tmp_path, save):
    with started(
        "annotate", tmp_path / "p", save("a.csv", orders(column, range(100, 110)))
    ) as server:
        known = orders(column, [*range(100, 104), *range(110, 116)])
        later = known + orders(column, range(104, 107), cost="99").partition("\n")[2]
        assert counts(server.upload("b.csv", later, preview=True)) == [6, 3, 4, 0]
        server.upload("b.csv", later.replace("Cost", "COST"))
        assert server.look("status")["amounts"] == ["Cost"]
        assert server.pivot("tags", amount="Cost")["total"] == 13 * 10 + 3 * 99


@pytest.mark.parametrize("names", [[f"X-{n}" for n in range(6)], list(map(str, range(1, 7)))])
def test_a_column_that_only_looks_like_ids_replaces_no_record(names, tmp_path, save):
    def month(number, fault):
        rows = (f"{name},2024-0{number}-01,{fault} pump,{number}0\n" for name in names)
        return f"Rig,Date,Description,Cost\n{''.join(rows)}"

    files = save("a.csv", month(1, "noisy")), save("b.csv", month(2, "leaking"))
    with started("annotate", tmp_path / "p", *files) as server:
        assert server.count() == 12


def test_near_copies_are_pointed_out_and_an_id_column_set_later_joins_them(tmp_path, save):
    first = "Name,Description,Cost\nann,pump noisy,10\nbo,hose split,20\n"
    later = "NAME,Description,Cost\nbo,hose split,25\ncy,fan loose,5\n"
    with started("annotate", tmp_path / "p", save("a.csv", first)) as server:
        [warning] = server.upload("b.csv", later, preview=True)["warnings"]
        assert "hose split · 25" in warning
        assert "“Id column”" in warning
        assert counts(server.upload("b.csv", later, preview=True, id_field="name")) == [1, 1, 0, 0]
        server.upload("b.csv", later)
        server.review(2, ["hose"])
        joined = server.ask("PUT", "/api/id-column", {"column": "Name"})
        assert server.pivot("tags", amount="Cost")["total"] == 40
        assert (server.look("documents/1")["name"], server.look("status")["reviewed"]) == ("bo", 1)
        server.undo(joined)
        assert server.pivot("tags", amount="Cost")["total"] == 60
        server.ask("PUT", "/api/id-column", {"column": "Nom"}, 422)
    with started("annotate", tmp_path / "p", "--id-field", "Name") as server:
        assert server.count() == 3
        assert server.upload("b.csv", later) == {"changed": []}


@pytest.mark.parametrize(
    ("more", "said", "total"),
    [
        ("Total,,,60\n", "of totals", 60),
        (",,Grand total:,60\n", "of totals", 60),
        (",,,60\n", "of totals", 60),
        ("103,2024-03-05,pump number 103 noisy,15\n", "such as 103", 65),
        ("106,2024-03-05,total loss,15\n", "", 75),
    ],
)
def test_totals_and_repeated_ids_are_shown_and_left_out(july, more, said, total):
    july.ask("PUT", "/api/imports/1", july_taken_back(july))
    table = orders("Job", range(100, 106), more=more)
    assert said in "".join(july.upload("b.csv", table, preview=True)["warnings"])
    july.upload("b.csv", table)
    assert july.pivot("tags", amount="Cost")["total"] == total


def july_taken_back(july):
    [source] = july.look("status")["imports"]
    return {"version": source["version"], "decimal": ".", "dates": "", "taken_back": True}


def test_a_vocabulary_is_no_documents(july):
    said = july.upload("v.csv", "tokens,NE,alias,notes,score\npump,I,pump,,1\n", 422)["detail"]
    assert "is a vocabulary" in said


def test_the_table_has_one_convention_and_each_records_file(july):
    july.upload("august.csv", AUGUST)
    table = pandas.read_csv(io.BytesIO(july.exported("table")), index_col="WO")
    assert table["Cost"].sum() == july.pivot("tags", amount="Cost")["total"]
    assert table.loc[105, ["Date", "Source file"]].tolist() == ["2024-08-02", "august.csv"]
    assert table.loc[104, ["Not read", "Source file"]].tolist() == ["Cost: 12,50", "july.csv"]
    july.accept(Item="pump, hose")
    pivot = pandas.read_csv(io.BytesIO(july.exported("pivot", rows="Item", row_search="hos")))
    assert pivot["Item"].tolist() == ["hose"]


def test_a_far_date_is_shown_and_a_group_has_one_spelling(tmp_path, save):
    rows = [f"2025-0{n % 9 + 1}-01,{['North', 'North', 'north '][n % 3]},pump" for n in range(30)]
    table = "\n".join(["date,site,text", *rows, "1900-01-01,South,fan"])
    with started("annotate", tmp_path / "p", save("a.csv", table)) as server:
        far = [{"column": "date", "cells": 1, "examples": ["1900-01-01"]}]
        assert server.look("status")["far"] == far
        assert server.totals("site") == {"North": 30, "South": 1}


def test_ids_and_zeros_are_known_however_they_are_written(tmp_path, save):
    first = save("a.csv", "WO,Description,Cost\n103,fit tooth,0\n104,weld boom,5\n105,fit pin,1\n")
    later = "WO,Description,Cost\n103,fit tooth,0.00\n000104,weld boom,6\n105.0,fit pin,2\n"
    with started("annotate", tmp_path / "p", first) as server:
        assert counts(server.upload("b.csv", later, preview=True)) == [0, 2, 1, 0]
        renamed = "WO,Description,Cost (AUD)\n106,fit hose,7\n"
        assert "'Cost (AUD)'" in server.upload("c.csv", renamed, preview=True)["warnings"][0]
        server.upload("c.csv", renamed)
        assert server.pivot("tags", amount="Cost")["lacking"] == 1
