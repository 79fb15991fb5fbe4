"""The tables that databases and reference managers export, known by their columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyspan.errors import InputError
from keyspan.readers.columns import Record, UsualNames
from keyspan.readers.exports.entries import bare_doi, year_in
from keyspan.readers.exports.keywords import is_placeholder, separate
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.records import Placed, as_text


@dataclass(frozen=True)
class Export:
    title: str
    marks: tuple[str, ...]  # columns of which any two tell the export
    usual: UsualNames
    index_terms: str
    year: str
    doi: str = "DOI"
    mixes_terms: bool = False  # whether its keywords may be a database's, from an import

    def with_added(self, names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*names, "index_terms", "year", "doi"]))

    def complete(self, placed: Placed) -> Placed:
        """Adds the fields that all bibliographies have."""
        place, row = placed
        if isinstance(row, InputError):
            return placed
        blanked = {
            name: ""
            for name in (*self.usual.text, *self.usual.keyphrases)
            if name in row and is_placeholder(as_text(row[name]))
        }
        index_terms = list(split_keyphrases(as_text(row.get(self.index_terms)).split(";")))
        if self.mixes_terms and (imported := self._imported_index_terms(row)):
            index_terms += imported
            blanked[self.usual.keyphrases[0]] = ""
        added = {
            "index_terms": tuple(term for term in index_terms if not is_placeholder(term)),
            "year": year_in(row.get(self.year)),
            "doi": bare_doi(as_text(row.get(self.doi))),
        }
        return place, {**row, **blanked, **{name: row.get(name, added[name]) for name in added}}

    def _imported_index_terms(self, row: Record) -> list[str]:
        return separate(split_keyphrases(as_text(row.get(self.usual.keyphrases[0])))).index_terms


_EXPORTS = (
    Export(
        "Web of Science",
        ("TI", "UT", "DE", "PY"),
        UsualNames(("AB",), ("TI",), ("UT", "DI"), ("DE",)),
        "ID",
        "PY",
        "DI",
    ),
    Export(
        "Web of Science",
        ("Article Title", "UT (Unique WOS ID)", "Keywords Plus"),
        UsualNames(
            ("Abstract",), ("Article Title",), ("UT (Unique WOS ID)", "DOI"), ("Author Keywords",)
        ),
        "Keywords Plus",
        "Publication Year",
    ),
    Export(
        "Scopus",
        ("EID", "Source title", "Index Keywords"),
        UsualNames(("Abstract",), ("Title",), ("DOI",), ("Author Keywords",)),
        "Index Keywords",
        "Year",
    ),
    Export(
        "Zotero",
        ("Item Type", "Abstract Note", "Manual Tags"),
        UsualNames(("Abstract Note",), ("Title",), ("DOI",), ("Manual Tags",)),
        "Automatic Tags",
        "Publication Year",
        mixes_terms=True,
    ),
    Export(
        "RefWorks",
        ("Title Primary", "Authors, Primary", "Periodical Full"),
        UsualNames(("Abstract",), ("Title Primary",), ("DOI",), ("Keywords",)),
        "",
        "Pub Year",
        mixes_terms=True,
    ),
    Export(
        "Rayyan",
        ("pubmed_id", "pmc_id"),
        UsualNames(("abstract",), ("title",), ("key",), ("keywords",)),
        "",
        "year",
        "doi",
        mixes_terms=True,
    ),
    Export(
        "Abstrackr",
        ("(internal) id", "(source) id"),
        UsualNames(("abstract",), ("title",), ("(internal) id",), ("keywords",)),
        "",
        "year",
        mixes_terms=True,
    ),
    Export(
        "Cochrane",
        ("CENTRAL ID", "Cochrane Review Group Code", "Cochrane Review ID"),
        UsualNames(("Abstract",), ("Title",), ("DOI",), ()),
        "Keywords",
        "Year",
    ),
    Export(
        "PubMed",
        ("NIHMS ID", "Journal/Book"),
        UsualNames(("Abstract",), ("Title",), ("PMID",), ()),
        "",
        "Publication Year",
    ),
)


def recognise(names: Sequence[str]) -> Export | None:
    return next((export for export in _EXPORTS if len(set(export.marks) & set(names)) > 1), None)
