"""Taking back one change, whatever has been done to other records since."""

from dataclasses import replace

from keyspan.text.folding import fold
from keyspan.workbench.project import Project
from keyspan.workbench.records import SETTINGS, Change, ConflictError, Import, Settings, TermRecord

_UNDO = "Undo: "


def reversal(project: Project, action: str) -> Change:
    """Commit it with `restores`. The reversal of a reversal is a redo."""
    store, done = project.store, project.store.done(action)
    if not done:
        raise ConflictError("That change was not saved, or is too old to undo.")
    if not done.before:
        raise ConflictError(f"‘{done.summary}’ cannot be undone.")
    edits = dict(done.before)
    for key, left in done.versions.items():
        now, before = store.get(key), edits[key]
        if (now.version if now else None) != left:
            raise _changed_since(done.summary)
        # A term's score, an import's ranking and the model were no part of the change.
        if isinstance(now, TermRecord) and isinstance(before, TermRecord) and len(edits) == 1:
            edits[key] = replace(before, score=now.score)
        elif isinstance(now, Import) and isinstance(before, Import):
            edits[key] = replace(before, ranked=now.ranked)
        elif isinstance(now, Settings) and isinstance(before, Settings):
            edits[key] = replace(before, model=now.model, method=now.method)
    restored = {id: record for (kind, id), record in edits.items() if kind is TermRecord}
    settings = edits.get(SETTINGS)
    types = (settings if isinstance(settings, Settings) else store.settings).types
    for id, term in ({**store.terms, **restored} if settings else restored).items():
        if isinstance(term, TermRecord):
            owners = {project.index.owners.get(fold(form), id) for form in term.forms}
            if term.type not in (None, *types) or owners - restored.keys() - {id}:
                raise _changed_since(done.summary)
    is_redo = done.summary.startswith(_UNDO)
    return Change(done.summary.removeprefix(_UNDO) if is_redo else _UNDO + done.summary, edits)


def _changed_since(summary: str) -> ConflictError:
    return ConflictError(f"Cannot undo ‘{summary}’: that would erase a later change.")
