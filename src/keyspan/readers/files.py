"""From paths to files, and from each file to the reader of its format."""

import os
import shutil
import sys
import tempfile
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from keyspan.errors import InputError, KeyspanWarning
from keyspan.readers.source import Fields, File, Reading

READERS = {
    **dict.fromkeys([".txt", ".text"], "plain"),
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json_records"),
}


def read_paths(paths: Sequence[str | Path], fields: Fields) -> Reading:
    """A file that the user named must be readable; one that a folder holds may be skipped."""
    for path in paths:
        _check_exists(path)
    root = _common_folder(paths)
    for path in paths:
        if path != "-" and Path(path).is_dir():
            yield from _read_folder(Path(path), root, fields)
        else:
            with one_file(path, root, fields) as file:
                yield from _read_file(file, fields)


@contextmanager
def one_file(
    path: str | Path, root: Path | None = None, fields: Fields | None = None
) -> Iterator[File]:
    """A named file. A pipe is copied to a private file first, as readers need to look ahead."""
    _check_exists(path)
    if path != "-" and (Path(path).is_file() or Path(path).is_dir()):
        yield File(Path(path), str(path), _relative(Path(path), root or Path(path).parent))
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with (
            copy.open("wb") as stream,
            sys.stdin.buffer if path == "-" else Path(path).open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, stream)
        copy = copy.rename(copy.with_suffix(_piped_ending(copy, fields or Fields())))
        yield File(copy, "standard input" if path == "-" else str(path), str(path))


@contextmanager
def named_errors(file: File) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise file.error(f"cannot be read ({cause}). Check the file, or copy it again.") from error


def _check_exists(path: str | Path) -> None:
    if path != "-" and not (path and os.path.exists(path)):  # noqa: PTH110 (any string is safe)
        raise InputError(
            f"{str(path)[:200]}: there is no such file or folder. "
            "Check the path, or give - to read from standard input."
        )


def _common_folder(paths: Sequence[str | Path]) -> Path:
    places = [Path(os.path.abspath(path)) for path in paths if path != "-"]  # noqa: PTH100
    folders = [place if place.is_dir() else place.parent for place in places]
    return Path(os.path.commonpath(folders)) if folders else Path()


def _relative(path: Path, root: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def _piped_ending(path: Path, fields: Fields) -> str:
    with path.open("rb") as stream:
        opening = b"".join(stream.read(1000).removeprefix(b"\xef\xbb\xbf").split())
    if opening.startswith((b'{"', b'[{"')):
        return ".jsonl"
    return ".txt" if fields == Fields() else ".csv"


def _read_file(file: File, fields: Fields) -> Reading:
    if file.path.is_file() and file.ending not in READERS and (file.ending or file.in_folder):
        raise file.error(f"this type of file is not read. Convert it to: {' '.join(READERS)}.")
    reader = import_module(f"keyspan.readers.{READERS.get(file.ending, 'plain')}")
    with named_errors(file):
        yield from reader.read(file, fields)


def _read_folder(folder: Path, root: Path, fields: Fields) -> Reading:
    found = False
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts):
            file = File(path, str(path), _relative(path, root), in_folder=True)
            if file.ending in READERS:
                found = True
                yield from _read_file(file, fields)
            else:
                warnings.warn(
                    f"Skipped {path}: this type is not read.", KeyspanWarning, stacklevel=1
                )
    if not found:
        raise InputError(f"{folder}: there is no file to read. Add some of: {' '.join(READERS)}.")
