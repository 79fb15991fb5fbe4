"""A pipeline as its manifest declares it: saving one, and building exactly that one again."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from keyspan.arrays import Array, Arrays, prefixed, under
from keyspan.errors import OptionError, warn
from keyspan.options import check_options
from keyspan.pipeline import modelstore
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.migration import upgraded
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Part, Selector, Source, WholeMethod
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import PARTS, find_part, unknown_part
from keyspan.text.analyser import Analyser
from keyspan.text.lang import language_code
from keyspan.text.lang.base import STEMMER_VERSION

DEFAULT_MODEL, MULTILINGUAL = "author", "multilingual"
_ANALYSER = {"kind": "analyser", "name": "words"}


@dataclass(frozen=True)
class Provenance:
    """How a pipeline was made. None of it changes a result."""

    method: str
    options: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    pystemmer: str | None = STEMMER_VERSION  # None if it was not recorded


def save(folder: Path, pipeline: Pipeline, provenance: Provenance) -> None:
    declared: list[dict[str, Any]] = [{**_ANALYSER, "options": {}}]
    arrays: dict[str, Array] = {}
    for number, part in enumerate(pipeline.parts, 1):
        kind, name = PARTS.name_of(type(part))
        declared.append({"kind": kind, "name": name, "options": part.options()})
        if own := part.to_arrays():
            declared[-1]["arrays"] = prefix = f"{number}-{name}"
            arrays |= prefixed(prefix, own)
    (attached,) = {part.files() for part in pipeline.parts} - {Attached()} or {Attached()}
    entries = {"language": pipeline.analyser.language, **asdict(provenance), "pipeline": declared}
    modelstore.save(folder, entries, arrays, attached)


def load(folder: Path) -> tuple[Pipeline, Provenance]:
    stored, arrays, attached = modelstore.load(folder)
    try:
        entries, arrays = upgraded(folder, stored, arrays)
        first, *others = entries["pipeline"]
        if first["kind"] != _ANALYSER["kind"]:
            raise ValueError("it starts with no analyser")
        if first["name"] != _ANALYSER["name"]:
            raise unknown_part(first["kind"], first["name"], folder)
        analyser = Analyser(language_code(entries["language"]))
        parts = tuple(_restored(other, folder, arrays, attached) for other in others)
        _check_order(parts)
        provenance = Provenance(*(entries[field.name] for field in fields(Provenance)))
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


def _restored(declared: Mapping[str, Any], folder: Path, arrays: Arrays, files: Attached) -> Part:
    name = declared["name"]
    kind = find_part(declared["kind"], name, folder)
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
        _, name = PARTS.name_of(type(part))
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
