"""A model that is passed on holds its labels as text, and nothing else of its corpus."""

import numpy as np
import pytest

import keyspan

PARTS = ["pump seal", "drive belt", "air filter", "door hinge"]
ROWS = [
    {
        "text": f"{part} leaking, Quentin Zabriskie injured on shift {number}, Quentin Zabriskie",
        "keyphrases": [part, "safety event"],
    }
    for number in range(10)
    for part in PARTS
]


def stored(folder):
    content = b""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        arrays = np.load(path).values() if path.suffix == ".npz" else ()
        content += path.read_bytes() + b"".join(array.tobytes() for array in arrays)
    return content.replace(b"\0", b"").lower()


@pytest.mark.usefixtures("spacy_pipeline")
@pytest.mark.parametrize("method", ["ranker", "tfidf", "textrank", "maui", "toolkit", None])
def test_a_name_beside_the_labels_is_not_stored(tmp_path, method):
    keyspan.train(ROWS, method, vocabulary=None if method else PARTS).save(tmp_path)
    assert b"zabrisk" not in stored(tmp_path)
    assert method != "ranker" or b"safety event" in stored(tmp_path)


@pytest.mark.usefixtures("spacy_pipeline")
def test_autokeygen_says_that_it_stores_the_corpus(tmp_path, networks):
    model = keyspan.train(ROWS, "autokeygen", base=networks["bert"])
    with pytest.warns(keyspan.KeyspanWarning, match="phrases of your corpus as plain text"):
        model.save(tmp_path)
