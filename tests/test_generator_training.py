import csv
import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import tiny
import torch
from conftest import EXAMPLES, run
from safetensors.torch import load_file

import keyspan
from keyspan import Document

ORDERS = EXAMPLES / "labelled-work-orders.csv"


@pytest.fixture
def train(networks, work_orders, tmp_path):
    """Train into a folder of the given name, and give the weights and the loss curve."""

    def train(name, documents=work_orders, valid=(), **options):
        options = {"steps": 6, "precision": "fp32", **options}
        base = networks["bart"]
        model = keyspan.train(documents, "generator", base=base, valid=valid, options=options)
        model.save(tmp_path / name)
        return result(tmp_path / name)

    return train


def result(folder):
    weights = load_file(folder / "model.safetensors")
    with (folder / "loss.csv").open() as stream:
        curve = list(csv.DictReader(stream))
    return torch.cat([weights[name].flatten() for name in sorted(weights)]), curve


def column(curve, name):
    return [float(row[name]) for row in curve if row[name]]


def command(networks, output, **options):
    settings = [part for item in options.items() for part in ("--set", "{}={}".format(*item))]
    start = ["--method", "generator", "--from", networks["bart"], "--set", "precision=fp32"]
    return list(map(str, ["-m", "keyspan", "train", ORDERS, "-o", output, *start, *settings]))


def test_learning_rate_warms_up_and_decays(train):
    _, curve = train("a", warmup_steps=2, learning_rate=1, decay_power=2)
    assert column(curve, "learning_rate") == pytest.approx([0.5, 1, 0.64, 0.36, 0.16, 0.04])


def test_accumulated_gradients_equal_those_of_one_pass(train):
    _, whole = train("a", dropout=0, learning_rate=1e-2)
    _, parts = train("b", dropout=0, learning_rate=1e-2, batch_tokens=1)
    assert column(parts, "training_loss") == pytest.approx(column(whole, "training_loss"), 1e-3)


def test_best_checkpoint_is_kept(train, work_orders, tmp_path):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    other = Document("coolant sensor", keyphrases=("coolant sensor",))
    _, curve = train("a", work_orders[:2], [other], steps=60, learning_rate=1e-2, validations=20)
    losses = column(curve, "validation_loss")
    ids = AutoTokenizer.from_pretrained(tmp_path / "a")(other.text, return_tensors="pt").input_ids
    saved = AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "a")(ids, labels=ids).loss.item()
    assert saved == pytest.approx(min(losses), abs=1e-3)
    assert min(losses) < losses[-1]


def test_killed_run_resumes_exactly(networks, train, tmp_path):
    options = {"steps": 60, "validations": 6, "learning_rate": 1e-3}
    arguments = command(networks, tmp_path / "killed", checkpoint_seconds=0, **options)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True, env=one_thread
    ) as process:
        assert any("validation loss" in line for line in process.stderr)
        process.kill()
    assert not (tmp_path / "killed").exists()
    said = run(*arguments[2:], env=one_thread).stderr
    assert "Resuming after step" in said
    assert " left" in said
    torch.set_num_threads(1)
    weights, curve = train("whole", **options)
    assert result(tmp_path / "killed")[1] == curve
    assert torch.equal(result(tmp_path / "killed")[0], weights)


def test_two_processes_learn_what_one_does(networks, train, tmp_path):
    options = {"steps": 6, "dropout": 0, "learning_rate": 1e-2, "batch_size": 11}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-port {port}".split()
    arguments = command(networks, tmp_path / "two", **options)
    done = subprocess.run(
        [sys.executable, *launch, "--master-addr", "127.0.0.1", *arguments],
        capture_output=True,
        text=True,
        timeout=180,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    assert done.stdout.count("Saved the model") == 1, done.stderr
    for name in ("training_loss", "validation_loss"):
        expected = column(train("one", **options)[1], name)
        assert column(result(tmp_path / "two")[1], name) == pytest.approx(expected, 1e-3)


def test_bf16_follows_fp32(train):
    exact, rough = (train(name, precision=name, dropout=0)[1] for name in ("fp32", "bf16"))
    assert rough != exact
    assert column(rough, "training_loss") == pytest.approx(column(exact, "training_loss"), 0.01)


def test_random_weights_follow_the_seed(train):
    first, again, other = (train("a", weights="random", seed=seed)[0] for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert (first - other).abs().mean() > 0.01


def test_objectives_chain(networks, abstracts):
    model = networks["bart"]
    for objective in ("ti", "tg", "ssr", "ssp"):
        model = keyspan.pretrain(abstracts, objective, base=model, options={"steps": 1})
    assert model.training["base"]["base"]["objective"] == "tg"
    assert model.training["base"]["base"]["base"]["objective"] == "ti"


def test_silver_labels_teach_without_gold(networks, work_orders):
    options = tiny.BY_HEART | {"silver": "autokeygen", "steps": 150}
    texts = [document.text for document in work_orders[:6]]
    model = keyspan.train(texts, "generator", base=networks["bart"], options=options)
    assert model.evaluate(work_orders[:6]).scores["present_recall@M"] > 20


def test_titles_are_needed_to_generate_them(networks, work_orders):
    with pytest.raises(keyspan.InputError, match="title_field"):
        keyspan.pretrain(work_orders, "tg", base=networks["bart"])


def test_phrase_with_the_separator_is_refused(train, work_orders):
    with pytest.raises(keyspan.InputError, match=r"'wo'.*'a;b'.*separator"):
        train("a", [replace(work_orders[0], id="wo", keyphrases=("a;b",))])


def test_encoder_alone_is_refused(networks, work_orders):
    with pytest.raises(keyspan.ModelError, match="bert model, not an encoder-decoder"):
        keyspan.train(work_orders, "generator", base=networks["bert"])


def test_hub_name_without_a_network(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    said = run(
        "train", ORDERS, "--method", "generator", "-o", tmp_path / "m", status=1, env=offline
    )
    assert "facebook/bart-base is not a folder" in said.stderr
    assert "network" in said.stderr


def test_loss_that_turns_nan_leaves_the_last_good_checkpoint(networks, work_orders, tmp_path):
    options = {"steps": 200, "learning_rate": 1e6, "warmup_steps": 200, "validations": 200}
    with pytest.raises(keyspan.KeyspanError, match=r"NaN.*last good checkpoint.*learning_rate"):
        keyspan.train(
            work_orders, "generator", base=networks["bart"], options=options, checkpoints=tmp_path
        )
    (best,) = tmp_path.glob("*/best")
    assert keyspan.train(work_orders, "generator", base=best, options={"steps": 1}).training[
        "steps"
    ]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_training_uses_the_gpu(train):
    torch.cuda.reset_peak_memory_stats()
    train("a", precision="auto")
    assert torch.cuda.max_memory_allocated() > 0
