"""Making a change for a page: once however often it is sent, and with word of what it touched."""

from collections.abc import Callable
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from keyspan.service.hosting import Body
from keyspan.workbench.project import Project
from keyspan.workbench.records import KINDS, Change

Answer = dict[str, Any]
Token = Annotated[str, Field(max_length=100, pattern=r"^[\w-]*$")]

_NAMES = {kind: name for name, kind in KINDS.items()}
_MOST_TOLD = 50


class Action(Body):
    action: Token = ""  # the page's name for it, by which it is sent again or undone


def commit(
    project: Project, action: str, make: Callable[[], Change | None], restores: bool = False
) -> Answer:
    store = project.store
    with store.writing():
        if not (action and store.done(action)):
            if not (change := make()):
                return {"changed": []}
            store.commit(change, action, restores)
            [(action, _)] = store.history(1)
        done = store.done(action)
    assert done
    changed = [
        {
            "kind": _NAMES[kind],
            "id": id,
            "was": record.version if record else 0,
            "version": done.versions[kind, id] or 0,
            "is_gone": done.versions[kind, id] is None,
        }
        for (kind, id), record in islice(done.before.items(), _MOST_TOLD)
    ]
    return {"action": action, "summary": done.summary, "changed": changed}
