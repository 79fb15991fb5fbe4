"""Train the bundled `accurate` model: python scripts/build_accurate.py FOLDER

It downloads all-MiniLM-L6-v2, and takes about 75 minutes on one core. FOLDER keeps its progress,
from which the same command resumes. It takes the trees of `author`, so build that first.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from build_models import authored_orders, corpus, logs, title_alone, varied
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from keyspan import Document
from keyspan.arrays import is_among, probability
from keyspan.document import batches
from keyspan.options import check_options
from keyspan.pipeline import modelstore, storage
from keyspan.pipeline.encoder.bank import CommonPhrases, in_bytes
from keyspan.pipeline.encoder.scorer import MEANING, Encoder
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees
from keyspan.pipeline.selectors.absent import Absent
from keyspan.runtime.workers import ALONE
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.labels import gold_pairs
from keyspan.text.ngrams import LONGEST, is_in_text
from keyspan.training.base import Training
from keyspan.training.checkpoints import Run
from keyspan.training.encoder import files
from keyspan.training.encoder.blending import blended
from keyspan.training.encoder.loop import Learner, fit
from keyspan.training.encoder.method import EncoderMethod
from keyspan.training.encoder.network import Network, mean_state
from keyspan.training.ranker import boosting
from keyspan.training.ranker.calibration import best_threshold

ORIGIN = "sentence-transformers/all-MiniLM-L6-v2"
ANALYSER = Analyser("en")
OPTIONS = {"epochs": 1, "learning_rate": 1.5e-4, "warmup_steps": 100}
MOST_OF_A_TOPIC = 200
PIECES = 19_500
LEAST_BELIEVED = 0.15  # the probability from which an absent phrase is given unasked
LEAST_DOCUMENTS = 5  # that must share a keyphrase, for the bank to hold it


def labelled() -> list[Document]:
    by_topic = defaultdict(list)
    for document in corpus("fields/train"):
        by_topic[document.fields["topic"]].append(document)
    fields = [document for own in by_topic.values() for document in own[:MOST_OF_A_TOPIC]]
    others = [document for own in by_topic.values() for document in own[MOST_OF_A_TOPIC:]]
    abstracts = varied(fields + corpus("acm/train")) + corpus("kp20k/train", "kp20k/valid")
    titles = list(map(title_alone, Random(0).sample(others, 1000)))
    return abstracts + titles + [order for group in authored_orders() for order in group[::2]]


def common_phrases(documents: list[Document], network: Network, tokenizer) -> CommonPhrases:
    """A phrase's vector starts as its own meaning, along the axes where phrases differ most."""
    spellings, chosen, absent = defaultdict(Counter), Counter(), Counter()
    for batch in batches(document for document in documents if document.title):
        phrases = [
            (index, phrase)
            for index, document in enumerate(batch)
            for phrase in document.keyphrases
        ]
        keys = ANALYSER.keys([phrase for _, phrase in phrases])
        in_text = is_in_text(
            ANALYSER.tokens(batch), np.array([index for index, _ in phrases]), keys
        )
        for (_, phrase), key in zip(phrases, keys.tolist(), strict=True):
            spellings[key][ANALYSER.spelling(phrase)] += 1
        pairs = set(zip((index for index, _ in phrases), keys.tolist(), in_text, strict=True))
        chosen.update(key for _, key, _ in pairs)
        absent.update(key for _, key, is_present in pairs if not is_present)
    usual = {
        key: max(
            spellings[key],
            key=lambda spelling: spellings[key][spelling] * (1 + 2 * spelling[0].islower()),
        )
        for key in sorted(chosen)
        if key and chosen[key] >= LEAST_DOCUMENTS
    }
    tokens = ANALYSER.tokens([Document(phrase) for phrase in usual.values()])
    words = defaultdict(list)
    for token in np.flatnonzero(tokens.kind == Kind.WORD):
        words[tokens.document[token]].append(tokens.key[token])
    usable = (tokens.lengths <= LONGEST) & (tokens.per_document(tokens.kind == Kind.DROPPED) == 0)
    kept = {key: words[index] for index, key in enumerate(usual) if usable[index] and words[index]}
    names = [usual[key] for key in kept]
    with torch.no_grad():
        means = []
        for start in range(0, len(names), 64):
            given = tokenizer(names[start : start + 64], padding=True, return_tensors="pt")
            means.append(mean_state(network.encoder(**given)[0], given["attention_mask"]))
        vectors = torch.nn.functional.normalize(torch.cat(means), dim=-1)
        vectors -= vectors.mean(0)
        directions = torch.linalg.svd(vectors, full_matrices=False).Vh[:MEANING]
        network.meaning.weight.copy_(directions)
        network.meaning.bias.zero_()
    counts = np.array([(chosen[key], absent[key]) for key in kept], np.int32)
    return CommonPhrases(
        names,
        np.array(list(kept), np.uint64),
        np.array([(own + own[-1:] * LONGEST)[:LONGEST] for own in kept.values()], np.uint64),
        counts,
        in_bytes((vectors @ directions.T).numpy()),
        np.log(counts[:, 0]).astype(np.float32),
    )


