"""Checks on the zip archives that Word, Excel and OpenDocument files are."""

import io
import zipfile

from keyspan.readers.source import MOST_BYTES, File, too_large

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_MOST_RATIO, _SMALL = 100, 20_000_000  # XML packs about ten to one
_CHUNK = 1 << 22


def checked_archive(file: File) -> io.BytesIO:
    """The file's content, unless it is locked, damaged, or would unpack to too much."""
    content = file.content()
    if content.startswith(_OLD_OR_LOCKED):
        raise file.error(
            f"it is locked, or in an older format. Save it as {file.ending} without a password."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MOST_BYTES:
                raise file.error(too_large())
            if size > max(_SMALL, _MOST_RATIO * len(content)):
                raise file.error(
                    f"it unpacks to {size:,} bytes, past the limit of {_MOST_RATIO} times its "
                    "size. Save it as text or CSV."
                )
            for name in archive.namelist():
                if name.endswith((".xml", ".rels")):
                    _check_part(file, archive, name)
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise damaged(file, error) from error
    return io.BytesIO(content)


def damaged(file: File, cause: BaseException) -> Exception:
    return file.error(f"it is damaged, or no {file.ending} file ({cause}). Open and save it again.")


def _check_part(file: File, archive: zipfile.ZipFile, name: str) -> None:
    with archive.open(name) as part:
        while chunk := part.read(_CHUNK):
            if b"<!ENTITY" in chunk:
                raise file.error("it declares XML entities, which are not read. Save it again.")
