"""What training starts from: a keyspan model, a Hugging Face network, or nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from keyspan.api.model import Model, gives_subjects, load, reading_language
from keyspan.document import Document
from keyspan.errors import OptionError, option
from keyspan.pipeline import modelstore
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.storage import DEFAULT_MODEL, Provenance
from keyspan.text.analyser import Analyser
from keyspan.text.checks import warn_if_unsupported, warning_of_language
from keyspan.text.detection import AUTO, corpus_language
from keyspan.text.lang import language_code
from keyspan.training import find_method, hub, overlap
from keyspan.training.base import Report, Training

Base = Model | str | Path | None


@dataclass(frozen=True)
class StartingPoint:
    method: str
    model: Model | None = None
    network: str = ""  # a Hugging Face name or folder

    @classmethod
    def of(cls, base: Base, method: str | None) -> Self:
        """Resolve `base`, and with it the method if none is named."""
        if base is None or base == "none":
            return cls(method or "ranker")
        usual_network = find_method(method or "ranker").ORIGIN
        if base == DEFAULT_MODEL and method not in (None, "ranker"):
            # Other methods cannot continue from the default ranker, and have their own default.
            if usual_network not in modelstore.BUNDLED:
                return cls(str(method), network=usual_network)
            base = usual_network
        is_no_model = not isinstance(base, Model) and not modelstore.exists(base)
        if is_no_model and (usual_network or (method is None and hub.is_named(str(base)))):
            return cls(method or "encoder", network=str(base))
        model = base if isinstance(base, Model) else load(base)
        _check_can_continue(model, method)
        return cls(model.method, model)

    def reading(
        self, documents: Iterator[Document], language: str | None
    ) -> tuple[Analyser, Iterator[Document]]:
        """Return the analyser for the language to learn in, and the documents, still unread."""
        if language not in (None, AUTO):
            code = language_code(str(language))
        elif language is None and self.model and reading_language(self.model) != AUTO:
            code = self.model.language
        else:
            code, documents = corpus_language(documents)
        warn_if_unsupported(code)
        return Analyser(code), warning_of_language(documents, code)

    @property
    def is_bundled(self) -> bool:
        return bool(self.model and self.model._routing.bundled)

    def pipeline(self, training: Training) -> Pipeline | None:
        return self.model._routing.own_pipeline(training.analyser.language) if self.model else None

    def trained(self, pipeline: Pipeline, findings: Report, training: Training) -> Model:
        """Return the new model, with the record of what it learned from."""
        report: Report = {
            "labelled_documents": len(training.labelled),
            "unlabelled_documents": len(training.unlabelled),
            **findings,
            "base": dict(self.model.training) if self.model else None,
            "sketch": overlap.sketch(training.labelled),
        }
        if report.get("held_out"):
            earlier = report if training.valid else report["base"]
            if overlap.were_seen(training.valid or training.labelled, earlier):
                report |= {"held_out": None, "scored_on_seen": True}
        return Model(pipeline, Provenance(self.method, dict(training.options), report))


def _check_can_continue(model: Model, method: str | None) -> None:
    if gives_subjects(model):
        raise OptionError(
            "A thesaurus's model cannot be continued. Train again on all the labels, with "
            f"{option('vocabulary')}."
        )
    if method not in (None, model.method):
        raise OptionError(
            f"A {method} model cannot start from a {model.method} model. Leave out "
            f"{option('base')}."
        )
    if not find_method(model.method).CAN_CONTINUE:
        raise OptionError(
            f"A {model.method} model cannot continue from another. Use {option('base', 'none')}."
        )
