"""The model folder: a JSON manifest, and one file of arrays that the manifest names."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from keyspan.atomic import replacing
from keyspan.errors import ModelError
from keyspan.text.tokens import TOKENISER_VERSION, Array

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
BUNDLED = ("author", "indexer")
_ARRAY_FILES = "arrays-*.npz*"


@dataclass(frozen=True)
class Manifest:
    method: str
    language: str
    options: dict[str, Any]
    training: dict[str, Any]
    features_version: int
    tokeniser_version: int = TOKENISER_VERSION


def locate(name: str | Path) -> Path:
    """The folder of a model. A user's model of the same name comes before a bundled one."""
    folder = Path(name)
    if (folder / MANIFEST).is_file():
        return folder
    if name in BUNDLED:
        return bundled(str(name))
    problem = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
    raise ModelError(
        f"No model at {name}: it {problem}. Give a folder written by `keyspan train`, "
        f"or a bundled model: {', '.join(BUNDLED)}."
    )


def bundled(name: str) -> Path:
    return Path(__file__).parent / "bundled" / name


def check_destination(folder: Path) -> None:
    """Refuse a place that holds anything but a model."""
    if not folder.exists() or _holds_model(folder):
        return
    leftovers = {*folder.glob(_ARRAY_FILES), folder / f"{MANIFEST}.partial"}
    if not folder.is_dir() or not leftovers.issuperset(folder.iterdir()):
        raise ModelError(
            f"Cannot save the model in {folder}: it exists and is not a keyspan model. "
            "Choose a new or empty folder."
        )


def save(folder: Path, manifest: Manifest, arrays: Mapping[str, Array]) -> None:
    """Replacing the manifest is the one step that turns the earlier model into the new one."""
    check_destination(folder)
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    checksum = hashlib.sha256(packed.getbuffer()).hexdigest()
    array_file = _array_file(folder, checksum)
    with replacing(array_file) as stream:
        stream.write(packed.getbuffer())
    entries = {"format_version": FORMAT_VERSION, **asdict(manifest), "sha256": checksum}
    with replacing(folder / MANIFEST) as stream:
        stream.write(json.dumps(entries, indent=2).encode() + b"\n")
    for stale in set(folder.glob(_ARRAY_FILES)) - {array_file}:
        stale.unlink()


def load(folder: Path) -> tuple[Manifest, Mapping[str, Array]]:
    try:
        entries = json.loads((folder / MANIFEST).read_bytes())
        check_version(folder, "format", entries.pop("format_version"), FORMAT_VERSION)
        checksum = entries.pop("sha256")
        manifest = Manifest(**entries)
        check_version(folder, "tokeniser", manifest.tokeniser_version, TOKENISER_VERSION)
        array_file = _array_file(folder, checksum)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    if not array_file.is_file():
        raise damaged(folder, f"{array_file.name} is missing")
    packed = array_file.read_bytes()
    if hashlib.sha256(packed).hexdigest() != checksum:
        raise damaged(folder, f"{array_file.name} does not match its checksum")
    return manifest, np.load(io.BytesIO(packed), allow_pickle=False)


def check_version(folder: Path, part: str, found: object, known: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise damaged(folder, f"its {part} version is {found!r}")
    if found > known:
        raise ModelError(
            f"The model {folder} has {part} version {found}, newer than this keyspan reads "
            f"({known}). Upgrade keyspan to open it."
        )


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"The model {folder} is damaged: {cause}. Copy it again, or train it again.")


def _array_file(folder: Path, checksum: str) -> Path:
    return folder / f"arrays-{bytes.fromhex(checksum)[:6].hex()}.npz"


def _holds_model(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and any(folder.glob(_ARRAY_FILES))
