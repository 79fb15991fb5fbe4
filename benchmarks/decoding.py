"""Time a generator beside Transformers' `generate` in fp32, on one core each.

python benchmarks/decoding.py MODEL [DOCUMENTS]
"""

import json
import os
import subprocess
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", CUDA_VISIBLE_DEVICES="")

from commands import print_header, print_row
from common import corpus
from gains import Results, scores_and_gains
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import keyspan
from keyspan import Document, Keyphrase

BATCH = 64  # which suits `generate` better than 16, and far better than 1
MEASURES = ["present_f1@5", "present_f1@M"]
FLAGS = ["-k", "50", "--absent", "50", "--format", "jsonl"]


def plain(folder: str, documents: list[Document]) -> Results:
    """With the folder's own generation settings, and batches of like length."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSeq2SeqLM.from_pretrained(folder)
    texts = [f"{document.title} {document.text}" for document in documents]
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    lines: dict[int, str] = {}
    for start in range(0, len(order), BATCH):
        batch = order[start : start + BATCH]
        inputs = tokenizer(
            [texts[index] for index in batch], padding=True, truncation=True, return_tensors="pt"
        )
        written = tokenizer.batch_decode(network.generate(**inputs), skip_special_tokens=True)
        lines |= dict(zip(batch, written, strict=True))
    for index, document in enumerate(documents):
        yield document, [Keyphrase(phrase, 1.0) for phrase in lines[index].split(";")]


def in_python(folder: str, documents: list[Document]) -> Results:
    yield from keyspan.load(folder).pipe(documents, 50, 50)


def by_command(folder: str, documents: list[Document]) -> Results:
    """Its start is timed too."""
    lines = "".join(
        json.dumps({"title": document.title, "text": document.text}) + "\n"
        for document in documents
    )
    command = [sys.executable, "-m", "keyspan", "extract", "-", "-m", folder, *FLAGS]
    written = subprocess.check_output(command, input=lines, text=True)
    for document, line in zip(documents, written.splitlines(), strict=True):
        found = json.loads(line)["keyphrases"]
        yield document, [Keyphrase(keyphrase["phrase"], keyphrase["score"]) for keyphrase in found]


def timed(results: Results) -> tuple[Results, float]:
    started = time.perf_counter()
    return list(results), time.perf_counter() - started


if __name__ == "__main__":
    folder, documents = sys.argv[1], corpus("kp20k/test")[: int((sys.argv[2:] or [1000])[0])]
    print_header("decoder", "seconds", "speed", "present F1@5", "present F1@M")
    theirs, their_seconds = timed(plain(folder, documents))
    scores, _ = scores_and_gains(theirs, theirs, MEASURES)
    print_row(f"`generate`, batches of {BATCH}", f"{their_seconds:.0f}", "1.0×", *scores)
    for name, decode in {"`keyspan extract`": by_command, "`Model.pipe`": in_python}.items():
        ours, seconds = timed(decode(folder, documents))
        _, gains = scores_and_gains(theirs, ours, MEASURES)
        print_row(name, f"{seconds:.0f}", f"{their_seconds / seconds:.1f}×", *gains)
