import json
import re
import shutil
import subprocess
from statistics import mean, stdev

import pytest
from conftest import EXAMPLES, ROOT, missing, read, run

import keyspan
from keyspan.experiments import run_recipe
from keyspan.experiments.recipe import read_recipe

RECIPE = """
protocol = "extraction"
measure = "f1@3"
test = "odd"
seeds = [0, 1]

[data]
even = { path = "labelled-work-orders.csv", lines = "0::2" }
odd = { path = "labelled-work-orders.csv", lines = "1::2" }

[[table]]
title = "Sizes"
heading = "labels"
plot = "F@3"
row = [{ name = "4", sample = 4, notes.remark = "a | b" }, { name = "12" }]
column = [
    { name = "maui", method = "maui", train = "even" },
    { name = "folds", method = "maui", folds = 2 },
    { name = "tfidf", method = "tfidf" },
    { name = "found", method = "maui", train = "even", report = "labelled_documents" },
]
"""


def cells(folder, table=0):
    tables = json.loads((folder / "results.json").read_text())["tables"]
    return {row["name"]: row["cells"] for row in tables[table]["rows"]}


def test_recipe_gives_the_scores_of_the_api_with_mean_and_spread(save, tmp_path, work_orders):
    output = tmp_path / "out"
    printed = run("experiment", save("r.toml", RECIPE), "-o", output, "--data", EXAMPLES).stdout
    models = [keyspan.train(work_orders[::2], "maui", options={"seed": seed}) for seed in (0, 1)]
    values = [model.evaluate(work_orders[1::2], "extraction").scores["f1@3"] for model in models]
    assert cells(output)["12"]["maui"]["values"] == values
    assert cells(output)["4"]["found"] == {"value": 4}
    assert f"| 12 | {round(mean(values), 2):.1f} ± {round(stdev(values), 2):.1f} |" in printed
    assert r"| a \| b |" in printed
    assert printed.strip() == (output / "results.md").read_text().strip()
    assert (output / "table-1.png").read_bytes().startswith(b"\x89PNG")


def test_data_set_leaves_out_the_documents_of_another(save, tmp_path):
    recipe = RECIPE.replace('lines = "0::2"', 'without = "odd"')
    run("experiment", save("r.toml", recipe), "-o", tmp_path / "out", "--data", EXAMPLES)
    orders = read(EXAMPLES / "labelled-work-orders.csv")
    assert cells(tmp_path / "out")["12"]["found"] == {"value": len(orders[::2])}


def test_run_resumes_and_notices_changed_data(save, tmp_path):
    recipe, data = (
        save("r.toml", RECIPE),
        shutil.copy(EXAMPLES / "labelled-work-orders.csv", tmp_path),
    )

    def steps(stop_after=None):
        done = []

        def announce(step):
            if len(done) == stop_after:
                raise KeyboardInterrupt
            done.append(step)

        run_recipe(recipe, tmp_path / "out", announce=announce)
        return len(done)

    with pytest.raises(KeyboardInterrupt):
        steps(stop_after=3)
    assert (steps(), steps()) == (6, 0)
    save(data, (EXAMPLES / "labelled-work-orders.csv").read_text() + "x,pump,pump\n")
    assert steps() == 9


def test_peer_fills_its_cells_when_it_is_given(save, tmp_path):
    recipe = save("r.toml", RECIPE.replace('method = "tfidf"', 'peer = "oracle"'))
    with pytest.warns(keyspan.KeyspanWarning, match="'oracle' stay empty"):
        run_recipe(recipe, tmp_path, data=EXAMPLES)
    peers = {
        "oracle": lambda documents: [(document, document.keyphrases) for document in documents]
    }
    run_recipe(recipe, tmp_path, data=EXAMPLES, peers=peers)
    assert cells(tmp_path)["4"]["tfidf"]["mean"] > 90


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = [0, 1]", "seeds = [0, 1", "r.toml: .*line 7"),
        ("sample = 4", "sampel = 4", "row '4': unknown key 'sampel'"),
        ("sample = 4", 'sample = "4"', "sample is '4'. Give a whole number"),
        ("sample = 4", "options.depth = 4", "no option 'depth'"),
        ('test = "odd"', 'test = "other"', r"no \[data.other\]"),
        ('"f1@3"', '"f2"', "no measure 'f2'"),
        ('"extraction"', '"best"', "Unknown protocol"),
        ('"1::2"', '"odd"', r"\[data.odd\] needs"),
        ('name = "12"', 'name = "all"', "Name each with a number"),
        ("[[table]]", "[table]", "table is .*Give a"),
        ('even = { path = "l', 'even = { path = "x', "does not exist.*with data"),
    ],
)
def test_mistake_in_a_recipe_is_found_before_any_run(save, tmp_path, old, new, message):
    with pytest.raises(keyspan.InputError, match=message):
        run_recipe(save("r.toml", RECIPE.replace(old, new)), tmp_path / "out", data=EXAMPLES)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("recipe", sorted(ROOT.glob("recipes/*.toml")), ids=lambda path: path.stem)
