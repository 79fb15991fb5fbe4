"""The documents of a recipe's data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

from keyspan.document import Document
from keyspan.errors import InputError, option
from keyspan.experiments.recipe import DataSet
from keyspan.readers import read
from keyspan.readers.columns import find
from keyspan.readers.records import as_text


class Corpora:
    def __init__(self, data: Mapping[str, DataSet], folder: Path) -> None:
        self._data, self._folder = data, folder
        self._loaded: dict[str, list[Document]] = {}
        self._stamps = {name: self._stamp(name) for name in data}

    def documents(self, names: Sequence[str]) -> list[Document]:
        for name in names:
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
        return [document for name in names for document in self._loaded[name]]

    def stamps(self, names: Sequence[str]) -> list[Any]:
        """Values that change when the data sets do."""
        return [self._stamps[name] for name in names]

    def _stamp(self, name: str) -> list[Any]:
        files = []
        for path in (self._folder / path for path in self._data[name].path):
            if not path.exists():
                raise InputError(
                    f"{path}, of [data.{name}], does not exist. Name the data's folder with "
                    f"{option('data')}."
                )
            files += [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
        changes = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return [asdict(self._data[name]), changes, *map(self._stamp, self._data[name].without)]

    def _load(self, name: str) -> list[Document]:
        data = self._data[name]
        documents = list(
            read(
                *(self._folder / path for path in data.path),
                text_field=data.text_field,
                title_field=data.title_field or None,
                id_field=data.id_field or None,
                keyphrase_field=data.keyphrase_field or None,
                input_format=data.input_format or None,
                encoding=data.encoding or None,
                sheet=data.sheet,
                header_row=None if data.header_row < 0 else data.header_row,
                embedded_keywords=cast(Any, data.embedded_keywords or None),
            )
        )
        if data.years:
            documents = [
                document
                for document in documents
                if data.years[0] <= _year(document) <= data.years[1]
            ]
        documents = documents[
            slice(*(int(bound) if bound else None for bound in data.lines.split(":")))
        ]
        if data.without:
            left_out = {
                mark for document in self.documents(data.without) for mark in _marks(document)
            }
            documents = [
                document for document in documents if left_out.isdisjoint(_marks(document))
            ]
        if not documents:
            raise InputError(
                f"[data.{name}] has no documents. Check its path, lines, years and without."
            )
        if not data.labels:
            return [replace(document, keyphrases=None) for document in documents]
        return list(map(_with_gold_at_head, documents)) if data.gold_at_head else documents


def _marks(document: Document) -> list[str]:
    """Two data sets hold the same paper if its title or its text has the same letters."""
    letters = (
        "".join(filter(str.isalnum, text.lower())) for text in (document.title, document.text)
    )
    return list(filter(None, letters))


def _year(document: Document) -> int:
    year = as_text(document.fields.get(find(document.fields, ["year"]) or ""))
    if not year.isdecimal():
        raise InputError(
            f"Document {document.id!r} has no year to split by. "
            "Give it a year column, or its ThermoML file."
        )
    return int(year)


def _with_gold_at_head(document: Document) -> Document:
    listed = "; ".join(document.keyphrases or ())
    title = f"{document.title}\n\nKeywords: {listed}".lstrip()
    return replace(document, title=title, keeps_keywords=True)
