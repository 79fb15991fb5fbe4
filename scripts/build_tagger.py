"""Train the tagger on spaCy's parses of abstracts: python scripts/build_tagger.py WORK_FOLDER

Saved models rely on the present weights. Other weights need a new file, and a new version of the
parts that read it. The corpora are read from the folder in KEYSPAN_DATA (see docs/results.md).
"""

import os
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
import torch
from spacy.tokens import Token
from torch import nn

import keyspan
from keyspan.document import Document, batches
from keyspan.text import tagger
from keyspan.text.analyser import Analyser
from keyspan.text.matching import locate
from keyspan.text.tagger import SCALE, Tag

DATA = Path(os.environ.get("KEYSPAN_DATA", "../shared/data"))
CORPORA = {"fields/train": 14_000, "acm/unlabelled": 6_000}
ANALYSER = Analyser("en")
NOTE_COPIES, UNJUDGED = 12, -100  # the latter is what the loss ignores
WIDTH, LEAST_COUNT, EPOCHS, WINDOW, ROWS = 24, 4, 5, 64, 64


def sentence_case(document: Document) -> Document:
    """spaCy takes every word of a title in Title Case for a name."""
    words = document.title.split(" ")
    lowered = (
        word.lower() if word.istitle() or document.title.isupper() else word for word in words
    )
    return replace(document, title=" ".join(lowered))


def tag_of(word: Token) -> Tag:
    if word.dep_ == "amod" and word.pos_ not in ("NOUN", "PROPN"):
        return Tag.MODIFIER
    if word.pos_ in ("NOUN", "PROPN", "NUM", "X"):
        is_modifier = word.dep_ in ("compound", "amod", "nmod", "nummod", "poss", "npadvmod")
        return Tag.NOUN_MODIFIER if is_modifier and word.head.i > word.i else Tag.HEAD
    if word.pos_ in ("VERB", "AUX"):
        return Tag.NOUN_MODIFIER if word.dep_ == "compound" else Tag.VERB
    return Tag.PREDICATE if word.pos_ in ("ADJ", "ADV") else Tag.OTHER


def parsed(documents: list[Document]) -> np.ndarray:
    """The tag of each of the analyser's tokens: that of spaCy's word at its last letter."""
    fields = (part for document in documents for part in (document.title, document.text))
    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    parses = pipeline.pipe(fields, n_process=os.cpu_count() or 1, batch_size=64)
    tags = []
    for tokens in map(ANALYSER.tokens, batches(documents)):
        own = np.full(len(tokens), Tag.OTHER, np.int8)
        for field, parse in enumerate(islice(parses, 2 * len(tokens.documents))):
            if len(words := np.flatnonzero((tokens.field == field) & tokens.is_word)):
                parsed_word = np.searchsorted([word.idx for word in parse], tokens.end[words]) - 1
                own[words] = np.array([tag_of(word) for word in parse])[parsed_word]
        tags.append(own)
    return np.concatenate(tags)


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        sizes = (words + 1, tagger.SUFFIXES, tagger.SHAPES)
        self.tables = nn.ModuleList(nn.Embedding(size, WIDTH, sparse=True) for size in sizes)
        for table in self.tables:
            nn.init.normal_(table.weight, std=0.05)
        self.first, self.second = nn.Conv1d(WIDTH, 32, 3), nn.Conv1d(32, 32, 3)
        self.last = nn.Conv1d(32, len(Tag), 1)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        values = sum(table(row) for table, row in zip(self.tables, rows, strict=True))
        return self.last(self.second(self.first(values.transpose(1, 2)).relu()).relu())

    def arrays(self) -> dict[str, np.ndarray]:
        def whole(values: torch.Tensor, scale: int) -> np.ndarray:
            return (values.detach() * scale).round().numpy().astype(np.int16)

        names = ("words", "suffixes", "shapes")
        arrays = {
            name: whole(table.weight, SCALE) for name, table in zip(names, self.tables, strict=True)
        }
        arrays["words"] = arrays["words"].clip(-128, 127).astype(np.int8)
        for name in ("first", "second", "last"):
            layer = getattr(self, name)
            arrays[name] = whole(layer.weight.permute(2, 1, 0).squeeze(0), 2 * SCALE)
            arrays[f"{name}_bias"] = whole(layer.bias, SCALE)
        return arrays


def disguised(rows: torch.Tensor, unknown: int) -> torch.Tensor:
    """With some words unknown, and some passages in one case, as users' texts have them."""
    word, suffix, shape = rows
    is_content = shape < 8
    word = torch.where(is_content & (torch.rand(word.shape) < 0.08), unknown, word)
    case = torch.tensor([0, 0, 1, 3, *[-1] * 12])[torch.randint(16, (len(shape), 1))]
    is_word = is_content | (shape >= 16) & (shape < 72)
    return torch.stack([word, suffix, torch.where(is_word & (case >= 0), shape & ~3 | case, shape)])


