"""Looking at terms, and deciding on them and on the types."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from keyspan.annotation.nestor import RESERVED_TYPES
from keyspan.annotation.project import Project
from keyspan.annotation.records import SETTINGS, Edits, TermRecord, check_version
from keyspan.arrays import Ints
from keyspan.errors import OptionError
from keyspan.readers.phrase_lists import State
from keyspan.text.words import fold

_EXAMPLES = 14
_CONTEXT = 70  # characters on each side
_VERBS = {"open": "Reopen", "accepted": "Accept", "rejected": "Reject"}


@dataclass(frozen=True)
class Decision:
    version: int
    state: State
    name: str
    type: str | None = None
    notes: str = ""
    without: Sequence[str] = ()  # forms that mean something else, and become terms of their own


def listing(project: Project, search: str, only: str, offset: int, most: int) -> dict[str, Any]:
    """A page of the ranking. `only` is a state, `words`, `phrases`, or `type:` and a type."""
    terms, wanted = project.store.terms, fold(search.strip())

    def fits(term: TermRecord) -> bool:
        size = "phrases" if " " in term.forms[0] else "words"
        if only and only not in (term.state, size, f"type:{term.type}"):
            return False
        return not wanted or wanted in fold("\n".join((term.name, *term.forms)))

    ids = [id for id in project.ranking if fits(terms[id])]
    return {"total": len(ids), "terms": [summary(project, id) for id in ids[offset:][:most]]}


def summary(project: Project, id: int) -> dict[str, Any]:
    term, mentions = project.term(id), project.mentions
    rows = [mentions.rows(form) for form in term.forms]
    starts = np.concatenate([mentions.start[own.start : own.stop] for own in rows])
    documents = int(np.count_nonzero(np.bincount(project.concordance.document[starts])))
    return asdict(term) | {"id": id, "documents": documents, "counts": list(map(len, rows))}


def contexts(project: Project, id: int) -> list[dict[str, Any]]:
    """Mentions from all over the corpus, of each form in turn, with no line twice."""
    term, text, mentions = project.term(id), project.concordance, project.mentions
    samples = [_spread(mentions.rows(form)) for form in term.forms]
    lines: dict[str, dict[str, Any]] = {}
    for turn in range(2 * _EXAMPLES):
        for form, sample in zip(term.forms, samples, strict=True):
            for row in sample[turn : turn + 1]:
                number = int(text.document[mentions.start[row]])
                span = text.span(mentions.start[row], mentions.stop[row])
                field = getattr(project.document(number), span.field)
                parts = {
                    "before": field[max(span.start - _CONTEXT, 0) : span.start],
                    "match": field[span.start : span.end],
                    "after": field[span.end : span.end + _CONTEXT],
                }
                line = parts | {"form": form, "document": number}
                lines.setdefault(fold("".join(parts.values())), line)
    kept = islice(lines.values(), max(_EXAMPLES, len(term.forms)))
    return sorted(kept, key=lambda line: term.forms.index(line["form"]))


def decide(project: Project, id: int, decision: Decision) -> None:
    term = project.term(id)
    check_version(term, decision.version, f"The term {term.name!r}")
    name, forms = _tidy(decision.name), [one for one in term.forms if one not in decision.without]
    if not name or not forms:
        raise OptionError("A term needs a name and one spelling at least. Or reject all of it.")
    if decision.type not in (None, *project.store.settings.types):
        raise OptionError(f"There is no type {decision.type!r}. Add it to the types first.")
    if name == term.name and name in decision.without:
        name = forms[0]
    kind = decision.type if decision.state == "accepted" else None
    decided = TermRecord(name, forms, term.score, decision.state, kind, decision.notes)
    edits: Edits = {(TermRecord, id): decided}
    counts = {form: len(project.mentions.rows(form)) for form in term.forms}
    parted = _by_stems([form for form in term.forms if form not in forms], project)
    for new, own in enumerate(parted, max(project.store.terms) + 1):
        share = sum(counts[form] for form in own) / max(sum(counts.values()), 1)
        edits[TermRecord, new] = TermRecord(own[0], own, term.score * share)
    project.store.change(f"{_VERBS[decision.state]} “{name}”", edits)


def add_term(project: Project, phrase: str) -> int:
    """The term with this spelling; a new one if there is none."""
    form = fold(_tidy(phrase))
    if form in project.owners:
        return project.owners[form]
    if not project.analyser.keys([form])[0]:
        raise OptionError(f"{phrase!r} has no word in it.")
    id = max(project.store.terms, default=0) + 1
    project.store.change(f"Add “{form}”", {(TermRecord, id): TermRecord(form, [form])})
    return id


def set_types(project: Project, version: int, types: Sequence[tuple[str | None, str]]) -> None:
    """Each type with its earlier name, if it had one. Terms of a removed type lose their type."""
    store = project.store
    check_version(store.settings, version, "The list of types")
    names = [_tidy(name) for _, name in types]
    for name in names:
        if not name or name.upper() in RESERVED_TYPES or names.count(name) > 1:
            raise OptionError(
                f"A type cannot be called {name!r}. Give each a name of its own, "
                f"other than Nestor's codes: {', '.join(RESERVED_TYPES)}."
            )
    renamed: Mapping[str | None, str] = dict(zip((old for old, _ in types), names, strict=True))
    edits: Edits = {SETTINGS: replace(store.settings, types=names)}
    for id, term in store.terms.items():
        if term.type and renamed.get(term.type) != term.type:
            edits[TermRecord, id] = replace(term, type=renamed.get(term.type))
    store.change("Edit the types", edits)


def _spread(rows: range) -> Ints:
    return np.asarray(rows[:: max(len(rows) // (2 * _EXAMPLES), 1)])


def _by_stems(forms: Sequence[str], project: Project) -> list[list[str]]:
    groups: dict[int, list[str]] = {}
    keys = project.analyser.keys(forms).tolist()
    for key, form in zip(keys, forms, strict=True):
        groups.setdefault(key, []).append(form)
    return list(groups.values())


def _tidy(text: str) -> str:
    return " ".join(text.split())
