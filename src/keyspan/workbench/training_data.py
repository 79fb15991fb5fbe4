"""Training a project's method on its labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from keyspan.api.model import Model, load
from keyspan.api.training import train
from keyspan.document import Document
from keyspan.pipeline.storage import DEFAULT_MODEL
from keyspan.training import find_method
from keyspan.workbench.project import Project
from keyspan.workbench.records import Round, Settings

# Characters of unlabelled text to count phrases in. The ranker reads them far faster.
_BACKGROUND = {"ranker": 3_000_000, "generator": 0, "encoder": 3_000_000}
_USUAL_BACKGROUND = 300_000
_HELD_OUT_EVERY = 3
_FEWEST_HELD_OUT = 2
_ENOUGH_FOR_ABSENT = 100  # reviews; from fewer, the absent phrases are junk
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
    corrected: Sequence[int]  # the places in `labelled` of reviews that changed the suggestions
    others: Sequence[str]

    @classmethod
    def of(cls, project: Project, labelled: Mapping[int, Document]) -> Self:
        documents, reviews, present = project.documents, project.reviews, project.present
        others, room = [], max(_BACKGROUND.values())
        texts = {document.text for document in labelled.values()}
        for unreviewed in map(
            documents.__getitem__, project.shuffled[present[project.shuffled]].tolist()
        ):
            if (room := room - len(unreviewed.text) - 1) < 0:
                break
            if unreviewed.text not in texts:
                others.append(
                    f"{unreviewed.title}\n\n{unreviewed.text}"
                    if unreviewed.title
                    else unreviewed.text
                )
        numbers = [number for number, document in labelled.items() if document.keyphrases]
        corrected = [
            index
            for index, number in enumerate(numbers)
            if number in reviews and not reviews[number].as_suggested
        ]
        return cls(
            project.store.settings, [labelled[number] for number in numbers], corrected, others
        )

    def model(self) -> Model:
        return self._trained(self.labelled)

    def round(self) -> Round | None:
        """Suggestions that were merely accepted would flatter the model, so none is held out."""
        held = self.corrected[::_HELD_OUT_EVERY]
        if len(held) < _FEWEST_HELD_OUT:
            return None
        rest = [document for index, document in enumerate(self.labelled) if index not in held]
        models = (self._trained(rest), starting_model(self.settings))
        held_out = [self.labelled[index] for index in held]
        score, before = (model.evaluate(held_out).scores[_MEASURE] for model in models)
        return Round(len(self.labelled), score, before)

    def _trained(self, labelled: Sequence[Document]) -> Model:
        settings = self.settings
        method = settings.method or starting_model(settings).method
        recipe = find_method(method)
        base = (settings.model or DEFAULT_MODEL) if recipe.CAN_CONTINUE else None
        others, room = [], _BACKGROUND.get(method, _USUAL_BACKGROUND)
        for text in self.others:
            if (room := room - len(text) - 1) > 0:
                others.append(Document(text))
        too_few = "absent" in recipe.OPTIONS and len(labelled) < _ENOUGH_FOR_ABSENT
        options = {"absent": 0} if too_few else {}
        return train(
            [*labelled, *others], method, base=base, language=settings.language, options=options
        )
