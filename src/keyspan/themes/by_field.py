"""Finding the field that the documents are divided by, under the name that each file gives it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from keyspan.document import Document
from keyspan.errors import OptionError, option, warn
from keyspan.readers.cells.conventions import Evidence, date_evidence, written_cells
from keyspan.readers.cells.dates import holds_dates
from keyspan.readers.cells.values import names_a_time, text_of
from keyspan.readers.columns import find, plain

# As databases and reference managers call the time of publication. An earlier name wins.
_USUAL_NAMES = (
    *("year", "pubyear", "publicationyear", "yearpublished", "yearofpublication", "py"),
    *("coverdate", "prismcoverdate", "publicationdate", "pubdate", "datepublished"),
    *("dateofpublication", "publisheddate", "published", "issued", "date"),
)
_NO_FILE = "The given documents"


class Cell(NamedTuple):
    """A document's value of the field, and where it stands."""

    text: str
    column: str
    source: str
    record: str


class _Record(NamedTuple):
    source: str
    id: str
    cells: dict[str, str]  # of the columns that could be meant


class ByField:
    """Collects the cells that could be meant, as the choice depends on all of a file's records."""

    def __init__(self, asked: str | None) -> None:
        self._asked = asked
        self._is_year = asked is None or plain(asked) == "year"
        self._records: list[_Record] = []
        self._could_be_meant: dict[str, bool] = {}  # for every column

    def add(self, document: Document) -> None:
        cells = {}
        for column, cell in document.fields.items():
            if column not in self._could_be_meant:
                is_named = plain(column) in (plain(self._asked or "year"), *_USUAL_NAMES)
                self._could_be_meant[column] = is_named or names_a_time(column)
            if self._could_be_meant[column]:
                cells[column] = text_of(cell)
        self._records.append(_Record(document.source or _NO_FILE, document.id, cells))

    def chosen(self) -> tuple[str | None, list[Cell], dict[str, Evidence]]:
        """Return the field's name, each added document's cell, and each file's order of dates."""
        by_source = defaultdict(list)
        for record in self._records:
            by_source[record.source].append(record.cells)
        tables = {source: written_cells(records) for source, records in by_source.items()}
        columns = {source: self._columns_in(source, table) for source, table in tables.items()}
        cells = [_first_filled(record, columns[record.source]) for record in self._records]
        name = next((cell.column for cell in cells if cell.text), None)
        if self._asked and not (name := find(self._could_be_meant, [self._asked]) or name):
            raise OptionError(
                f"There is no field {self._asked!r}. Give {option('by')} one of: "
                f"{', '.join(list(self._could_be_meant)[:100])}."
            )
        return name, cells, {source: date_evidence(table) for source, table in tables.items()}

    def _columns_in(self, source: str, table: Mapping[str, Counter[str]]) -> list[str]:
        """Return the columns of one file that hold the field, the best first."""
        if not self._is_year:
            return [column for column in table if plain(column) == plain(self._asked or "")]
        dated = [column for column, cells in table.items() if _has_dates(cells)]
        usual = [column for name in _USUAL_NAMES for column in dated if plain(column) == name]
        if self._asked:
            return usual or [column for column in table if plain(column) == "year"]
        if not usual and len(dated) > 1:
            warn(
                f"{source} has several dates and is in no trend. Give {option('by')} one of: "
                f"{', '.join(dated)}."
            )
            return []
        return usual or dated


def _has_dates(cells: Mapping[str, int]) -> bool:
    """Tell whether a column holds dates, apart from words such as "n.d." that stand for none."""
    numbered = {cell: count for cell, count in cells.items() if any(map(str.isdigit, cell))}
    return holds_dates("date", numbered)


def _first_filled(record: _Record, columns: Sequence[str]) -> Cell:
    column = next((column for column in columns if record.cells.get(column)), "")
    return Cell(record.cells.get(column, ""), column, record.source, record.id)
