"""Training and scoring one system with one seed, once."""

import hashlib
import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from keyspan import __version__
from keyspan.api.model import Model, load, predict_for_scoring
from keyspan.api.pretraining import pretrain
from keyspan.api.training import train
from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.evaluation import evaluate
from keyspan.evaluation.measures import Evaluation
from keyspan.experiments.data import Corpora
from keyspan.experiments.recipe import System
from keyspan.pipeline import modelstore
from keyspan.pipeline.storage import DEFAULT_MODEL
from keyspan.readers.listed_gold import stripping_gold_lists
from keyspan.runtime.atomic import replacing
from keyspan.training import find_method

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
    only: Sequence[str] = ()  # parts of the names of the cells to run, if not all
    _trained: dict[str, list[tuple[Model, list[Document]]]] = field(default_factory=dict)

    def result(self, system: System, protocol: str, seed: int, name: str) -> dict[str, Any] | None:
        """The evaluation and the training report, from the folder if this run is done already."""
        if not system.pretrain:
            system = replace(system, pretrain_on=[], pretrain_valid=[], pretrain_options={})
        if not is_trained(system):  # then its training settings make no difference
            system = replace(system, unlabelled=[], valid=[], options={}, first=0, sample=0)
        key = self._key(system, seed)
        path = self.folder / f"{key}-{protocol}.json"
        if not path.exists():
            if self.only and not any(part in name for part in self.only):
                return None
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
        model = system.model or DEFAULT_MODEL
        if modelstore.exists(model):
            model = modelstore.manifest_file(modelstore.locate(model)).read_text()
        parts = [__version__, asdict(system), seed, self.corpora.stamps(system.data), model]
        return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]

    def _run(
        self, system: System, protocol: str, seed: int, key: str
    ) -> tuple[Evaluation, dict[str, Any]]:
        if system.peer:
            test = list(stripping_gold_lists(self.corpora.documents(system.test)))
            results = self.peers[system.peer](test)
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
                known = [
                    document for index, document in enumerate(test) if index % system.folds != fold
                ]
                yield self._train(system, known, seed), test[fold :: system.folds]
        else:
            yield self._train(system, self.corpora.documents(system.train), seed), test

    def _train(self, system: System, documents: list[Document], seed: int) -> Model:
        if system.sample:
            documents = random.Random(seed).sample(documents, min(system.sample, len(documents)))
        method = system.method or (load(system.model).method if system.model else "ranker")
        seeded = {"seed": seed} if "seed" in find_method(method).OPTIONS else {}
        unlabelled = self.corpora.documents(system.unlabelled)
        shared: dict[str, Any] = {
            "base": system.model or None,
            "unlabelled": unlabelled,
            "language": system.language,
            "jobs": self.jobs,
            "announce": self.announce if method == "generator" else lambda step: None,
            "checkpoints": self.folder.parent / "checkpoints",
        }
        for objective in system.pretrain:
            shared["base"] = pretrain(
                self.corpora.documents(system.pretrain_on),
                objective,
                valid=self.corpora.documents(system.pretrain_valid or system.valid),
                options=seeded | system.options_for(objective),
                **shared,
            )
        if system.pretrain:
            if not documents:
                return shared["base"]
            shared["unlabelled"] = ()  # they served to count phrases in
        options, valid = seeded | system.options, self.corpora.documents(system.valid)
        documents = documents[: system.first or None]
        return train(documents, method, valid=valid, options=options, **shared)


def is_trained(system: System) -> bool:
    return not system.peer and bool(system.train or system.folds or system.pretrain)
