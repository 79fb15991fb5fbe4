"""What a project gives out: a vocabulary, a table, labels, IOB and a model."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from keyspan import modelstore
from keyspan.annotation import nestor
from keyspan.annotation.project import Project
from keyspan.annotation.training_data import TrainingData
from keyspan.document import Document, Span
from keyspan.errors import InputError, warn
from keyspan.text.matching import locate
from keyspan.text.words import fold
from keyspan.writers import Layout, destination, iob, json_lines, spreadsheet

_UNTYPED = "Untyped"


def export(
    project: Project, what: str, path: Path, part: str = "all", with_tags: bool = False
) -> None:
    """`with_tags` labels the unreviewed documents with the accepted terms in them."""
    if what == "model":
        return _export_model(project, path, with_tags)
    with project.store.reading(), destination(path) as stream:
        if what == "vocabulary":
            spreadsheet.write_rows(
                nestor.rows(project, part), nestor.COLUMNS, stream, Layout(to_file=True)
            )
        elif what == "table":
            spreadsheet.write_rows(*_table(project), stream, Layout(to_file=True))
        elif what == "iob":
            iob.write(_typed_spans(project), stream, project.analyser)
        else:
            for one in _labelled(project, with_tags, required=True):
                values = {"id": one.id, "title": one.title, "text": one.text}
                stream.write(json_lines.line(values | {"keyphrases": one.keyphrases}))


def _export_model(project: Project, folder: Path, with_tags: bool) -> None:
    modelstore.check_destination(folder)
    with project.store.reading():
        data = TrainingData.of(project, _labelled(project, with_tags, required=False))
    if not data.labelled:
        warn("No document is reviewed, so the model only adapts its counts. Try --with-tags.")
    data.model().save(folder)


def _labelled(project: Project, with_tags: bool, required: bool) -> list[Document]:
    labelled = project.labelled()
    phrases: dict[int, list[str]] = defaultdict(list)
    for number, span, _ in project.tagging.longest() if with_tags else ():
        if number not in project.store.reviews:
            field = getattr(project.document(number), span.field)
            phrases[number].append(" ".join(field[span.start : span.end].split()))
    for number, own in phrases.items():
        labelled.append(replace(project.document(number), keyphrases=tuple(dict.fromkeys(own))))
    if required and not labelled:
        raise InputError(
            "There are no labels yet. Review some documents, or accept terms and add --with-tags."
        )
    return labelled


def _table(project: Project) -> tuple[Iterator[dict[str, str]], list[str]]:
    """The input's columns, one for each type, and the reviewed keyphrases."""
    store, tagging = project.store, project.tagging
    originals = [one.fields or {"id": one.id, "title": one.title} for one in store.documents]
    names = list(dict.fromkeys(name for fields in originals for name in fields))
    untyped = [None] if any(tag.type is None for tag in tagging.tags) else []

    def new_column(name: str) -> str:
        while name in names:
            name += " (keyspan)"
        names.append(name)
        return name

    columns = {kind: new_column(kind or _UNTYPED) for kind in (*store.settings.types, *untyped)}
    reviewed = new_column("keyphrases")

    def rows() -> Iterator[dict[str, str]]:
        for number, fields in enumerate(originals):
            added: dict[str, list[str]] = defaultdict(list)
            for tag in tagging.of_document(number):
                added[columns[tag.type]].append(tag.name)
            if review := store.reviews.get(number):
                added[reviewed] += review.keyphrases
            yield spreadsheet.cells({**fields, **added})

    return rows(), names


def _typed_spans(project: Project) -> Iterator[tuple[Document, list[tuple[Span, str]]]]:
    """A review's phrases come first, longest first, and so win where a term overlaps them."""
    store = project.store
    spans: dict[int, list[tuple[Span, str]]] = defaultdict(list)
    for number, review in store.reviews.items():
        [found] = locate(project.analyser.tokens([store.documents[number]]), [review.keyphrases])
        for phrase in sorted(found, key=len, reverse=True):
            term = store.terms.get(project.owners.get(fold(phrase), 0))
            spans[number] += [(span, (term and term.type) or "Keyphrase") for span in found[phrase]]
    for number, span, tag in project.tagging.longest():
        spans[number].append((span, tag.type or _UNTYPED))
    return ((document, spans.get(number, [])) for number, document in enumerate(store.documents))
