"""The errors and warnings that keyspan raises on purpose."""

import warnings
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


def warn(message: str) -> None:
    warnings.warn(message, KeyspanWarning, stacklevel=2)


def require(module: str, extra: str) -> None:
    """Stop with the command that installs a missing extra."""
    if find_spec(module) is None:
        raise KeyspanError(
            f"This needs {module}, which is not installed. "
            f'In keyspan\'s source folder, run: pip install ".[{extra}]"'
        )
