"""What a project gives out: a vocabulary, tables, labels, IOB and a model."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyspan.document import Document, Span
from keyspan.errors import InputError, option, warn
from keyspan.pipeline import modelstore
from keyspan.readers.entry import ROLES
from keyspan.text.matching import locate
from keyspan.workbench.dimensions import TAGS
from keyspan.workbench.originals import Originals
from keyspan.workbench.pivot import Pivot, Question
from keyspan.workbench.project import Project
from keyspan.workbench.skos import as_skos
from keyspan.workbench.training_data import TrainingData
from keyspan.workbench.vocabulary_table import vocabulary_table
from keyspan.writers import Layout, destination, iob, json_lines, spreadsheet

_UNTYPED = "Untyped"


def export(
    project: Project,
    what: str,
    path: Path,
    part: str = "all",
    with_tags: bool = False,
    question: Question | None = None,
    base_uri: str = "",
) -> None:
    """`with_tags` labels the unreviewed documents with the accepted terms in them."""
    if what == "model":
        return _export_model(project, path, with_tags)
    with project.store.reading(), destination(path) as stream:
        if what == "vocabulary":
            spreadsheet.write_rows(*vocabulary_table(project, part), stream, Layout(to_file=True))
        elif what == "skos":
            stream.write(as_skos(project, path, base_uri))
        elif what == "table":
            spreadsheet.write_rows(*_table(project), stream, Layout(to_file=True))
        elif what == "triples":
            spreadsheet.write_cells(_triples(project), stream)
        elif what == "pivot":
            spreadsheet.write_cells(Pivot(project, question or Question(TAGS)).table(), stream)
        elif what == "iob":
            iob.write(_typed_spans(project), stream, project.analyser)
        else:
            for document in _labelled(project, with_tags, required=True).values():
                values = {"id": document.id, "title": document.title, "text": document.text}
                stream.write(json_lines.line(values | {"keyphrases": document.keyphrases}))


def _export_model(project: Project, folder: Path, with_tags: bool) -> None:
    modelstore.check_destination(folder)
    with project.store.reading():
        data = TrainingData.of(project, _labelled(project, with_tags, required=False))
    if not data.labelled:
        warn(
            "No document is reviewed, so the model only adapts its counts. Add "
            f"{option('with_tags')}."
        )
    data.model().save(folder)


def _labelled(project: Project, with_tags: bool, required: bool) -> dict[int, Document]:
    labelled, documents = project.labelled(), project.documents
    phrases: dict[int, list[str]] = defaultdict(list)
    for number, span, _ in project.tagging.spans() if with_tags else ():
        if number not in labelled:
            field = getattr(documents[number], span.field)
            phrases[number].append(" ".join(field[span.start : span.end].split()))
    for number, own in phrases.items():
        labelled[number] = replace(documents[number], keyphrases=tuple(dict.fromkeys(own)))
    if required and not labelled:
        raise InputError(
            "There are no labels yet. Review some documents, or accept terms and add "
            f"{option('with_tags')}."
        )
    return labelled


def _new_column(name: str, names: list[str]) -> str:
    while name in names:
        name += " (keyspan)"
    names.append(name)
    return name


def _table(project: Project) -> tuple[Iterator[dict[str, str]], list[str]]:
    """Return the input's columns, one for each type, the denied tags, the reviews and the file."""
    tagging, originals = project.tagging, Originals(project)
    names = originals.names
    untyped = [None] if any(tag.type is None for tag in tagging.tags) else []
    kinds = (*project.store.settings.types, *untyped)
    columns = {kind: _new_column(kind or _UNTYPED, names) for kind in kinds}
    denied = _new_column("Denied", names) if len(tagging.denied[0]) else ""
    reviewed, source = _new_column("keyphrases", names), _new_column("Source file", names)
    unread = _new_column("Not read", names) if originals.unread else ""
    added: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for pairs, column in ((tagging.counted, ""), (tagging.denied, denied)):
        for number, tag_number in zip(*(column.tolist() for column in pairs), strict=True):
            tag = tagging.tags[tag_number]
            added[number][column or columns[tag.type]].append(tag.name)
    for number, review in project.reviews.items():
        added[number][reviewed] += review.keyphrases
    for number, cells in originals.unread.items():
        added[number][unread] = cells
    files = {number: imported.name for imported, entries in project.tables for number in entries}
    rows = (
        spreadsheet.cells({**own, **added[number], source: files[number]})
        for number, own in originals.cells.items()
    )
    return rows, names


def _triples(project: Project) -> Iterator[list[str]]:
    """Yield a row for each triple, after its document's own cells."""
    originals = Originals(project)
    own, tags = originals.names.copy(), ["", *(tag.name for tag in project.tagging.tags)]
    yield [*own, *(_new_column(role, originals.names) for role in ROLES)]
    for number, *triple in zip(*(triple.tolist() for triple in project.triples), strict=True):
        cells = spreadsheet.cells(originals.cells[number])
        yield [*(cells.get(name, "") for name in own), *(tags[tag] for tag in triple)]


def _typed_spans(project: Project) -> Iterator[tuple[Document, list[tuple[Span, str]]]]:
    """A review's phrases come first, longest first, and so win where a term overlaps them."""
    documents = project.documents
    spans: dict[int, list[tuple[Span, str]]] = defaultdict(list)
    for number, review in project.reviews.items():
        [found] = locate(project.analyser.tokens([documents[number]]), [review.keyphrases])
        for phrase in sorted(found, key=len, reverse=True):
            term = project.index.owner(phrase)
            spans[number] += [(span, (term and term.type) or "Keyphrase") for span in found[phrase]]
    for number, span, tag in project.tagging.spans():
        spans[number].append((span, tag.type or _UNTYPED))
    return (
        (documents[number], spans.get(number, []))
        for number in np.flatnonzero(project.present).tolist()
    )
