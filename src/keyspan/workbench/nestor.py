"""Taking the decisions of a vocabulary, such as Nestor's, into a project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from keyspan.errors import InputError
from keyspan.readers.entry import ROLES, Entry, State
from keyspan.readers.phrase_lists import respelled, spellings_of_words
from keyspan.readers.phrase_tables import NESTOR_REJECTED, NESTOR_UNTYPED
from keyspan.text.folding import fold
from keyspan.text.matching import precedence
from keyspan.text.same_term import closed_form, is_shouted_list
from keyspan.workbench.project import Project
from keyspan.workbench.records import SETTINGS, Change, Edits, Settings, TermRecord

_TYPES = {
    "P": "Problem",
    "I": "Item",
    "S": "Solution",
    "PI": "Problem Item",
    "SI": "Solution Item",
    NESTOR_UNTYPED: None,
}
CODES = {name: code for code, name in _TYPES.items()}
RESERVED_TYPES = (*_TYPES, NESTOR_REJECTED)

Verdict = tuple[str, State, str | None]  # a name, a state and a type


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
        verdict = (entry.label, entry.state, _type_of(entry))
        notes[verdict] += [entry.notes] if entry.notes else []
        for form in entry.forms:
            verdicts.setdefault(_form(form), verdict)
        implied |= dict.fromkeys(map(_form, respelled(entry, words)), verdict)
    if not verdicts:
        raise InputError(f"{source} holds no decided term. Give some a type in the column NE.")
    listed = {_form(form) for entry in entries for form in entry.forms}
    verdicts |= _followers(project, implied | verdicts, listed)
    unlisted = [form for form in implied.keys() - listed if form not in project.index.owners]
    occurring = project.occurring(sorted(unlisted))
    verdicts |= {form: implied[form] for form in occurring}
    forms = [*occurring, *(" ".join(form.split()) for entry in entries for form in entry.forms)]
    is_shouted = is_shouted_list(forms, project.analyser.language)
    spellings = {fold(form): form.lower() if is_shouted else form for form in forms}
    edits = _regrouped(project, verdicts, notes, spellings)
    settings = project.store.settings
    types = list(dict.fromkeys([*settings.types, *(kind for _, _, kind in notes if kind)]))
    edits = {SETTINGS: _with_rules(replace(settings, types=types), entries), **edits}
    return Change(f"Import {len(verdicts):,} spellings from {source}", edits)


def is_of_phrases(entries: Sequence[Entry]) -> bool:
    return all(entry.from_nestor and " " in entry.forms[0] for entry in entries)


def _form(text: str) -> str:
    return fold(" ".join(text.split()))


def _type_of(entry: Entry) -> str | None:
    return entry.type and _TYPES.get(entry.type.upper(), entry.type)


def _with_rules(settings: Settings, entries: Sequence[Entry]) -> Settings:
    """Return the settings with the roles, ties and nesting that another project exported."""
    roles = {entry.role: _type_of(entry) for entry in entries if entry.role}
    tied = {_type_of(entry) or "": entry.column for entry in entries if entry.column}
    own_roles = zip(ROLES, settings.roles, strict=True)
    return replace(
        settings,
        roles=[roles.get(role, None if own in roles.values() else own) for role, own in own_roles],
        tied={**settings.tied, **tied},
        longest=settings.longest and not any(entry.nested for entry in entries),
    )


def _followers(
    project: Project, verdicts: dict[str, Verdict], listed: set[str]
) -> dict[str, Verdict]:
    """Return the undecided forms that the file implies, or lists in another spelling."""
    terms, same_term = project.store.terms, partial(closed_form, language=project.analyser.language)
    ordered = sorted(verdicts, key=lambda form: precedence(form, verdicts[form][1]), reverse=True)
    by_term = {same_term(form): verdicts[form] for form in ordered}
    return {
        form: verdict
        for form, id in project.index.owners.items()
        if form not in listed and terms[id].state == "open"
        if (verdict := verdicts.get(form) or by_term.get(same_term(form)))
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
