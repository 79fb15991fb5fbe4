"""Looking at terms, and deciding on them and on the types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from keyspan.arrays import Ints
from keyspan.errors import OptionError
from keyspan.pipeline.counting import Verdict
from keyspan.readers.entry import ROLES, State
from keyspan.text.folding import fold
from keyspan.text.mentions import Mentions
from keyspan.text.same_term import closed_form
from keyspan.workbench.dimensions import DENIED, TAGS, TRIPLES
from keyspan.workbench.nestor import RESERVED_TYPES
from keyspan.workbench.paging import Place, page
from keyspan.workbench.project import Project
from keyspan.workbench.records import SETTINGS, Change, Edits, TermRecord, check_version
from keyspan.workbench.search import needles
from keyspan.workbench.suggestion import suggested_type
from keyspan.workbench.tagging import Tag

_EXAMPLES = 14
_CONTEXT = 70  # characters on each side
_LONGEST_TYPE = 40
_VERBS = {"open": "Reopen", "accepted": "Accept", "rejected": "Reject"}


@dataclass(frozen=True)
class Decision:
    version: int
    state: State
    name: str
    type: str | None = None
    notes: str = ""
    without: Sequence[str] = ()  # forms that mean something else, and become terms of their own


@dataclass(frozen=True)
class TypeRow:
    name: str
    was: str | None = None  # its earlier name, if it had one
    role: str | None = None
    column: str | None = None


def listing(project: Project, search: str, only: str, place: Place) -> dict[str, Any]:
    """A page of the ranking. `only` is a state, `words`, `phrases`, or `type:` and a type."""
    index = project.index
    ids, terms = index.ranking, index.terms
    if only in ("words", "phrases"):
        ids = [id for id in ids if (" " in terms[id].forms[0]) == (only == "phrases")]
    elif only.startswith("type:"):
        ids = [id for id in ids if terms[id].type == only.removeprefix("type:")]
    elif only:
        ids = [id for id in ids if terms[id].state == only]
    for needle in needles(search):
        ids = [id for id in ids if needle in index.searchable[id]]
    order = np.array(index.ranking, int)
    fits = np.isin(order, ids) & ~np.isin(order, list(index.unmentioned))
    named = index.owners.get(fold(_tidy(search)))  # the term to start at
    if place.row is None and named in ids and named not in index.unmentioned:
        place = Place(named)
    shown, left_out = page(order, fits, place)
    return left_out | {"start": named, "rows": [_summary(project, id) for id in shown]}


def details(project: Project, id: int) -> dict[str, Any]:
    term, tagging = project.term(id), project.tagging
    mentions, verdicts = project.index.mentions(id), tagging.verdicts(id)
    shown = verdicts != Verdict.ELSEWHERE
    lines = _contexts(project, term, mentions.where(shown), verdicts[shown])
    contexts = [(line["before"], line["match"], line["after"]) for line in lines]
    return _summary(project, id) | {
        "contexts": lines,
        "denied": int((verdicts == Verdict.DENIED).sum()),
        "hidden": int((verdicts == Verdict.HIDDEN).sum()),
        "guessed": [
            form
            for forms in _by_term(term.forms, project)[1:]
            for form in forms
            if term.state == "open"
        ],
        "suggested": suggested_type(project, id, contexts),
        "merged": [
            other.forms[0]
            for other_id, other in project.store.terms.items()
            if other.state == term.state == "accepted" and other_id != id
            if tagging.tag_of(other_id) == tagging.tag_of(id)
        ],
    }


def decide(project: Project, id: int, decision: Decision) -> Change:
    term = project.term(id)
    check_version(term, decision.version, f"The term “{term.name}”")
    name, forms = (
        _tidy(decision.name),
        [form for form in term.forms if form not in decision.without],
    )
    if not name or not forms:
        raise OptionError("A term needs a name and one spelling at least. Or reject all of it.")
    if decision.type not in (None, *project.store.settings.types):
        raise OptionError(f"There is no type “{decision.type}”. Add it to the types first.")
    if name == term.name and name in decision.without:
        name = forms[0]
    kind = decision.type if decision.state == "accepted" else None
    if decision.state == "accepted" and Tag(name, kind).key != Tag(term.name, term.type).key:
        name = _as_its_tag_is_spelled(project, Tag(name, kind))
    decided = TermRecord(name, forms, term.score, decision.state, kind, decision.notes)
    edits: Edits = {(TermRecord, id): decided}
    parted = _by_term([form for form in term.forms if form not in forms], project)
    for new, own in enumerate(parted, max(project.store.terms) + 1):
        edits[TermRecord, new] = TermRecord(own[0], own, term.score * project.index.share(id, own))
    return Change(f"{_VERBS[decision.state]} “{name}”", edits)


def add_term(project: Project, phrase: str) -> tuple[int, Change | None]:
    """The term with this spelling, and the change that makes it if there is none."""
    form = _tidy(phrase)
    if fold(form) in project.index.owners:
        return project.index.owners[fold(form)], None
    if not project.analyser.keys([form])[0]:
        raise OptionError(f"“{phrase}” has no word in it.")
    id = max(project.store.terms, default=0) + 1
    return id, Change(f"Add “{form}”", {(TermRecord, id): TermRecord(form, [form])})


def set_types(project: Project, version: int, rows: Sequence[TypeRow], longest: bool) -> Change:
    """Terms of a removed type lose their type."""
    store = project.store
    check_version(store.settings, version, "The list of types")
    names = [_tidy(row.name) for row in rows]
    for name in names:
        is_taken = (
            name.upper() in RESERVED_TYPES
            or name in (TAGS, TRIPLES, DENIED)
            or names.count(name) > 1
        )
        if is_taken or not 0 < len(name) <= _LONGEST_TYPE:
            raise OptionError(
                f"A type cannot be called “{name}”. Give each a name of its own, of up to "
                f"{_LONGEST_TYPE} characters, other than {TAGS}, {TRIPLES} and Nestor's codes "
                f"({', '.join(RESERVED_TYPES)})."
            )
    named = list(zip(names, rows, strict=True))
    roles = {row.role: name for name, row in named if row.role}
    if len(roles) < sum(bool(row.role) for row in rows):
        raise OptionError("Two types have the same part in a triple. Give each part to one type.")
    tied = {name: row.column for name, row in named if row.column}
    settings = replace(
        store.settings, types=names, roles=[*map(roles.get, ROLES)], tied=tied, longest=longest
    )
    renamed: Mapping[str | None, str] = {row.was: name for name, row in named}
    edits: Edits = {SETTINGS: settings}
    for id, term in store.terms.items():
        if term.type and renamed.get(term.type) != term.type:
            edits[TermRecord, id] = replace(term, type=renamed.get(term.type))
    return Change("Edit the types", edits)


def _as_its_tag_is_spelled(project: Project, tag: Tag) -> str:
    """Return "bucket" for "Bucket", if other terms have that name."""
    tags = (
        Tag(term.name, term.type)
        for term in project.store.terms.values()
        if term.type == tag.type
        if term.state == "accepted"
    )
    return next((other.name for other in tags if other.key == tag.key), tag.name)


def _summary(project: Project, id: int) -> dict[str, Any]:
    term, verdicts = project.term(id), project.tagging.verdicts(id)
    found = project.index.mentions(id).where(verdicts <= Verdict.FAILING)
    has = np.zeros(len(project.documents), bool)
    has[project.concordance.document.take(found.start)] = True
    counts = np.bincount(found.number, minlength=len(term.forms)).tolist()
    return vars(term) | {"id": id, "documents": int(np.count_nonzero(has)), "counts": counts}


def _contexts(
    project: Project, term: TermRecord, mentions: Mentions, verdicts: Ints
) -> list[dict[str, Any]]:
    """Mentions from all over the corpus, of each form in turn, with no line twice."""
    text, documents = project.concordance, project.documents
    bounds = np.searchsorted(mentions.number, np.arange(len(term.forms) + 1)).tolist()
    samples = [
        range(first, last, max((last - first) // (2 * _EXAMPLES), 1))
        for first, last in pairwise(bounds)
    ]
    lines: dict[str, dict[str, Any]] = {}
    for turn in range(2 * _EXAMPLES):
        for form, sample in zip(term.forms, samples, strict=True):
            for row in sample[turn : turn + 1]:
                number = int(text.document[mentions.start[row]])
                span = text.span(mentions.start[row], mentions.stop[row])
                field = getattr(documents[number], span.field)
                parts = {
                    "before": field[max(span.start - _CONTEXT, 0) : span.start],
                    "match": field[span.start : span.end],
                    "after": field[span.end : span.end + _CONTEXT],
                }
                verdict = Verdict(verdicts[row]).name.lower()
                line = parts | {"form": form, "document": number, "verdict": verdict}
                lines.setdefault(fold("".join(parts.values())), line)
    kept = islice(lines.values(), max(_EXAMPLES, len(term.forms)))
    return sorted(kept, key=lambda line: term.forms.index(line["form"]))


def _by_term(forms: Sequence[str], project: Project) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for form in forms:
        groups.setdefault(closed_form(form, project.analyser.language), []).append(form)
    return list(groups.values())


def _tidy(text: str) -> str:
    return " ".join(text.split())
