"""The entries of a vocabulary that has columns: a table's rows, or dicts."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from keyspan.errors import InputError, option
from keyspan.readers.columns import find, plain
from keyspan.readers.entry import ROLES, Entry, State
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.records import as_text, is_missing
from keyspan.readers.source import File

# In the column NE of Nestor's files.
NESTOR_REJECTED, NESTOR_UNTYPED = "X", "U"
# In the column notes, which Nestor keeps. It would drop a further column.
ONLY_FOR_NESTOR = "as Nestor spells it; keyspan passes over this row"
_GUARDED_FORMULA = re.compile(r"^'(?=\s*[-=+@＝＋－＠])")
_LABEL_NAMES = (
    *("label", "preferred", "preferredname", "preferredterm", "canonical", "alias"),
    *("name", "term", "phrase", "keyphrase", "keyword", "tokens"),
    *("terms", "phrases", "keyphrases", "keywords"),
)
HEADINGS = (*_LABEL_NAMES, "uri")
_LABEL_IN = re.compile("label([a-z]{2})")
_VARIANT_NAMES = ("variants", "variant", "synonyms", "synonym", "aliases")
_TYPE_NAMES = ("type", "category", "class", "ne")
_MOST_ROWS_ABOVE = 30

FilledRow = tuple[str, list[str]]  # its place, and its cells


def header_index(rows: Sequence[FilledRow]) -> int | None:
    """Return the index of the row that names the columns, if there is one."""
    known = {
        index: sum(bool(find(row, names)) for names in (_VARIANT_NAMES, _TYPE_NAMES))
        for index, (_, row) in enumerate(rows[:_MOST_ROWS_ABOVE])
        if find(row, HEADINGS)
    }
    index = max(known, key=known.__getitem__, default=None)
    # In a single column, "label" or "name" below other phrases is a phrase itself.
    if index and all(len(row) == 1 for _, row in rows):
        return index if rows[index][1][0].lower() in ("phrase", "term") and index < 3 else None
    return index


def heads_a_vocabulary(names: Collection[str]) -> bool:
    """Tell whether these are surely the columns of Nestor's file, or of a list with variants."""
    is_nestors = find(names, ["tokens"]) and find(names, ["ne"])
    return bool(is_nestors or (find(names, ["phrase", "term"]) and find(names, _VARIANT_NAMES)))


def row_entries(file: File, rows: Sequence[FilledRow], language: str) -> Iterator[Entry]:
    """Yield the entries of the rows, of which the first is the header."""
    (_, header), *body = rows
    names = [plain(name) for name in header]
    if not find(names, _label_names(language)):
        languages = [match[1] for match in map(_LABEL_IN.fullmatch, names) if match]
        raise file.error(
            f"there is no column label_{language}. Its labels are in: "
            f"{', '.join(languages) or 'none'}. Give one of those with {option('language')}."
        )
    for place, row in body:
        if len(row) > len(names):
            raise file.error(
                "the row has more cells than the header. Join variants with ';'.", place
            )
        if row == header:
            continue
        cells = {
            name: _GUARDED_FORMULA.sub("", cell) for name, cell in zip(names, row, strict=False)
        }
        is_nestors = {"tokens", "ne"} <= set(names)
        try:
            entry = _nestor_entry(cells) if is_nestors else _entry(cells, language)
        except InputError as error:
            raise file.error(error.message, place) from None
        if entry:
            yield entry


def dict_entry(item: Mapping[str, object], language: str) -> Entry:
    """Return the entry of a dict whose keys are named as a table's columns are."""
    cells = {plain(str(name)): value for name, value in item.items() if not is_missing(value)}
    for name in (*_label_names(language), *_TYPE_NAMES):
        if isinstance(cells.get(name), list | tuple):
            raise InputError(f"{name!r} holds a list. Give one text, and the others as 'variants'.")
    if entry := _entry(cells, language):
        return entry
    raise InputError('there is no phrase. Give it as {"phrase": "hydraulic pump"}.')


def _label_names(language: str) -> tuple[str, ...]:
    return (f"label{language}", *_LABEL_NAMES)  # Annif has a column for each language


def _entry(cells: Mapping[str, object], language: str) -> Entry | None:
    def texts(names: Sequence[str]) -> list[str]:
        return [
            text for name in names if (text := " ".join(as_text(cells.get(name), name).split()))
        ]

    variants = [form for name in _VARIANT_NAMES for form in split_keyphrases(cells.get(name, ""))]
    guessed = split_keyphrases(cells.get("guessed", ""))  # by `terms`, and not yet confirmed
    variants = [form for form in variants if form not in guessed]
    forms = (*texts(_label_names(language)), *variants)
    if not forms:
        return None
    uri = as_text(cells.get("uri"), "uri").strip("<>")
    return Entry(forms[0], forms, next(iter(texts(_TYPE_NAMES)), None), uri=uri or None)


def _nestor_entry(cells: Mapping[str, str]) -> Entry | None:
    """A row without a type or an alias awaits a decision. Nestor joins words with underscores."""
    form, alias, kind = (cells.get(name, "") for name in ("tokens", "alias", "ne"))
    if not form or cells.get("notes") == ONLY_FOR_NESTOR:
        return None
    state: State = "accepted" if kind or alias else "open"
    if kind.upper() == NESTOR_REJECTED:
        state, kind = "rejected", ""
    is_joined = "_" in form and " " in form
    if (role := cells.get("role", "").lower()) not in ("", *ROLES):
        raise InputError(f"the role is {role!r}. Choose one of: {', '.join(ROLES)}.")
    return Entry(
        alias or form,
        (form, form.replace("_", " ")) if is_joined else (form,),
        kind or None,
        state,
        cells.get("notes", ""),
        from_nestor=True,
        role=role or None,
        column=cells.get("column") or None,
        nested=bool(cells.get("nested")),
        is_complete=True,
    )
