"""Annif and keyspan on the same splits: python benchmarks/thesauri.py ANNIF FOLDER [yso] [agrovoc]

ANNIF is the `annif` command of an environment with `annif[omikuji]` and NLTK's `punkt_tab`.
FOLDER keeps Annif's projects and suggestions, so a second run only trains keyspan again.
Both are scored by keyspan's `subjects` protocol, and timed in processor seconds.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from commands import ONE_THREAD, print_header, print_row
from common import DATA, corpus

import keyspan
from keyspan import Document

FOLDS = 5
MLLM_DOCUMENTS = 10_000
PROJECTS = "".join(
    f"[{name}]\nlanguage=en\nbackend={name}\nvocab=own\nanalyzer=snowball(english)\nlimit=100\n{more}\n"
    for name, more in {"omikuji": "", "mllm": "", "ensemble": "sources=omikuji,mllm"}.items()
)
# Run by Annif's own Python, which the command's first line names.
SUGGEST = """
import json, sys, time, annif.registry
from annif.corpus import Document
registry = annif.registry.AnnifRegistry("projects.cfg", "data", False)
project = registry.get_project(sys.argv[1])
texts = [Document(text=line.partition("\\t")[0]) for line in open(sys.argv[2])]
project.suggest(texts[:1])
started, found = time.process_time(), []
for at in range(0, len(texts), 32):
    for own in project.suggest(texts[at : at + 32]).filter(10):
        found.append([project.subjects[one.subject_id].uri for one in own])
print(json.dumps([found, time.process_time() - started]))
"""


def written(path: Path, documents: Sequence[Document]) -> str:
    lines = []
    for document in documents:
        text, uris = (
            " ".join(f"{document.title} {document.text}".split()),
            "> <".join(document.subjects),
        )
        lines.append(f"{text}\t<{uris}>\n")
    path.write_text("".join(lines))
    return path.name


class Annif:
    def __init__(self, command: Path, folder: Path, vocabulary: Path) -> None:
        self.command, self.folder = command, folder
        if not (folder / "data/vocabs").exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "projects.cfg").write_text(PROJECTS)
            (folder / vocabulary.stem).write_bytes(gzip.decompress(vocabulary.read_bytes()))
            self.run(command, "load-vocab", "own", vocabulary.stem, "--language", "en")

    def run(self, *command: object) -> tuple[bytes, float]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | ONE_THREAD | {"RAYON_NUM_THREADS": "1"}
        output = subprocess.check_output(list(map(str, command)), cwd=self.folder, env=environment)
        return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    def results(self, backend: str, name: str, train: Sequence[Document], test: Sequence[Document]):
        """Its suggestions, and the seconds that they and the training took."""
        kept = self.folder / f"{backend}-{name}.json"
        if not kept.exists():
            training = 0.0
            if backend != "ensemble":
                own = train[:MLLM_DOCUMENTS] if backend == "mllm" else train
                source = written(self.folder / "train.tsv", own)
                training = self.run(self.command, "train", backend, source, "--jobs", 1)[1]
            source = written(self.folder / "test.tsv", test)
            output, _ = self.run(self.command.with_name("python"), "-c", SUGGEST, backend, source)
            kept.write_text(json.dumps([*json.loads(output.splitlines()[-1]), training]))
        return json.loads(kept.read_text())


def ours(vocabulary: Path, train: Sequence[Document], test: Sequence[Document]):
    started = time.process_time()
    model = keyspan.train(train, vocabulary=vocabulary)
    training = time.process_time() - started
    model.extract(test[0])
    started = time.process_time()
    found = [[keyphrase.uri for keyphrase in own] for _, own in model.pipe(test)]
    return found, time.process_time() - started, training


def row(name: str, test: Sequence[Document], runs: Sequence[Sequence]) -> None:
    found = [result for run in runs for result in run[0]]
    scores = keyspan.evaluate(zip(test, found, strict=True), "subjects").scores
    seconds, training = (sum(run[column] for run in runs) for column in (1, 2))
    measures = (f"{scores[measure]:.1f}" for measure in ("f1@5", "ndcg@5", "precision@1"))
    print_row(name, *measures, f"{len(test) / seconds:,.1f}", f"{training / len(runs):.0f}")


def main(command: Path, folder: Path, name: str) -> None:
    [vocabulary] = (DATA / "thesauri" / name).glob("vocabulary.*")
    train, test = (
        [document for document in corpus(f"thesauri/{name}/{part}") if document.subjects]
        for part in ("train", "test")
    )
    splits = [(train, test)]
    if name == "agrovoc":
        both = train + test
        splits = [
            (
                [document for index, document in enumerate(both) if index % FOLDS != fold],
                both[fold::FOLDS],
            )
            for fold in range(FOLDS)
        ]
    tested, annif = (
        [document for _, own in splits for document in own],
        Annif(command, folder / name, vocabulary),
    )
    print_header(name, "F1@5", "nDCG@5", "P@1", "documents a second", "seconds to train")
    for backend in ("omikuji", "mllm", "ensemble") if name == "yso" else ("mllm",):
        row(
            f"Annif, {backend}",
            tested,
            [annif.results(backend, str(index), *split) for index, split in enumerate(splits)],
        )
    row("keyspan, no labels", tested, [ours(vocabulary, [], tested)])
    row("keyspan", tested, [ours(vocabulary, *split) for split in splits])


if __name__ == "__main__":
    for thesaurus in sys.argv[3:] or ("yso", "agrovoc"):
        main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), thesaurus)
