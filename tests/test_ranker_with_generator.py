"""A ranker that also takes a generator's phrases. The tiny generator is an oracle by rote."""

import shutil
from dataclasses import replace

import pytest
import tiny
from conftest import EXAMPLES, json_lines, run

import keyspan
from keyspan import Document


@pytest.fixture(scope="module")
def both(generator, work_orders):
    """The bundled ranker, with the generator weighed on half of the work orders."""
    return keyspan.train(["pump"], valid=work_orders[::2], generator=generator)


def f1(model, documents, kind="present"):
    return model.evaluate(documents).scores[f"{kind}_f1@M"]


def test_a_good_generator_is_trusted(both, work_orders):
    alone, unseen = keyspan.load(), work_orders[1::2]
    assert f1(both, unseen) > f1(alone, unseen) + 15
    assert f1(both, unseen, "absent") > 20 > f1(alone, unseen, "absent")


def test_report_gives_the_score_of_each_alone_and_of_both(both, generator, work_orders):
    models = {"ranker": keyspan.train(["pump"]), "generator": generator, "both": both}
    reported = {
        name: scores["present_f1@M"] for name, scores in both.training["with_generator"].items()
    }
    assert reported == {name: f1(model, work_orders[::2]) for name, model in models.items()}


def test_a_bad_generator_is_not_trusted(generator, work_orders):
    alone = keyspan.train(["pump"])
    relabelled = [
        replace(document, keyphrases=(found[0].phrase,))
        for document, found in alone.pipe(work_orders, 1)
    ]
    model = keyspan.train(["pump"], valid=relabelled[::2], generator=generator)
    best = [found[0].phrase for _, found in model.pipe(relabelled[1::2], 1, 0)]
    kept = sum(
        phrase in document.keyphrases
        for phrase, document in zip(best, relabelled[1::2], strict=True)
    )
    assert kept > 0.8 * len(best)


def test_a_phrase_that_is_no_candidate_of_the_ranker_is_given(networks):
    text, phrase = "The pump was out of use for the whole of May.", "out of use for the whole"
    documents = [Document(text, keyphrases=(phrase,))]
    options = tiny.BY_HEART | {"steps": 60}
    generator = keyspan.train(documents, "generator", base=networks["bart"], options=options)
    assert phrase not in [keyphrase.phrase for keyphrase in keyspan.extract(text, 1000)]
    best = keyspan.train([text], valid=documents * 20, generator=generator).extract(text)[0]
    assert (best.phrase, best.selected) == (phrase, True)
    assert [text[span.start : span.end] for span in best.spans] == [phrase]


def test_k_only_cuts_the_list(both, abstracts):
    text = " ".join(document.text for document in abstracts)
    deepest = both.extract(text, 200, 0)
    assert len({keyphrase.phrase.lower() for keyphrase in deepest}) == len(deepest) > 50
    for k in (1, 7, 30, 45):
        assert both.extract(text, k, 0) == deepest[:k]


def test_command_makes_a_model_that_needs_no_other_folder(generator, tmp_path):
    orders, model = EXAMPLES / "labelled-work-orders.csv", tmp_path / "both"
    generator.save(tmp_path / "generator")
    given = ["--valid", orders, "--generator", tmp_path / "generator", "-o", model]
    report = run("train", EXAMPLES / "abstracts.jsonl", *given).stdout
    assert "Phrases of the generator alone: present F1@5" in report
    shutil.rmtree(tmp_path / "generator")

    def absent(*options):
        lines = json_lines(run("extract", orders, "-m", model, *options).stdout)
        return sum(not keyphrase["present"] for line in lines for keyphrase in line["keyphrases"])

    assert absent() > absent("--set", "max_tokens=2")


def test_further_training_says_that_it_leaves_the_generator_out(both, work_orders, tmp_path):
    both.save(tmp_path)
    with pytest.warns(keyspan.KeyspanWarning, match="leaves out the generator.*give generator"):
        keyspan.train(work_orders, base=tmp_path).save(tmp_path)
    assert len(list(tmp_path.iterdir())) == 2
    assert keyspan.load(tmp_path).extract(work_orders[0])


def test_what_cannot_work_is_refused(generator, networks, abstracts):
    adapted = keyspan.pretrain(abstracts, "ti", base=networks["bart"], options={"steps": 1})
    for changes, message in (
        ({"valid": ()}, "needs valid"),
        ({"method": "tfidf"}, "tfidf model cannot take a generator"),
        ({"generator": "indexer"}, "generator is a ranker model"),
        ({"generator": "nowhere"}, "No model at nowhere"),
        ({"generator": adapted}, "only pre-trained"),
    ):
        with pytest.raises(keyspan.KeyspanError, match=message):
            keyspan.train(abstracts, **{"valid": abstracts, "generator": generator} | changes)
