"""The errors and warnings that keyspan raises on purpose.

A message marks the options that it names with `option`, so that each interface can spell them in
its own way: `text_field` in Python and the service, `--text-field` on the command line.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec

# Takes an option's name and its value, which may be empty.
OptionSpelling = Callable[[str, str], str]

# Unicode keeps these three code points for a program's internal use.
_MARKED_OPTION = re.compile("\ufdd0([\\w.]+)\ufdd1([^\ufdd2]*)\ufdd2")


def option(name: str, value: str = "") -> str:
    """Mark an option in a message, by its name in Python. A method's own is `options.NAME`."""
    return f"\ufdd0{name}\ufdd1{value}\ufdd2"


def as_argument(name: str, value: str) -> str:
    """Spell an option as a Python keyword argument."""
    if key := name.partition(".")[2]:
        return f"options={{{key!r}: {value!r}}}" if value else f"options[{key!r}]"
    return f"{name}={value!r}" if value else name


def spell(message: str, spelling: OptionSpelling = as_argument) -> str:
    """Return a message with its marked options spelled out."""
    return _MARKED_OPTION.sub(lambda marked: spelling(marked[1], marked[2]), message)


class _Message(Exception):
    """`str` spells the options for Python. To quote one message in another, use `message`."""

    def __init__(self, message: str) -> None:
        super().__init__(spell(message))
        self.message = message

    @property
    def options(self) -> tuple[str, ...]:
        """The options that the message names, by their names in Python."""
        return tuple(dict.fromkeys(name for name, _ in _MARKED_OPTION.findall(self.message)))


class KeyspanError(_Message):
    """A problem that the user can mend; the message says where it is and how."""


class InputError(KeyspanError):
    """Documents, labels or predictions that cannot be used."""


class ModelError(KeyspanError):
    """A model that is missing, damaged or too new."""


class OptionError(KeyspanError, ValueError):
    """An argument or option with a value that is not allowed."""


class KeyspanWarning(_Message, UserWarning):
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
