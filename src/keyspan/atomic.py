"""Writing a file so that a failed, killed or second run leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from keyspan.errors import KeyspanError


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Refuse a second run into the same place. The system frees the lock of a killed run."""
    from filelock import FileLock, Timeout

    place = path.resolve()
    lock = FileLock(place.parent / f".{place.name}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise KeyspanError(
            f"Another run is writing {path}. Wait for it, or choose another name."
        ) from error
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        with naming(path):
            yield
    finally:
        with suppress(OSError):  # Windows removes it on release
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to `PATH.partial`, which takes the name `path` once it is whole."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        with naming(path), partial.open("wb") as stream:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        if partial.exists() and not partial.stat().st_size:
            partial.unlink()
