"""How each method trains a pipeline."""

from typing import TYPE_CHECKING

from keyspan.errors import OptionError
from keyspan.registry import Registry

if TYPE_CHECKING:
    from keyspan.training.base import Method

METHODS = Registry[str]()
METHODS.register(
    __name__,
    {
        "ranker": "ranker.method:Ranker",
        "encoder": "encoder.method:EncoderMethod",
        "thesaurus": "thesaurus.method:Thesaurus",
        "tfidf": "tfidf:TfIdf",
        "textrank": "textrank:TextRank",
    },
)


def find_method(name: str) -> "Method":
    if name not in METHODS:
        raise OptionError(f"Unknown method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]()
