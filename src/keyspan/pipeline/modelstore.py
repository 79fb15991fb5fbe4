"""The model folder: a JSON manifest, and the arrays and other files that it names."""

import hashlib
import io
import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from keyspan.arrays import Arrays
from keyspan.errors import ModelError
from keyspan.runtime.atomic import replacing

FORMAT_VERSION = 3
MANIFEST = "manifest.json"
BUNDLED = ("author", "accurate", "indexer", "notes")
_ARRAY_FILES = "arrays-*.npz"
_SMALL = 7_950_000  # bytes, which are not worth the time to unpack them at each start
_STAGED = ".keyspan-next"
_UNREADABLE = (ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class Attached:
    """Files that another library reads, such as a network's weights."""

    folder: Path = Path()
    names: tuple[str, ...] = ()

    @classmethod
    def all_in(cls, folder: Path) -> "Attached":
        files = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return cls(folder, tuple(path.relative_to(folder).as_posix() for path in files))


def exists(name: str | Path) -> bool:
    """Return whether a name is that of a bundled model or of a model's folder."""
    return name in BUNDLED or manifest_file(Path(name)).is_file()


def manifest_file(folder: Path) -> Path:
    """Return the manifest that counts, which is the staged one after a save that was killed."""
    staged = folder / _STAGED / MANIFEST
    return staged if staged.is_file() else folder / MANIFEST


def locate(name: str | Path) -> Path:
    """The folder of a model. A user's model of the same name comes before a bundled one."""
    folder = Path(name)
    if exists(name):
        return folder if manifest_file(folder).is_file() else bundled(str(name))
    problem = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
    raise ModelError(
        f"No model at {name}: it {problem}. Give a folder written by `keyspan train`, "
        f"or a bundled model: {', '.join(BUNDLED)}."
    )


def bundled(name: str) -> Path:
    return Path(__file__).parents[1] / "bundled" / name


def check_destination(folder: Path) -> None:
    """Refuse a place that holds anything but a model."""
    if not folder.exists() or _holds_model(folder) or _names(folder / _STAGED):
        return
    if not folder.is_dir() or any(not file.name.startswith(_STAGED) for file in folder.iterdir()):
        raise ModelError(
            f"Cannot save the model in {folder}: it exists and is not a keyspan model. "
            "Choose a new or empty folder."
        )


def save(folder: Path, manifest: Mapping[str, Any], arrays: Arrays, attached: Attached) -> None:
    """The new model is staged whole. One rename then makes it count, and its files move up."""
    check_destination(folder)
    _finish_saving(folder)
    packed = io.BytesIO()
    is_small = not attached.names and sum(array.nbytes for array in arrays.values()) < _SMALL
    (np.savez if is_small else np.savez_compressed)(packed, allow_pickle=False, **arrays)
    checksum = hashlib.sha256(packed.getbuffer()).hexdigest()
    entries = {"format_version": FORMAT_VERSION, **manifest, "sha256": checksum}
    if attached.names:
        entries["files"] = {name: checksum_of(attached.folder / name) for name in attached.names}
    staging = folder / f"{_STAGED}.partial"
    try:
        with replacing(_array_file(staging, checksum)) as stream:
            stream.write(packed.getbuffer())
        for name in attached.names:
            with (attached.folder / name).open("rb") as source, replacing(staging / name) as stream:
                shutil.copyfileobj(source, stream)
        with replacing(staging / MANIFEST) as stream:
            stream.write(json.dumps(entries, indent=2).encode() + b"\n")
        shutil.rmtree(folder / _STAGED, ignore_errors=True)
        staging.rename(folder / _STAGED)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    _finish_saving(folder)


def load(folder: Path) -> tuple[dict[str, Any], Arrays, Attached]:
    """The manifest's entries, and the files that it names, once their checksums agree."""
    _finish_saving(folder)
    try:
        entries = json.loads((folder / MANIFEST).read_bytes())
        check_version(folder, "format", entries["format_version"], FORMAT_VERSION)
        array_file, *others = checksums = _checksums(entries)
    except _UNREADABLE as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error})") from error
    for name, checksum in checksums.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if checksum_of(folder / name) != checksum:
            raise damaged(folder, f"{name} does not match its checksum")
    with np.load(folder / array_file, allow_pickle=False) as arrays:
        return entries, dict(arrays), Attached(folder.absolute(), tuple(others))


def checksum_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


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


def _checksums(entries: Mapping[str, Any]) -> dict[str, str]:
    """Every file that a manifest names, the arrays first."""
    files = {_array_file(Path(), entries["sha256"]).name: entries["sha256"]}
    files |= entries.get("files", {})
    if any(Path(name).anchor or ".." in Path(name).parts for name in files):
        raise ValueError("it names a file outside the folder")
    return files


def _names(folder: Path) -> set[str]:
    with suppress(OSError, *_UNREADABLE):
        return set(_checksums(json.loads((folder / MANIFEST).read_bytes())))
    return set()


def _finish_saving(folder: Path) -> None:
    """Move a staged model into place. Whoever opens it does so, as the saver may be dead."""
    staged = folder / _STAGED
    if not (names := _names(staged)):
        return
    stale = (_names(folder) | {path.name for path in folder.glob(_ARRAY_FILES)}) - names
    for name in stale:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # a subfolder goes with its last file
            (folder / name).parent.rmdir()
    for name in (*names, MANIFEST):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            (staged / name).replace(folder / name)
    shutil.rmtree(staged, ignore_errors=True)
