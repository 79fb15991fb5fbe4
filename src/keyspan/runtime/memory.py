"""Memory settings for a process that works through batches: the command's, or a worker's."""

import ctypes
import gc
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -3, -4, -8  # of glibc's malloc.h

_is_own_process = False


def tune_for_batches() -> None:
    global _is_own_process
    _is_own_process = True
    # Results are many small objects without cycles, which the collector would search in vain.
    gc.set_threshold(500_000)
    # glibc would hand each batch's arrays back to the system, and fault them in again.
    _set_allocator({_MMAP_THRESHOLD: 32 << 20, _TRIM_THRESHOLD: 128 << 20})


def keep_large_buffers() -> None:
    """For a network, whose layers each take and free 100 MB. A host program is left alone."""
    if _is_own_process:
        # Only the main arena can keep over 64 MB, so threads that start later must share it.
        _set_allocator({_MMAP_MAX: 0, _TRIM_THRESHOLD: 1 << 30, _ARENA_MAX: 1})


def _set_allocator(settings: dict[int, int]) -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for name, value in settings.items():
            mallopt(name, value)
