"""Which concepts a document's labels stand for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from keyspan.document import Document
from keyspan.errors import InputError, option, warn
from keyspan.pipeline.matrices import matrix
from keyspan.pipeline.thesaurus.labels import forms_of
from keyspan.readers.entry import Entry
from keyspan.text.analyser import Analyser
from keyspan.text.folding import fold


def subjects_of(
    documents: Sequence[Document], entries: Sequence[Entry], analyser: Analyser
) -> tuple[csr_array, int]:
    """Shape (documents, concepts), and how many labels the vocabulary lacks.

    URIs count if both have them. A name is a preferred label, or else another, or has one's stems.
    """
    uris = {uri: index for index, entry in enumerate(entries) for uri in entry.replaces}
    uris |= {entry.uri: index for index, entry in enumerate(entries) if entry.uri}
    forms = [*((entry.label, index) for index, entry in enumerate(entries)), *forms_of(entries)][
        ::-1
    ]
    exact, folded = dict(forms), {fold(form): concept for form, concept in forms}
    stems = dict(
        zip(
            analyser.keys([form for form, _ in forms]).tolist(),
            (concept for _, concept in forms),
            strict=True,
        )
    )

    def concept(label: str) -> int | None:
        for known, key in ((uris, label.strip("<>")), (exact, label), (folded, fold(label))):
            if key in known:
                return known[key]
        return stems.get(analyser.keys([label]).item() or -1)

    labels = [
        (row, label)
        for row, document in enumerate(documents)
        for label in (
            document.subjects
            if document.subjects and (uris or not document.keyphrases)
            else document.keyphrases
        )
        or ()
    ]
    found = {label: concept(label) for label in {label for _, label in labels}}
    unknown = Counter(label for _, label in labels if found[label] is None)
    examples = ", ".join(repr(label) for label, _ in unknown.most_common(3))
    if labels and unknown.total() == len(labels):
        raise InputError(
            f"None of the {len(labels):,} labels is in the vocabulary, such as {examples}. Check "
            f"{option('vocabulary')} and {option('language')}."
        )
    if unknown:
        warn(
            f"{unknown.total():,} of {len(labels):,} labels are not in the vocabulary, and are "
            f"left out: {examples}."
        )
    row, column = (
        np.array([(row, found[label]) for row, label in labels if label not in unknown], int)
        .reshape(-1, 2)
        .T
    )
    return matrix(
        np.ones(len(row)), row, column, (len(documents), len(entries))
    ).sign(), unknown.total()
