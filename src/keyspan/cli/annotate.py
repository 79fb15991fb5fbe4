"""keyspan annotate"""

import gc
from collections.abc import Iterable, Mapping
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from keyspan.cli import options, reading, serving
from keyspan.cli.progress import say, say_if_slow
from keyspan.errors import OptionError, warn


class Decimal(StrEnum):
    point = "."
    comma = ","


@reading.with_options
def annotate(
    context: typer.Context,
    path: Annotated[
        Path, typer.Argument(metavar="PROJECT", dir_okay=False, help="The project's file.")
    ],
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT]...", help="Documents to add.")
    ] = None,
    model: options.ModelName = None,
    method: options.MethodName = None,
    vocabulary: Annotated[
        list[Path] | None, typer.Option(help="Decisions to import, such as Nestor's files.")
    ] = None,
    decimal: Annotated[
        Decimal | None, typer.Option(help="The inputs' decimal mark, if their cells do not tell.")
    ] = None,
    dates: options.Dates = None,
    ignore_ids: Annotated[
        bool, typer.Option("--ignore-ids", help="Count every row, even if its id is known.")
    ] = False,
    purge: Annotated[
        bool, typer.Option("--purge", help="Erase removed documents from the file, and stop.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    port: serving.Port = 8001,
    host: serving.Host = "127.0.0.1",
    token: serving.Token = None,
    allow_host: serving.HostNames = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
) -> None:
    """Build a vocabulary, label documents and train a model, in the browser."""
    serving.require_server()
    from keyspan.readers.phrase_lists import read_entries
    from keyspan.service import guard, hosting, workbench
    from keyspan.text.detection import AUTO, corpus_language
    from keyspan.text.lang import language_code
    from keyspan.workbench import ids, intake, nestor, opening
    from keyspan.workbench.incoming import read_incoming
    from keyspan.workbench.ranking import rank_terms
    from keyspan.workbench.trainer import Trainer

    if purge:
        return _purge(path, bool(inputs or vocabulary))
    access = guard.Access(host, token, allow_host or ())
    with hosting.listen(access, port) as listener:
        (earlier, code), given = opening.earlier_reading(path), reading.given(context)
        ignored = [path, *(vocabulary or ())]
        files = [
            incoming
            for name in inputs or ()
            for incoming in read_incoming(name, given, earlier, ignored)
        ]
        detected, _ = corpus_language(document for file in files for document in file.documents)
        code = code or (language_code(language) if language and language != AUTO else detected)
        lists = {file: read_entries(file, code) for file in vocabulary or ()}
        project = opening.open_project(path, bool(files), model, method, language, detected)
        with project.store.writing():
            if not files and given.get("id_field"):
                project.store.commit(merge := ids.set_id_column(project, given["id_field"]))
                say(merge.summary.replace("Tell records", "Records are now told", 1))
            while files:
                planned = intake.plan(
                    project, files.pop(0), decimal or "", dates or "", not ignore_ids
                )
                reading.summarise(planned.incoming.tally)
                _report(planned.preview(project))
                if change := intake.take_in(project, planned):
                    project.store.commit(change)
        rank_terms(project, jobs, say_if_slow())
        # Nestor's phrases are written in the aliases of its words, so those come first.
        for file, entries in sorted(
            lists.items(), key=lambda vocabulary: nestor.is_of_phrases(vocabulary[1])
        ):
            with project.store.writing():
                project.store.commit(change := nestor.adopt(project, entries, file.name))
                say(change.summary.replace("Import", "Imported", 1))
        with closing(project.store), closing(Trainer(project)) as trainer:
            app = workbench.workbench(project, trainer, access)
            trainer.retrain()
            gc.freeze()  # or the collector would now and then stop a request to visit every record
            hosting.run(app, listener, access, lambda address: _show(address, browser))


def _purge(path: Path, has_inputs: bool) -> None:
    from keyspan.workbench.project import Project
    from keyspan.workbench.purging import purge
    from keyspan.workbench.store import Store

    if has_inputs:
        raise OptionError("--purge takes only the project. Import in a run of its own.")
    with closing(Store(path)) as store:
        say(f"Erased {purge(Project(store)):,} documents and the history from {path}")


def warn_of_unread(columns: Iterable[Mapping[str, Any]]) -> None:
    for column in columns:
        warn(
            f"{column['cells']:,} cells of {column['column']!r} cannot be read, such as "
            f"{', '.join(map(repr, column['examples']))}. They are in no sum or month. Mend them, "
            "or set their import's decimal mark and order of dates under In and out."
        )


def _report(preview: Mapping[str, Any]) -> None:
    counts = (f"{preview[name]:,} {name}" for name in ("new", "updated", "known", "unreadable"))
    column = preview["options"].get("id_field")
    say(f"{preview['name']}: {', '.join(counts)}{f'; ids from {column!r}' if column else ''}")
    for message in preview["warnings"]:
        warn(message)
    warn_of_unread(preview["cells"])
    for far in preview["far"]:
        warn(
            f"{far['cells']:,} dates of {far['column']!r} lie far from the rest, such as "
            f"{', '.join(map(repr, far['examples']))}. They count in their own months."
        )


def _show(address: str, browser: bool) -> None:
    import threading
    import webbrowser

    say(f"Annotate at {address} and stop with Ctrl-C")
    if browser:  # some browsers keep the caller waiting
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
