"""From the paths that a user gives to the files that they stand for."""

import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from keyspan.errors import InputError
from keyspan.readers.source import File
from keyspan.runtime.atomic import naming

# Hidden files, Office's lock files, and what archives and runs leave behind.
_CLUTTER_STARTS = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_MOST_DEPTH = 100


def list_files(paths: Sequence[str | Path], stack: ExitStack) -> list[File | InputError]:
    """Every file in order, with an error for each folder that cannot be listed."""
    for path in paths:
        _check_exists(path)
    root = _common_folder([path for path in paths if path != "-"])
    files: list[File | InputError] = []
    for path in paths:
        if path != "-" and Path(path).is_dir():
            found = list(_walk(Path(path), root, ()))
            if not found:
                raise InputError(f"{path}: the folder is empty. Give a folder of documents.")
            files += found
        else:
            files.append(stack.enter_context(one_file(path, root)))
    return files


@contextmanager
def one_file(path: str | Path, root: Path | None = None) -> Iterator[File]:
    """A named file. A pipe is copied to a private file first, as readers need to look ahead."""
    _check_exists(path)
    if path != "-" and (Path(path).is_file() or Path(path).is_dir()):
        yield File(Path(path), str(path), _relative(Path(path), root))
        return
    with tempfile.TemporaryDirectory(prefix="keyspan-") as folder:
        copy = Path(folder, "input")
        with naming(copy), copy.open("wb") as stream, ExitStack() as stack:
            pipe = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            shutil.copyfileobj(pipe, stream)
        yield File(copy, "standard input" if path == "-" else str(path), str(path))


@contextmanager
def named_errors(file: File) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise file.error(f"cannot be read ({cause}). Check the file, or copy it again.") from error


def _check_exists(path: str | Path) -> None:
    if path != "-" and not os.path.exists(path):  # noqa: PTH110 (this one takes any string)
        raise InputError(
            f"{str(path)[:200]}: there is no such file or folder. "
            "Check the path, or give - to read from standard input."
        )


def _walk(folder: Path, root: Path | None, above: tuple[Path, ...]) -> Iterator[File | InputError]:
    if folder.resolve() in above:  # a link back to a folder that is being read
        return
    if len(above) > _MOST_DEPTH:
        yield InputError(f"{folder}: past the limit of {_MOST_DEPTH} nested folders. Move it up.")
        return
    try:
        entries = [(path, path.is_dir()) for path in sorted(folder.iterdir())]
    except OSError as error:
        yield InputError(f"{folder}: cannot be listed ({error.strerror}). Check its rights.")
        return
    for path, is_folder in entries:
        if path.name.startswith(_CLUTTER_STARTS) or path.suffix == ".partial":
            continue
        if is_folder:
            yield from _walk(path, root, (*above, folder.resolve()))
        elif path.is_file():
            yield File(path, str(path), _relative(path, root), in_folder=True)
        else:
            yield InputError(f"{path}: it is a broken link, a pipe or a device. Remove it.")


def _common_folder(paths: Sequence[str | Path]) -> Path | None:
    places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    if len({place.drive.lower() for place in places}) != 1:  # Windows' drives have no common root
        return None
    return Path(os.path.commonpath([place if place.is_dir() else place.parent for place in places]))


def _relative(path: Path, root: Path | None) -> str:
    return (Path(os.path.relpath(path, root)) if root else path.absolute()).as_posix()
