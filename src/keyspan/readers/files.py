"""Each file to the reader of its format, and what becomes of those that cannot be read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from keyspan.document import Document
from keyspan.errors import InputError, collected_warnings, option, warn
from keyspan.readers import formats, plain
from keyspan.readers.options import ReadOptions
from keyspan.readers.paths import list_files, named_errors
from keyspan.readers.source import File, Reading, check_length
from keyspan.readers.tally import Tally
from keyspan.text.detection import with_file_language

_SINGLE_DOCUMENTS = ("text", "pdf", "docx", "markdown", "html", "jats")

# Files to read, with an error in the place of each folder that cannot be listed.
Listing = Sequence[File | InputError]


@contextmanager
def listed(
    paths: Sequence[str | Path], options: ReadOptions, ignored: Collection[Path]
) -> Iterator[Listing]:
    with ExitStack() as stack:
        files = _without_companions(list_files(paths, stack), ignored)
        yield [replace(file, options=options) if isinstance(file, File) else file for file in files]


def read_files(files: Listing, on_error: str | None, tally: Tally) -> Reading:
    citations = _Citations(files)
    for listed_file in citations.last(files):
        if isinstance(listed_file, InputError):
            if on_error == "stop":
                raise listed_file
            tally.skipped.append(listed_file.message)
            continue
        file, item = replace(listed_file), None  # a copy, so that the listing keeps no notes
        try:
            for item in with_file_language(_read_file(file)):
                if isinstance(item, Document):
                    tally.count(item, file.name)
                yield citations.label(item) if file.ending == ".pdf" else item
        except InputError as error:
            if not file.in_folder and on_error != "skip":
                raise
            if on_error == "stop" and not formats.is_foreign(file):
                raise
            if on_error is None and (item is not None or _is_collection(file)):
                raise InputError(
                    f"{error.message} To go on without it, give {option('on_error', 'skip')}."
                ) from error
            tally.skipped.append(error.message)
        else:
            tally.add(Tally(files=1, first_file=file.name, notes=file.notes))
            if item is None:
                warn(f"{file.name} holds no documents.")


def are_paired(files: Listing) -> bool:
    """Whether there may be PDFs with their ThermoML files, which must be read together."""
    return {".pdf", ".xml"} <= {file.ending for file in files if isinstance(file, File)}


def _is_collection(file: File) -> bool:
    """Tell whether a file is a table or an export, whose loss would be many documents."""
    # A .json or .xml file in a folder is as often some program's settings.
    name = formats.BY_ENDING.get(file.ending)
    return file.ending != ".json" and name not in (None, *_SINGLE_DOCUMENTS)


def _read_file(file: File) -> Reading:
    with named_errors(file):
        for item in formats.reader_of(file)(file):
            try:
                yield check_length(item) if isinstance(item, Document) else item
            except InputError as error:
                raise file.error(error.message) from None


def _without_companions(files: Listing, ignored: Collection[Path]) -> Listing:
    """A file of labels is read with its text, not by itself."""
    paths = [file.path for file in files if isinstance(file, File)]
    taken = [
        *ignored,
        *(
            companion
            for path in paths
            for companion in plain.companions(path)
            if companion.is_file()
        ),
    ]
    unwanted = {path.resolve() for path in taken}
    return [
        file for file in files if not isinstance(file, File) or file.path.resolve() not in unwanted
    ]


class _Citations:
    """The ThermoML files beside PDFs. One with a PDF's DOI gives that PDF its keyphrases."""

    def __init__(self, files: Listing) -> None:
        self._by_doi: dict[str, tuple[File, Document]] = {}
        self._paired: set[File] = set()
        if are_paired(files):
            for file in (
                file for file in files if isinstance(file, File) and file.ending == ".xml"
            ):
                # A fault is reported when the file's own turn comes.
                with suppress(InputError), collected_warnings(), named_errors(file):
                    self._add(file)

    def _add(self, file: File) -> None:
        if formats.format_of(file) == "thermoml":
            (citation,) = _read_file(file)
            assert isinstance(citation, Document)
            # The archive names each file after the end of its DOI.
            self._by_doi[(citation.doi or file.path.stem).lower()] = file, citation

    def last(self, files: Listing) -> Iterator[File | InputError]:
        """The files in order, but citations at the end, and only those without a PDF."""
        waiting = {file: None for file, _ in self._by_doi.values()}
        yield from (file for file in files if file not in waiting)
        yield from (file for file in waiting if file not in self._paired)

    def label(self, article: Document | InputError) -> Document | InputError:
        if isinstance(article, InputError):
            return article
        doi = article.doi.lower()
        match = self._by_doi.get(doi) or self._by_doi.get(doi.partition("/")[2])
        if match is None:
            return article
        file, citation = match
        self._paired.add(file)
        return replace(article, keyphrases=citation.keyphrases, fields=citation.fields)
