"""keyspan inspect"""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from keyspan.cli import options, reading
from keyspan.cli.progress import printable, say
from keyspan.document import Document
from keyspan.errors import InputError

if TYPE_CHECKING:
    from keyspan.readers.tally import Tally

_SHOWN = 160  # characters of a value


@reading.with_options
def inspect(
    context: typer.Context,
    inputs: options.Inputs,
    first: Annotated[int, typer.Option("-n", min=0, help="Records to show of each file.")] = 3,
) -> None:
    """Show how each file will be read, and its first records."""
    from keyspan.readers.files import listed, read_files
    from keyspan.readers.tally import Tally

    reader = reading.configured(context)
    total, failed = Tally(), False
    with listed(inputs, reader.options, ()) as files:
        for file in files:
            tally, labelled, shown = Tally(), 0, list[Document]()
            try:
                for document in reader.documents(read_files([file], reader.on_error, tally)):
                    labelled += bool(document.keyphrases)
                    if len(shown) < first:
                        shown.append(document)
            except InputError as error:
                say(f"Error: {error.message}")
                failed = True
                continue
            total.add(tally)
            if tally.files:
                print(printable("\n".join(_described(tally, labelled, shown))), end="\n\n")
    total.report()
    if total.files > 1:
        reading.summarise(total)
    if failed:
        sys.exit(1)


def _described(tally: "Tally", labelled: int, shown: list[Document]) -> Iterator[str]:
    from keyspan.readers.tally import TOPICS

    yield tally.first_file
    for topic in TOPICS:
        if topic in tally.notes:
            yield f"  {topic:12}{', '.join(tally.notes[topic])}"
    counts = {
        "with keyphrases": labelled,
        "with only a title": tally.title_only,
        "empty": tally.empty,
    }
    kinds = "".join(f"; {count:,} {what}" for what, count in counts.items() if count)
    yield f"  {'records':12}{tally.documents:,}{kinds}"
    for document in shown:
        yield f"\n  {_cut(document.id)}"
        yield from (f"    {name:13}{_cut(value)}" for name, value in _parts(document) if value)


def _parts(document: Document) -> Iterator[tuple[str, str]]:
    index_terms = document.fields.get("index_terms")
    yield "title", document.title
    yield "text", document.text.strip() or "(empty)"
    yield "keyphrases", "; ".join(document.keyphrases or ())
    yield "index terms", "; ".join(index_terms) if isinstance(index_terms, tuple) else ""
    yield "year", str(document.fields.get("year") or "")
    yield "DOI", document.doi


def _cut(text: str) -> str:
    return " ".join(text[:_SHOWN].split()) + "..." * (len(text) > _SHOWN)
