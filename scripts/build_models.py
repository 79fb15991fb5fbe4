"""Train the bundled models: python scripts/build_models.py [author] [indexer]

The corpora are read from the folder in KEYSPAN_DATA (see docs/results.md).
"""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import keyspan
from keyspan import Document, modelstore

DATA = Path(os.environ.get("KEYSPAN_DATA", "../shared/data"))
# Phrases seen in fewer documents are forgotten, and no phrase is stored as text.
OPTIONS = {"min_count": 3, "absent": 0}


def corpus(*names: str) -> list[Document]:
    return list(keyspan.read(*(DATA / f"{name}.jsonl.gz" for name in names)))


def varied(documents: list[Document]) -> list[Document]:
    """Some documents as other sources have them, so that no model depends on case or titles."""
    changes = [flattened, untitled, flattened, *[lambda document: document] * 5]
    # Eight changes and ten folds: a shift for each round spreads them over all folds.
    return [changes[(index + index // 40) % 8](one) for index, one in enumerate(documents)]


def flattened(document: Document) -> Document:
    title, text = (re.sub("[-/]", " ", part.lower()) for part in (document.title, document.text))
    return replace(document, title=title, text=text)


def untitled(document: Document) -> Document:
    keep_as_line = len(document.text) % 2
    text = f"{document.title}\n\n{document.text}" if keep_as_line else document.text
    return replace(document, title="", text=text)


def author() -> keyspan.Model:
    return keyspan.train(
        varied(corpus("acm/train")) + corpus("kp20k/train", "semeval-2010/train"),
        base=None,
        unlabelled=corpus("acm/unlabelled"),
        valid=corpus("acm/valid", "kp20k/valid"),
        options=OPTIONS | {"trees": 500, "learning_rate": 0.1},
        jobs=os.cpu_count(),
        announce=print,
    )


def indexer() -> keyspan.Model:
    return keyspan.train(
        varied(corpus("inspec/train")),
        base=None,
        unlabelled=corpus("acm/unlabelled"),
        valid=corpus("inspec/valid"),
        options=OPTIONS,
        jobs=os.cpu_count(),
        announce=print,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or modelstore.BUNDLED:
        model = {"author": author, "indexer": indexer}[name]()
        model.save(modelstore.bundled(name))
        print(name, dict(model.training))
