"""The bundled `accurate` model, and fine-tuning an encoder."""

import subprocess
import sys

import pytest
from conftest import EXAMPLES, json_lines, run
from servers import started

import keyspan
from keyspan import Document
from keyspan.pipeline import modelstore

ABSTRACTS = EXAMPLES / "abstracts.jsonl"


@pytest.fixture(scope="module")
def accurate():
    return keyspan.load("accurate")


def without(modules, *arguments):
    code = f"import sys; sys.modules |= dict.fromkeys({modules}); import keyspan.__main__ as m; "
    command = [sys.executable, "-c", f"{code}m.main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_it_is_small():
    assert sum(file.stat().st_size for file in modelstore.bundled("accurate").iterdir()) < 25e6


def test_it_runs_without_pytorch_and_names_its_own_extra(accurate, abstracts):
    done = without(["torch", "transformers"], "extract", ABSTRACTS, "-m", "accurate")
    found = [
        [keyphrase["phrase"] for keyphrase in line["keyphrases"]]
        for line in json_lines(done.stdout)
    ]
    assert found == [[keyphrase.phrase for keyphrase in own] for _, own in accurate.pipe(abstracts)]
    assert (
        "keyspan[accurate]"
        in without(["onnxruntime"], "extract", ABSTRACTS, "-m", "accurate").stderr
    )


def test_fine_tuning_names_its_extra(tmp_path):
    done = without(["torch"], "train", ABSTRACTS, "--from", "accurate", "-o", tmp_path / "model")
    assert (done.returncode, "keyspan[fine-tune]" in done.stderr) == (1, True)


def test_it_gives_absent_phrases_with_no_training(accurate):
    text = (
        "We trained a convolutional network on chest radiographs to detect pneumonia. With "
        "weights from ImageNet, the network was as sensitive as radiologists, on 5,000 images."
    )
    found = accurate.extract(Document(text, title="Detecting pneumonia in radiographs"), absent=5)
    assert "deep learning" in [keyphrase.phrase for keyphrase in found if not keyphrase.present]
    assert all(keyphrase.present for keyphrase in accurate.extract(text, absent=0))


def test_the_end_of_a_long_text_is_read(accurate):
    text = "It was then that we met again, as we had before. " * 300
    text += "Acoustic emission reveals cavitation. Acoustic emission is cheap to record."
    [best] = (
        keyphrase
        for keyphrase in accurate.extract(text, 3)
        if keyphrase.phrase.lower() == "acoustic emission"
    )
    assert text[best.spans[0].start : best.spans[0].end] == "Acoustic emission"


def test_markup_and_wrapped_lines_change_no_score(accurate, abstracts):
    text = abstracts[0].text
    marked = text.replace("pumps", "<i>pumps</i>").replace(" the ", " the\n")
    plain, other = (
        [(keyphrase.phrase, keyphrase.score) for keyphrase in accurate.extract(own)]
        for own in (text, marked)
    )
    assert other == plain


def test_the_service_gives_the_same(accurate, abstracts):
    with started("serve", "-m", "accurate") as server:
        answer = server.ask("POST", "/v1/extract", {"documents": [{"text": abstracts[0].text}]})
    found = [keyphrase["phrase"] for keyphrase in answer["results"][0]["keyphrases"]]
    assert found == [keyphrase.phrase for keyphrase in accurate.extract(abstracts[0].text)]


def test_it_beats_the_trees(accurate, corpus):
    documents = corpus("fields/test")[::16]
    trees, both = (model.evaluate(documents, "extraction") for model in (keyspan.load(), accurate))
    assert both.scores["f1@5"] > trees.scores["f1@5"] + 0.5


def test_fine_tuning_from_accurate_learns_the_labels(accurate, abstracts, tmp_path):
    relabelled = [
        Document(document.text, keyphrases=(document.text.split()[-1].rstrip("."),))
        for document in abstracts
    ]
    options = {"steps": 6, "batch_size": 4, "absent": 0}
    keyspan.train(relabelled, base="accurate", options=options).save(tmp_path / "model")
    model = keyspan.load(tmp_path / "model")
    before, after = (
        scored.evaluate(relabelled, "extraction").scores for scored in (accurate, model)
    )
    assert (model.method, model.training["encoder_steps"]) == ("encoder", 6)
    assert after["recall@5"] > before["recall@5"]
    assert any(not keyphrase.present for keyphrase in model.extract(abstracts[0], absent=3))


def test_a_stopped_run_resumes_exactly(networks, abstracts, tmp_path):
    def trained(folder, announce):
        options = {"steps": 8, "checkpoint_seconds": 0, "salient": "tfidf", "absent": 0}
        given = {"options": options, "checkpoints": tmp_path / folder, "announce": announce}
        return keyspan.train(abstracts, base=networks["bert"], **given)

    def stop(step):
        if step.startswith("Step 1 of 8"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained("stopped", stop)
    said = []
    resumed, whole = trained("stopped", said.append), trained("whole", print)
    assert said.count("Resuming after step 1") >= 1
    assert list(resumed.pipe(abstracts)) == list(whole.pipe(abstracts))


def test_what_is_no_encoder_is_refused(networks, abstracts, tmp_path):
    with pytest.raises(keyspan.ModelError, match="method='generator'"):
        keyspan.train(abstracts, "encoder", base=networks["bart"])
    french = [{"text": "La pompe à huile fuit.", "keyphrases": ["pompe à huile"]}]
    with pytest.raises(keyspan.OptionError, match="knows no French"):
        keyspan.train(french, base="accurate", language="fr")
    said = run(
        "train", ABSTRACTS, "--method", "encoder", "--from", "none", "-o", tmp_path, status=2
    )
    assert "cannot start from nothing" in said.stderr


def test_the_workbench_suggests_with_it(tmp_path):
    with started(
        "annotate", tmp_path / "p", EXAMPLES / "plant-log.csv", "-m", "accurate"
    ) as server:
        assert server.trained()["method"] == "encoder"
        number = server.rows("documents", search="pump seal")[0]["id"]
        assert any(shown["score"] for shown in server.look(f"documents/{number}")["phrases"])


def test_text_without_spaces_gets_the_pieces_that_its_tokenizer_gives():
    from tokenizers import SentencePieceBPETokenizer, processors

    from keyspan.pipeline.encoder.windows import windows

    text = "我们研究液压泵的故障诊断方法,并提出low-cost模型"
    tokenizer = SentencePieceBPETokenizer()
    tokenizer.train_from_iterator([text] * 3, 50, special_tokens=["<s>", "</s>", "<unk>"])
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0), False)
    candidates = keyspan.load(language="zh")._pipeline.candidates([Document(text)])
    [[window]] = windows(candidates, tokenizer)
    assert window.pieces.tolist() == tokenizer.encode(text).ids
    for first, last, candidate in zip(window.first, window.last, window.candidate, strict=True):
        phrase = candidates.tokens.spelling(
            candidates.head[candidate], candidates.tail[candidate] + 1
        )
        assert phrase in tokenizer.decode(window.pieces[first : last + 1].tolist())
