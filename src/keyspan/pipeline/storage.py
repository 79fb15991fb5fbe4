"""A pipeline as its manifest declares it: saving one, and building exactly that one again."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from keyspan import modelstore
from keyspan.arrays import Array, Arrays, prefixed, under
from keyspan.errors import OptionError, warn
from keyspan.modelstore import Attached
from keyspan.options import check_options
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.parts import Part, Selector, Source, WholeMethod
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import PartName, find_part, name_of
from keyspan.text.language import STEMMER_VERSION, language_code

DEFAULT_MODEL, MULTILINGUAL = "author", "multilingual"


@dataclass(frozen=True)
class Provenance:
    """How a pipeline was made. None of it changes a result."""

    method: str
    options: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    pystemmer: str | None = STEMMER_VERSION  # None if it was not recorded


def save(folder: Path, pipeline: Pipeline, provenance: Provenance) -> None:
    options = asdict(pipeline.analyser)
    language = options.pop("language")
    declared = [name_of(pipeline.analyser)._asdict() | {"options": options}]
    arrays: dict[str, Array] = {}
    for number, part in enumerate(pipeline.parts, 1):
        name = name_of(part)
        declared.append(name._asdict() | {"options": part.options()})
        if own := part.to_arrays():
            declared[-1]["arrays"] = prefix = f"{number}-{name.name}"
            arrays |= prefixed(prefix, own)
    (attached,) = {part.files() for part in pipeline.parts} - {Attached()} or {Attached()}
    entries = {"language": language, **asdict(provenance), "pipeline": declared}
    modelstore.save(folder, entries, arrays, attached)


def load(folder: Path) -> tuple[Pipeline, Provenance]:
    entries, arrays, attached = modelstore.load(folder)
    try:
        if entries["format_version"] == 1:
            from keyspan.pipeline.migration import from_format_1

            entries, arrays = from_format_1(folder, entries, arrays)
        for declared in entries["pipeline"]:
            if declared["name"] == "encoder":
                declared["options"].setdefault("always_spaced", 1)
        first, *others = entries["pipeline"]
        analyser = _class_of(first, folder)(language_code(entries["language"]), **first["options"])
        parts = tuple(_restored(one, folder, arrays, attached) for one in others)
        _check_order(parts)
        provenance = Provenance(*(entries[one.name] for one in fields(Provenance)))
    except (OptionError, KeyError, TypeError, AttributeError, ValueError) as error:
        raise modelstore.damaged(folder, f"its manifest does not fit it ({error})") from error
    if provenance.pystemmer not in (None, STEMMER_VERSION):
        warn(
            f"The model {folder} was trained with PyStemmer {provenance.pystemmer}, and "
            f"{STEMMER_VERSION} is installed, which stems some words otherwise. For the same "
            f"results, run `pip install PyStemmer=={provenance.pystemmer}`, or train it again."
        )
    return Pipeline(analyser, parts), provenance


@cache
def load_bundled(name: str = DEFAULT_MODEL, language: str = "en") -> tuple[Pipeline, Provenance]:
    """The bundled models are English, and share one for all other languages."""
    if language == "en":
        return load(modelstore.bundled(name))
    pipeline, provenance = load_bundled(MULTILINGUAL)
    return pipeline.in_language(language), provenance


def default_pipeline(language: str) -> Pipeline:
    return load_bundled(DEFAULT_MODEL, language)[0]


def _class_of(declared: Mapping[str, Any], folder: Path) -> Any:
    return find_part(PartName(*(declared[key] for key in PartName._fields)), folder)


def _restored(declared: Mapping[str, Any], folder: Path, arrays: Arrays, files: Attached) -> Part:
    kind, name = _class_of(declared, folder), declared["name"]
    for option in kind.OPTIONS.keys() - declared["options"].keys():
        raise ValueError(f"{name} lacks the option {option}")
    options = check_options(kind.OPTIONS, declared["options"], name)
    own = under(declared["arrays"], arrays) if "arrays" in declared else {}
    return kind.restore(options, own, files)


def _check_order(parts: Sequence[Part]) -> None:
    """Each part must find what it reads, so that no edit of a manifest gives silent nonsense."""
    columns: set[str] = set()
    has_source = has_counts = False
    for part in parts:
        name = name_of(part).name
        has_source |= isinstance(part, Source | WholeMethod)
        has_counts |= isinstance(part, Corpus)
        if not has_source and not isinstance(part, Corpus):
            raise ValueError(f"{name} follows no candidate source")
        if part.READS_COUNTS and not has_counts:
            raise ValueError(f"{name} follows no corpus counts")
        for column in sorted(set(part.reads()) - columns):
            raise ValueError(f"{name} reads the column {column}, which no earlier part gives")
        columns |= part.COLUMNS.keys()
        if isinstance(part, Selector):
            columns, has_source = set(), False
    if not parts or not isinstance(parts[-1], Selector):
        raise ValueError("it ends in no selector")
