"""How the command line spells the options that messages name."""

from keyspan.errors import spell

_IRREGULAR = {"k": "-k", "base": "--from", "options": "--set"}


def as_flag(name: str, value: str = "") -> str:
    """Spell an option as a flag, given its name in Python."""
    name, _, key = name.partition(".")
    flag = _IRREGULAR.get(name, "--" + name.replace("_", "-"))
    argument = "=".join(filter(None, (key, value)))
    return f"{flag} {argument}" if argument else flag


def with_flags(message: str) -> str:
    return spell(message, as_flag)
