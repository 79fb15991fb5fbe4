"""What a run has read and how, to be told at its end."""

from dataclasses import dataclass, field

from keyspan.document import Document
from keyspan.errors import InputError, option, warn

TOPICS = (
    *("format", "encoding", "separator", "sheet", "header row"),
    *("id", "title", "text", "keyphrases"),
)
_MOST_VALUES = 4
_MANY_EMPTY = 0.2


@dataclass
class Tally:
    files: int = 0
    first_file: str = ""
    documents: int = 0
    title_only: int = 0
    empty: int = 0
    first_empty: str = ""
    notes: dict[str, list[str]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # why, for each file

    def count(self, document: Document, file_name: str) -> None:
        self.documents += 1
        if document.text and not document.text.isspace():
            return
        if document.title.strip():
            self.title_only += 1
        else:
            self.empty += 1
            self.first_empty = self.first_empty or f"{document.id!r} in {file_name}"

    def add(self, other: "Tally") -> None:
        self.files += other.files
        self.first_file = self.first_file or other.first_file
        self.documents += other.documents
        self.title_only += other.title_only
        self.empty += other.empty
        self.first_empty = self.first_empty or other.first_empty
        self.skipped += other.skipped
        for topic, values in other.notes.items():
            merged = dict.fromkeys([*self.notes.get(topic, ()), *values])
            self.notes[topic] = list(merged)[: _MOST_VALUES + 1]

    def summary(self) -> str:
        source = self.first_file if self.files == 1 else f"{self.files:,} files"
        counts = {"empty": self.empty, "with only a title": self.title_only}
        lacking = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        ways = (
            f"{topic} " * (topic not in ("format", "encoding")) + _few(self.notes[topic])
            for topic in TOPICS
            if topic in self.notes and topic != "separator"
        )
        return (
            f"Read {self.documents:,} document{'s' * (self.documents != 1)}"
            f"{lacking and f' ({lacking})'} from {source}: {'; '.join(ways)}"
        )

    def report(self) -> None:
        """For the end of a run, where a long one does not bury it."""
        for problem in self.skipped:
            warn(f"Skipped {problem}")
        if self.skipped and not self.documents:
            raise InputError(f"No file could be read. The first: {self.skipped[0]}")
        if self.empty == self.documents > 1:
            raise InputError(
                f"All {self.documents:,} documents are empty, such as {self.first_empty}. Name "
                f"the text's column with {option('text_field')}."
            )
        if self.empty >= max(min(2, self.documents), _MANY_EMPTY * self.documents, 1):
            warn(
                f"{self.empty:,} of {self.documents:,} documents are empty, such as "
                f"{self.first_empty}. See how it is read with `keyspan inspect`, and name the "
                f"text's column with {option('text_field')}."
            )


def _few(values: list[str]) -> str:
    return ", ".join(values[:_MOST_VALUES]) + " and more" * (len(values) > _MOST_VALUES)
