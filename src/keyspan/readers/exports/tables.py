"""The tables that databases and reference managers export, known by their columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyspan.errors import InputError
from keyspan.readers.columns import UsualNames
from keyspan.readers.exports.entries import bare_doi, year_in
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.records import Placed, as_text

_NO_ABSTRACT = "[No abstract available]"


@dataclass(frozen=True)
class Export:
    title: str
    marks: tuple[str, ...]  # columns of which any two tell the export
    usual: UsualNames
    index_terms: str
    year: str
    doi: str = "DOI"

    def with_added(self, names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*names, "index_terms", "year", "doi"]))

    def complete(self, placed: Placed) -> Placed:
        """Adds the fields that all bibliographies have."""
        place, row = placed
        if isinstance(row, InputError):
            return placed
        added = {
            "index_terms": split_keyphrases(as_text(row.get(self.index_terms)).split(";")),
            "year": year_in(row.get(self.year)),
            "doi": bare_doi(as_text(row.get(self.doi))),
        }
        blanked = {name: "" for name in self.usual.text if row.get(name) == _NO_ABSTRACT}
        return place, {**row, **blanked, **{name: row.get(name, added[name]) for name in added}}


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
    ),
)


def recognise(names: Sequence[str]) -> Export | None:
    return next((one for one in _EXPORTS if len(set(one.marks) & set(names)) > 1), None)
