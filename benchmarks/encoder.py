"""The encoder's tables: python benchmarks/encoder.py [bundled] [trained] [salient] [distilled]"""

import sys
from dataclasses import replace
from pathlib import Path

from commands import print_header, print_row
from common import corpus

import keyspan

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from build_models import author

ORIGIN = "sentence-transformers/all-MiniLM-L6-v2"
UNLABELLED = 2000
TAUGHT = 12_000
TESTS = {
    "fields/test": ("extraction", "f1@5"),
    "thermoml/abstracts": ("extraction", "f1@5"),
    "kp20k/test": ("generation", "present_f1@5", "present_f1@M", "absent_f1@5"),
    "inspec/test": ("extraction", "f1@10"),
    "semeval-2010/test": ("extraction", "f1@15"),
}


def scores(model: keyspan.Model, name: str, protocol: str, *keys: str) -> list[str]:
    found = model.evaluate(corpus(name), protocol)
    return [
        "{:.1f} ({:.1f}–{:.1f})".format(found.scores[key], *found.intervals[key]) for key in keys
    ]


def on_inspec(model: keyspan.Model) -> str:
    return scores(model, "inspec/test", *TESTS["inspec/test"])[0]


def bundled() -> None:
    print_header("test set, measure", "`accurate`")
    for name, (protocol, *keys) in TESTS.items():
        for key, score in zip(
            keys, scores(keyspan.load("accurate"), name, protocol, *keys), strict=True
        ):
            print_row(f"{name}, {key}", score)


def trained() -> None:
    model = keyspan.train(corpus("inspec/train"), base="accurate", valid=corpus("inspec/valid"))
    print(f"\nFrom `accurate`, trained on Inspec: F@10 {on_inspec(model)}")


def salient() -> None:
    print_header("labels", "without salient spans", "with them")
    unlabelled = corpus("acm/unlabelled")[:UNLABELLED]
    for size in (100, 1000):
        models = (
            keyspan.train(
                corpus("inspec/train")[:size],
                base=ORIGIN,
                unlabelled=unlabelled,
                options={"salient": spans},
            )
            for spans in ("none", "tfidf")
        )
        print_row(f"{size:,}", *map(on_inspec, models))


def distilled() -> None:
    """`author` again, also from the phrases that `accurate` selects in unlabelled abstracts."""
    results = keyspan.load("accurate").pipe(corpus("acm/unlabelled")[:TAUGHT], "auto", 0)
    taught = [
        replace(document, keyphrases=tuple(own.phrase for own in found))
        for document, found in results
    ]
    print_header("model", "fields/valid, F@5", "acm/valid, P@5")
    for name, model in {"`author`": keyspan.load(), "distilled": author(taught)}.items():
        fields = scores(model, "fields/valid", "extraction", "f1@5")
        print_row(name, *fields, *scores(model, "acm/valid", "generation", "present_f1@5"))


if __name__ == "__main__":
    tables = {trainer.__name__: trainer for trainer in (bundled, trained, salient, distilled)}
    for name in sys.argv[1:] or tables:
        tables[name]()
