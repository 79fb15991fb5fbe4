"""Writing a file so that a failed, killed or second run leaves the earlier one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from keyspan.errors import KeyspanError

_written: ContextVar[set[Path] | None] = ContextVar("written", default=None)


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
    """Add the file's name to the error of a failed write, which has none."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that takes the name `path` once it is whole, and is removed if it never is."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with naming(path), path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _partial(path)
    with _group() as written:
        try:
            partial.unlink(missing_ok=True)  # it may be a link, or have wider rights
            with naming(path), partial.open("xb") as stream:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            written.add(path)
        except BaseException:
            written.discard(path)
            partial.unlink(missing_ok=True)
            raise


@contextmanager
def replacing_together() -> Iterator[None]:
    """Put in place all the files that `replacing` writes in this block, or none of them.

    Until the block ends, each path still holds its earlier content.
    """
    with _group():
        yield


@contextmanager
def _group() -> Iterator[set[Path]]:
    """Collect the paths whose new content is ready. The outermost group puts them in place."""
    if (written := _written.get()) is not None:
        yield written
        return
    written = set()
    token = _written.set(written)
    try:
        yield written
        _put_in_place(sorted(written))
    finally:
        _written.reset(token)
        for path in written:
            _partial(path).unlink(missing_ok=True)


def _put_in_place(paths: list[Path]) -> None:
    """Rename each partial file. If one rename fails, bring back the files already replaced."""
    if len(paths) == 1:
        _partial(paths[0]).replace(paths[0])
        return
    backups = {path: _partial(path, ".earlier") for path in paths if path.is_file()}
    with ExitStack() as cleanup, ExitStack() as undo:
        for path, backup in backups.items():
            cleanup.callback(backup.unlink, missing_ok=True)
            _back_up(path, backup)
        for path in paths:
            undo.callback(_restore, path, backups.get(path))
            _partial(path).replace(path)
        undo.pop_all()


def _back_up(path: Path, backup: Path) -> None:
    backup.unlink(missing_ok=True)
    try:
        backup.hardlink_to(path)
    except OSError:  # FAT and some network drives have no hard links
        shutil.copy2(path, backup)


def _restore(path: Path, backup: Path | None) -> None:
    if _partial(path).exists():  # it was not replaced
        return
    if backup:
        backup.replace(path)
    else:
        path.unlink(missing_ok=True)


def _partial(path: Path, mark: str = "") -> Path:
    return path.with_name(f"{path.name}{mark}.partial")
