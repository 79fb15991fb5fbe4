"""Keeping an output off the inputs, and away from other runs."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from keyspan.errors import OptionError
from keyspan.runtime.atomic import locked, replacing

# How results begin, where no input would begin so.
_RESULTS = re.compile(
    rb'\{"id": .*"keyphrases": \[\{"phrase": |\{"id": "[^"\n]*", "keyphrases": \[\]\}\n'
    rb'|\{"term": .*"variants": |<!doctype html>\n(?:.*\n){4}<title>Keyphrases</title>'
    rb"|(?:\xef\xbb\xbf)?(?:id,keyphrases(?:,why)?|term,score,documents,variants(?:,guessed)?)\r?\n"
    rb"|(?:\xef\xbb\xbf)?file,phrase,|@relation keyphrases\n"
)
_START = 1 << 16


@contextmanager
def guarded(
    output: Path | None, inputs: Sequence[str | Path], model: Path | None = None
) -> Iterator[None]:
    """An input folder may hold the output only as the result of an earlier run."""
    if output is None or (output.exists() and not output.is_file()):
        yield
        return
    folders = [Path(name) for name in inputs if name != "-" and os.path.isdir(name)]  # noqa: PTH112
    is_in_model = model is not None and model.resolve() in output.resolve().parents
    if any(_is_same(output, name) for name in inputs) or (
        output.exists() and (is_in_model or _is_listed(output, folders)) and not _is_result(output)
    ):
        raise OptionError(f"The output {output} is also an input. Choose another name for it.")
    with locked(output):
        _check_not_open(output)
        yield
        if (is_in_model or _is_listed(output, folders)) and not _is_result(output):
            # With its text included, a result looks like any labelled file.
            with replacing(_receipt(output)) as stream:
                stream.write(_checksum(output))


def _is_same(output: Path, source: str | Path) -> bool:
    try:
        status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        return os.path.samestat(output.stat(), status)
    except (OSError, ValueError):
        return False


def _is_listed(output: Path, folders: list[Path]) -> bool:
    from keyspan.readers.paths import list_files
    from keyspan.readers.source import File

    with ExitStack() as stack:
        files = list_files(folders, stack) if folders else []
    return any(isinstance(file, File) and _is_same(output, file.path) for file in files)


def _is_result(output: Path) -> bool:
    opened = gzip.open if output.suffix.lower() == ".gz" else open
    with suppress(OSError, EOFError, zlib.error):
        with opened(output, "rb") as stream:
            start = stream.read(_START)
        if not start or _RESULTS.match(start):
            return True
        return _receipt(output).read_bytes() == _checksum(output)
    return False


def _receipt(output: Path) -> Path:
    return output.with_name(f".{output.name}.keyspan")


def _checksum(output: Path) -> bytes:
    from keyspan.pipeline.modelstore import checksum_of

    return checksum_of(output).encode()


def _check_not_open(output: Path) -> None:
    """Windows replaces no file that Excel has open, and a long run should learn that first."""
    if os.name == "nt" and output.exists():
        try:
            output.open("ab").close()
        except PermissionError as error:
            raise OptionError(
                f"Cannot write {output}: it is read-only, or open in another program. Close it."
            ) from error
