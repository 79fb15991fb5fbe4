"""keyspan in spaCy, scikit-learn, frames and notebooks."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from conftest import EXAMPLES, run
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import keyspan

NOTES = ["Replace the hydraulic pump.", "", "HYDRAULIC PUMPS", "Check the drive belt."]


def test_spacy_gives_what_pipe_gives(abstracts):
    nlp, texts = spacy.blank("en"), [document.text for document in abstracts] + NOTES
    nlp.add_pipe("keyspan", config={"k": 3})
    expected = [found for _, found in keyspan.load().pipe(texts, 3)]
    for processes in (1, 2):
        docs = list(nlp.pipe(texts, batch_size=4, n_process=processes))
        assert [doc._.keyphrases for doc in docs] == expected
    doc = nlp("The hydraulic pump leaks, as hydraulic pumps do.")
    found = [span.text for span in doc.spans["keyphrases"] if span.id_ == "hydraulic pump"]
    assert found == ["hydraulic pump", "hydraulic pumps"]


def test_a_saved_spacy_pipeline_holds_its_model_and_loads_by_entry_point(tmp_path):
    keyspan.load("notes").save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("keyspan", config={"model": str(tmp_path / "model")})
    doc = nlp("replace pump")
    expected = [[span.text, span.label_] for span in doc.spans["keyphrases"]]
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "model")
    code = (
        "import json, spacy, sys; doc = spacy.load(sys.argv[1])('replace pump');"
        "print(json.dumps([[one.text, one.label_] for one in doc.spans['keyphrases']]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "nlp"])
    assert json.loads(printed) == expected
    assert ["pump", "item"] in expected


def test_the_vectorizer_in_a_pipeline():
    texts = [f"{work} the {part}" for work in ("check", "replace") for part in ["pump", "belt"] * 4]
    classes = ["pump" in text for text in texts]
    pipeline = make_pipeline(keyspan.KeyphraseVectorizer(binary=True), LogisticRegression())
    assert cross_val_score(pipeline, texts, classes, cv=2, n_jobs=2).min() == 1


def test_the_vectorizer_is_the_same_cloned_pickled_or_in_parallel(abstracts):
    texts = [document.text for document in abstracts]
    vectorizer = keyspan.KeyphraseVectorizer(keyspan.load("indexer"), max_features=20)
    with pytest.raises(NotFittedError):
        vectorizer.transform(texts)
    matrix = vectorizer.fit_transform(texts).toarray()
    assert matrix.shape == (len(texts), len(vectorizer.get_feature_names_out())) == (len(texts), 20)
    other = clone(vectorizer).set_params(n_jobs=2).fit(texts)
    for copy in (other, pickle.loads(pickle.dumps(vectorizer))):
        assert np.array_equal(copy.transform(texts).toarray(), matrix)


@pytest.mark.parametrize("columns", ["note", ["note"]])
def test_the_vectorizer_keeps_the_row_of_a_missing_cell(columns):
    frame = pd.DataFrame({"note": [NOTES[0], None, *NOTES[2:]], "cost": range(4)})
    both = ColumnTransformer([("key", keyspan.KeyphraseVectorizer(k=1, min_df=2), columns)])
    matrix = both.set_params(sparse_threshold=0).fit_transform(frame)
    assert both.get_feature_names_out().tolist() == ["key__hydraulic pump"]
    assert (matrix[:, 0] > 0).tolist() == [True, False, True, False]


def test_the_vectorizer_refuses_what_pipe_refuses():
    for wrong in ("one string", [1.5j]):
        with pytest.raises(keyspan.InputError):
            keyspan.KeyphraseVectorizer().fit(wrong)


def test_frames_and_parquet_hold_the_same_rows(save, tmp_path):
    records = [{"id": f"{index:03}", "text": note, "rank": "A"} for index, note in enumerate(NOTES)]
    source = save("in.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))
    results = list(keyspan.load().pipe(records, 2))
    frame = keyspan.to_frame(results, "polars")
    assert frame.row(0)[:3] == ("000", 1, "hydraulic pump")
    assert frame.filter(id="001")["phrase"].to_list() == [None]
    in_pandas = keyspan.to_frame(results).astype(object)
    assert in_pandas.where(in_pandas.notna(), None).to_dict("records") == frame.to_dicts()
    run("extract", source, "-k", 2, "-o", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame)
    run("extract", source, "--keep-fields", "--explain", "-o", tmp_path / "out.parquet")
    assert {"input_rank", "text", "why"} < set(pl.read_parquet(tmp_path / "out.parquet").columns)
    assert keyspan.to_frame([], "polars").schema == frame.schema
    assert "-o" in run("extract", source, "--format", "parquet", status=2).stderr


def test_a_notebook_shows_the_marked_text():
    found = keyspan.extract("Replace the hydraulic pump. <script>1 < 2</script>")
    shown = found._repr_html_()
    assert ">hydraulic pump</mark>" in shown
    assert "<script" not in shown
    assert type(pickle.loads(pickle.dumps(found))) is list
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("method", ["ranker", "tfidf", "textrank"])
@pytest.mark.parametrize(("least", "most"), [(1, 1), (2, 2), (3, None)])
def test_limits_on_length_leave_the_list_full(abstracts, method, least, most):
    model = keyspan.load(method=method)
    for _, found in model.pipe(abstracts, 2, min_words=least, max_words=most):
        sizes = [len(keyphrase.phrase.split()) for keyphrase in found]
        assert all(least <= size <= (most or size) for size in sizes)
        assert len(found) == 2


def test_one_word_is_not_hidden_by_a_longer_phrase():
    assert "pump" in [keyphrase.phrase for keyphrase in keyspan.extract(NOTES[0], max_words=1)]


@pytest.mark.parametrize("method", ["ranker", "tfidf"])
def test_a_seed_raises_the_phrases_that_hold_it(abstracts, method):
    model, document = keyspan.load(method=method), abstracts[0]
    before = [keyphrase.phrase for keyphrase in model.extract(document)]
    seed = before[6].split()[-1]
    after = [
        keyphrase.phrase
        for keyphrase in model.extract(document, seeds=[seed.upper()], explain=True)
    ]
    first = [
        next(index for index, rank in enumerate(own) if seed in rank) for own in (before, after)
    ]
    assert first[1] < first[0] or first == [0, 0]
    assert model.extract(document, seeds=["zebra"]) == model.extract(document)


def test_steering_from_the_command():
    source = EXAMPLES / "abstracts.jsonl"
    lines = run(
        "extract", source, "--min-words", 2, "--max-words", 2, "--seed-word", "steel"
    ).stdout
    found = [
        keyphrase for line in lines.splitlines() for keyphrase in json.loads(line)["keyphrases"]
    ]
    assert {len(keyphrase["phrase"].split()) for keyphrase in found} == {2}
    said = run("extract", source, "--min-words", 3, "--max-words", 2, status=2).stderr
    assert "from 3 to 2 words" in said
    with pytest.raises(keyspan.OptionError, match="Seed words"):
        keyspan.load().extract("pump", vocabulary=["pump"], seeds=["pump"])


def test_min_df_as_a_float_is_a_share():
    notes = [NOTES[0], NOTES[2], NOTES[3], NOTES[0]]
    vectorizer = keyspan.KeyphraseVectorizer(k=1, min_df=0.5).fit(notes)
    assert vectorizer.get_feature_names_out().tolist() == ["hydraulic pump"]


@pytest.mark.parametrize("wrong", [{"max_features": -1}, {"min_df": 1.5}, {"min_df": "2"}])
def test_the_vectorizer_refuses_limits_that_mean_nothing(wrong):
    with pytest.raises(keyspan.OptionError, match=next(iter(wrong))):
        keyspan.KeyphraseVectorizer(**wrong).fit(NOTES)


@pytest.mark.filterwarnings("ignore:Can't test estimator")
def test_the_vectorizer_says_that_it_takes_text():
    check_estimator(keyspan.KeyphraseVectorizer())


def test_spacy_reads_the_pipelines_language():
    nlp = spacy.blank("de")
    nlp.add_pipe("keyspan")
    assert nlp("Pumpen defekt")._.keyphrases == keyspan.extract("Pumpen defekt", language="de")
    assert keyspan.extract("Pumpen defekt") != keyspan.extract("Pumpen defekt", language="de")


def test_two_spacy_components_survive_bytes_and_json(tmp_path):
    keyspan.load(method="tfidf").save(tmp_path / "own")
    nlp = spacy.blank("en")
    nlp.add_pipe("keyspan", config={"k": 1})
    nlp.add_pipe("keyspan", "own", config={"model": str(tmp_path / "own")})
    content = nlp.to_bytes()
    shutil.rmtree(tmp_path / "own")
    doc = spacy.util.load_model_from_config(nlp.config).from_bytes(content)(NOTES[0])
    assert doc._.keyphrases == keyspan.extract(NOTES[0], 1)
    assert doc._.own == keyspan.extract(NOTES[0], method="tfidf")
    written = json.loads(json.dumps(doc.to_json(underscore=["keyphrases"])))
    assert spacy.tokens.Doc(nlp.vocab).from_json(written)._.keyphrases == keyspan.extract(
        NOTES[0], 1
    )


def test_the_vectorizer_reads_every_column_that_it_is_given():
    frame = pd.DataFrame({"summary": [NOTES[0]], "description": [NOTES[3]]})
    names = keyspan.KeyphraseVectorizer().fit(frame).get_feature_names_out().tolist()
    assert {"hydraulic pump", "drive belt"} <= set(names)
