"""From a corpus to its themes and trends."""

import csv
import json
import random
from xml.etree import ElementTree

import igraph
import pytest
from literature import TOPICS, paper

import keyspan


@pytest.fixture(scope="module")
def report(papers):
    return keyspan.find_themes(papers)


def named(report):
    return {phrase.phrase.lower(): phrase for phrase in report.phrases}


def test_themes_are_the_topics():
    draw = random.Random(0)
    report = keyspan.find_themes(
        [paper(number, topic, draw) for number in range(60) for topic in TOPICS]
    )
    found = [
        {document.partition("-")[0] for document in theme.documents} for theme in report.themes
    ]
    assert sorted(map(sorted, found)) == sorted([topic] for topic in TOPICS)
    for theme in report.themes:
        assert set(theme.name.split(", ")) <= set(TOPICS[theme.documents[0].partition("-")[0]])


def test_the_same_input_gives_the_same_report(papers, report):
    assert keyspan.find_themes(papers, jobs=2) == report


def test_an_abbreviation_joins_its_long_form_and_only_that_phrase_rises(report):
    assert {name for name, phrase in named(report).items() if phrase.trends} == {"machine learning"}
    phrase = named(report)["machine learning"]
    assert (phrase.variants, phrase.documents, phrase.trends[0].kind) == (("ML",), 45, "rising")
    assert phrase.counts == (0,) * 9 + (15,) * 3


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_years_give_no_trend(papers, seed):
    years = random.Random(seed).sample([record["year"] for record in papers], len(papers))
    shuffled = [record | {"year": year} for record, year in zip(papers, years, strict=True)]
    assert not any(phrase.trends for phrase in keyspan.find_themes(shuffled).phrases)


def test_a_group_has_distinctive_phrases(papers):
    (trend,) = named(keyspan.find_themes(papers, by="Site"))["graphite anode"].trends
    assert (trend.kind, trend.group) == ("distinctive", "cell")


def test_words_of_one_stem_stay_apart_and_plurals_join(papers):
    words = ["governance", "government", "governments"]
    given = [record | {"keywords": [words[index % 3]]} for index, record in enumerate(papers)]
    found = named(keyspan.find_themes(given, author_keywords=True))
    assert found["governance"].documents == 60
    assert (found["government"].documents, found["government"].variants) == (120, ("governments",))


def test_a_record_of_two_databases_counts_once(papers):
    first, second, third = (
        record | {"doi": f"10.1000/Ab{index}"} for index, record in enumerate(papers[:3])
    )
    again = [
        first | {"doi": "https://doi.org/10.1000/AB0", "title": "Another title"},
        second | {"doi": "", "title": f"{second['title'].upper()}."},
        third | {"doi": "10.1000/other"},
    ]
    found = keyspan.find_themes([first | {"year": ""}, second, third, *papers[3:], *again])
    assert (len(found.documents), found.left_out["duplicates"]) == (len(papers) + 1, 2)
    assert found.left_out["without_value"] == 0


def test_work_orders_of_one_wording_are_not_duplicates():
    notes = [
        "hydraulic pump leaking",
        "HYDRAULIC PUMP NOISY",
        "door hinge bent",
        "door hinge loose",
    ]
    found = keyspan.find_themes(notes * 5)
    assert len(found.documents) == 20
    assert named(found)["hydraulic pump"].documents == 10


def test_a_denied_phrase_is_not_counted():
    notes = ["oil leak on boom", "oil leak at pump", "door hinge bent", "checked and no oil leak"]
    found = keyspan.find_themes(notes * 5, model=keyspan.load())
    assert max(phrase.documents for name, phrase in named(found).items() if "leak" in name) == 10


def test_bad_input(papers):
    with pytest.raises(keyspan.OptionError, match=r"no field 'country'.*site"):
        keyspan.find_themes(papers, by="country")
    with pytest.raises(keyspan.InputError, match="too few keyphrases"):
        keyspan.find_themes(papers[:1])
    with pytest.raises(keyspan.InputError, match="no text"):
        keyspan.find_themes(["", " "])
    with pytest.warns(keyspan.KeyspanWarning, match="60 of 180 documents have no year"):
        keyspan.find_themes([record | {"year": "n.d."} for record in papers[:60]] + papers[60:])


