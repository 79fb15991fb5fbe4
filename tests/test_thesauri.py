"""Thesauri: reading them, matching their labels, and ranking their concepts."""

import gzip
import json

import pytest
import rdflib
from annif_client import AnnifClient
from conftest import EXAMPLES, json_lines, read, run
from servers import started

import keyspan

THESAURUS = EXAMPLES / "thesaurus.ttl"
BASE = "https://example.org/subjects/"
SUBJECTS = {
    "Hearing aids for children who are deaf": ["hearing-aids", "deafness"],
    "Living with deaf parents": ["deafness"],
    "Sign language in deaf families": ["deafness"],
    "The treatment of AIDS in adults": ["aids"],
    "Antiretroviral drugs and their effects": ["aids"],
    "Painting and sculpture in modern art": ["art"],
}


def matched(text, vocabulary=THESAURUS, **options):
    found = keyspan.load(**options).extract(text, vocabulary=vocabulary)
    return {keyphrase.uri.removeprefix(BASE) for keyphrase in found}


@pytest.fixture(scope="module")
def labelled():
    return [
        {"text": f"{text}, part {number}", "subjects": [BASE + name for name in own]}
        for text, own in SUBJECTS.items()
        for number in range(10)
    ]


@pytest.fixture(scope="module")
def folder(labelled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects") / "model"
    keyspan.train(labelled, vocabulary=THESAURUS).save(folder)
    return folder


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The IRE1/XBP1s pathway", {"ire1"}),
        ("IRE1-dependent decay", {"ire1"}),
        ("A state-of-the-art method", set()),
        ("Modern art", {"art"}),
        ("cheap hearing aids", {"hearing-aids"}),
        ("Visual aids", set()),
        ("People with HIV/AIDS", {"aids"}),
        ("Academic libraries at night", {"academic-libraries"}),
        ("Mercury and Venus", {"mercury-metal", "mercury-planet"}),
        ("hearing loss, or defness", {"deafness"}),
        ("an ear trumpet", {"hearing-aids"}),
    ],
)
def test_matching_respects_the_text(text, expected):
    assert matched(text) == expected


def test_each_document_meets_the_labels_of_its_language():
    assert matched("Die Kunst der Moderne und ihre Wirkung auf die Städte des Südens") == {"art"}
    with pytest.warns(keyspan.KeyspanWarning, match="French, in which the vocabulary gives no"):
        assert matched("Le rôle de la protéine IRE1 dans les cellules du cœur") == {"ire1"}


def test_a_list_in_capitals_has_no_acronyms():
    [found] = keyspan.load().extract("pump leaking", vocabulary=["PUMP", "GEARBOX"])
    assert found.label == "PUMP"


@pytest.mark.parametrize(("kind", "name"), [("xml", "a.rdf.gz"), ("nt", "a.nt"), ("ttl", "skos")])
def test_each_syntax_of_skos_gives_the_same(save, kind, name):
    content = rdflib.Graph().parse(THESAURUS).serialize(format=kind, encoding="utf-8")
    path = save(name, gzip.compress(content) if name.endswith("gz") else content)
    assert matched("Art and hearing loss", path) == {"art", "deafness"}
    assert matched("Die Kunst", path, language="de") == {"art"}


def test_annifs_vocabularies(save):
    tabs = save("a.tsv", f"<{BASE}art>\tart\t7.0\n<{BASE}gone>\t\n")
    commas = save("a.csv", f"uri,label_de,label_en,notation\n{BASE}art,Kunst,art,\n")
    assert matched("Modern art", tabs) == matched("Kunst", commas, language="de") == {"art"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", "@prefix a: <urn:a> .\n\nnot turtle", r"a\.ttl, line 3: .*Turtle"),
        ("a.rdf", '<?xml version="1.0"?><html/>', "no skos:Concept"),
        ("a.ttl", THESAURUS.read_text("utf-8").replace("@en", "@fi"), "no concept .* in: de, fi"),
        ("a.csv", "uri,label_fi\nurn:a,taide\n", "in: fi"),
        ("a.jsonl", '{"text": "art"}', "no vocabulary"),
    ],
)
def test_what_is_no_vocabulary_is_refused(save, name, content, message):
    with pytest.raises(keyspan.InputError, match=message):
        keyspan.train([], vocabulary=save(name, content))


def test_annifs_corpora_are_read_and_written(save, tmp_path):
    art = f"{BASE}art"
    save("texts/a.txt", "Modern art")
    save("texts/a.tsv", f"<{art}>\tArt\n")
    save("json/a.txt", "Modern art")
    save("json/a.json", json.dumps({"subjects": [{"uri": art}]}))
    sources = [
        *(tmp_path / "texts", tmp_path / "json"),
        save("a.tsv", f"Modern art\t<{art}>\n"),
        save("a.csv", f"document_id,text,subject_uris\n1,Modern art,{art}\n"),
    ]
    for name, kind in (("out.tsv", "annif"), ("out.jsonl", "annif-json")):
        run(
            "extract",
            sources[0],
            "--vocabulary",
            THESAURUS,
            "--format",
            kind,
            "-o",
            tmp_path / name,
        )
        sources.append(tmp_path / name)
    for source in sources:
        assert [(document.text, document.subjects) for document in read(source)] == [
            ("Modern art", (art,))
        ]


