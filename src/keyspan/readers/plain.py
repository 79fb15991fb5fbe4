"""Text files, alone or laid out with their keyphrases as the published corpora are."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from keyspan.document import MOST_CHARACTERS, Document
from keyspan.errors import option, warn
from keyspan.readers import annif, columns
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.source import File, Reading

_OPENING = 20_000  # characters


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
        _doubt_prose(file, document.text)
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
        one for one in subjects if one.is_file() and annif.holds_subjects(File(one, str(one)))
    ]
    return [*annifs, path.with_suffix(".key"), keys]


def _doubt_prose(file: File, text: str) -> None:
    """Excel saves a table as "Text (tab delimited)" under .txt."""
    lines = text[:_OPENING].strip().splitlines()[:20]
    if file.options.format or len(lines) < 2:
        return
    for separator in "\t,;|":
        names = lines[0].split(separator)
        alike = len(lines) > 2 and {line.count("\t") for line in lines[:-1]} == {len(names) - 1}
        named = len(lines[0]) < 40 * len(names) and columns.count_known(names, file.options.fields)
        if len(names) > 1 and separator in lines[1] and (named or (separator == "\t" and alike)):
            warn(
                f"{file.name} is read as one document, but looks like a table. Give "
                f"{option('input_format', 'csv')} to read its rows, or "
                f"{option('input_format', 'text')}."
            )
            return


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
