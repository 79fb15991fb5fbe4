"""Which column of a table holds the text, the title, the id and the keyphrases."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from keyspan.errors import InputError, option
from keyspan.readers.options import Fields

Record = Mapping[str, object]

# Names are compared without case, spaces or punctuation; an earlier one wins.
ID_NAMES = ("id", "docid", "documentid", "uid", "workorderid", "workorder", "woid", "doi")
TITLE_NAMES = ("title", "documenttitle", "articletitle", "headline")
KEYPHRASE_NAMES = (
    *("keyphrases", "authorkeywords", "keywords", "keyphrase", "keyword", "keyterms"),
    *("labels", "tags"),
)
_SURE_TEXT_NAMES = ("text", "abstract")
_TEXT_NAMES = (
    *_SURE_TEXT_NAMES,
    *("body", "content", "fulltext", "document", "description", "summary", "narrative"),
    *("shorttext", "longtext", "notes", "comments", "comment", "remarks"),
)


class UsualNames(NamedTuple):
    """What a kind of file calls the parts of a document. Of the text's columns, all are read."""

    text: Sequence[str] = ()
    title: Sequence[str] = TITLE_NAMES
    id: Sequence[str] = ID_NAMES
    keyphrases: Sequence[str] = KEYPHRASE_NAMES


def plain(name: str) -> str:
    return _plain(name[:200])  # a row that is tried as the header may hold whole documents


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold() or name


def find(names: Collection[str], wanted: Sequence[str]) -> str | None:
    """The column that goes by the first of the wanted names that there is."""
    by_plain = {plain(name): name for name in reversed(list(names))}
    for name in wanted:
        if name in names:
            return name
        if plain(name) in by_plain:
            return by_plain[plain(name)]
    return None


def names_text(names: Collection[str], fields: Fields) -> bool:
    """Whether these could be the column names of a table of documents."""
    return find(names, (*fields.text, *_TEXT_NAMES, *TITLE_NAMES)) is not None


def surely_names_text(names: Collection[str], fields: Fields) -> bool:
    return find(names, fields.text or _SURE_TEXT_NAMES) is not None


def text_rank(names: Collection[str], fields: Fields) -> int:
    """0 if they hold the likeliest name of a text column, and more for a less likely one."""
    wanted, present = (*fields.text, *_TEXT_NAMES), set(map(plain, names))
    return next((rank for rank, name in enumerate(wanted) if plain(name) in present), len(wanted))


def count_known(names: Collection[str], fields: Fields) -> int:
    """For how many of text, title, id and keyphrases there is a column."""
    parts = (
        (*fields.text, *_TEXT_NAMES),
        [fields.title] if fields.title else TITLE_NAMES,
        [fields.id] if fields.id else ID_NAMES,
        [fields.keyphrases] if fields.keyphrases else KEYPHRASE_NAMES,
    )
    return sum(find(names, wanted) is not None for wanted in parts)


def check_named(names: Sequence[str], fields: Fields) -> None:
    named = [
        *(("text_field", name) for name in fields.text),
        ("title_field", fields.title),
        ("id_field", fields.id),
        ("keyphrase_field", fields.keyphrases),
    ]
    for field_option, name in named:
        if name is not None and find(names, [name]) is None:
            raise InputError(
                f"there is no column {name!r}. {_listing(names)} "
                f"Give one of them to {option(field_option)}."
            )


def guess_text(names: Sequence[str], sample: Sequence[Record], fields: Fields) -> list[str]:
    """The only column that can be meant as the text, or none if there is just a title."""
    title = find(names, [fields.title] if fields.title else TITLE_NAMES)
    taken = {
        title,
        find(names, [fields.id] if fields.id else ID_NAMES),
        find(names, [fields.keyphrases] if fields.keyphrases else KEYPHRASE_NAMES),
    }
    free = [name for name in names if name not in taken]
    filled = {name: sum(_holds_text(record.get(name)) for record in sample) for name in free}
    in_use = [name for name in free if filled[name]]
    if sure := find(in_use, _SURE_TEXT_NAMES) or find(free, _SURE_TEXT_NAMES):
        return [sure]
    prose = [name for name in free if is_prose([record.get(name) for record in sample])]
    named = [name for name in free if plain(name) in _TEXT_NAMES]
    likely = [name for name in named if name in prose] or prose or named
    # A column of notes that is mostly empty does not settle it beside a full one of prose.
    if len(likely) == 1 and all(filled[name] <= 2 * filled[likely[0]] for name in prose):
        return likely
    if not likely and (title or len(names) == len(free) == 1):
        return [] if title else free
    raise InputError(
        f"cannot tell which column holds the text. {_listing(names)} Name it with "
        f"{option('text_field')}."
    )


def _holds_text(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else isinstance(value, list | tuple)


def _listing(names: Sequence[str]) -> str:
    return f"The columns are: {', '.join(repr(name[:80]) for name in names[:200])}."


def is_prose(values: Sequence[object]) -> bool:
    """Whether most values hold several words."""
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    wordy = sum(sum(word[0].isalpha() for word in text[:200].split()) > 1 for text in texts)
    return wordy > len(texts) / 2
