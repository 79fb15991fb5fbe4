"""Memory settings for a process that works through batches: the command's, or a worker's."""

import ctypes
import gc
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # of glibc's malloc.h


def tune_for_batches() -> None:
    # Results are many small objects without cycles, which the collector would search in vain.
    gc.set_threshold(100_000)
    # glibc would hand each batch's arrays back to the system, and fault them in again.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 128 << 20)