def test_a_model_gives_one_list_by_score_with_concepts_that_the_text_never_names(folder):
    model, text = keyspan.load(folder), "Antiretroviral drugs in a library of mercury"
    found = model.extract(text, 3)
    assert (found[0].label, found[0].uri, found[0].present) == ("AIDS", f"{BASE}aids", False)
    assert len(found) == 3
    assert [keyphrase.score for keyphrase in found] == sorted(
        (keyphrase.score for keyphrase in found), reverse=True
    )
    assert model.extract(text, 2, exclude=["AIDS"]) == found[1:]
    assert all(keyphrase.present for keyphrase in model.extract(text, absent=0))
    assert model.extract(text, 1, explain=True)[0].why
    texts = [*SUBJECTS, "", text]
    assert [found for _, found in model.pipe(texts)] == list(map(model.extract, texts))


def test_without_labels_it_still_ranks(tmp_path):
    run("train", "--vocabulary", THESAURUS, "-o", tmp_path / "model")
    text = "Hearing aids. Most hearing aids are small, and some hearing aids are works of art."
    found = keyspan.load(tmp_path / "model").extract(text)
    assert [keyphrase.label for keyphrase in found[:2]] == ["Hearing aids", "Art"]
    assert "Deafness" in [keyphrase.label for keyphrase in found]


def test_labels_may_be_names_and_unknown_ones_are_counted():
    documents = [
        {"text": "Painting", "keyphrases": ["arts", "Hearing loss"]},
        {"text": "Trumpets", "subjects": [f"{BASE}ear-trumpets", f"{BASE}unknown"]},
    ] * 6
    with pytest.warns(keyspan.KeyspanWarning, match="6 of 24 labels .*unknown"):
        model = keyspan.train(documents, vocabulary=THESAURUS)
    assert (model.training["subjects"], model.training["unknown_subjects"]) == (18, 6)


def test_annifs_measures():
    document = keyspan.Document("", subjects=("urn:a", "urn:b"))
    scores = keyspan.evaluate([(document, ["urn:x", "urn:a", "urn:y"])], "subjects").scores
    # One of three is right, at the second place: 1/log2(3) out of 1 + 1/log2(3).
    assert (scores["f1@5"], scores["precision@1"], scores["ndcg@5"]) == (40, 0, 38.69)


def test_evaluate_takes_a_models_subjects_or_its_predictions(folder, labelled, save):
    gold = save("gold.jsonl", "".join(json.dumps(record) + "\n" for record in labelled[::10]))
    own = json.loads(run("evaluate", gold, "-m", folder, "--format", "json").stdout)
    assert (own["protocol"], own["scores"]["precision@1"]) == ("subjects", 100)
    predicted = save("found.jsonl", run("extract", gold, "-m", folder).stdout)
    options = ("--predictions", predicted, "--protocol", "subjects", "--format", "json")
    assert json_lines(run("evaluate", gold, *options).stdout) == [own]


def test_annifs_client_gets_suggestions(folder):
    with started("serve", "-m", folder) as server:
        client = AnnifClient(f"{server.base_url}v1/")
        [project] = client.projects
        [best] = client.suggest(project["project_id"], "Sign language + deaf families", limit=1)
        assert (best["uri"], best["label"]) == (f"{BASE}deafness", "Deafness")
        documents = [{"text": "Modern art", "document_id": "a"}]
        [result] = client.suggest_batch("any", documents, threshold=0.5)
        assert (result["document_id"], len(result["results"])) == ("a", 1)
        assert server.post("/v1/projects/any/suggest", data={"limit": 1}).status_code == 422


def test_a_workbench_vocabulary_goes_out_as_skos_and_comes_back(tmp_path):
    with started("annotate", tmp_path / "plant.keyspan", EXAMPLES / "plant-log.csv") as server:
        server.decide("hydraulic", "Item", name='"hydraulics" <system>')
    options = ("--base-uri", BASE, "-o", tmp_path / "terms.ttl")
    run("export", tmp_path / "plant.keyspan", "skos", *options)
    [found] = keyspan.load().extract("HYD LEAK", vocabulary=tmp_path / "terms.ttl")
    assert (found.label, found.uri[: len(BASE) + 5]) == ('"hydraulics" <system>', f"{BASE}Item/")


def test_a_few_thousand_titles_beat_the_labels_alone(corpus, data):
    train, vocabulary = corpus("thesauri/yso/train"), data / "thesauri/yso/vocabulary.tsv.gz"
    model = keyspan.train(train[:2500], vocabulary=vocabulary, options={"trees": 60})
    assert model.evaluate(train[-500:]).scores["f1@5"] > 11


@pytest.mark.parametrize(
    "content",
    [
        f"URI; Label_en; label_fi\n{BASE}art;Art, Modern;taide\n",
        f'Our subjects\n\nuri,label_en\n{BASE}art,"Art, Modern"\n',
        f'"<{BASE}art>"\t"Art, Modern"\r\n',
    ],
)
def test_a_vocabulary_that_a_spreadsheet_saved(save, content):
    assert matched("On modern art", save("subjects.csv", content)) == {"art"}