def test_shipped_recipe_is_valid(recipe):
    assert all(table.rows for table in read_recipe(recipe).tables)


@pytest.mark.usefixtures("spacy_pipeline")
@pytest.mark.filterwarnings("ignore:The gold keyphrases are listed")
def test_table_3_from_generated_articles(save, tmp_path, abstracts):
    shutil.which("gropdf") or missing("groff")
    for number, year in enumerate([2010, 2011, 2012, 2014, 2015, 2016]):
        paper, doi = abstracts[number % 4], f"10.5555/jct.{number}"
        source = (
            f".TL\n{paper.title}\n.LP\ndoi:{doi}\n.LP\nKeywords: {'; '.join(paper.keyphrases)}\n"
        )
        source += f".2C\n.PP\n{paper.text}\n"
        typeset = subprocess.check_output(["groff", "-ms", "-Tpdf"], input=source.encode())
        save(f"trc-jct/article {number}.pdf", typeset)
        keywords = "".join(f"<sKeyword>{phrase}</sKeyword>" for phrase in paper.keyphrases)
        citation = f"<yrPubYr>{year}</yrPubYr><sDOI>{doi}</sDOI>{keywords}"
        save(f"trc-jct/{number}.xml", f"<DataReport><Citation>{citation}</Citation></DataReport>")
    assert len(read(tmp_path / "trc-jct")) == 6

    run_recipe(ROOT / "recipes/dima-massey-table-3.toml", tmp_path / "out", data=tmp_path)
    runs = [json.loads(path.read_text()) for path in tmp_path.glob("out/runs/*.json")]
    assert {(run["training"]["labelled_documents"], run["documents"]) for run in runs} == {(4, 2)}
    for table in (0, 1):
        assert len(cells(tmp_path / "out", table)) == 5
        assert cells(tmp_path / "out", table)["Maui"]["F"]["mean"] > 0


@pytest.mark.filterwarnings("ignore::keyspan.KeyspanWarning")
@pytest.mark.parametrize("recipe", sorted(ROOT.glob("recipes/wu-*")), ids=lambda path: path.stem)
def test_generator_recipe_runs_on_a_tiny_model(recipe, networks, abstracts, save, tmp_path):
    records = (
        {
            "title": document.title,
            "abstract": document.text[:150],
            "keyword": ";".join(document.keyphrases),
        }
        for document in abstracts
    )
    save("few.jsonl", "\n".join(map(json.dumps, records)))
    small = recipe.read_text().replace("facebook/bart-base", networks["bart"].as_posix())
    for old, new in (
        (r'path = "[^"]+"', 'path = "few.jsonl"'),
        (r'lines = "(:?)\d+', r'lines = "\g<1>2'),
        (r"epochs = \d+", "epochs = 1"),
        (r"seeds = .*", "seeds = [0]"),
        (r'without = (\[.*?\]|"\w+")', "without = []"),
        (r"lowercase = 1(\n|, )", r"lowercase = 1\1max_tokens = 8\1"),
    ):
        small = re.sub(old, new, small)
    run_recipe(save("small.toml", small), tmp_path / "out", data=tmp_path)
    tables = json.loads((tmp_path / "out/results.json").read_text())["tables"]
    assert all(all(row["cells"].values()) for table in tables for row in table["rows"])
    assert (tmp_path / "out/table-1.png").exists() == bool(tables[0]["plot"])
