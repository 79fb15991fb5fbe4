"""The concepts that could be a document's subjects, each with all the evidence for it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from keyspan.arrays import (
    Array,
    Arrays,
    Floats,
    Ints,
    Keys,
    first_places,
    prefixed,
    probability,
    under,
)
from keyspan.document import Keyphrase
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.matrices import cells_at, largest, matrix, rows_of, terms_of
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.pipeline.thesaurus.labelled_documents import LabelledDocuments
from keyspan.pipeline.thesaurus.labels import MATCH_COLUMNS, Labels, Matches
from keyspan.readers.entry import Entry
from keyspan.text.analyser import Analyser
from keyspan.text.tokens import Tokens

_NEAR = "being a subject of similar training documents"
_TYPICAL = "how typical the text's words are of it"
_LINKED = "its links to the document's other concepts"
_USUAL = "how often it was a subject in training"
# Each kind of evidence, with its plain words, and how many of a document's best it proposes.
_EVIDENCE = {
    "match": ("how the text names it", 80),
    "label_overlap": ("the words of its labels in the text", 12),
    "votes": (_NEAR, 20),
    "close_votes": (_NEAR, 10),
    "linear": (_TYPICAL, 15),
    "centroid": (_TYPICAL, 10),
    **{
        f"{kind}_{of}": (_LINKED, 3)
        for kind in ("narrower", "broader", "related")
        for of in ("named", "voted")
    },
}


class Reading(NamedTuple):
    """What a batch says by itself, whatever the labelled documents."""

    matches: Matches
    overlap: csr_array
    terms: tuple[Ints, Keys, Ints]
    lengths: Floats


@dataclass(frozen=True)
class Concepts(Source):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        **{name: words for name, (words, _) in MATCH_COLUMNS.items()},
        "match_odds": "how the text names it",
        **{name + end: words for name, (words, _) in _EVIDENCE.items() for end in ("", "_share")},
        **dict.fromkeys(("times_subject", "times_named", "subject_if_named"), _USUAL),
        "votes_against_usual": _NEAR,
        "narrower_concepts": _LINKED,
        "text_length": "",
    }

    entries: Sequence[Entry]
    usage: Floats  # of their labels in other text
    labelled: LabelledDocuments
    _labels: dict[str, Labels] = field(default_factory=dict, compare=False)

    def offer(self, batch: Batch) -> Offer:
        reading = self.read(batch.tokens)
        document, concept, features = self.propose(reading, self.labelled)
        matches, width = reading.matches, len(self.entries)
        row = first_places(matches.document * width + matches.concept, document * width + concept)
        mentions = matches.mentions.where(row[matches.mentions.number] >= 0)
        absent = np.flatnonzero(np.isnan(features["mentions"]))
        rows = np.append(row[mentions.number], absent)

        def keyphrase(item: int) -> Keyphrase:
            entry = self.entries[concept[rows[item]]]
            is_named = item < len(mentions.start)
            phrase = (
                batch.tokens.spelling(mentions.start[item], mentions.stop[item])
                if is_named
                else entry.label
            )
            return Keyphrase(
                phrase, 0.0, is_named, label=entry.label, type=entry.type, uri=entry.uri
            )

        start, stop = (np.pad(mention, (0, len(absent))) for mention in mentions[1:])
        keys = (concept[rows] + 1).astype(np.uint64) << np.uint64(32)
        return Offer(
            document[rows],
            keys,
            start,
            stop,
            keyphrase,
            {name: column[rows] for name, column in features.items()},
        )

    def read(self, tokens: Tokens) -> Reading:
        if tokens.language not in self._labels:
            self._labels[tokens.language] = Labels(
                self.entries, Analyser(tokens.language), self.usage
            )
        labels = self._labels[tokens.language]
        return Reading(
            labels.matches(tokens), labels.overlap(tokens), terms_of(tokens, True), tokens.lengths
        )

    def propose(
        self, reading: Reading, known: LabelledDocuments
    ) -> tuple[Ints, Ints, dict[str, Floats]]:
        """Pairs of a document and a concept, with their COLUMNS."""
        matches, width = reading.matches, len(self.entries)
        evidence = self._evidence(reading, known)
        best = {name: largest(cells, _EVIDENCE[name][1]) for name, cells in evidence.items()}
        pairs = np.unique(
            np.concatenate([rows_of(matrix) * width + matrix.indices for matrix in best.values()])
        )
        document, concept = np.divmod(pairs, width)
        match = first_places(pairs, matches.document * width + matches.concept)
        own = matches.features | {"match_odds": matches.log_odds}
        features = {name: np.append(values, np.nan)[match] for name, values in own.items()}
        for name, cells in evidence.items():
            features[name] = cells_at(cells, document, concept)
            features[f"{name}_share"] = features[name] / (best[name].sum(axis=1)[document] + 1e-6)
        times, (named, chosen) = known.frequencies[concept], known.named[:, concept]
        features |= {
            "times_subject": times,
            "times_named": named,
            "subject_if_named": (chosen + 0.1) / (named + 1),
            "votes_against_usual": features["votes"] / (times + 2),
            "narrower_concepts": np.diff(self._links["broader"].indptr)[concept],
            "text_length": reading.lengths[document],
        }
        return (
            document,
            concept,
            {name: column.astype(np.float32) for name, column in features.items()},
        )

    def _evidence(self, reading: Reading, known: LabelledDocuments) -> dict[str, csr_array]:
        """Each has the shape (documents, concepts)."""
        matches, shape = reading.matches, reading.overlap.shape
        vectors = known.vectors_for(reading.terms, shape[0])
        near = known.neighbours(vectors)
        found = {
            "match": matrix(
                probability(matches.log_odds), matches.document, matches.concept, shape
            ),
            "label_overlap": reading.overlap,
            "votes": near @ known.subjects,
            "close_votes": near.power(4) @ known.subjects,
            "linear": vectors @ known.weights,
            "centroid": largest(vectors @ known.centroids, 200, 0.2),
        }
        for kind, links in self._links.items():
            found[f"{kind}_named"] = found["match"] @ links
            found[f"{kind}_voted"] = largest(found["close_votes"], 20) @ links
        return found

    @cached_property
    def _links(self) -> dict[str, csr_array]:
        """In `narrower`, each concept's row marks those that it is narrower than."""
        numbers, shape = (
            {entry.uri: number for number, entry in enumerate(self.entries)},
            (len(self.entries),) * 2,
        )

        def linked(kind: str) -> csr_array:
            pairs = [
                (number, numbers[uri])
                for number, entry in enumerate(self.entries)
                for uri in getattr(entry, kind)
                if uri in numbers
            ]
            rows, columns = np.array(pairs, int).reshape(-1, 2).T
            return matrix(np.ones(len(pairs)), rows, columns, shape)

        up, related = linked("broader"), linked("related")
        return {"narrower": up, "broader": csr_array(up.T), "related": (related + related.T).sign()}

    def to_arrays(self) -> dict[str, Array]:
        entries = np.frombuffer(
            json.dumps([list(vars(entry).values()) for entry in self.entries]).encode(), np.uint8
        )
        return {
            "entries": entries,
            "usage": self.usage,
            **prefixed("precedents", self.labelled.to_arrays()),
        }

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        entries = [Entry(*fields) for fields in json.loads(arrays["entries"].tobytes())]
        return cls(
            entries, arrays["usage"], LabelledDocuments.from_arrays(under("precedents", arrays))
        )
