"""From model format 1 to 2. Its method implied its parts, and its trees' columns had no names."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from keyspan.arrays import Array, Arrays, prefixed
from keyspan.pipeline import modelstore
from keyspan.pipeline.registry import PARTS

Declared = dict[str, Any]

_SHARED = ("position", "boundaries", "spelling", "word_use", "rarity", "word_classes")
_FIRST_STAGE = (*_SHARED, "label_rates", "base_score")


def from_format_1(
    folder: Path, entries: Mapping[str, Any], stored: Arrays
) -> tuple[dict[str, Any], Arrays]:
    for part in ("tokeniser", "features"):
        modelstore.check_version(folder, part, entries[f"{part}_version"], 1)
    arrays = dict(stored)  # which gains the names of the columns
    parts = [_part("analyser", "words"), *_parts(entries["method"], arrays)]
    return {**entries, "pystemmer": None, "pipeline": parts}, arrays


def _parts(method: str, arrays: dict[str, Array]) -> list[Declared]:
    corpus, ngrams = _part("counts", "corpus", "corpus"), _part("source", "ngrams", rule="phrases")
    match method:
        case "ranker":
            return [corpus, ngrams, *_ranker(arrays)]
        case "tfidf" | "textrank":
            arrays["product.columns"] = _columns("features", method)
            scoring = [_part("features", method), _part("scorer", "product", "product")]
            top = _part("selector", "top", fragments=0)
            return [*([corpus] if method == "tfidf" else []), ngrams, *scoring, top]
        case "maui":
            arrays["columns"] = _columns("features", "maui")
            scoring = [_part("features", "maui", ""), _part("scorer", "bagged_trees", "")]
            top = _part("selector", "top", fragments=1)
            return [_part("source", "ngrams", rule="maui"), *scoring, top]
        case "generator":
            return [_generator("method", "", arrays)]
        case "toolkit" | "autokeygen":
            return [_part("method", method, "")]
    raise ValueError(f"there is no method {method!r}")


def _ranker(arrays: dict[str, Array]) -> Iterator[Declared]:
    def trees(name: str, prefix: str, columns: Array, **options: object) -> Declared:
        # No feature was ever missing in training, so LightGBM would take NaN for 0.
        nan_left = arrays[f"{prefix}.threshold"] >= 0
        arrays.update(prefixed(prefix, {"columns": columns, "nan_left": nan_left}))
        return _part("scorer", name, prefix, **options)

    yield from (_part("features", name) for name in _SHARED)
    for number in range(int(arrays["stage.count"])):
        stage = f"stage{number}"
        longest, knows_notes = arrays[f"{stage}.experience"].tolist()
        yield _part("features", "label_rates", f"{stage}.labels")
        if number:
            yield _part("features", "base_score")
        yield trees("boosted_trees", f"{stage}.sieve", _columns("features", *_FIRST_STAGE))
        yield _part("features", "competition")
        columns = _columns("features", *_FIRST_STAGE, "competition")
        yield trees("reranker", f"{stage}.judge", columns, shortlist=50, notes=int(knows_notes))
        yield from (_part("features", name) for name in ("salience", "note_form"))
        yield _part("scorer", "length_prior", longest=longest, knows_notes=int(knows_notes))
        if number:
            arrays[f"{stage}.weights"] = np.tile(arrays[f"{stage}.blend"], (2, 1))
            arrays[f"{stage}.columns"] = np.array(["base_score", "score"])
            yield _part("scorer", "linear", stage)
    threshold, nested = arrays["threshold"].item(), int(arrays["nested"])
    yield _part("selector", "threshold", threshold=threshold, nested=nested)
    for absent in (f"absent{number}" for number in range(int(arrays["absent.count"]))):
        yield _part("source", "phrase_bank", f"{absent}.bank")
        yield trees("boosted_trees", f"{absent}.forest", _columns("source", "phrase_bank"))
        yield _part("selector", "absent", threshold=arrays[f"{absent}.threshold"].item())
    if "adviser.weights" in arrays:
        arrays["adviser.columns"] = _columns("features", "agreement")
        present, absent = arrays["adviser.thresholds"].tolist()
        yield _part("source", "earlier_pass", depth=30, deeper=0)
        yield _generator("source", "generator", arrays, depth=30)
        yield _part("source", "earlier_pass", depth=30, deeper=1)
        yield _part("features", "agreement")
        yield _part("scorer", "linear", "adviser")
        yield _part("selector", "pooled", present_threshold=present, absent_threshold=absent)


def _generator(kind: str, prefix: str, arrays: dict[str, Array], **options: object) -> Declared:
    name = f"{prefix}.settings".lstrip(".")
    shape, decoding, objective = json.loads(str(arrays[name]))
    arrays[name] = np.array(json.dumps([shape, objective]))
    defaults = PARTS["method", "generator"].OPTIONS
    decoding = {option: declared.default for option, declared in defaults.items()} | decoding
    return _part(kind, "generator", prefix, **decoding, **options)


def _columns(kind: str, *names: str) -> Array:
    """Return the columns of some parts, which declare them in the order of format 1."""
    parts = [PARTS[kind, name] for name in names]
    return np.array([column for part in parts for column in part.COLUMNS])


def _part(kind: str, name: str, prefix: str | None = None, **options: object) -> Declared:
    declared = {"kind": kind, "name": name, "version": 1, "options": options}
    return declared if prefix is None else declared | {"arrays": prefix}
