"""A project's terms as a table that both Nestor and `extract --vocabulary` read."""

import re
import string
from collections.abc import Iterator, Sequence

from keyspan.pipeline.counting import role_by_name
from keyspan.readers.entry import Entry
from keyspan.readers.phrase_lists import respelled, spellings_of_words
from keyspan.readers.phrase_tables import NESTOR_REJECTED, ONLY_FOR_NESTOR
from keyspan.text.same_term import closed_form
from keyspan.workbench.nestor import CODES
from keyspan.workbench.project import Project
from keyspan.workbench.records import Settings, TermRecord
from keyspan.workbench.shareable import exported_terms
from keyspan.workbench.tagging import term_type

Row = dict[str, str]

_COLUMNS = ["tokens", "NE", "alias", "notes", "score"]
_RULES = ("role", "column", "nested")
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def vocabulary_table(project: Project, part: str = "all") -> tuple[Iterator[Row], list[str]]:
    """Return a row for each spelling, and the columns. `part` may be `words` or `phrases`."""
    terms = exported_terms(project)
    rows = [row for term in terms for row in _rows(term, project.store.settings)]
    rows += _as_nestor_sees_them(rows)
    if part == "phrases":
        others = _other_phrases(project, terms) - {row["tokens"] for row in rows}
        rows += [{"tokens": phrase, "score": "0.0"} for phrase in sorted(others)]
    columns = [*_COLUMNS, *(name for name in _RULES if any(row.get(name) for row in rows))]
    wanted = (
        row for row in rows if part in ("all", "phrases" if " " in row["tokens"] else "words")
    )
    return wanted, columns


def rules_of(term: TermRecord, settings: Settings, written_type: str | None) -> Row:
    """Return how a term's type counts, as far as the name that a file gives it does not tell."""
    _, role, column, nested = term_type(term.type, settings)
    return {
        "role": "" if role == role_by_name(written_type) else role or "",
        "column": column or "",
        "nested": "yes" * nested,
    }


def _rows(term: TermRecord, settings: Settings) -> Iterator[Row]:
    code = CODES.get(term.type, term.type) if term.state == "accepted" else NESTOR_REJECTED
    decision = {"NE": code or "", "alias": term.name, **rules_of(term, settings, code)}
    for form in term.forms:
        row = {"tokens": form, "notes": term.notes, "score": str(term.score)}
        yield row if term.state == "open" else row | decision


def _as_nestor_sees_them(rows: Sequence[Row]) -> list[Row]:
    """Return further rows for the spellings that Nestor changes before it looks for phrases.

    It lowers the case, blanks out punctuation, and replaces words by their aliases. So "O-ring"
    becomes "o ring", and "hyd hose" becomes "hydraulic hose".
    """
    decided = [row for row in rows if "alias" in row]
    aliases = {row["tokens"].lower(): row["alias"].lower() for row in decided}
    listed, more = {row["tokens"] for row in rows}, []
    for row in decided:
        words = _PUNCTUATION.sub(" ", row["tokens"].lower()).split()
        aliased = [aliases.get(word, word) for word in words] if len(words) > 1 else words
        for token in (" ".join(words), " ".join(aliased)):
            if token and token not in listed:
                listed.add(token)
                more.append(row | {"tokens": token, "notes": ONLY_FOR_NESTOR})
    return more


def _other_phrases(project: Project, terms: Sequence[TermRecord]) -> set[str]:
    """Return the phrases of the documents that the two files together would wrongly imply.

    With "cyl" as a spelling of "cylinder", the phrase "boom cylinder" implies "boom cyl". If the
    project does not count that, it is listed as undecided.
    """
    decided = [
        Entry(term.name, (form,), state=term.state, from_nestor=True)
        for term in terms
        for form in term.forms
        if term.state != "open"
    ]
    words, language = spellings_of_words(decided), project.analyser.language
    own = {closed_form(entry.forms[0], language) for entry in decided}
    implied = {
        form: closed_form(form, language) for entry in decided for form in respelled(entry, words)
    }
    forms = [form for form, key in implied.items() if key not in own]
    occurring = {implied[form] for form in project.occurring(forms)}
    return {form for form in forms if implied[form] in occurring}
