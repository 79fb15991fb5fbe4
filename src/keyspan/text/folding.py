"""Setting aside case and Unicode form, and the hashes by which words and phrases are known."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b
from zlib import crc32

# A phrase's key is a polynomial in its words' hashes, so "IL-6" and "IL 6" get the same key.
BASE = 0x9E3779B97F4A7C15
MODULUS = 1 << 64
_BLAKE = blake2b(digest_size=8)
_PLAINER = str.maketrans({"’": "'", "\u00ad": None})


def fold(text: str) -> str:
    """Return the spelling that is left when case and Unicode form are set aside."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).translate(_PLAINER).casefold()


def form_of(word: str) -> int:
    """Return the hash that `Tokens.form` has for a lower-case word."""
    return crc32(word.encode())


def polynomial(stems: Iterable[str]) -> tuple[int, int]:
    """Return a word's key and scale."""
    key, scale = 0, 1
    for stem in stems:
        key, scale = (key * BASE + hash_of(stem)) % MODULUS, scale * BASE % MODULUS
    return key, scale


def hash_of(stem: str) -> int:
    return int.from_bytes(digest_of(stem), "little")


def digest_of(stem: str) -> bytes:
    digest = _BLAKE.copy()  # quicker than a new one
    digest.update(stem.encode())
    return digest.digest()
