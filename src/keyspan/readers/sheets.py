"""A workbook's sheets as tables, and which of them hold the documents."""

import re
from collections.abc import Sequence
from functools import cached_property

from keyspan.errors import option, warn
from keyspan.readers import columns, grid
from keyspan.readers.header import Row, looks_like_data, width
from keyspan.readers.records import SAMPLE_ROWS
from keyspan.readers.source import File

_ASIDE_TITLE = re.compile(
    r"\b(?:legend\w*|légende|leyenda|key|codes|look ?ups?|glossary|abbreviations|dictionary|cover"
    r"|read ?me|instructions|about|help|info|summary|contents|metadata|parameters)\b",
    re.IGNORECASE,
)
_LEGEND_KEYS = ("abbreviation", "abbr", "acronym", "symbol", "key", "field", "column", "variable")
_MOST_LEGEND_COLUMNS = 3
_MOST_COVER_ROWS = 15


class Sheet:
    """The rows of a sheet that hold anything, with their numbers."""

    def __init__(self, file: File, title: str, rows: Sequence[tuple[int, Row]]) -> None:
        self.title = title
        self.rows = rows
        self._fields = file.options.fields
        start = [row for _, row in rows[:SAMPLE_ROWS]]
        self.header_index, self.names = grid.header_of(start, file.options)
        self.sample = start[self.header_index + 1 :]
        self.plain_names = set(map(columns.plain, self.names))

    @cached_property
    def prose_columns(self) -> list[int]:
        return [
            column
            for column in range(max(map(width, self.sample), default=0))
            if columns.is_prose([row[column] for row in self.sample])
        ]

    @property
    def holds_text(self) -> bool:
        named = columns.names_text(self.names, self._fields)
        return bool(self.sample) and (named or bool(self.prose_columns))

    @property
    def surely_holds_text(self) -> bool:
        return bool(self.sample) and columns.surely_names_text(self.names, self._fields)

    @property
    def signs_of_an_aside(self) -> int:
        """How many of its title, its header and its shape are those of a legend or a cover."""
        first_name = columns.plain(self.names[0]) if self.names else ""
        is_legend = len(self.names) <= _MOST_LEGEND_COLUMNS and (
            first_name in _LEGEND_KEYS or first_name.endswith("code")
        )
        is_cover = (
            len(self.rows) <= _MOST_COVER_ROWS
            and not columns.count_known(self.names, self._fields)
            and (len(self.sample) < 2 or looks_like_data(self.names))
        )
        return bool(_ASIDE_TITLE.search(self.title.replace("_", " "))) + is_legend + is_cover

    def continues(self, other: "Sheet") -> bool:
        """Tell whether this is more of the other's table, such as its next month."""
        if self.signs_of_an_aside:
            return self.plain_names == other.plain_names
        shared = self.plain_names & other.plain_names
        return 2 * len(shared) > len(self.plain_names | other.plain_names)


def of_documents(file: File, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Return the sheets of the table of documents, or refuse if several tables could be it."""
    with_text = [sheet for sheet in sheets if sheet.holds_text] or sheets
    if file.options.fields.text:
        with_text = [sheet for sheet in with_text if sheet.surely_holds_text] or with_text
    main = max(
        with_text,
        key=lambda sheet: (-sheet.signs_of_an_aside, sheet.surely_holds_text, len(sheet.rows)),
    )
    chosen = [
        sheet
        for sheet in sheets
        if sheet is main
        or sheet.continues(main)
        or (main.surely_holds_text and sheet.surely_holds_text and not sheet.signs_of_an_aside)
    ]
    if rivals := [sheet for sheet in with_text if sheet not in chosen and _rivals(sheet, chosen)]:
        listing = "; ".join(map(_described, [main, *rivals]))
        raise file.error(
            f"cannot tell which sheet holds the documents: {listing}. Choose one or more with "
            f"{option('sheet')}."
        )
    if left_out := [repr(sheet.title) for sheet in sheets if sheet not in chosen]:
        warn(
            f"{file.name}: left out sheet {', '.join(left_out)}, whose columns are not those of "
            f"{main.title!r}. Choose sheets with {option('sheet')}."
        )
    return chosen


def _rivals(sheet: Sheet, chosen: Sequence[Sheet]) -> bool:
    """Tell whether a sheet of other columns could as well be the one that is meant."""
    if not sheet.surely_holds_text and any(other.surely_holds_text for other in chosen):
        return False
    is_longer = len(sheet.rows) > sum(len(other.rows) for other in chosen)
    return sheet.signs_of_an_aside < (2 if is_longer else 1)


def _described(sheet: Sheet) -> str:
    return (
        f"{sheet.title!r} has the columns {', '.join(repr(name[:40]) for name in sheet.names[:8])}"
    )
