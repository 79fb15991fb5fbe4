"""What the user has said about the files, so that it need not be guessed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fields:
    """The columns that the user named."""

    text: tuple[str, ...] = ()
    title: str | None = None
    id: str | None = None
    keyphrases: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    fields: Fields = Fields()
    format: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None  # from 1; 0 if there is none
