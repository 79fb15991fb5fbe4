"""Which encoding a text file is in."""

import codecs
import re
from typing import IO

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in range(1250, 1259)),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004"),
)
# A few short rows score much alike in several code pages, and Western files are the commonest.
_HEAD_START = {"cp1252": 0.03}
_BLOCK_BYTES = 1 << 16
_SAMPLE_BYTES = 200_000
_MOST_BYTES_SEARCHED = 500_000_000
# Logs and printed reports hold these controls, which chardet takes for signs of binary data.
_TEXT_CONTROLS = re.compile(rb"[\x07\x08\x0b\x0c\x1a]|\x1b(?!\$)")


def telling_sample(stream: IO[bytes]) -> bytes:
    """Return the first lines that are not ASCII, as only they tell encodings apart."""
    opening = stream.read(_BLOCK_BYTES)
    if b"\0" in opening or b"\x1b$" in opening:  # UTF-16, UTF-32 and ISO 2022 can pass for ASCII
        return opening
    stream.seek(0)
    sample = b""
    while len(sample) < _SAMPLE_BYTES and stream.tell() < _MOST_BYTES_SEARCHED:
        block = stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES)
        if not block:
            break
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    return sample


def likeliest_encoding(sample: bytes) -> str | None:
    """Return Python's name for the encoding of a sample, or None if it is not text."""
    import chardet

    guesses = chardet.detect_all(
        _TEXT_CONTROLS.sub(b" ", sample),
        ignore_threshold=True,
        compat_names=False,
        include_encodings=_ENCODINGS,
    )
    best = max(
        guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0)
    )
    name = best["encoding"]
    return name and codecs.lookup("utf-8" if name == "ascii" else name).name


def is_partly_utf8(sample: bytes) -> bool:
    """Tell whether more lines are valid UTF-8 than a code page would give by chance."""
    lines = sample.splitlines()
    valid = sum(line.decode("utf-8", "ignore").encode() == line for line in lines)
    return 5 * valid > len(lines)
