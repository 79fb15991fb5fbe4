"""Text files, alone or laid out with their keyphrases as the published corpora are."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from keyspan.document import MOST_CHARACTERS, Document
from keyspan.readers import annif
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    companion = next((path for path in companions(file.path) if path.is_file()), None)
    labels = None if companion is None else File(companion, str(companion), options=file.options)
    if file.ending == ".abstr":
        yield _hulth(file, labels)
    elif labels and labels.ending in (".tsv", ".json"):
        yield annif.with_subjects(Document(file.text(MOST_CHARACTERS), file.id), labels)
    elif labels and labels.ending != ".key":
        yield from _one2set(file, labels)
    else:
        document = Document(file.text(MOST_CHARACTERS), file.id)
        yield replace(document, keyphrases=_key_lines(labels)) if labels else document


def companions(path: Path) -> list[Path]:
    """The files that would hold a text's labels, the preferred one first."""
    if path.suffix == ".abstr":
        return [path.with_suffix(".uncontr"), path.with_suffix(".contr")]
    if path.suffix != ".txt":
        return []
    if path.stem.endswith("src"):
        return [path.with_stem(path.stem.removesuffix("src") + "trg"), path.with_suffix(".key")]
    keys = path.absolute().parent.parent / "keys" / f"{path.stem}.key"
    subjects = (path.with_suffix(ending) for ending in (".tsv", ".json"))
    annifs = [
        subject
        for subject in subjects
        if subject.is_file() and annif.holds_subjects(File(subject, str(subject)))
    ]
    return [*annifs, path.with_suffix(".key"), keys]


def _key_lines(labels: File) -> tuple[str, ...]:
    """Maui's files may give a tab and a number of votes after each phrase."""
    lines = (line.rpartition("\t") for line in labels.text().splitlines())
    return split_keyphrases(
        [start if end.strip().isdigit() and start else f"{start} {end}" for start, _, end in lines]
    )


def _hulth(file: File, labels: File | None) -> Document:
    """The title and the abstract are a line each, wrapped with a tab."""
    text = file.text(MOST_CHARACTERS).replace("\r\n", "\n").replace("\n\t", " ")
    title, _, abstract = text.strip().partition("\n")
    keyphrases = split_keyphrases(labels.text().split(";")) if labels else None
    return Document(abstract, file.id, title, keyphrases)


def _one2set(file: File, labels: File) -> Reading:
    for number, (source, target) in enumerate(zip_longest(file.lines(), labels.lines()), 1):
        if source is None or target is None:
            if (source or target).strip():
                problem = f"only one of it and {labels.name} has this line. Make them equally long."
                yield file.error(problem, f"line {number}")
            continue
        title, _, text = source.rpartition("<eos>")
        keyphrases = split_keyphrases(target.replace("<peos>", "").split(";"))
        yield Document(text.strip(), file.row_id(number), title.strip(), keyphrases)