def trained(rows: torch.Tensor, tags: torch.Tensor, words: int) -> Network:
    torch.manual_seed(0)
    network = Network(words)
    dense = [parameter for name, parameter in network.named_parameters() if "tables" not in name]
    optimisers = [torch.optim.SparseAdam(network.tables.parameters()), torch.optim.Adam(dense)]
    steps = EPOCHS * len(tags) // (WINDOW * ROWS)
    for step in range(steps):
        windows = torch.randint(len(tags) - WINDOW - 4, (ROWS, 1)) + torch.arange(WINDOW + 4)
        scores = network(disguised(rows[:, windows], words))
        nn.functional.cross_entropy(scores, tags[windows[:, 2:-2]]).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.008 * (1 - step / steps)
            optimiser.step()
            optimiser.zero_grad()
    return network


def fragments(rows: np.ndarray, tags: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, ...]:
    """Noun phrases by themselves, as notes and lists have them. `stop` is a full stop's row."""
    is_content = rows[2] < 8
    ends = np.flatnonzero((tags == Tag.HEAD) & is_content)[::4]
    modifies = np.isin(tags, (Tag.NOUN_MODIFIER, Tag.MODIFIER)) & is_content
    picked = []
    for number, end in enumerate(ends.tolist()):
        start = end
        while modifies[start - 1]:
            start -= 1
        picked += [*range(start, end + 1), *[-1] * (1 + number % 2)]
    return np.column_stack([rows, stop])[:, picked], np.append(tags, Tag.OTHER)[picked]


def work_order_tags(orders: list[Document]) -> np.ndarray:
    """From MaintIE's entities, as spaCy misreads notes. Other content words are left unjudged."""
    tokens = ANALYSER.tokens(orders)
    tags = np.where(tokens.kind == 0, UNJUDGED, Tag.OTHER)
    is_item = np.zeros(len(tokens), bool)
    for index, (order, found) in enumerate(
        zip(orders, locate(tokens, [document.keyphrases for document in orders]), strict=True)
    ):
        for phrase, kind in zip(order.keyphrases, order.fields["types"], strict=True):
            for span in found.get(phrase, ()):
                inside = (tokens.start >= span.start) & (tokens.end <= span.end)
                inside &= (tokens.field == 2 * index + 1) & (tokens.kind == 0)
                is_item |= inside & (kind == "PhysicalObject")
                if kind == "Activity" and not phrase.endswith("ion"):
                    tags[inside] = Tag.VERB
    return np.where(is_item, np.where(np.roll(is_item, -1), Tag.NOUN_MODIFIER, Tag.HEAD), tags)


def main(work: Path) -> None:
    documents = [
        sentence_case(document)
        for name, count in CORPORA.items()
        for document in islice(keyspan.read(DATA / f"{name}.jsonl.gz"), count)
    ]
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "tags.npy").exists():
        np.save(work / "tags.npy", parsed(documents))
    tokenised = list(map(ANALYSER.tokens, batches(documents)))
    orders = list(keyspan.read(DATA / "maintenance/maintie.jsonl.gz"))[::2]
    orders += [
        replace(document, text=document.text.removeprefix("<id>").strip(" -"))
        for document in orders
    ]
    orders += [
        Document(phrase, keyphrases=(phrase,), fields={"types": [kind]})
        for document in orders[::2]
        for phrase, kind in zip(document.keyphrases, document.fields["types"], strict=True)
        if kind == "PhysicalObject"
    ]
    notes = ANALYSER.tokens(orders)
    forms, counts = np.unique(
        np.concatenate([tokens.form for tokens in tokenised]), return_counts=True
    )
    forms = np.union1d(forms[counts >= LEAST_COUNT], notes.form)
    rows = np.concatenate([tagger.inputs(tokens, forms) for tokens in tokenised], axis=1)
    tags = np.load(work / "tags.npy").astype(int)
    assert len(tags) == rows.shape[1], "the analyser has changed; empty the work folder"
    note_examples = (np.array(tagger.inputs(notes, forms)), work_order_tags(orders))
    examples = [(rows, tags), fragments(rows, tags, rows[:, 0]), *[note_examples] * NOTE_COPIES]
    rows, tags = (np.concatenate(arrays, axis=-1) for arrays in zip(*examples, strict=True))
    network = trained(torch.from_numpy(rows), torch.from_numpy(tags), len(forms))
    np.savez(Path(tagger.__file__).with_suffix(".npz"), forms=forms, **network.arrays())

    valid = list(map(sentence_case, islice(keyspan.read(DATA / "fields/valid.jsonl.gz"), 200)))
    tokenised = list(map(ANALYSER.tokens, batches(valid)))
    given = np.concatenate([tagger.tag_probabilities(tokens).argmax(0) for tokens in tokenised])
    content = np.concatenate([tokens.kind == 0 for tokens in tokenised])
    print(f"Agrees with spaCy on {(given == parsed(valid))[content].mean():.1%} of content words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
