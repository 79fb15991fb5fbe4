"""Train the bundled models: python scripts/build_models.py [NAME]...

The corpora are read from the folder in KEYSPAN_DATA (see docs/results.md).
"""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

import keyspan
from keyspan import Document
from keyspan.corpus.table import Table
from keyspan.options import check_options
from keyspan.pipeline import modelstore
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.features.label_rates import LabelRates
from keyspan.pipeline.features.salience import Salience
from keyspan.pipeline.phrase_types import PhraseTypes, cues
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import PARTS
from keyspan.pipeline.scorers.length_prior import LengthPrior
from keyspan.pipeline.selectors.threshold import Threshold
from keyspan.pipeline.sources.ngrams import NGrams
from keyspan.pipeline.storage import Provenance
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.labels import gold_pairs
from keyspan.text.lang.en import words as english
from keyspan.text.tagger import Tag, tag_probabilities
from keyspan.text.tokens import after, before
from keyspan.training.base import Training
from keyspan.training.ranker.calibration import fit_selector
from keyspan.training.ranker.examples import FOLDS, VALID, Shard, cut_into_folds, described
from keyspan.training.ranker.method import Ranker
from keyspan.training.ranker.scorers import train_scorers
from keyspan.training.ranker.training import FEATURE_GROUPS

DATA = Path(os.environ.get("KEYSPAN_DATA", "../shared/data"))
# Phrases seen in fewer documents are forgotten, and no phrase is stored as text.
OPTIONS = {"min_count": 3, "absent": 0}
MOST_OF_A_TOPIC = 1200
TYPES = {
    **dict.fromkeys(("PhysicalObject", "Property"), "item"),
    **dict.fromkeys(("State", "Process"), "problem"),
    "Activity": "action",
}

Group = list[Document]  # documents that must share a fold


def corpus(*names: str) -> list[Document]:
    return list(keyspan.read(*(DATA / f"{name}.jsonl.gz" for name in names)))


def varied(documents: list[Document]) -> list[Document]:
    """Some documents as other sources have them, so that no model depends on case or titles."""
    changes = [flattened, untitled, flattened, *[lambda document: document] * 5]
    random = Random(0)
    return [random.choice(changes)(document) for document in documents]


def flattened(document: Document) -> Document:
    title, text = (re.sub("[-/]", " ", part.lower()) for part in (document.title, document.text))
    return replace(document, title=title, text=text)


def untitled(document: Document) -> Document:
    keep_as_line = len(document.text) % 2
    text = f"{document.title}\n\n{document.text}" if keep_as_line else document.text
    return replace(document, title="", text=text)


def title_alone(document: Document) -> Document:
    """A title has no room for a word and its compound, so the compound takes the word's label."""
    tokens = Analyser("en").tokens([Document(document.title)])
    tags = tag_probabilities(tokens).argmax(axis=0)
    is_noun = (tags <= Tag.NOUN_MODIFIER) & (tokens.kind == Kind.WORD)
    ties = (tags == Tag.NOUN_MODIFIER) & is_noun & after(is_noun)
    edges = zip(
        np.flatnonzero(ties & ~before(ties)), np.flatnonzero(before(ties) & ~ties) + 1, strict=True
    )
    compound = {
        key: tokens.spelling(start, stop)
        for start, stop in edges
        if stop - start <= 3
        for key in tokens.key[start:stop].tolist()
    }
    gold = document.keyphrases or ()
    labels = map(compound.get, Analyser("en").keys(gold).tolist(), gold)
    return Document(document.title, keyphrases=tuple(dict.fromkeys(labels)))


def as_author(order: Document, types: Collection[str]) -> Document:
    """MaintIE labels "pump" and "hose", where an author would give "pump hose"."""
    typed = list(zip(order.keyphrases, order.fields["types"], strict=True))
    items = sorted((re.escape(entity) for entity, kind in typed if TYPES[kind] == "item"), key=len)[
        ::-1
    ]
    item = rf"\b(?:{'|'.join(items) or '(?!)'})\b"
    compounds = re.findall(rf"{item}(?: {item})?(?! {item}\b)|{item}", order.text, re.IGNORECASE)
    others = (entity for entity, kind in typed if TYPES[kind] in types)
    return replace(order, keyphrases=(*compounds, *others))


