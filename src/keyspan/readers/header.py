"""Which row of a table is its header, when a title or notes may stand above it."""

import re
from collections import Counter
from collections.abc import Sequence

from keyspan.readers import columns
from keyspan.readers.options import Fields
from keyspan.readers.records import as_text

_HEADING_WORD = re.compile(
    r"text|desc|note|comment|remark|summary|narrative|detail|statement|title|abstract|request"
    r"|order|report|done|performed|found|taken|mode",
    re.IGNORECASE,
)
Row = Sequence[object]
_MOST_ROWS_ABOVE = 30


def find_header(rows: Sequence[Row], fields: Fields) -> int | None:
    """The row that is most like column names; failing any, the first that spans the table."""
    filled = {index: cells(row) for index, row in enumerate(rows) if width(row)}
    if not filled:
        return None
    table = list(filled.values())
    usual = Counter(map(len, table)).most_common(1)[0][0]

    def likeness(place: int) -> tuple[float, int]:
        row = table[place]
        if len(row) < usual and not columns.surely_names_text(row, fields):
            return 0.5 if columns.names_text(row, fields) else -1, 0
        known = columns.count_known(row, fields)
        contrast = _heads_numbers(row, table[place + 1 :])
        # A row that has others like it above must earn its place, as data can say "notes" too.
        if above := [earlier for earlier in table[:place] if _fullness(earlier) >= _fullness(row)]:
            if looks_like_data(row) or not columns.names_text(row, fields):
                return -1, 0
            stands_out = usual == 1 or contrast or all(map(looks_like_data, above))
            if known < 2 and not (len(above) <= 2 and stands_out):
                return -1, 0
        score = (
            2 * known + contrast + 0.1 * all(row[1:]) - 0.2 * (len(row) > 1 == sum(map(bool, row)))
        )
        return score / (2 if looks_like_data(row) else 1), -columns.text_rank(row, fields)

    return list(filled)[max(range(min(len(table), _MOST_ROWS_ABOVE)), key=likeness)]


def width(row: Row) -> int:
    """The number of cells up to the last one that holds anything."""
    return next((end for end in range(len(row), 0, -1) if as_text(row[end - 1]).strip()), 0)


def cells(row: Row) -> list[str]:
    return [as_text(cell).strip() for cell in row[: width(row)]]


def column_names(header: Row) -> list[str]:
    """Distinct names, also for columns without one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells(header), 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def looks_like_data(names: Sequence[str]) -> bool:
    numbers = sum(bool(name) and not any(map(str.isalpha, name)) for name in names)
    return 3 * numbers >= len(names) or (len(names) < 3 and len(names[-1][:200].split()) > 2)


def could_be_a_note(names: Sequence[str]) -> bool:
    """Tell whether the head of a single column, such as "pump leaking", could be its first row."""
    return len(names) == 1 and " " in names[0] and not _HEADING_WORD.search(names[0])


def _fullness(row: Sequence[str]) -> int:
    """The first cell does not count, as a header may leave that of an index empty."""
    return sum(map(bool, row[1:]))


def _heads_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a cell without digits stands above a column of numbers, codes or dates."""
    for place, name in enumerate(row):
        values = [
            lower_row[place]
            for lower_row in below[:20]
            if place < len(lower_row) and lower_row[place]
        ]
        if name and values and not _has_digit(name) and all(map(_has_digit, values)):
            return True
    return False


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text[:30]))
