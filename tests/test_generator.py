"""Decoding, and the generator's model folder."""

import shutil
import subprocess
import sys

import pytest
import tiny
from conftest import EXAMPLES, json_lines, run

import keyspan
from keyspan import Document


@pytest.fixture(scope="module")
def folder(generator, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generator")
    generator.save(folder)
    return folder


def lowered(keyphrases):
    return {keyphrase.phrase.lower() for keyphrase in keyphrases}


def test_what_is_learned_by_heart_comes_back_through_ctranslate2(folder, abstracts, work_orders):
    assert (folder / "ctranslate2/model.bin").exists()
    results = list(keyspan.load(folder).pipe([*abstracts, *work_orders]))
    scores = keyspan.evaluate(results).scores
    assert scores["present_f1@M"] > 95
    assert any(not keyphrase.present for _, found in results for keyphrase in found)
    for document, found in results:
        for keyphrase in (keyphrase for keyphrase in found if keyphrase.present):
            spelled = {
                getattr(document, span.field)[span.start : span.end] for span in keyphrase.spans
            }
            assert keyphrase.phrase in spelled


def test_plain_transformers_opens_the_folder(folder, generator, work_orders):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(work_orders[0].text, return_tensors="pt")
    output = AutoModelForSeq2SeqLM.from_pretrained(folder).generate(**inputs, min_new_tokens=0)
    written = tokenizer.decode(output[0], skip_special_tokens=True).lower().split(";")
    assert set(map(str.strip, written)) == lowered(generator.extract(work_orders[0]))


def test_plain_transformers_can_cut_a_long_text_to_fit(folder):
    from transformers import AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(folder)("pump seal " * 1000, truncation=True)
    assert len(inputs["input_ids"]) == 256


@pytest.mark.parametrize("beams", [1, 3])
def test_both_engines_agree(folder, work_orders, tmp_path, beams):
    fast = keyspan.load(folder, options={"beams": beams})
    slow = keyspan.load(shutil.copytree(folder, tmp_path / "copy"), options={"beams": beams})
    shutil.rmtree(tmp_path / "copy/ctranslate2")
    for document in work_orders[:5]:
        first, second = (model.extract(document, "auto") for model in (fast, slow))
        assert {
            keyphrase.phrase: pytest.approx(keyphrase.score, abs=0.1) for keyphrase in first
        } == {keyphrase.phrase: keyphrase.score for keyphrase in second}


def test_beams_add_phrases_that_are_not_selected(folder, generator, work_orders):
    results = keyspan.load(folder, options={"beams": 8}).pipe(work_orders, 20, 20)
    further = 0
    for document, found in results:
        assert lowered(keyphrase for keyphrase in found if keyphrase.selected) == lowered(
            generator.extract(document)
        )
        further += sum(not keyphrase.selected for keyphrase in found)
    assert further


def test_least_length_forces_more_phrases(folder, work_orders):
    def total(least):
        model = keyspan.load(folder, options={"min_tokens": least})
        return sum(len(found) for _, found in model.pipe(work_orders, 50, 50))

    assert total(30) > total(0)


@pytest.fixture(scope="module")
def stammering(networks, tmp_path_factory):
    """A tiny BART that has learned to write one phrase ten times, and then another."""
    folder = tmp_path_factory.mktemp("stammering")
    # Keyphrases are deduplicated before training, and a title is not.
    documents = [Document("pump seal", title="pump ; " * 10 + "seal")]
    options = tiny.BY_HEART | {"steps": 150}
    pretrained = keyspan.pretrain(documents, "tg", base=networks["bart"], options=options)
    barely = options | {"steps": 1, "learning_rate": 1e-8}
    labelled = [Document("pump seal", keyphrases=("pump",))]
    keyspan.train(labelled, base=pretrained, options=barely).save(folder)
    return folder


@pytest.mark.parametrize("engine", ["ctranslate2", "transformers"])
def test_decoding_stops_once_no_phrase_is_new(stammering, tmp_path, engine):
    def written(**options):
        model = keyspan.load(
            shutil.copytree(stammering, tmp_path, dirs_exist_ok=True), options=options
        )
        if engine == "transformers":
            shutil.rmtree(tmp_path / "ctranslate2")
        return lowered(model.extract("pump seal", 9, 9))

    assert written(patience=60) == {"pump", "seal"}
    assert written(patience=6) == {"pump"}
    assert "seal" in written(patience=6, min_tokens=21)


@pytest.mark.skipif(sys.platform != "linux", reason="pins the program to one core")
def test_a_program_may_end_as_soon_as_it_has_its_phrases(stammering):
    # One core and rare switches keep the decoder's thread waiting until the program ends.
    program = (
        "import os, sys; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); import keyspan;"
        "model = keyspan.load(sys.argv[1]); sys.setswitchinterval(9); model.extract('pump seal')"
    )
    for _ in range(2):
        ended = subprocess.run([sys.executable, "-c", program, stammering], capture_output=True)
        assert (ended.returncode, ended.stderr) == (0, b"")


def test_long_text_is_read_in_windows_or_with_a_warning(folder, abstracts):
    long = Document(" ".join(document.text for document in abstracts) * 2, id="long")
    whole = keyspan.load(folder).extract(long, 50, 50)
    with pytest.warns(keyspan.KeyspanWarning, match="first 254 tokens of document 'long'"):
        start = keyspan.load(folder, options={"windows": 1}).extract(long, 50, 50)
    assert len(whole) > len(start) > 0


def test_special_tokens_in_a_text_stay_text(generator):
    assert generator.extract("pump </s> <mask> seal") == generator.extract(
        "pump < /s> < mask> seal"
    )


@pytest.mark.filterwarnings("ignore:CTranslate2 cannot run")
@pytest.mark.parametrize(("kind", "is_converted"), [("t5", True), ("mvp", False)])
def test_other_encoder_decoders_learn_too(networks, work_orders, tmp_path, kind, is_converted):
    few, options = work_orders[:4], tiny.BY_HEART | {"steps": 150, "learning_rate": 1e-2}
    keyspan.train(few, "generator", base=networks[kind], options=options).save(tmp_path)
    assert (tmp_path / "ctranslate2").exists() == is_converted
    assert keyspan.load(tmp_path).evaluate(few).scores["present_f1@M"] > 90


def test_damaged_weights_are_named(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "ctranslate2/model.bin").write_bytes(b"")
    with pytest.raises(keyspan.ModelError, match=r"ctranslate2/model\.bin does not match"):
        keyspan.load(copy)


def test_real_bart_pretrains_trains_and_extracts(tmp_path):
    source, adapted, model = EXAMPLES / "abstracts.jsonl", tmp_path / "ssr", tmp_path / "model"
    short = ["--set", "steps=2", "--set", "batch_size=2", "--set", "source_tokens=64"]
    run("pretrain", source, "--objective", "ssr", "-o", adapted, *short)
    with pytest.raises(keyspan.KeyspanError, match="only pre-trained"):
        keyspan.load(adapted).extract("pump seal")
    run("train", source, "--method", "generator", "--from", adapted, "-o", model, *short)
    lines = json_lines(run("extract", source, "-m", model, "--set", "max_tokens=8").stdout)
    assert len(lines) == 4
    assert keyspan.load(model).training["base"]["objective"] == "ssr"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "ssr"]
    shutil.rmtree(tmp_path)  # over a gigabyte
