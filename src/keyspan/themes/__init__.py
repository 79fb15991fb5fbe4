"""From a corpus to its themes and trends."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from keyspan.api.model import Model, load
from keyspan.arrays import Floats, Ints
from keyspan.document import Document
from keyspan.errors import InputError, OptionError, option, require, warn
from keyspan.pipeline.matrices import matrix
from keyspan.pipeline.storage import default_pipeline
from keyspan.readers import Source, as_documents
from keyspan.readers.cells.dates import DATE_ORDERS
from keyspan.readers.reader import Reader
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser
from keyspan.text.detection import AUTO, corpus_language
from keyspan.text.lang import language_code
from keyspan.themes.division import Division, divide
from keyspan.themes.phrases import Phrase, find_usage
from keyspan.themes.records import Corpus, gather
from keyspan.themes.report import CorpusPhrase, Theme
from keyspan.themes.saving import Themes

_IN_A_NAME = 3


def find_themes(
    documents: Source,
    *,
    by: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
    author_keywords: bool = False,
    model: Model | str | Path | None = None,
    language: str | None = None,
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrase_field: str | None = None,
    jobs: int = 1,
    announce: Callable[[str], None] = lambda step: None,
) -> Themes:
    """Find what a corpus is about, and what in it is rising.

    Args:
        documents, jobs: As for `Model.pipe`. A record with a known DOI or title counts once.
        by: The field of a year, a date or a group, for trends. By default the year of publication,
            or else a table's only date.
        dates: Whether the day or the month comes first, for files whose own dates do not tell.
        author_keywords: Whether the documents' own keyphrases join the extracted ones.
        model: What extracts them: a model, or its name or folder.
        language: The language of the documents. By default it is detected.
        text_field, title_field, id_field, keyphrase_field: As for `read`.
        announce: Called with the name of each step as it begins.

    Returns:
        The themes, the largest first, with the phrases. Its `save` writes a page or a table.

    Raises:
        InputError: A document cannot be read, its date is ambiguous, or too few share a keyphrase.
        OptionError: No document has the field `by`.

    Example:
        >>> notes = ["fuel pump leaking", "fuel pump noisy", "door hinge bent", "door hinge loose"]
        >>> sorted(one.phrases[0] for one in keyspan.find_themes(notes * 3).themes)
        ['door hinge', 'fuel pump']
    """
    require("igraph", "themes")
    from keyspan.themes.clustering import NONE, cluster
    from keyspan.themes.layout import positions
    from keyspan.themes.trends import find_trends

    if dates not in (None, *DATE_ORDERS):
        raise OptionError(f"{option('dates')} is {dates!r}. Choose 'dmy' or 'mdy'.")
    extractor = model if isinstance(model, Model) else load(model, language=language)
    reader = Reader.of(text_field, title_field, id_field, keyphrase_field)
    corpus, workers = gather(as_documents(documents, reader), by), Workers(jobs)
    if not corpus.documents:
        raise InputError(f"There is no text to find themes in. Check {option('text_field')}.")
    division = divide(corpus.cells, corpus.date_evidence, dates or "")
    code = (
        corpus_language(corpus.documents)[0]
        if language in (None, AUTO)
        else language_code(str(language))
    )
    analyser = default_pipeline(code).analyser
    announce("Finding keyphrases")
    # The themes are found in an order of the texts' own, so that the files' order changes nothing.
    order = np.array(
        sorted(range(len(corpus.documents)), key=lambda n: _content(corpus.documents[n]))
    )
    ordered = [corpus.documents[place] for place in order]
    found = (own for _, own in extractor.pipe(ordered, absent=0, jobs=jobs))
    usage = find_usage(ordered, found, author_keywords, analyser, workers)
    if len(usage.phrases) < 2:
        raise InputError(
            f"The {len(corpus.documents):,} documents share too few keyphrases to make themes. "
            "Give more of them."
        )
    announce("Finding themes")
    clusters, given = cluster(usage), np.argsort(order)
    usage = replace(usage, chosen=usage.chosen[given], mentioned=usage.mentioned[given])
    clusters = replace(
        clusters, of_document=clusters.of_document[given], typicality=clusters.typicality[given]
    )
    rows = np.flatnonzero(clusters.of_document != NONE)
    members = matrix(
        np.ones(len(rows)),
        rows,
        clusters.of_document[rows],
        (len(corpus.documents), clusters.of_document.max() + 1),
    )

    def counted(having: csr_array) -> list[tuple[int, ...]]:
        return list(map(tuple, (having.T @ division.members).toarray().astype(int).tolist()))

    inside = (usage.chosen.T @ members).toarray()[np.arange(len(usage.phrases)), clusters.of_phrase]
    telling = inside**2 / usage.chosen.sum(axis=0)
    themes = []
    for index, (counts, trends) in enumerate(
        zip(counted(members), find_trends(members, division), strict=True)
    ):
        own = [
            usage.phrases[phrase]
            for phrase in _best(np.flatnonzero(clusters.of_phrase == index), telling)
        ]
        places = _best(np.flatnonzero(clusters.of_document == index), clusters.typicality)
        ids = tuple(corpus.documents[place].id for place in places)
        themes.append(
            Theme(
                _name(own, analyser),
                tuple(phrase.name for phrase in own),
                ids,
                counts,
                tuple(trends),
                tuple(places),
            )
        )

    weights = (usage.mentioned + usage.chosen).tocsc()
    described = zip(
        usage.phrases,
        positions(clusters.links, clusters.of_phrase).round(4).tolist(),
        counted(usage.mentioned),
        find_trends(usage.mentioned, division),
        strict=True,
    )
    phrases = []
    for index, (phrase, (x, y), counts, trends) in enumerate(described):
        cells = slice(*weights.indptr[index : index + 2])
        having = weights.indices[cells]
        best = having[np.argsort(-weights.data[cells] - clusters.typicality[having], kind="stable")]
        theme, examples = int(clusters.of_phrase[index]), tuple(best.tolist())
        phrases.append(
            CorpusPhrase(*phrase, theme, len(having), x, y, counts, tuple(trends), examples)
        )
    pairs = clusters.links.tocoo()
    sizes = division.members.sum(axis=0).astype(int).tolist()
    return Themes(
        tuple(themes),
        tuple(phrases),
        tuple(
            zip(
                pairs.row.tolist(),
                pairs.col.tolist(),
                pairs.data.astype(float).round(3).tolist(),
                strict=True,
            )
        ),
        tuple(corpus.documents),
        corpus.by,
        division.in_time,
        dict(zip(division.names, sizes, strict=True)),
        tuple(division.of_document.tolist()),
        _left_out(corpus, division, len(corpus.documents) - len(rows)),
    )


def _content(document: Document) -> tuple[str, str]:
    return document.title, document.text


def _best(places: Ints, scores: Floats) -> list[int]:
    return places[np.argsort(-scores[places], kind="stable")].tolist()


def _name(phrases: Sequence[Phrase], analyser: Analyser) -> str:
    """Its most telling phrases, of which none has only words that the name has already."""
    parts: list[str] = []
    said: set[int] = set()
    for phrase, variants in phrases[: 10 * _IN_A_NAME]:
        words = set(analyser.keys(phrase.replace("-", " ").split()).tolist())
        if len(parts) < _IN_A_NAME and 2 * len(words & said) <= len(words) - 1 + (len(parts) == 0):
            parts.append(phrase)
            said |= words | set(analyser.keys(variants).tolist())
    return ", ".join(parts)


def _left_out(corpus: Corpus, division: Division, without_theme: int) -> dict[str, int]:
    groups = division.of_document
    counts = {
        "duplicates": corpus.duplicates,
        "empty": corpus.empty,
        "without_text": sum(not document.text.strip() for document in corpus.documents),
        "without_value": int((groups < 0).sum()) - division.far_dates if corpus.by else 0,
        "far_dates": division.far_dates,
        "without_theme": without_theme,
    }
    if corpus.by and len(set(groups[groups >= 0].tolist())) == 1:
        warn(f"All documents have the same period or group of {corpus.by}, so there are no trends.")
    if counts["without_value"] > len(groups) / 5:
        warn(
            f"{counts['without_value']:,} of {len(groups):,} documents have no {corpus.by}"
            + (" that can be read. Write dates as 2024-12-31." if division.in_time else ".")
            + " They are in no trend."
        )
    return counts
