"""keyspan annotate"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli import options, reading, serving
from keyspan.cli.progress import counted, say, say_if_slow
from keyspan.errors import InputError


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
    from keyspan.annotation import intake, nestor, opening
    from keyspan.annotation.trainer import Trainer
    from keyspan.readers.phrase_lists import read_entries
    from keyspan.server import guard, hosting, workbench

    access = guard.Access(host, token, allow_host or ())
    with hosting.listen(access, port) as listener:
        lists = {file: read_entries(file) for file in vocabulary or ()}
        documents = list(counted(reading.reader(context)(*inputs or (), ignore=[path, *lists])))
        if inputs and not documents:
            raise InputError(f"There are no documents in {', '.join(inputs)}. Give at least one.")
        project = opening.open_project(path, documents, model, method, language)
        if documents:
            added = intake.add_documents(project, documents, jobs, say_if_slow())
            say(f"Added {added:,} documents; {len(documents) - added:,} were there already")
        del documents
        # Nestor's phrases are written in the aliases of its words, so those come first.
        for file, entries in sorted(lists.items(), key=lambda one: nestor.is_of_phrases(one[1])):
            with project.store.writing():
                say(f"Imported {nestor.adopt(project, entries, file.name):,} forms from {file}")
        with closing(project.store), closing(Trainer(project)) as trainer:
            app = workbench.workbench(project, trainer, access)
            trainer.retrain()
            hosting.run(app, listener, access, lambda address: _show(address, browser))


def _show(address: str, browser: bool) -> None:
    import threading
    import webbrowser

    say(f"Annotate at {address} and stop with Ctrl-C")
    if browser:  # some browsers keep the caller waiting
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
