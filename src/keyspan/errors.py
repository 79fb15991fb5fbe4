"""The errors and warnings that keyspan raises on purpose."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec


class KeyspanError(Exception):
    """A problem that the user can mend; the message says where it is and how."""


class InputError(KeyspanError):
    """Documents, labels or predictions that cannot be used."""


class ModelError(KeyspanError):
    """A model that is missing, damaged or too new."""


class OptionError(KeyspanError, ValueError):
    """An argument or option with a value that is not allowed."""


class KeyspanWarning(UserWarning):
    """The work went on, but its result may not be what was meant."""

    topic = ""  # of a warning that is worth giving once in a run


_collected: ContextVar[list[KeyspanWarning] | None] = ContextVar("warnings", default=None)


def warn(message: str, topic: str = "") -> None:
    warning = KeyspanWarning(message)
    warning.topic = topic
    if (collected := _collected.get()) is None:
        warnings.warn(warning, stacklevel=2)
    else:
        collected.append(warning)


@contextmanager
def collected_warnings() -> Iterator[list[KeyspanWarning]]:
    """Keep this thread's warnings, for a worker to send back with its result."""
    collected: list[KeyspanWarning] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def require(module: str, extra: str) -> None:
    """Stop with the command that installs a missing extra."""
    if find_spec(module) is None:
        raise KeyspanError(
            f'This needs {module}, which is not installed. Run: pip install "keyspan[{extra}]"'
        )