def test_every_format_has_the_same_phrases(written):
    report = json.loads((written / "report.json").read_text())
    phrases = [phrase["phrase"] for phrase in report["phrases"]]
    with (written / "report.csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [row["phrase"] for row in csv.DictReader(stream)]
    assert [cell.removeprefix("'") for cell in cells] == phrases
    assert not any(cell.startswith("=") for cell in cells)
    ElementTree.parse(written / "report.graphml")
    graph = igraph.Graph.Read_GraphML(str(written / "report.graphml"))
    assert (graph.vs["label"], graph.ecount()) == (phrases, len(report["links"]))
    with (written / "report.txt").open(encoding="utf-8", newline="") as stream:
        items = list(csv.DictReader(stream, delimiter="\t"))
    assert len(items) == len(phrases)
    (network,) = set(written.glob("*.txt")) - {written / "report.txt"}
    ends = {end for line in network.read_text().splitlines() for end in line.split("\t")[:2]}
    assert ends <= {item["id"] for item in items}


def test_a_phrase_counts_inside_longer_ones():
    notes = ["total hip arthroplasty failed"] * 9 + ["hip arthroplasty failed"] * 4
    found = named(keyspan.find_themes([*notes, *["door hinge bent"] * 5]))
    assert found["hip arthroplasty"].documents == 13
    assert found["total hip arthroplasty"].documents == 9


def with_field(papers, cells):
    return [
        {"text": record["abstract"], "Unit": cells[index % len(cells)]}
        for index, record in enumerate(papers)
    ]


def test_codes_are_no_years_and_a_group_has_one_spelling(papers):
    report = keyspan.find_themes(with_field(papers, ["1901", "2003", "2104"]), by="Unit")
    assert {trend.kind for phrase in report.phrases for trend in phrase.trends} == {"distinctive"}
    report = keyspan.find_themes(with_field(papers, ["North", "north", "North", "S"]), by="Unit")
    assert report.groups == {"North": 135, "S": 45}


@pytest.mark.parametrize(
    ("stray", "kind"),
    [("1900-01-01", "far_dates"), ("2052-03-01", "far_dates"), ("2025", "without_value")],
)
def test_a_stray_date_changes_no_period_and_empty_periods_stay(papers, stray, kind):
    records = with_field(papers, [f"2025-{month:02}-05" for month in (1, 2, 3, 6)])
    records[0]["Unit"] = stray
    report = keyspan.find_themes(records, by="Unit")
    assert list(report.groups.values()) == [44, 45, 45, 0, 0, 45]
    assert report.left_out[kind] == 1


def test_chapters_of_one_book_and_orders_of_one_title_are_no_duplicates(papers):
    chapters = [record | {"doi": "10.1000/book"} for record in papers[:3]]
    copy = chapters[0] | {"title": chapters[0]["title"].upper(), "abstract": ""}
    assert keyspan.find_themes([*chapters, copy, *papers[3:]]).left_out["duplicates"] == 1
    order = {"title": "Monthly inspection of the conveyor line", "authors": "Crew 2"}
    orders = [order | {"text": f"{part} leaking"} for part in ("fuel pump", "gear box")] * 10
    assert len(keyspan.find_themes(orders).documents) == 20


def test_the_order_of_the_records_and_their_copies_changes_no_finding(papers):
    copy = papers[0] | {"abstract": papers[0]["abstract"] + " All rights reserved.", "year": 2021}
    first, second = (keyspan.find_themes([*papers, copy][::step]) for step in (1, -1))
    assert first.groups == second.groups
    for report, other in zip(first.themes, second.themes, strict=True):
        assert (report.name, set(report.documents)) == (other.name, set(other.documents))


def test_an_abbreviation_counts_where_it_is_defined_too():
    notes = ["GIS helps."] * 6 + ["A geographic information system (GIS) helps."] * 4
    found = named(keyspan.find_themes([*notes, *["door hinge bent"] * 5]))
    assert (found["gis"].documents, found["geographic information system"].documents) == (10, 4)


def test_the_dates_of_ris_and_of_conferences_are_periods(papers):
    cells = ["2020/07//undefined", "2017///", "2 October 2021 through 4 October 2021"]
    records = [{"text": row["text"], "date": row["Unit"]} for row in with_field(papers, cells)]
    assert list(keyspan.find_themes(records).groups.values()) == [60, 0, 0, 60, 60]
