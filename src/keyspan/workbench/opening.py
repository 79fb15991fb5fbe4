"""Opening a project, or starting one, as the command line asks."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from keyspan.api.model import load, reading_language
from keyspan.errors import OptionError, option
from keyspan.pipeline import modelstore
from keyspan.text.detection import AUTO
from keyspan.text.lang import language_code
from keyspan.workbench.incoming import Options
from keyspan.workbench.project import Project
from keyspan.workbench.records import SETTINGS, Settings
from keyspan.workbench.store import Store
from keyspan.workbench.training_data import starting_model


def earlier_reading(path: Path) -> tuple[list[Options], str | None]:
    """How the project's files were read, if there is a project; and its language."""
    if not (path.is_file() and path.stat().st_size):
        return [], None
    with closing(Store(path)) as store, store.reading():
        return [
            imported.options for _, imported in sorted(store.imports.items())
        ], store.settings.language


def open_project(
    path: Path,
    create: bool,
    model: str | None,
    method: str | None,
    language: str | None,
    detected: str = "en",
) -> Project:
    """A project remembers its model or method until it is given another. Its language is fixed."""
    if model and method:
        raise OptionError("A model has its own method. Give a model or a method, not both.")
    if model and modelstore.locate(model) not in map(modelstore.bundled, modelstore.BUNDLED):
        model = str(modelstore.locate(model).resolve())
    language = None if language == AUTO else language
    own = reading_language(load(model))
    code = language_code(language) if language else detected if own == AUTO else own
    starting_model(Settings(code, model, method))  # so that a wrong name leaves no file
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    store = Store(path, create)
    with store.writing():
        settings = store.settings if store.imports else replace(store.settings, language=code)
        if language and code != settings.language:
            raise OptionError(
                f"The project {path} is in the language {settings.language}. Leave out "
                f"{option('language')}, or start another project."
            )
        if model or method:
            settings = replace(settings, model=model, method=method)
        if settings != store.get(SETTINGS):
            store.put({SETTINGS: settings})
    return Project(store)
