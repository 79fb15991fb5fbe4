"""Training and scoring one system with one seed, once."""

import hashlib
import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from keyspan import __version__, modelstore
from keyspan.atomic import replacing
from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.evaluation import evaluate
from keyspan.evaluation.measures import Evaluation
from keyspan.experiments.data import Corpora
from keyspan.experiments.recipe import System
from keyspan.methods import find_method
from keyspan.model import DEFAULT_MODEL, Model, load, predict_for_scoring, train

_MODELS_KEPT = 5  # for the other protocols of the same row

# Another extractor: it gives each document with its phrases, best first.
Peer = Callable[[Sequence[Document]], Iterable[tuple[Document, Sequence[str]]]]


@dataclass
class Runner:
    corpora: Corpora
    folder: Path
    peers: Mapping[str, Peer]
    jobs: int
    announce: Callable[[str], None]
    _trained: dict[str, list[tuple[Model, list[Document]]]] = field(default_factory=dict)

    def result(self, system: System, protocol: str, seed: int, name: str) -> dict[str, Any]:
        """The evaluation and the training report, from the folder if this run is done already."""
        if not is_trained(system):  # then its training settings make no difference
            system = replace(system, unlabelled=[], valid=[], options={}, first=0, sample=0)
        key = self._key(system, seed)
        path = self.folder / f"{key}-{protocol}.json"
        if not path.exists():
            self.announce(f"{name}, seed {seed}")
            evaluation, training = self._run(system, protocol, seed, key)
            with replacing(path) as stream:
                run = {"system": asdict(system), "seed": seed, "training": training}
                stream.write(json.dumps(run | asdict(evaluation), indent=2, default=str).encode())
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise InputError(f"{path} is damaged. Delete it, and it is run again.") from error

    def _key(self, system: System, seed: int) -> str:
        names = (*system.test, *system.train, *system.unlabelled, *system.valid)
        manifest = modelstore.locate(system.model or DEFAULT_MODEL) / modelstore.MANIFEST
        parts = [
            __version__,
            asdict(system),
            seed,
            self.corpora.stamps(names),
            manifest.read_text(),
        ]
        return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]

    def _run(
        self, system: System, protocol: str, seed: int, key: str
    ) -> tuple[Evaluation, dict[str, Any]]:
        if system.peer:
            results = self.peers[system.peer](self.corpora.documents(system.test))
            return evaluate(results, protocol, language=system.language), {}
        if key not in self._trained:
            if len(self._trained) >= _MODELS_KEPT:
                del self._trained[next(iter(self._trained))]
            self._trained[key] = list(self._models(system, seed))
        splits = self._trained[key]
        model, test = splits[0]
        if len(splits) == 1:
            return model.evaluate(test, protocol), dict(model.training)
        pooled = (pair for split in splits for pair in predict_for_scoring(*split, protocol))
        return evaluate(pooled, protocol, language=system.language), dict(model.training)

    def _models(self, system: System, seed: int) -> Iterator[tuple[Model, list[Document]]]:
        """Each model with the documents to test it on."""
        test = self.corpora.documents(system.test)
        if not is_trained(system):
            method = None if system.model else system.method or None
            yield load(system.model or None, method=method, language=system.language), test
        elif system.folds:
            for fold in range(system.folds):
                known = [one for index, one in enumerate(test) if index % system.folds != fold]
                yield self._train(system, known, seed), test[fold :: system.folds]
        else:
            yield self._train(system, self.corpora.documents(system.train), seed), test

    def _train(self, system: System, documents: list[Document], seed: int) -> Model:
        if system.sample:
            documents = random.Random(seed).sample(documents, min(system.sample, len(documents)))
        base = load(system.model) if system.model else None
        method = system.method or (base.method if base else "ranker")
        seeded = {"seed": seed} if "seed" in find_method(method).OPTIONS else {}
        return train(
            documents[: system.first or None],
            method,
            base=base,
            unlabelled=self.corpora.documents(system.unlabelled),
            valid=self.corpora.documents(system.valid),
            language=system.language,
            options=seeded | system.options,
            jobs=self.jobs,
        )


def is_trained(system: System) -> bool:
    return not system.peer and bool(system.train or system.folds)
