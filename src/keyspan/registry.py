"""Classes that are found by name, and imported only when they are used."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, Generic, TypeVar

Name = TypeVar("Name")


class Registry(Generic[Name]):
    """A package registers only its own classes, so no import runs upward unseen."""

    def __init__(self) -> None:
        self._homes: dict[Name, str] = {}

    def register(self, package: str, classes: Mapping[Name, str]) -> None:
        """Add classes, each given as "module:Class" within the package."""
        self._homes |= {name: f"{package}.{home}" for name, home in classes.items()}

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __iter__(self) -> Iterator[Name]:
        return iter(self._homes)

    def __getitem__(self, name: Name) -> Any:
        module, _, attribute = self._homes[name].partition(":")
        return getattr(import_module(module), attribute)

    def name_of(self, kind: type) -> Name:
        wanted = f"{kind.__module__}:{kind.__qualname__}"
        return next(name for name, home in self._homes.items() if home == wanted)
