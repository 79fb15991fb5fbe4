"""A project's terms to and from Nestor's vocabulary files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from keyspan.errors import InputError
from keyspan.readers.entry import Entry, State
from keyspan.readers.phrase_lists import respelled, spellings_of_words
from keyspan.readers.phrase_tables import NESTOR_REJECTED, NESTOR_UNTYPED
from keyspan.text.folding import fold
from keyspan.text.same_term import closed_form
from keyspan.workbench.project import Project
from keyspan.workbench.records import SETTINGS, Change, Edits, TermRecord

COLUMNS = ["tokens", "NE", "alias", "notes", "score"]
_TYPES = {
    "P": "Problem",
    "I": "Item",
    "S": "Solution",
    "PI": "Problem Item",
    "SI": "Solution Item",
    NESTOR_UNTYPED: None,
}
_CODES = {name: code for code, name in _TYPES.items()}
RESERVED_TYPES = (*_TYPES, NESTOR_REJECTED)

Verdict = tuple[str, State, str | None]  # a name, a state and a type


def rows(project: Project, part: str = "all") -> Iterator[dict[str, str]]:
    """A row for each form. Nestor keeps `words` and `phrases` in a file each."""
    for term in map(project.term, project.index.ranking):
        code = _CODES.get(term.type, term.type) if term.state == "accepted" else NESTOR_REJECTED
        decision = {} if term.state == "open" else {"NE": code or "", "alias": term.name}
        for form in term.forms:
            if part in ("all", "phrases" if " " in form else "words"):
                token = form if part == "all" else form.lower()  # as Nestor has its text
                yield {"tokens": token, **decision, "notes": term.notes, "score": str(term.score)}


def adopt(project: Project, entries: Sequence[Entry], source: str) -> Change:
    """The file's decisions replace the project's for the forms that it lists."""
    decided = project.store.terms.values()
    words = spellings_of_words(
        Entry(decision.name, tuple(decision.forms), state=decision.state) for decision in decided
    )
    verdicts: dict[str, Verdict] = {}
    implied: dict[str, Verdict] = {}
    notes: dict[Verdict, list[str]] = defaultdict(list)
    for entry in (entry for entry in entries if entry.state != "open"):
        kind = entry.type and _TYPES.get(entry.type.upper(), entry.type)
        verdict = (entry.label, entry.state, kind)
        notes[verdict] += [entry.notes] if entry.notes else []
        for form in entry.forms:
            verdicts.setdefault(_form(form), verdict)
        implied |= dict.fromkeys(map(_form, respelled(entry, words)), verdict)
    if not verdicts:
        raise InputError(f"{source} holds no decided term. Give some a type in the column NE.")
    listed = {_form(form) for entry in entries for form in entry.forms}
    verdicts |= _followers(project, implied | verdicts, listed)
    spellings = {_form(form): " ".join(form.split()) for entry in entries for form in entry.forms}
    edits = _regrouped(project, verdicts, notes, spellings)
    settings = project.store.settings
    types = list(dict.fromkeys([*settings.types, *(kind for _, _, kind in notes if kind)]))
    edits = {SETTINGS: replace(settings, types=types), **edits}
    return Change(f"Import {len(verdicts):,} spellings from {source}", edits)


def is_of_phrases(entries: Sequence[Entry]) -> bool:
    return all(entry.from_nestor and " " in entry.forms[0] for entry in entries)


def _form(text: str) -> str:
    return fold(" ".join(text.split()))


def _followers(
    project: Project, verdicts: dict[str, Verdict], listed: set[str]
) -> dict[str, Verdict]:
    """Undecided forms that the file does not list go with a listed one of the same term.

    Nestor lists a phrase once, after replacing its words' variants, so all its forms follow.
    """
    terms, same_term = project.store.terms, partial(closed_form, language=project.analyser.language)
    by_term = dict(zip(map(same_term, verdicts), verdicts.values(), strict=True))
    free = [
        (form, terms[id])
        for form, id in project.index.owners.items()
        if form not in listed and terms[id].state == "open"
    ]
    keys = [same_term(form) for form, _ in free]
    return {
        form: verdict
        for (form, term), key in zip(free, keys, strict=True)
        if (verdict := by_term.get(key) or (verdicts.get(term.name) if " " in term.name else None))
    }


def _regrouped(
    project: Project,
    verdicts: dict[str, Verdict],
    notes: dict[Verdict, list[str]],
    spellings: dict[str, str],
) -> Edits:
    """Both `verdicts` and `spellings` go by the folded form."""
    index, edits = project.index, Edits()
    terms, owners = index.terms, index.owners
    for id in {owners[form] for form in verdicts if form in owners}:
        term = terms[id]
        spellings |= {fold(form): form for form in term.forms}
        left = [form for form in term.forms if fold(form) not in verdicts]
        if left and term.state == "open" and term.forms[0] not in left:
            term = replace(term, name=left[0], score=term.score * index.share(id, left))
        edits[TermRecord, id] = replace(term, forms=left) if left else None
    groups: dict[Verdict, list[str]] = defaultdict(list)
    for form, verdict in verdicts.items():
        groups[verdict].append(spellings[form])
    for id, (verdict, forms) in zip(count(max(terms, default=0) + 1), groups.items()):
        earlier = dict.fromkeys(owners[fold(form)] for form in forms if fold(form) in owners)
        score = sum(terms[term_id].score * index.share(term_id, forms) for term_id in earlier)
        said = notes[verdict] or [
            terms[term_id].notes for term_id in earlier if terms[term_id].notes
        ]
        name, state, kind = verdict
        edits[TermRecord, id] = TermRecord(
            name, forms, score, state, kind, "\n".join(dict.fromkeys(said))
        )
    return edits