def with_fewer_pieces(opened: files.Opened) -> files.Opened:
    """Word pieces that technical text seldom has are a third of the weights. Others spell them."""
    network, tokenizer, window = opened
    texts = corpus("fields/train", "acm/train", "acm/unlabelled", "inspec/train") + logs()
    words = Counter(word for text in texts for word in f"{text.title} {text.text}".lower().split())
    uses = Counter()
    for times, found in zip(words.values(), tokenizer.encode_batch(list(words)), strict=True):
        for piece in found.ids:
            uses[piece] += times
    settings = json.loads(tokenizer.to_str())
    pieces = settings["model"]["vocab"]
    special = max(token["id"] for token in settings["added_tokens"])  # these keep their numbers

    def worth(piece: str) -> tuple[bool, int]:
        letters = piece.removeprefix("##")
        is_letter = len(letters) == 1 and letters < "\u0500"  # Latin, Greek or Cyrillic
        return is_letter or pieces[piece] <= special, uses[pieces[piece]]

    kept = sorted(sorted(pieces, key=worth, reverse=True)[:PIECES], key=pieces.get)
    embeddings = network.encoder.get_input_embeddings()
    embeddings.weight.data = embeddings.weight.data[[pieces[piece] for piece in kept]]
    network.encoder.config.vocab_size = len(kept)
    positions = network.encoder.embeddings.position_embeddings  # those past a window are unused
    positions.weight.data = positions.weight.data[:window]
    network.encoder.config.max_position_embeddings = window
    settings["model"]["vocab"] = {piece: index for index, piece in enumerate(kept)}
    return files.Opened(network, Tokenizer.from_str(json.dumps(settings)), window)


def absent_pass(first: Pipeline, bank: CommonPhrases, training: Training) -> list[Part]:
    """Trees that rank the bank's phrases, learned on documents that the encoder has not seen."""
    rows, golds, owners, wanted = [], [], [], []
    for documents in batches(training.valid):
        batch = first.scored(documents)
        document, phrase, features = bank.propose(batch)
        gold = gold_pairs(batch.candidates)
        rows.append(features.T)
        golds.append(
            is_among(pair_with_document(document, bank.keys[phrase]), pair_with_document(*gold))
        )
        owners.append(document + len(wanted))
        wanted += list(np.bincount(gold[0], ~is_in_text(batch.tokens, *gold), len(documents)))
    examples, is_gold, owner = map(np.concatenate, (rows, golds, owners))
    settings = {
        "learning_rate": 0.04,
        "num_leaves": 8,
        "feature_fraction": 0.6,
        "max_delta_step": 2,
    }
    forest = boosting.grow(
        examples, list(bank.COLUMNS), is_gold, training, 150, extra_trees=True, **settings
    )
    scores = forest.score(dict(zip(bank.COLUMNS, examples.T, strict=True)), len(examples))
    threshold, _ = best_threshold(owner, probability(scores), is_gold, np.array(wanted))
    return [bank, BoostedTrees(forest), Absent(max(threshold, LEAST_BELIEVED))]


def main(folder: Path) -> None:
    torch.manual_seed(0)
    documents, opened = labelled(), files.from_hub(ORIGIN)
    papers = corpus("fields/train", "acm/train", "kp20k/train", "kp20k/valid")
    bank = common_phrases(papers, opened.network.eval(), AutoTokenizer.from_pretrained(ORIGIN))
    opened.network.freeze(2)
    learner = Learner(*opened, bank)
    options = check_options(EncoderMethod.OPTIONS, OPTIONS)
    valid = corpus("acm/valid", "fields/valid")
    training = Training(documents, [], valid, ANALYSER, options, ALONE, partial(print, flush=True))
    steps = fit(learner, documents, training, Run(folder))

    files.write(with_fewer_pieces(opened), folder / "encoder")
    encoder, (trees, author) = Encoder(Attached.all_in(folder / "encoder")), storage.load_bundled()
    blend, selector, held_out = blended(trees, encoder, training)
    first = replace(trees, parts=(*trees.passes[0].scoring, encoder, blend, selector))
    parts = (*first.parts, *absent_pass(first, learner.learned_bank(), training))
    report = {
        "labelled_documents": len(documents),
        "unlabelled_documents": 0,
        "encoder_steps": steps,
        "held_out": held_out,
        "base": author.training,
    }
    provenance = storage.Provenance("encoder", options, report)
    storage.save(modelstore.bundled("accurate"), replace(trees, parts=parts), provenance)
    print(held_out, blend.weights[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