def work_orders() -> list[Group]:
    """MaintIE's even lines, which are cleaned, and each one as raw logs might have it."""
    spellings = defaultdict(list)
    for log in corpus("maintenance/maintnorm"):
        for raw, normal in zip(log.fields["tokens"], log.fields["normalised"], strict=True):
            if re.fullmatch(r"[a-z ]+|<\w+>", normal):
                spellings[normal].append(raw.lower())
    known = "|".join(sorted(spellings, key=len, reverse=True))
    word, random = re.compile(rf"(?<![\w-])(?:{known})(?![\w-])"), Random(0)

    def logged(normal: str) -> str:
        """MaintIE has few verbs, so now and then another of the kind stands in."""
        for verbs in (english.ACTIONS, english.CONDITIONS):
            if normal in verbs and random.random() < 0.4:
                return random.choice(sorted(verbs))
        return random.choice(spellings[normal])

    def as_logged(order: Document, case: Callable[[str], str]) -> Document:
        chosen = cache(logged)
        text, *phrases = (
            word.sub(lambda match: chosen(match[0]), text)
            for text in (order.text, *order.keyphrases)
        )
        return replace(order, text=case(text), keyphrases=tuple(phrases))

    def unmasked(order: Document) -> Document:
        return replace(order, text=" ".join(re.sub(r"<\w+>", "", order.text).split()))

    return [
        [order, as_logged(unmasked(order), str.capitalize), as_logged(order, str.upper)]
        for order in corpus("maintenance/maintie")[::2]
    ]


def authored_orders() -> list[Group]:
    """Only some copies label the fault and the work, so that these rank after the item."""
    types = cycle([("problem", "action"), ("problem",), ("problem", "action"), ()])
    return [[as_author(order, next(types)) for order in group] for group in work_orders()]


def logs() -> list[Document]:
    """Unlabelled work orders, less those that MaintIE's odd lines were cleaned from."""

    def words(text: str) -> frozenset[str]:
        return frozenset(re.findall(r"[a-z]+", re.sub(r"<\w+>", "", text.lower())))

    held_out = {words(order.text) for order in corpus("maintenance/maintie")[1::2]}
    raw = [
        Document(order.text)
        for order in corpus("maintenance/maintnorm")
        if words(" ".join(order.fields["normalised"])) not in held_out
    ]
    return raw + list(
        keyspan.read(DATA / "maintenance/excavators.csv", text_field="OriginalShorttext")
    )


