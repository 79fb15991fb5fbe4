"""What terminals and old programs leave in a text: colour codes, links and the end-of-file mark."""

import re

# The escape sequences of ECMA-48, and the Ctrl-Z with which DOS ends a file.
_CONTROL = re.compile(
    r"""
    \x1b \[ [0-?]*+ [ -/]*+ [@-~]                 # colours and cursor moves
    | \x1b \] [^\x07\x1b\r\n]*+ (?:\x07|\x1b\\)   # window titles and links
    | \x1b [!-/]*+ [0-~]                          # character sets and modes
    | [\x1a\x1b]
    """,
    re.VERBOSE,
)


def blank_controls(text: str) -> str:
    """Replace each control sequence by as many spaces, so that offsets still fit the original."""
    if "\x1b" not in text and "\x1a" not in text:
        return text
    return _CONTROL.sub(lambda control: " " * len(control[0]), text)
