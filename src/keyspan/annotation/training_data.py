"""Training a project's method on its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from keyspan.annotation.project import Project
from keyspan.annotation.records import Round, Settings
from keyspan.document import Document
from keyspan.learning import train
from keyspan.methods import find_method
from keyspan.model import Model, load
from keyspan.pipeline.storage import DEFAULT_MODEL

# Characters of unlabelled text to count phrases in. The ranker reads them far faster.
_BACKGROUND = {"ranker": 3_000_000, "generator": 0}
_USUAL_BACKGROUND = 300_000
_HELD_OUT_EVERY = 4
_MEASURE = "present_f1@M"


def starting_model(settings: Settings) -> Model:
    """A method that needs labels leaves the first suggestions to the bundled ranker."""
    method = settings.method
    ready = None if method and find_method(method).NEEDS_TRAINING else method
    return load(settings.model, method=ready, language=settings.language)


@dataclass(frozen=True)
class TrainingData:
    """All that training needs, so that another process can do it."""

    settings: Settings
    labelled: Sequence[Document]
    others: Sequence[Document]

    @classmethod
    def of(cls, project: Project, labelled: Sequence[Document]) -> Self:
        others, room = [], max(_BACKGROUND.values())
        texts = {document.text for document in labelled}
        for document in map(project.document, project.shuffled):
            if document.text not in texts and (room := room - len(document.text) - 1) > 0:
                others.append(Document(document.text, document.id, document.title))
        return cls(project.store.settings, [one for one in labelled if one.keyphrases], others)

    def model(self) -> Model:
        return self._trained(self.labelled)

    def round(self, model: Model) -> Round:
        """The ranker cross-validates itself. Another method is trained again, on a part."""
        held_out = self.labelled
        if scores := model.training.get("held_out"):
            score = scores[_MEASURE]
        else:
            held_out = self.labelled[::_HELD_OUT_EVERY]
            rest = [one for index, one in enumerate(self.labelled) if index % _HELD_OUT_EVERY]
            score = self._trained(rest).evaluate(held_out).scores[_MEASURE]
        before = starting_model(self.settings).evaluate(held_out).scores[_MEASURE]
        return Round(len(self.labelled), score, before)

    def _trained(self, labelled: Sequence[Document]) -> Model:
        settings = self.settings
        method = settings.method or starting_model(settings).method
        base = (settings.model or DEFAULT_MODEL) if find_method(method).CAN_CONTINUE else None
        others, room = [], _BACKGROUND.get(method, _USUAL_BACKGROUND)
        for document in self.others:
            if (room := room - len(document.text) - 1) > 0:
                others.append(document)
        return train([*labelled, *others], method, base=base, language=settings.language)