def topics() -> list[Group]:
    """Each topic's abstracts. Those past the cap, and a tenth of the others, give their titles."""
    by_topic = defaultdict(list)
    for document in corpus("fields/train"):
        by_topic[document.fields["topic"]].append(document)
    groups = []
    for own in by_topic.values():
        whole = min(len(own) * 9 // 10, MOST_OF_A_TOPIC)
        groups.append([*varied(own[:whole]), *map(title_alone, own[whole:])])
    return groups


def in_folds(groups: Iterable[Group], others: Iterable[Document] = ()) -> list[Document]:
    """In the order that keeps each group in one fold, as training deals documents out in turn.

    With a whole topic out of its counts, the trees learn how far to trust them on a new topic.
    """
    folds: list[Group] = [[] for _ in range(FOLDS)]
    seen = {("", "")}
    for group in (*sorted(groups, key=len, reverse=True), *([document] for document in others)):
        smallest = min(folds, key=len)
        for document in group:
            if document.keyphrases and (document.title, document.text) not in seen:
                seen.add((document.title, document.text))
                smallest.append(document)
    return [document for turn in zip(*folds, strict=False) for document in turn]


def trained(labelled: list[Document], options: dict | None = None, **others) -> keyspan.Model:
    settings = {"options": OPTIONS | (options or {}), "jobs": os.cpu_count(), "announce": print}
    return keyspan.train(labelled, base=None, **settings, **others)


def author(taught: Sequence[Document] = ()) -> keyspan.Model:
    """`taught` are the first unlabelled abstracts, as another model labels them."""
    acm = corpus("acm/train")
    abstracts = varied(acm)
    titled = list(map(list, zip(abstracts, map(title_alone, acm[:1000]), strict=False)))
    computing = corpus("kp20k/train", "kp20k/valid", "semeval-2010/train") + abstracts
    return trained(
        in_folds(topics() + authored_orders() + titled, computing + varied(list(taught))),
        {"trees": 480, "learning_rate": 0.06},
        unlabelled=corpus("acm/unlabelled")[len(taught) :] + logs(),
        valid=corpus("acm/valid", "fields/valid"),
    )


def indexer() -> keyspan.Model:
    inspec = corpus("inspec/train")
    titled = zip(varied(inspec), map(title_alone, inspec), strict=True)
    return trained(
        in_folds([*map(list, titled), *Random(0).sample(authored_orders(), 270)]),
        unlabelled=corpus("acm/unlabelled")[:20_000] + corpus("fields/train") + logs(),
        valid=corpus("inspec/valid"),
    )


def notes() -> keyspan.Model:
    orders = in_folds(work_orders())
    model = trained(orders, {"min_count": 2}, unlabelled=logs())
    *scoring, selector = model._pipeline.parts
    parts = (*scoring, phrase_types(model._pipeline, orders), selector)
    return keyspan.Model(replace(model._pipeline, parts=parts), model._provenance)


def multilingual(left_out: str = "") -> keyspan.Model:
    """Each document is seen with its language's counts, and again as if that language were new."""
    labelled = {
        code: corpus(f"languages/{code}-train") for code in ("fr", "de", "zh") if code != left_out
    }
    options = check_options(
        Ranker.OPTIONS, OPTIONS | {"trees": 300, "learning_rate": 0.05, "min_count": 2}
    )
    training = Training([], [], [], Analyser("en"), options, Workers(os.cpu_count()), print)

    def shards(code: str, documents: list[Document]) -> list[Shard]:
        start = Pipeline(Analyser(code), (NGrams(), Threshold())).offered
        return cut_into_folds(replace(training, labelled=documents), start)

    by_language = {code: shards(code, documents) for code, documents in labelled.items()}
    groups = [
        PARTS["features", name]() for name in (*FEATURE_GROUPS, "word_classes", "language_fit")
    ]
    columns = [name for group in (*groups, LabelRates) for name in group.COLUMNS]
    known = sorted(
        (example for own in by_language.values() for example in own),
        key=lambda example: example.fold,
    )
    examples, counts, rates = described(known, [], groups, columns, options["min_count"])
    papers = corpus("fields/train")[:1200]
    # Only English has labelled titles and notes.
    short = [*map(title_alone, papers[:400]), *(group[0] for group in authored_orders()[:200])]
    by_language["en"] = shards("en", papers + short)
    for code, own in by_language.items():
        others = [
            example
            for name, some in by_language.items()
            if name not in (code, "en")
            for example in some
        ]
        blind = [replace(example, fold=VALID) for example in own]
        done = described([*blind, *others], [], groups, columns, options["min_count"])[0]
        examples += [replace(new, fold=old.fold) for new, old in zip(done, own, strict=False)]
    lengths = np.concatenate([example.batch.tokens.lengths for example in known])
    priors = [Salience(), LengthPrior.of(lengths)]
    held_out = [
        example
        for example in examples
        if example.fold < 2 and example.batch.tokens.language != "en"
    ]
    check = train_scorers(
        [example for example in examples if example.fold >= 2], columns, priors, training
    )
    selector = fit_selector([example.through(check) for example in held_out])
    scorers = train_scorers(examples, columns, priors, training)
    parts = (Corpus(counts), NGrams(), *groups, rates, *scorers, selector)
    report = {
        "labelled_documents": sum(map(len, labelled.values())) + len(papers + short),
        "unlabelled_documents": 0,
        "base": None,
    }
    return keyspan.Model(Pipeline(training.analyser, parts), Provenance("ranker", options, report))


def phrase_types(pipeline: Pipeline, orders: list[Document]) -> PhraseTypes:
    candidates = pipeline.candidates(orders)
    types = [TYPES[name.split("/")[0]] for document in orders for name in document.fields["types"]]
    labelled = dict(zip(pair_with_document(*gold_pairs(candidates)).tolist(), types, strict=True))
    pairs = pair_with_document(candidates.document, candidates.key).tolist()
    rows = [row for row, pair in enumerate(pairs) if pair in labelled]
    own = np.transpose(cues(candidates))[rows]
    # Examples with their words hidden teach it what to do with a word that it has not seen.
    hidden = own.copy()
    hidden[:, :4] = 0
    keys, columns = np.unique(np.vstack([own, hidden]), return_inverse=True)
    bounds = np.arange(0, columns.size + 1, own.shape[1])
    examples = csr_matrix(((keys[columns] > 0).ravel(), columns.ravel(), bounds), dtype=float)
    labels = [labelled[pairs[row]] for row in rows] * 2
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(
        examples, labels, np.repeat([1, 0.1], len(rows))
    )
    weights = np.rint(1000 * fitted.coef_.T).astype(np.int32)
    return PhraseTypes(fitted.classes_.astype(str), Table(keys, weights))


if __name__ == "__main__":
    recipes = {"author": author, "indexer": indexer, "notes": notes, "multilingual": multilingual}
    for name in sys.argv[1:] or recipes:
        model = recipes[name]()
        model.save(modelstore.bundled(name))
        print(name, dict(model.training))
