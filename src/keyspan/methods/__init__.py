"""The methods, found by name and imported only when used."""

from importlib import import_module
from typing import TYPE_CHECKING

from keyspan.errors import OptionError

if TYPE_CHECKING:
    from keyspan.methods.base import Method

METHODS = {
    "ranker": "keyspan.methods.ranker.method:Ranker",
    "encoder": "keyspan.methods.encoder.method:EncoderMethod",
    "toolkit": "keyspan.methods.toolkit.method:Toolkit",
    "maui": "keyspan.methods.maui:Maui",
    "tfidf": "keyspan.methods.tfidf:TfIdf",
    "textrank": "keyspan.methods.textrank:TextRank",
    "autokeygen": "keyspan.methods.autokeygen.method:AutoKeyGen",
    "generator": "keyspan.methods.generator.method:Generator",
}


def find_method(name: str) -> "Method":
    if name not in METHODS:
        raise OptionError(f"Unknown method {name!r}. Choose one of: {', '.join(METHODS)}.")
    module, _, attribute = METHODS[name].partition(":")
    return getattr(import_module(module), attribute)()
