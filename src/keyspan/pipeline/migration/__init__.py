"""All that stored models need in order to open. A model's folder is left as it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from keyspan.arrays import Arrays
from keyspan.pipeline.registry import unknown_part

# In format 2 each part had a version. These reached version 2.
_HAD_TWO_VERSIONS = {"words", "reranker", "threshold", "toolkit"}


def upgraded(
    folder: Path, manifest: Mapping[str, Any], arrays: Arrays
) -> tuple[Mapping[str, Any], Arrays]:
    """Return a manifest and its arrays as the present format has them."""
    version = manifest["format_version"]
    if version == 1:
        from keyspan.pipeline.migration.format_1 import from_format_1

        manifest, arrays = from_format_1(folder, manifest, arrays)
    if version <= 2:
        parts = [_from_format_2(folder, part) for part in manifest["pipeline"]]
        if manifest["pipeline"][0]["version"] == 1:  # of the analyser
            for part in parts:
                if part["options"].get("rule") == "phrases":
                    part["options"]["rule"] = "short"
        manifest = {**manifest, "pipeline": parts}
    return manifest, arrays


def _from_format_2(folder: Path, declared: Mapping[str, Any]) -> dict[str, Any]:
    """Return a part without its version, and with the options that say what it learned from."""
    part = dict(declared)
    name, version = part["name"], part.pop("version")
    if version not in ((1, 2) if name in _HAD_TWO_VERSIONS else (1,)):
        raise unknown_part(part["kind"], f"{name}, version {version}", folder)
    implied: dict[str, dict[str, float]] = {
        "encoder": {"always_spaced": 1},
        "reranker": {"prose": 1, "least": -3.5 if version == 2 else -1000.0},
        "threshold": {"phrases_a_word": 0.6 if version == 2 else 0.5},
        "toolkit": {"proper_nouns": int(version == 2)},
    }
    return part | {"options": implied.get(name, {}) | part["options"]}
