"""Time a generator beside Transformers' `generate` in fp32, on one core each.

python benchmarks/decoding.py MODEL [DOCUMENTS]
"""

import os
import sys
import time
from collections.abc import Iterator

os.environ.update(OMP_NUM_THREADS="1", CUDA_VISIBLE_DEVICES="")

from common import corpus
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import keyspan
from keyspan import Document

BATCH = 64  # which suits `generate` better than 16, and far better than 1


def plain(folder: str, documents: list[Document]) -> Iterator[tuple[Document, list[str]]]:
    """With the folder's own generation settings, and batches of like length."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSeq2SeqLM.from_pretrained(folder)
    ordered = sorted(documents, key=lambda one: len(one.title + one.text))
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        texts = [f"{one.title} {one.text}" for one in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        written = tokenizer.batch_decode(network.generate(**inputs), skip_special_tokens=True)
        yield from zip(batch, (line.split(";") for line in written), strict=True)


if __name__ == "__main__":
    folder, documents = sys.argv[1], corpus("kp20k/test")[: int((sys.argv[2:] or [1000])[0])]
    engines = {
        "keyspan": lambda: keyspan.load(folder).pipe(documents, 50, 50),
        "keyspan, `patience=1000`": lambda: keyspan.load(folder, options={"patience": 1000}).pipe(
            documents, 50, 50
        ),
        f"`generate`, batches of {BATCH}": lambda: plain(folder, documents),
    }
    print("| decoder | seconds | against keyspan | present F1@5 | F1@M |\n" + "| --- " * 5 + "|")
    seconds = []
    for name, decode in engines.items():
        started = time.perf_counter()
        results = list(decode())
        seconds.append(time.perf_counter() - started)
        scores = keyspan.evaluate(results).scores
        f1 = f"{scores['present_f1@5']:.1f} | {scores['present_f1@M']:.1f}"
        print(
            f"| {name} | {seconds[-1]:.0f} | {seconds[-1] / seconds[0]:.1f}× | {f1} |", flush=True
        )
